//! Shaping, line breaking and alignment.

use quadink::glam::DVec2;
use quadink::{Align, Anchor, Bounds, Font, Fonts, Label, Scene};

use crate::support::{blocks, installed, upright, with_canvas};

/// The ink, the block and the count of lines.
fn measure(fonts: impl Into<Fonts>, label: Label) -> (Bounds, Bounds, usize) {
    let mut scene = Scene::new(fonts);
    let label = scene.add(label).unwrap();
    let measures = scene.measure(label).unwrap();
    (measures.ink, measures.block, measures.lines)
}

fn picture(font: &Font, labels: &[Label]) -> Vec<f64> {
    let mut scene = Scene::new(font.clone());
    labels.iter().for_each(|label| _ = scene.add(label.clone()).unwrap());
    let picture = with_canvas([320, 160], |canvas| canvas.coverage(&scene, upright(32.0, 8.0, 40.0)).0);
    assert!(picture.contains(&1.0));
    picture
}

#[test]
fn pairs_are_kerned_and_ligatures_formed() {
    let (font, _) = installed("DejaVuSans.ttf");
    let width = |text: &str| measure(font.clone(), Label::new(text)).1.size().x;
    assert!(width("AV") < width("A") + width("V") - 0.03);
    assert_eq!(picture(&font, &[Label::new("fi")]), picture(&font, &[Label::new("\u{fb01}")]));
}

#[test]
fn every_kind_of_line_end_starts_one_line() {
    let expected = measure(blocks(), Label::new("A\n\nAA\nA"));
    assert_eq!((expected.0.min, expected.2), (DVec2::new(0.0, -3.0), 4));
    for end in ["\r\n", "\r", "\u{2028}", "\u{85}"] {
        assert_eq!(measure(blocks(), Label::new(["A", "", "AA", "A"].join(end))), expected, "{end:?}");
    }
}

#[test]
fn wrapping_breaks_between_words_and_splits_only_those_too_long() {
    let (font, _) = installed("DejaVuSansMono.ttf");
    let width = 8.0 * measure(font.clone(), Label::new("m")).1.size().x;
    for align in [Align::Left, Align::Center, Align::Right] {
        let set = |text: &str| picture(&font, &[Label::new(text).wrap(width).align(align).line_height(0.9)]);
        assert_eq!(set("one four   two-way abcdefghij"), set("one four\ntwo-way\nabcdefgh\nij"));
    }
}

#[test]
fn wrapped_text_keeps_all_of_its_ink_within_the_width() {
    let mut random = fastrand::Rng::with_seed(3);
    let (font, _) = installed("DejaVuSansMono.ttf");
    with_canvas([64, 64], |canvas| {
        for _ in 0..100 {
            let text: String =
                (0..random.usize(..80)).map(|_| char::from(random.choice(*b"no-n  o\t\n").unwrap())).collect();
            let (mut scene, width) = (Scene::new(font.clone()), 0.7 + 9.0 * random.f64());
            scene.set_technique(quadink::Technique::Table);
            let label = scene.add(Label::new(text.as_str()).wrap(width)).unwrap();
            assert!(scene.measure(label).unwrap().ink.max.x <= width, "{text:?} in {width}");
            let drawn = canvas.coverage(&scene, upright(0.5, 2.0, 2.0)).1.stats.glyphs();
            assert_eq!(drawn, text.chars().filter(|c| !c.is_whitespace()).count(), "{text:?} in {width}");
        }
    });
}

#[test]
fn lines_align_within_the_width_and_tabs_reach_the_next_stop() {
    let left = |label: Label| measure(blocks(), label.size(2.0)).0.min.x;
    let aligned = |align| left(Label::new("AA").wrap(20.0).align(align));
    assert_eq!([Align::Left, Align::Center, Align::Right].map(aligned), [0.0, 8.0, 16.0]);
    assert_eq!(left(Label::new("\t\tA")), 8.0);
    assert_eq!(measure(blocks(), Label::new("A\tA")).0.max.x, 3.0);
}

#[test]
fn anchors_lie_on_the_capitals_and_the_descender() {
    let corner = |anchor| measure(blocks(), Label::new("AAAA\nA").size(10.0).anchor(anchor)).0.min;
    assert!(corner(Anchor::TopLeft).abs_diff_eq(DVec2::new(0.0, -17.0), 1e-9));
    assert!(corner(Anchor::MiddleCenter).abs_diff_eq(DVec2::new(-20.0, -8.5), 1e-9));
    assert!(corner(Anchor::BottomRight).abs_diff_eq(DVec2::new(-40.0, 2.0), 1e-9));
}

#[test]
fn right_to_left_words_run_backwards_within_a_line() {
    let (font, _) = installed("DejaVuSans.ttf");
    let overridden = "ab \u{202d}דג בא\u{202c} cd";
    assert_eq!(picture(&font, &[Label::new("ab אב גד cd")]), picture(&font, &[Label::new(overridden)]));
}

#[test]
fn a_character_comes_from_the_first_font_that_has_it_or_is_reported_once() {
    let mut scene = Scene::new(Fonts::from(blocks()).or(Font::bundled()));
    let label = scene.add(Label::new("A⌀中中\u{200b}")).unwrap();
    let measures = scene.measure(label).unwrap();
    let diameter = measure(Font::bundled(), Label::new("⌀")).1.size().x;
    assert_eq!(measures.missing, ['中']);
    assert!((measures.block.size().x - 3.0 - diameter).abs() < 1e-9);
}
