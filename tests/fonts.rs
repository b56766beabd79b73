//! Reading fonts, sound and damaged.

use quadink::glam::DVec2;
use quadink::{Anatomy, Bounds, Font, Label, Scene};

use crate::support::installed;
use crate::support::tiny_font::{Place, cff, composite, file, font, simple, tables, words};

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

/// Draws a square of 100 units from the origin. A small number n is the byte n + 139.
const SQUARE: [u8; 7] = [139, 139, 21, 239, 239, 39, 6];

#[test]
fn cff2_with_no_axes_and_cff_with_dotsection_keep_their_outlines() {
    for bytes in [cff(true, &SQUARE, &[]), cff(false, &[&[12, 0], &SQUARE[..], &[12, 0, 14]].concat(), &[])] {
        assert_eq!(Font::from_bytes(bytes).unwrap().ink(1), ems([0.0, 0.0], [0.1, 0.1]));
    }
}

#[test]
fn cff_subroutines_that_multiply_are_refused_quickly() {
    // Each of nine calls the next twenty times. Subroutine n is called by the number n - 107.
    let nest = |times: usize| {
        let mut subroutines: Vec<Vec<u8>> =
            (1..9).map(|next| [[32 + next, 29].repeat(times), vec![11]].concat()).collect();
        subroutines.push(vec![11]);
        Font::from_bytes(cff(false, &[&[32, 29], &SQUARE[..], &[14]].concat(), &subroutines)).unwrap().ink(1)
    };
    assert_eq!([nest(1), nest(20)], [ems([0.0, 0.0], [0.1, 0.1]), None]);
}

#[test]
fn the_last_of_65535_glyphs_has_its_outline() {
    let mut glyphs = vec![(Vec::new(), 0); 65533];
    glyphs.push((square(0), 0));
    let font = Font::from_bytes(font(&glyphs)).unwrap();
    assert_eq!((font.glyph_count(), font.ink(65534)), (65535, ems([0.0, 0.0], [0.2, 0.2])));
}

#[test]
fn a_glyph_with_many_variations_takes_them_all() {
    const TUPLES: i32 = 40;
    // At the top of the axis, each raises the square's two upper points by one unit. It has four phantom points.
    let deltas = vec![0, 0x87, 7, 0, 1, 1, 0, 0, 0, 0, 0];
    let headers = words([deltas.len() as i32, 0xa000, 0x4000]).repeat(TUPLES as usize);
    let data = [words([TUPLES, 4 + 6 * TUPLES]), headers, deltas.repeat(TUPLES as usize)].concat();
    let gvar = [words([1, 0, 1, 0, 0, 26, 2, 0, 0, 26, 0, 0, data.len() as i32 / 2]), data].concat();
    let fvar = [words([1, 0, 16, 2, 1, 20, 0, 8]), b"UP  ".into(), words([0, 0, 0, 0, 10, 0, 0, 256])].concat();
    let font =
        Font::from_bytes(file([tables(&[(square(0), 0)]), vec![(b"gvar", gvar), (b"fvar", fvar)]].concat())).unwrap();
    let heights = [0.0, 5.0, 99.0].map(|value| font.with_axis("UP", value).unwrap().ink(1).unwrap().max.y);
    assert_eq!(heights, [0.2, 0.22, 0.24]);
    assert!(font.with_axis("wght", 1.0).is_err() && font.with_axis("UP", f32::NAN).is_err());
}

#[test]
fn woff_and_woff2_give_the_outlines_of_the_font_that_they_pack() {
    let (plain, _) = installed("fontawesome-webfont.ttf");
    for name in ["fontawesome-webfont.woff", "fontawesome-webfont.woff2"] {
        let bytes = std::fs::read(format!("/usr/share/fonts-font-awesome/fonts/{name}")).unwrap();
        let packed = Font::from_bytes(bytes.clone()).unwrap();
        let inks = |font: &Font| ('\u{f000}'..'\u{f2e0}').filter_map(|c| font.ink(font.glyph(c)?)).collect::<Vec<_>>();
        assert!(inks(&plain).len() > 600 && inks(&packed) == inks(&plain), "{name}");
        assert!(Font::from_bytes(bytes[..bytes.len() / 2].to_vec()).unwrap_err().to_string().contains("truncated"));
    }
}

#[test]
fn a_woff_that_claims_to_unpack_to_gigabytes_is_refused() {
    let header =
        [b"wOFF".into(), words([1, 0, 0, 64, 1]), vec![0; 30], b"glyf".into(), words([0, 64, 0, 0, 0xf000, 0, 0, 0])];
    assert!(Font::from_bytes(header.concat()).unwrap_err().to_string().contains("limit of 512 MiB"));
}

#[test]
fn a_collection_gives_each_of_its_faces() {
    let face = |index| Font::open_face(crate::support::installed_path("wqy-microhei.ttc"), index);
    assert_eq!([0, 1].map(|index| face(index).unwrap().name().ends_with("Mono")), [false, true]);
    assert!(face(2).unwrap_err().to_string().contains("it has 2"));
}

#[test]
fn a_cff_point_may_lie_between_font_units() {
    let font = Font::from_bytes(cff(true, &[&[255, 0, 12, 0x80, 0], &SQUARE[1..]].concat(), &[])).unwrap();
    assert_eq!(font.ink(1), ems([0.0125, 0.0], [0.1125, 0.1]));
}
