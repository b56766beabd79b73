//! Changes of style within a label.

use quadink::glam::DVec2;
use quadink::{Align, Anchor, Color, Columns, Enclosure, Font, Label, LaidOut, ParagraphFormat, Seat, Span, TabStop};

use crate::layout::{lefts, measure, picture};
use crate::support::{TECHNIQUES, blocks, installed, scene_of, upright, with_canvas};

/// The box of each glyph and then each rule in the world, as left, bottom, right and top.
pub fn boxes(label: Label) -> Vec<[f64; 4]> {
    let [x, y, origin] = [label.right, label.up, label.position];
    let to_world = kurbo::Affine::new([x.x, x.y, y.x, y.y, origin.x, origin.y]);
    let paths = LaidOut::new(label, &blocks().into()).unwrap().paths();
    let bounds = paths.iter().map(|ink| kurbo::Shape::bounding_box(&(to_world * &ink.path)));
    bounds.map(|b| [b.x0, b.y0, b.x1, b.y1].map(|side| (side * 1e4).round() / 1e4)).collect()
}

#[test]
fn a_span_draws_as_a_label_of_its_own_would_by_every_technique_and_in_one_draw() {
    let (serif, _) = installed("LiberationSerif-Regular.ttf");
    let span = Span::new(1..3)
        .fonts(serif.clone())
        .scale(2.5)
        .width_factor(0.6)
        .slant(0.3)
        .raise(0.2)
        .color(Color::BLACK.with_alpha(99));
    let own = Label::new("g&")
        .fonts(serif)
        .size(2.5)
        .width_factor(0.6)
        .slant(0.3)
        .at([1.0, 0.2, 0.0])
        .color(Color::BLACK.with_alpha(99));
    with_canvas([300, 260], |canvas| {
        for (technique, size) in TECHNIQUES.into_iter().zip([9.0, 90.0, 40.0, 7.0]) {
            let mut scenes = [
                scene_of([Label::new("Ag&").fonts(blocks()).span(span.clone())]),
                scene_of([Label::new("A").fonts(blocks()), own.clone()]),
            ];
            let [(spanned, view), (apart, _)] = scenes.each_mut().map(|scene| {
                scene.set_technique(technique);
                canvas.coverage(scene, upright(size, 3.3, 200.0))
            });
            assert!(spanned.iter().zip(apart).all(|(a, b)| (a - b).abs() < 0.01), "{technique:?}");
            assert!(view.stats.glyphs() == 3 && (view.stats.draws == 1 || view.stats.mesh_glyphs > 0));
        }
    });
}

#[test]
fn later_spans_win_field_by_field_and_colour_does_not_break_joining() {
    let label = Label::new("AAA").span(Span::new(0..2).scale(2.0).raise(1.0)).span(Span::new(1..99).scale(0.5));
    assert_eq!(boxes(label), [[0.0, 1.0, 2.0, 2.4], [2.0, 1.0, 2.5, 1.35], [2.5, 0.0, 3.0, 0.35]]);
    let (font, _) = installed("DejaVuSans.ttf");
    assert_eq!(
        picture(&font, &[Label::new("سلم AV").span(Span::new(1..8).color(Color::WHITE))]),
        picture(&font, &[Label::new("سلم AV")])
    );
    assert!(LaidOut::new(Label::new("A").span(Span::new(0..1).scale(f64::NAN)), &font.into()).is_err());
}

#[test]
fn larger_text_gets_room_unless_the_line_height_is_exact() {
    let label = || Label::new("A\nA\nA").span(Span::new(2..3).scale(2.0));
    let baselines = |label: Label| boxes(label).iter().map(|ink| ink[1]).collect::<Vec<_>>();
    assert_eq!(baselines(label()), [0.0, -1.8, -3.0]);
    assert_eq!(baselines(label().line_height(1.5).exact_line_height(true)), [0.0, -1.5, -3.0]);
    let seated = |seat| {
        baselines(
            Label::new("AA").anchor(Anchor::TopLeft).span(Span::new(0..1).scale(3.0)).span(Span::new(1..2).seat(seat)),
        )
    };
    assert_eq!([Seat::Baseline, Seat::Middle, Seat::Top].map(|seat| seated(seat)[1]), [-2.1, -1.4, -0.7]);
}

#[test]
fn a_rule_runs_unbroken_under_its_span_and_on_to_the_next_line() {
    let label = Label::new("AAAAA").wrap(3.0).span(Span::new(1..4).underline(true));
    assert_eq!(boxes(label)[5..], [[1.0, -0.15, 3.0, -0.1], [0.0, -1.15, 1.0, -1.1]]);
}

