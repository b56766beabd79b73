//! Reading fonts, sound and damaged.

use quadink::glam::DVec2;
use quadink::{Anatomy, Bounds, Font, Label, Scene};

use crate::support::installed;
use crate::support::tiny_font::{Place, composite, font, simple};

fn square(x: i32) -> Vec<u8> {
    simple(&[&[(x, 0), (x, 200), (x + 200, 200), (x + 200, 0)]])
}

fn ems(min: [f64; 2], max: [f64; 2]) -> Option<Bounds> {
    Some(Bounds { min: min.into(), max: max.into() })
}

#[test]
fn an_outline_starts_at_its_side_bearing() {
    let font = Font::from_bytes(font(&[(square(100), 350)])).unwrap();
    assert_eq!(font.ink(1), ems([0.35, 0.0], [0.55, 0.2]));
}

#[test]
fn components_are_placed_by_offset_and_by_matched_points() {
    let by_offset = composite(&[(1, Place::Offset(0, 0)), (1, Place::Offset(300, 400))]);
    let by_points = composite(&[(1, Place::Offset(0, 0)), (1, Place::Points(2, 0))]);
    let font = Font::from_bytes(font(&[(square(0), 0), (by_offset, 0), (by_points, 0)])).unwrap();
    assert_eq!(font.ink(2), ems([0.0, 0.0], [0.5, 0.6]));
    assert_eq!(font.ink(3), ems([0.0, 0.0], [0.4, 0.4]));
}

#[test]
fn a_one_point_contour_adds_nothing() {
    let font = Font::from_bytes(font(&[(simple(&[&[(0, 0), (0, 200), (200, 0)], &[(900, 900)]]), 0)])).unwrap();
    assert_eq!(font.ink(1), ems([0.0, 0.0], [0.2, 0.2]));
    assert_eq!(Anatomy::of(&font, 1).unwrap().curves.len(), 3);
}

#[test]
fn composites_that_loop_or_multiply_are_drawn_as_missing_and_reported() {
    let mut glyphs = vec![(composite(&[(1, Place::Offset(0, 0))]), 0)];
    glyphs.extend((2..26).map(|glyph| (composite(&[0, 1, 2, 3].map(|x| (glyph + 1, Place::Offset(x, 0)))), 0)));
    glyphs.push((square(0), 0));
    let mut scene = Scene::new(Font::from_bytes(font(&glyphs)).unwrap());
    let label = scene.add(Label::new("AB")).unwrap();
    let measures = scene.measure(label).unwrap();
    assert_eq!((measures.missing, measures.ink.max), (['A', 'B'].as_slice(), DVec2::new(1.1, 0.1)));
}

#[test]
fn a_font_cut_short_anywhere_is_refused() {
    let (_, bytes) = installed("DejaVuSans.ttf");
    for length in [4, 11, 40, 400, bytes.len() / 2, bytes.len() - 8] {
        let error = Font::from_bytes(bytes[..length].to_vec()).unwrap_err().to_string();
        assert!(error.contains("truncated"), "{length}: {error}");
    }
}

#[test]
fn damaged_fonts_never_panic() {
    for file in ["LiberationSerif-Regular.ttf", "Cantarell-Regular.otf"] {
        let (mut random, (_, sound)) = (fastrand::Rng::with_seed(7), installed(file));
        let mut drawn = 0;
        for _ in 0..40 {
            let mut bytes = sound.clone();
            (0..sound.len() / 200).for_each(|_| bytes[random.usize(..sound.len())] = random.u8(..));
            let Ok(font) = Font::from_bytes(bytes) else { continue };
            Scene::new(font.clone()).add(Label::new("Office AVATAR 1/2 é")).unwrap();
            drawn += (0..100).filter_map(|glyph| Anatomy::of(&font, glyph)).count();
        }
        assert!(drawn > 1000, "only {drawn} glyphs of {file} were tried");
    }
}

#[test]
fn the_bundled_font_has_latin_greek_cyrillic_and_drafting_signs() {
    let font = Font::bundled();
    let wanted = ('!'..='~').chain('À'..='ſ').chain('α'..='ω').chain('А'..='я').chain("⌀±°".chars());
    assert_eq!(wanted.filter(|&character| font.glyph(character).is_none()).collect::<String>(), "");
}

#[test]
fn an_installed_family_is_found_in_any_letter_case() {
    assert_eq!(Font::installed("liberation SERIF").unwrap().name(), "Liberation Serif");
    assert!(Font::installed("No Such Family").is_err());
}
