//! The page's times by size, as SVG. It has no background, and its colours read on both white and black.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, ensure};

use super::Task;
use super::results::{Results, Times};
use crate::renderers::Kind;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 400.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 100.0;
const TOP: f64 = 56.0;
const BOTTOM: f64 = HEIGHT - 48.0;
const NAME_HEIGHT: f64 = 15.0;
const GREY: &str = "#78818b";

/// A logarithmic axis, from a pair of values to a pair of coordinates.
struct Axis([f64; 2], [f64; 2]);

impl Axis {
    fn place(&self, value: f64) -> f64 {
        let Self([least, most], [start, end]) = self;
        start + (end - start) * (value / least).ln() / (most / least).ln()
    }
}

pub fn draw(results: &Results) -> Result<String> {
    let mut rows: Vec<&Times> = results.times.iter().filter(|row| row.work == Task::Page).collect();
    rows.sort_by_key(|row| row.size);
    let sizes = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row.size)).into_iter().map(f64::from));
    let ticks = ticks(rows.iter().flat_map(|row| row.frame_ms.values().copied()));
    ensure!(sizes.len() > 1 && ticks.len() > 1, "a chart needs the page's times at two sizes or more");
    let across = Axis([sizes[0], sizes[sizes.len() - 1]], [LEFT + 12.0, RIGHT]);
    let up = Axis([ticks[0], ticks[ticks.len() - 1]], [BOTTOM, TOP]);

    let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}""#);
    writeln!(svg, r#" height="{HEIGHT}" font-family="sans-serif" font-size="13" fill="{GREY}">"#)?;
    let (title, font) = ("Milliseconds a frame for a zooming 1080p page; lower is faster", &rows[0].font);
    svg += &text([8.0, 18.0], r#"font-weight="bold""#, title);
    svg += &text([8.0, 36.0], r#"font-size="11""#, &format!("{font} on {}, driver {}", results.device, results.driver));
    svg += &text([(LEFT + RIGHT) / 2.0, HEIGHT - 8.0], r#"text-anchor="middle""#, "pixels an em");
    for &tick in &ticks {
        let y = up.place(tick);
        writeln!(svg, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{GREY}" stroke-opacity="0.3"/>"#)?;
        svg += &text([LEFT - 6.0, y + 4.0], r#"text-anchor="end""#, &tick.to_string());
    }
    for &size in &sizes {
        svg += &text([across.place(size), BOTTOM + 20.0], r#"text-anchor="middle""#, &size.to_string());
    }

    let mut curves: BTreeMap<Kind, Vec<[f64; 2]>> = BTreeMap::new();
    for row in rows {
        for (&kind, &ms) in &row.frame_ms {
            curves.entry(kind).or_default().push([across.place(row.size.into()), up.place(ms)]);
        }
    }
    for (&kind, points) in curves.iter().rev() {
        svg += &curve(kind, points);
    }
    Ok(svg + &names(&curves) + "</svg>\n")
}

/// The steps of 1, 2, 5, 10 that span the values.
fn ticks(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
    let all: Vec<f64> = (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power) / 1e3)).collect();
    let first = all.partition_point(|&tick| tick <= least).saturating_sub(1);
    let last = all.partition_point(|&tick| tick < most).min(all.len() - 1);
    all.get(first..=last).unwrap_or_default().into()
}

fn color(kind: Kind) -> &'static str {
    match kind {
        Kind::Quadink => "#e04a1f",
        Kind::HbGpu => "#2f81d8",
        Kind::Vello => "#a066d3",
        Kind::VelloGpu => "#1b9673",
        Kind::Glyphon => GREY,
    }
}

fn curve(kind: Kind, points: &[[f64; 2]]) -> String {
    let stroke = match kind {
        Kind::Quadink => r#"stroke-width="3""#,
        // Dashed, as it draws bitmaps.
        Kind::Glyphon => r#"stroke-width="1.5" stroke-dasharray="5 4""#,
        _ => r#"stroke-width="1.5""#,
    };
    let (color, path) = (color(kind), Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" "));
    let dots = String::from_iter(points.iter().map(|[x, y]| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"/>"#)));
    format!(r#"<g fill="{color}"><polyline points="{path}" fill="none" stroke="{color}" {stroke}/>{dots}</g>"#) + "\n"
}

/// Each name is at the end of its curve, or as far above as it must be to clear the one below.
fn names(curves: &BTreeMap<Kind, Vec<[f64; 2]>>) -> String {
    let mut ends: Vec<(Kind, f64)> = curves.iter().map(|(&kind, points)| (kind, points[points.len() - 1][1])).collect();
    ends.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut below = f64::MAX;
    let name = |(kind, y): (Kind, f64)| {
        below = y.min(below - NAME_HEIGHT);
        text([RIGHT + 10.0, below + 4.0], &format!(r#"fill="{}" font-weight="bold""#, color(kind)), kind.name())
    };
    ends.into_iter().map(name).collect()
}

fn text([x, y]: [f64; 2], attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{content}</text>"#) + "\n"
}