#[test]
fn paragraphs_have_their_own_indents_tabs_and_alignment() {
    let tabs = vec![TabStop { at: 6.0, align: Align::Right }, TabStop { at: 8.0, align: Align::Center }];
    let hanging = ParagraphFormat { first_indent: -2.0, left_indent: 3.0, right_indent: 4.0, ..Default::default() };
    let label = Label::new("A\tAA\tA\nA\tAAAA\nA")
        .wrap(10.0)
        .span(Span::new(0..1).paragraph(ParagraphFormat { tabs, ..Default::default() }))
        .span(Span::new(7..8).paragraph(hanging))
        .span(Span::new(14..15).paragraph(ParagraphFormat {
            align: Some(Align::Right),
            right_indent: 1.0,
            ..Default::default()
        }));
    let expected: [&[f64]; 5] = [&[0.0, 4.0, 5.0, 7.5], &[1.0], &[3.0, 4.0, 5.0], &[3.0], &[8.0]];
    assert_eq!(lefts(blocks(), label), expected);
}

#[test]
fn columns_fill_to_their_height_or_to_a_form_feed() {
    let label =
        Label::new("A\nA\nA\u{c}A\nA\nA").wrap(2.0).columns(Columns { count: 3, gutter: 1.0, heights: vec![1.7] });
    assert_eq!(lefts(blocks(), label.clone()), [vec![0.0, 3.0, 6.0], vec![0.0, 6.0], vec![6.0]]);
    assert_eq!(measure(blocks(), label).1.max, DVec2::new(8.0, 0.8));
}

#[test]
fn a_fraction_is_stacked_and_never_broken() {
    let stacked = |enclosure| boxes(Label::new("AA/AAA").wrap(2.5).span(Span::new(1..5).enclosure(enclosure)));
    let [_, upper, lower, _, after, bar] = stacked(Enclosure::Fraction(2))[..] else { panic!("five glyphs and a bar") };
    assert_eq!([upper[0], lower[0], bar[0], bar[2], after[0]], [0.5, 0.0, 0.0, 2.0, 0.0]);
    assert!(lower[3] < bar[1] && bar[3] < upper[1] && upper[3] < 0.0 && after[3] < lower[1]);
    assert_eq!(stacked(Enclosure::Stack(2)).iter().map(|ink| ink[0]).collect::<Vec<_>>(), [0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn any_spans_on_any_text_keep_every_glyph_and_give_ordered_carets() {
    let (mut random, fonts) =
        (fastrand::Rng::with_seed(11), quadink::Fonts::from(Font::bundled()).or(installed("DejaVuSans.ttf").0).only());
    for _ in 0..2000 {
        let pieces = ["o", "é", " ", "\t", "\n", "\r\n", "א", "\u{ad}", "x\u{301}", "1", "\u{202e}", "\u{c}", "-"];
        let text: String = (0..random.usize(..14)).map(|_| random.choice(pieces).unwrap()).collect();
        let mut label = Label::new(text.as_str())
            .align(random.choice([Align::Start, Align::Right, Align::Justify, Align::Distribute]).unwrap());
        (label.wrap, label.split_words) = (random.bool().then(|| 0.1 + 3.0 * random.f64()), random.bool());
        label.max_lines = (random.u8(..4) == 0).then(|| random.usize(1..4));
        for _ in 0..random.usize(..4) {
            let mut span =
                Span::new(random.usize(..20)..random.usize(..30)).scale(0.2 + random.f64()).underline(random.bool());
            let bar = random.usize(..20);
            span.enclosure = random.choice([None, Some(Enclosure::Cell), Some(Enclosure::Fraction(bar))]).unwrap();
            label.spans.push(span);
        }
        let mut scene = quadink::Scene::new(fonts.clone());
        let id = scene.add(label.clone()).unwrap();
        let (carets, paths) = (scene.carets(id).unwrap(), scene.paths(id).unwrap());
        assert!(paths.iter().all(|ink| ink.path.is_finite()), "{label:?}");
        let is_bar = |at: usize| label.spans.iter().any(|span| span.enclosure == Some(Enclosure::Fraction(at)));
        for (at, _) in text.match_indices(['o', 'א']).filter(|&(at, _)| label.max_lines.is_none() && !is_bar(at)) {
            assert!(paths.iter().any(|ink| ink.text_index == Some(at)), "{at} of {label:?}");
            assert!(carets.after(at) > at && carets.before(carets.after(at)) == at, "{at} of {label:?}");
        }
    }
}
