//! Shaping, line breaking and alignment.

use quadink::glam::DVec2;
use quadink::{Align, Anchor, Bounds, Font, Fonts, Label, Scene};

use crate::support::{blocks, installed, upright, with_canvas};

/// The ink, the block and the count of lines.
pub fn measure(fonts: impl Into<Fonts>, label: Label) -> (Bounds, Bounds, usize) {
    let mut scene = Scene::new(fonts);
    let label = scene.add(label).unwrap();
    let measures = scene.measure(label).unwrap();
    (measures.ink, measures.block, measures.lines)
}

pub fn picture(font: &Font, labels: &[Label]) -> Vec<f64> {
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
    let mut scene = Scene::new(Fonts::from(blocks()).or(Font::bundled()).only());
    let label = scene.add(Label::new("A⌀中中\u{200b}")).unwrap();
    let measures = scene.measure(label).unwrap();
    let diameter = measure(Font::bundled(), Label::new("⌀")).1.size().x;
    assert_eq!(measures.missing, ['中']);
    assert!((measures.block.size().x - 3.0 - diameter).abs() < 1e-9);
}

/// The left of each glyph's ink, line by line. Lines are one em apart.
pub fn lefts(fonts: impl Into<Fonts>, label: Label) -> Vec<Vec<f64>> {
    let mut lines = vec![Vec::new(); 9];
    for ink in quadink::LaidOut::new(label.line_height(1.0), &fonts.into()).unwrap().paths() {
        let bounds = kurbo::Shape::bounding_box(&ink.path);
        lines[(-bounds.y0).round() as usize].push((bounds.x0 * 1e4).round() / 1e4);
    }
    lines.retain(|line| !line.is_empty());
    lines
}

#[test]
fn justified_lines_fill_the_width_but_the_last() {
    let (font, _) = installed("DejaVuSansMono.ttf");
    let start = lefts(font.clone(), Label::new("m"))[0][0];
    let m = measure(font.clone(), Label::new("m")).1.size().x;
    let columns = |align| {
        let lines = lefts(font.clone(), Label::new("m m mm mm m").wrap(8.0 * m).align(align));
        lines
            .iter()
            .map(|line| line.iter().map(|x| ((x - start) / m * 10.0).round() / 10.0).collect())
            .collect::<Vec<Vec<f64>>>()
    };
    assert_eq!(columns(Align::Justify), [vec![0.0, 3.0, 6.0, 7.0], vec![0.0, 1.0, 3.0]]);
    assert_eq!(columns(Align::Distribute)[1], [0.0, 2.3, 7.0]);
    let chinese = measure(installed("wqy-microhei.ttc").0, Label::new("口口口口口").wrap(3.5).align(Align::Justify));
    assert!(chinese.0.max.x > 3.3 && chinese.2 == 2);
}

#[test]
fn letters_are_spaced_and_tabs_stop_where_they_are_told() {
    assert_eq!(
        lefts(blocks(), Label::new("AAA").letter_spacing(0.5).anchor(Anchor::BaselineRight)),
        [[-4.0, -2.5, -1.0]]
    );
    assert_eq!(lefts(blocks(), Label::new("A\tA").tab_width(3.5)), [[0.0, 3.5]]);
    let (font, _) = installed("DejaVuSans.ttf");
    assert_eq!(lefts(font.clone(), Label::new("fi").letter_spacing(0.1))[0].len(), 2);
    assert_eq!(lefts(font.clone(), Label::new("سلم").letter_spacing(0.5)), lefts(font, Label::new("سلم")));
}

#[test]
fn a_limit_on_lines_ends_the_last_with_an_ellipsis_that_fits() {
    let (font, _) = installed("DejaVuSansMono.ttf");
    let width = 7.0 * measure(font.clone(), Label::new("m")).1.size().x;
    let limited = |text: &str| picture(&font, &[Label::new(text).wrap(width).max_lines(2)]);
    let plain = |text: &str| picture(&font, &[Label::new(text)]);
    assert_eq!(limited("one two and six more"), plain("one two\nand si…"));
    assert_eq!(limited("a\nb\nc"), plain("a\nb…"));
    assert_eq!(limited("a\nb\n"), plain("a\nb"));
    assert_eq!(picture(&font, &[Label::new("ab\u{ad}cdef\u{ad}ghij").wrap(width)]), plain("abcdef\u{2010}\nghij"));
}

#[test]
fn thai_breaks_between_words_and_chinese_never_before_a_full_stop() {
    let starts = |font: &str, text: &str, width: f64| {
        let mut scene = Scene::new(installed(font).0);
        let id = scene.add(Label::new(text).wrap(width)).unwrap();
        let carets = scene.carets(id).unwrap();
        let is_start = |&(at, _): &(usize, char)| carets.at(at).min.x == 0.0 && carets.before(carets.after(at)) == at;
        text.char_indices().filter(is_start).map(|(_, c)| c).collect::<String>()
    };
    assert_eq!(starts("wqy-microhei.ttc", "一二三。四", 3.0), "一三");
    // It is long enough to be segmented in several windows.
    assert_eq!(starts("Garuda.ttf", &"ภาษาไทย".repeat(1500), 3.0), "ภไ".repeat(1500));
}

#[test]
fn a_wrapped_paragraph_starts_on_the_side_that_it_is_read_from() {
    let (ink, ..) = measure(installed("DejaVuSans.ttf").0, Label::new("אב").wrap(10.0));
    assert!(ink.min.x > 8.0 && ink.max.x <= 10.0);
}

#[test]
fn features_and_language_reach_the_shaper() {
    let (inter, _) = installed("Inter-roman.var.ttf");
    let width = |text: &str, features: &str| {
        measure(inter.clone(), Label::new(text).features(features.parse().unwrap())).1.size().x
    };
    assert!(width("111", "") < width("000", "") - 0.1 && width("111", "TNUM") == width("000", "tnum"));
    assert!(width("1/2", "frac, -liga") < width("1/2", "") - 0.1);
    let (dejavu, _) = installed("DejaVuSans.ttf");
    assert_ne!(
        picture(&dejavu, &[Label::new("б").language("sr_RS.UTF-8".parse().unwrap())]),
        picture(&dejavu, &[Label::new("б")])
    );
    assert!("toolong".parse::<quadink::Features>().is_err() && "not a tag".parse::<quadink::Language>().is_err());
}

#[test]
fn decomposed_text_looks_the_same_as_precomposed_in_any_font() {
    for font in [Font::bundled(), installed("LiberationSerif-Regular.ttf").0, blocks()] {
        let decomposed = "A\u{30a}e\u{302}\u{323}\u{438}\u{306}\u{1112}\u{1161}\u{11ab}\u{304b}\u{3099}";
        assert_eq!(picture(&font, &[Label::new(decomposed)]), picture(&font, &[Label::new("Åệй한が")]), "{font:?}");
    }
}
