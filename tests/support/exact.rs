//! The reference: non-zero coverage of raw outlines, exact along x and with many scanlines along y.
//! It shares no code with the renderer, and reads every font with skrifa.

use kurbo::{BezPath, PathEl};
use quadink::glam::{DMat3, DVec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::DrawSettings;
use skrifa::outline::pen::{PathStyle, SvgPen};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

const SCANLINES: usize = 64;

/// A glyph's outline in ems.
pub fn glyph_path(font: &[u8], glyph: u16) -> BezPath {
    let font = FontRef::from_index(font, 0).unwrap();
    let mut pen = SvgPen::new();
    let settings =
        DrawSettings::unhinted(Size::unscaled(), LocationRef::default()).with_path_style(PathStyle::HarfBuzz);
    font.outline_glyphs().get(glyph.into()).unwrap().draw(settings, &mut pen).unwrap();
    kurbo::Affine::scale(1.0 / f64::from(font.head().unwrap().units_per_em())) * BezPath::from_svg(&pen).unwrap()
}

/// The sides of `path` in pixels, within `tolerance` ems of it, leaving out what maps behind the eye.
fn edges(path: &BezPath, map: DMat3, tolerance: f64) -> Vec<[DVec2; 2]> {
    let mut contours: Vec<Vec<_>> = Vec::new();
    kurbo::flatten(path, tolerance, |element| {
        if let PathEl::MoveTo(_) = element {
            contours.push(Vec::new());
        }
        contours.last_mut().unwrap().extend(element.end_point().map(|p| map * DVec2::new(p.x, p.y).extend(1.0)));
    });
    let mut edges = Vec::new();
    for contour in contours {
        const NEAR: f64 = 1e-4;
        let mut points = Vec::new();
        for (a, b) in contour.iter().zip(contour.iter().cycle().skip(1)) {
            points.extend((a.z >= NEAR).then_some(*a));
            points.extend(((a.z >= NEAR) != (b.z >= NEAR)).then(|| a.lerp(*b, (NEAR - a.z) / (b.z - a.z))));
        }
        let points: Vec<DVec2> = points.iter().map(|p| p.truncate() / p.z).collect();
        edges.extend(points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]));
    }
    edges
}

/// The coverage of one path, whose ems are mapped to pixels by `map`.
pub fn fill(path: &BezPath, map: DMat3, [width, height]: [u32; 2]) -> Vec<f64> {
    let (width, lines) = (width as usize, height as usize * SCANLINES);
    let scale = map.x_axis.truncate().length().max(map.y_axis.truncate().length());
    let mut crossings = vec![Vec::new(); lines];
    for [a, b] in edges(path, map, 0.002 / scale) {
        let [from, to] = [a.y, b.y].map(|y| y * SCANLINES as f64 - 0.5);
        let [first, last] = [from.min(to), from.max(to)].map(|y| (y.ceil() as usize).min(lines));
        for (line, found) in (first..).zip(&mut crossings[first..last]) {
            let x = a.x + (line as f64 - from) / (to - from) * (b.x - a.x);
            found.push((x.clamp(0.0, width as f64), if to > from { 1 } else { -1 }));
        }
    }
    let mut coverage = Vec::new();
    for row in crossings.chunks_mut(SCANLINES) {
        let mut changes = vec![0.0; width + 2];
        for line in row {
            line.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0;
            for &(x, turn) in line.iter() {
                let step = f64::from(i32::from(winding + turn != 0) - i32::from(winding != 0)) / SCANLINES as f64;
                winding += turn;
                changes[x as usize] += step * (1.0 - x.fract());
                changes[x as usize + 1] += step * x.fract();
            }
        }
        coverage.extend(changes[..width].iter().scan(0.0, |sum, change| {
            *sum += change;
            Some(*sum)
        }));
    }
    coverage
}

/// How a picture differs from the truth.
#[derive(Debug)]
pub struct Error {
    /// Over the pixels that an edge crosses, and any others that differ.
    pub mean: f64,
    pub worst: f64,
    pub judged: usize,
    pub ink: f64,
    pub ink_due: f64,
}

impl Error {
    pub fn of(drawn: &[f64], due: &[f64]) -> Self {
        assert_eq!(drawn.len(), due.len());
        let step = 1.0 / 255.0;
        let errors = drawn.iter().zip(due).map(|(drawn, &due)| ((drawn - due).abs(), due));
        let judged: Vec<f64> =
            errors.filter(|&(off, due)| off > step || (step..1.0 - step).contains(&due)).map(|e| e.0).collect();
        Self {
            mean: judged.iter().sum::<f64>() / judged.len().max(1) as f64,
            worst: judged.iter().copied().fold(0.0, f64::max),
            judged: judged.len(),
            ink: drawn.iter().sum(),
            ink_due: due.iter().sum(),
        }
    }

    /// The limits that the docs state. One glyph is too little for the errors of its edge pixels to cancel, so its weight has room for them.
    #[track_caller]
    pub fn assert_within(&self, mean: f64, what: &str) {
        let weighs_right =
            (self.ink - self.ink_due).abs() <= 0.02 * self.ink_due + mean * (self.judged as f64).sqrt() * 4.0 + 1e-9;
        assert!(self.mean <= mean && self.worst <= 0.30 && weighs_right, "{what}: {self:?}");
    }
}

pub const UPRIGHT: f64 = 0.012;
pub const SLANTED: f64 = 0.030;
