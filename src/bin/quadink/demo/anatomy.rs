//! One glyph, with its mesh and its control points drawn over it.

use std::collections::BTreeSet;

use glam::DVec2;
use quadink::{Anatomy, Anchor, Bounds, Color, Label, Result, Shape, TriangleKind};

use super::sheet::{BLUE, INK, MARGIN, PAPER, RED, SHEET, Sheet, caption, text, world};

pub const WORDS: &str = "g";

const KINDS: [(TriangleKind, Color, &str, &str); 5] = [
    (TriangleKind::Convex, Color::hex(0xe8_5a_38), "Convex curve", "ink where u² < v"),
    (TriangleKind::Concave, Color::hex(0x3c_8c_e0), "Concave curve", "ink where u² > v"),
    (TriangleKind::Line, Color::hex(0x3f_a8_78), "Straight edge", "the same test, with u at zero"),
    (TriangleKind::Corner, Color::hex(0xf2_b8_20), "Corner", "exact area from the edges nearby"),
    (TriangleKind::Interior, Color::hex(0x6b_62_58), "Interior", "solid ink"),
];
const LEGEND: f64 = 900.0;
const TINT: u8 = 150;

/// Shows the last character of `words`. Lines and points keep their size on screen, where a pixel is `pixel` units wide.
pub fn compose(sheet: &mut Sheet, words: &str, pixel: f64) -> Result<()> {
    sheet.running_head("ANATOMY")?;
    let character = words.chars().rfind(|c| !c.is_whitespace()).unwrap_or('&');
    let fonts = &sheet.kit.roman;
    let (font, glyph) = fonts.iter().find_map(|font| Some((font, font.glyph(character)?))).unwrap_or((&fonts[0], 0));
    let ink = font.ink(glyph).filter(|ink| !ink.is_empty());
    let (Some(anatomy), Some(ink)) = (Anatomy::of(font, glyph), ink) else {
        return sheet.mark(caption("This character has no outline. Type another.", MARGIN, 120.0));
    };

    let stage = Bounds { min: DVec2::new(MARGIN, 100.0), max: DVec2::new(LEGEND - MARGIN, SHEET.y - 44.0) };
    let size = (stage.size() / ink.size()).min_element().min(1400.0);
    let place = |ems: DVec2| stage.center() + (ems - ink.center()) * DVec2::new(size, -size);
    let origin = place(DVec2::ZERO);
    sheet.show(
        Label::new(Shape::from_glyph(font, glyph)?).size(size).at(world(origin)).color(INK).highlight_color(BLUE),
    )?;
    draw_mesh(sheet, &anatomy, place, pixel)?;
    draw_points(sheet, &anatomy, place, pixel)?;
    draw_legend(sheet, &anatomy, character)
}

fn draw_mesh(sheet: &mut Sheet, anatomy: &Anatomy, place: impl Fn(DVec2) -> DVec2, pixel: f64) -> Result<()> {
    let mut sides = BTreeSet::new();
    for (kind, color, ..) in KINDS {
        for triangle in anatomy.triangles.iter().filter(|triangle| triangle.kind == kind) {
            let corners = triangle.corners.map(&place);
            sheet.mark(sheet.kit.triangle(corners).color(color.with_alpha(TINT)))?;
            let [a, b, c] = corners.map(|corner| corner.to_array().map(f64::to_bits));
            sides.extend([[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]));
        }
    }
    for side in sides {
        let [from, to] = side.map(|point| DVec2::from(point.map(f64::from_bits)));
        sheet.mark(sheet.kit.line(from, to, 0.6 * pixel).color(PAPER.with_alpha(190)))?;
    }
    Ok(())
}

fn draw_points(sheet: &mut Sheet, anatomy: &Anatomy, place: impl Fn(DVec2) -> DVec2, pixel: f64) -> Result<()> {
    let curves: Vec<[DVec2; 3]> = anatomy.curves.iter().map(|curve| curve.map(&place)).collect();
    for &[from, control, to] in curves.iter().filter(|[from, control, _]| from != control) {
        sheet.mark(sheet.kit.line(from, control, 0.8 * pixel).color(INK))?;
        sheet.mark(sheet.kit.line(control, to, 0.8 * pixel).color(INK))?;
        point(sheet, control, RED, pixel)?;
    }
    curves.iter().try_for_each(|&[from, ..]| point(sheet, from, PAPER, pixel))
}

fn point(sheet: &mut Sheet, center: DVec2, color: Color, pixel: f64) -> Result<()> {
    sheet.mark(sheet.kit.dot(center, 6.5 * pixel).color(INK).order(1))?;
    sheet.mark(sheet.kit.dot(center, 4.5 * pixel).color(color).order(1))
}

fn draw_legend(sheet: &mut Sheet, anatomy: &Anatomy, character: char) -> Result<()> {
    let (right, kit) = (SHEET.x - MARGIN, sheet.kit);
    let entry = |sheet: &mut Sheet, y: f64, name: &str, meaning: &str, count: usize| {
        sheet.mark(text(name, 21.0, LEGEND + 36.0, y).fonts(kit.roman.clone()))?;
        sheet.mark(caption(meaning, LEGEND + 36.0, y + 19.0))?;
        sheet.mark(text(&count.to_string(), 21.0, right, y).fonts(kit.roman.clone()).anchor(Anchor::BaselineRight))
    };
    let heading = format!("U+{:04X}", u32::from(character));
    sheet.mark(text(&heading, 52.0, LEGEND, 150.0).fonts(kit.roman.clone()))?;
    let hint =
        if anatomy.triangles.is_empty() { "too fine for a mesh, so drawn from cells" } else { "type any character" };
    sheet.mark(text(hint, 21.0, LEGEND, 184.0).fonts(kit.italic.clone()).color(RED))?;

    sheet.rule(LEGEND, right, 220.0)?;
    for (row, (kind, color, name, meaning)) in (0..).zip(KINDS) {
        let y = 262.0 + 60.0 * f64::from(row);
        let swatch = [(0.0, 2.0), (22.0, 2.0), (11.0, -17.0)].map(|offset| DVec2::new(LEGEND, y) + DVec2::from(offset));
        sheet.mark(kit.triangle(swatch).color(color))?;
        entry(sheet, y, name, meaning, anatomy.triangles.iter().filter(|triangle| triangle.kind == kind).count())?;
    }
    sheet.rule(LEGEND, right, 554.0)?;
    let controls = anatomy.curves.iter().filter(|[from, control, _]| from != control).count();
    point(sheet, DVec2::new(LEGEND + 11.0, 590.0), PAPER, 1.6)?;
    entry(sheet, 596.0, "End points", "on the outline", anatomy.curves.len())?;
    point(sheet, DVec2::new(LEGEND + 11.0, 650.0), RED, 1.6)?;
    entry(sheet, 656.0, "Control points", "one for each parabola", controls)
}
