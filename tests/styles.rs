//! Halos, masks, frames, rules, leaders, coloured ranges and bars.

use quadink::glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};
use quadink::{Anchor, Camera, Color, Group, Label, Shape, Technique, Width};

use crate::support::exact::{self, Error, SLANTED};
use crate::support::{alphas, assert_alike, blocks, installed, scene_of, upright, with_canvas};

const SIZE: [u32; 2] = [200, 200];
const RED: Color = Color::hex(0xff0000);

fn flat() -> Camera {
    Camera::flat(DVec2::ZERO, 1.0, SIZE)
}

#[test]
fn a_halo_is_the_outline_grown_by_its_width() {
    let shape = Shape::from_svg("M0 0H.5V.3H0Z").unwrap();
    with_canvas(SIZE, |canvas| {
        let widths = [
            (20.0, Width::Pixels(1.5), 1.5 / 20.0),
            (200.0, Width::Pixels(2.0), 0.01),
            (120.0, Width::Ems(0.2), 0.2),
            (120.0, Width::Ems(5.0), 1.0 / 3.0),
        ];
        for ((size, width, ems), turn) in widths.into_iter().flat_map(|case| [(case, 0.0), (case, 0.4)]) {
            let scene = scene_of([Label::new(shape.clone()).color(Color::TRANSPARENT).halo(RED, width)]);
            let map = upright(size, 70.3, 140.4) * DMat3::from_angle(turn);
            let grown = kurbo::Shape::to_path(&kurbo::RoundedRect::new(-ems, -ems, 0.5 + ems, 0.3 + ems, ems), 1e-6);
            Error::of(&canvas.coverage(&scene, map).0, &exact::fill(&grown, map, SIZE))
                .assert_within(SLANTED, &format!("{width:?} at {size}"));
        }
    });
}

#[test]
fn a_halo_lies_under_every_glyph_and_one_of_no_width_changes_nothing() {
    let label = Label::new("AVfl").size(60.0).anchor(Anchor::MiddleCenter);
    let [plain, none, wide] =
        [label.clone(), label.clone().halo(RED, Width::Pixels(0.0)), label.halo(RED, Width::Ems(0.3))]
            .map(|l| scene_of([l]));
    let outer = |scene: &quadink::Scene| scene.measure(scene.ids().next().unwrap()).map(|m| (m.outer, m.ink)).unwrap();
    assert_eq!(outer(&none).0, outer(&plain).1);
    assert!((outer(&wide).0.size() - outer(&plain).1.size()).abs_diff_eq(DVec2::splat(36.0), 1e-9));
    with_canvas(SIZE, |canvas| {
        let [plain, none, wide] = [plain, none, wide].map(|scene| canvas.pixels(&scene, &flat(), Color::WHITE).0);
        let black = |pixels: &[[u8; 4]]| pixels.iter().map(|pixel| pixel[0]).collect::<Vec<_>>();
        assert!(plain == none && black(&plain) == black(&wide) && wide.contains(&RED.to_array()));
    });
}

#[test]
fn masks_frames_rules_and_leaders_have_the_areas_that_they_should() {
    // Two blanks: 40 pixels by 14, with a descender of 4 and rules 1 thick.
    let blanks = quadink::Font::from_bytes(crate::support::tiny_font::font(&[(Vec::new(), 0)])).unwrap();
    let label = || Label::new("AA").fonts(blanks.clone()).size(20.0).padding(0.25);
    let cases = [
        (label().mask(RED), 50.0 * 28.0),
        (label().frame(RED, Width::Pixels(1.5)), 53.0 * 31.0 - 50.0 * 28.0),
        (label().frame(RED, Width::Ems(0.1)).mask(RED), 54.0 * 32.0),
        (label().underline(true), 40.0),
        (label().underline(true).overline(true).strike_through(true).wrap(25.0).line_height(1.5), 120.0),
    ];
    with_canvas(SIZE, |canvas| {
        for ((label, area), turn) in cases.iter().flat_map(|case| [(case, 0.0), (case, 0.6)]) {
            let drawn: f64 =
                canvas.coverage(&scene_of([label.clone().rotation(turn)]), upright(1.0, 80.3, 120.6)).0.iter().sum();
            assert!((drawn / area - 1.0).abs() < 0.02, "{drawn} for {area}");
        }
        let pixels = canvas
            .pixels(
                &scene_of([label().underline(true).overline(true).strike_through(true)]),
                &flat(),
                Color::TRANSPARENT,
            )
            .0;
        assert_eq!((0..200).filter(|y| pixels[y * 200 + 120][3] > 100).collect::<Vec<_>>(), [83, 94, 95, 102]);
        // The box's lower left corner is 30 to the right of the position and 40 above it.
        let led = scene_of([label().offset([35.0, 49.0]).leader(RED, Width::Pixels(2.0))]);
        let pixels = canvas.pixels(&led, &flat(), Color::TRANSPARENT).0;
        assert!((alphas(&pixels).iter().sum::<f64>() - 100.0).abs() < 1.0 && pixels[80 * 200 + 114] == RED.to_array());
    });
}

#[test]
fn thousands_of_labels_with_coloured_ranges_keep_their_colours_in_one_draw() {
    let color = |index: u32, part: u32| Color::hex((index * 7919 + part * 0x35_79bd) & 0xff_ffff);
    let mut scene = scene_of((0..3000).map(|i| {
        let label =
            Label::new("AAA").fonts(blocks()).size(3.0).at([f64::from(i % 50 * 10), -f64::from(i / 50 * 4 + 3), 0.0]);
        label
            .color(color(i, 0))
            .span(quadink::Span::new(1..9).color(color(i, 2)))
            .span(quadink::Span::new(1..2).color(color(i, 1)))
            .mask(Color::BLACK)
    }));
    scene.set_technique(Technique::Cells);
    with_canvas([500, 240], |canvas| {
        let (pixels, view) =
            canvas.pixels(&scene, &Camera::projective(upright(1.0, 0.0, 0.0), [500, 240]), Color::WHITE);
        assert_eq!(view.stats.draws, 1);
        for (i, part) in (0..3000).flat_map(|i| [(i, 0), (i, 1), (i, 2)]) {
            assert_eq!(
                pixels[((i / 50 * 4 + 1) * 500 + i % 50 * 10 + part * 3 + 1) as usize],
                color(i, part).to_array()
            );
        }
    });
}

#[test]
fn ten_thousand_overlapping_masked_labels_of_alternating_sizes_come_out_in_order_in_a_few_draws() {
    let color = |index: i32| Color::hex(index as u32 * 1657 + 1);
    // Each covers the pixels right of and below its own, so the one that shows at a pixel is the one that starts there.
    let scene = scene_of((0..10_000).rev().map(|i| {
        let label = Label::new("A")
            .fonts(blocks())
            .size([8.0, 64.0, 8.0, 2500.0][i as usize % 4])
            .padding(0.0)
            .anchor(Anchor::TopLeft);
        label.at([f64::from(i % 100), -f64::from(i / 100), 0.0]).mask(color(i)).color(color(i)).order(i)
    }));
    with_canvas([100, 100], |canvas| {
        let (pixels, view) =
            canvas.pixels(&scene, &Camera::projective(upright(1.0, 0.0, 0.0), [100, 100]), Color::WHITE);
        assert!(
            view.stats.draws <= 8 && view.stats.glyphs() == 10_000 && view.stats.mesh_glyphs > 0,
            "{:?}",
            view.stats
        );
        for (i, pixel) in (0..).zip(pixels) {
            assert!((0..4).all(|c| pixel[c].abs_diff(color(i).to_array()[c]) <= 3), "label {i}: {pixel:?}");
        }
    });
}

/// A section plane that cuts the box of every chunk, though none of its labels, has each bar worked out for the view.
#[test]
fn bars_kept_on_the_gpu_follow_edits_groups_and_order() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut scene = scene_of((0..3000).map(|index| {
        let label =
            Label::new("AAAA").fonts(blocks()).size(1.0).color(Color::hex(random.u32(..1 << 24))).group(index % 3);
        let label = label
            .at(DVec3::X * 1e6
                + (DVec2::from_angle(6.3 * random.f64()) * 90.0 * random.f64().sqrt() + 90.0).extend(0.0))
            .order(random.i32(..9));
        if index % 100 == 0 { label.size(20.0).mask(Color::BLACK) } else { label }
    }));
    let (ids, camera): (Vec<_>, _) = (scene.ids().collect(), Camera::flat(DVec2::new(1e6 + 90.0, 90.0), 1.0, SIZE));
    let mut one_by_one = camera.clone();
    one_by_one.sections = vec![DVec4::new(1.0, 1.0, 0.0, -1e6 - 35.0)];
    with_canvas(SIZE, |canvas| {
        for step in 0..6 {
            let (kept, view) = canvas.pixels(&scene, &camera, Color::WHITE);
            let (expected, other) = canvas.pixels(&scene, &one_by_one, Color::WHITE);
            assert_alike(&kept, &expected, 3, &format!("step {step}"));
            let panned = canvas.pixels(&scene, &Camera::flat(DVec2::new(1e6 + 91.0, 90.0), 1.0, SIZE), Color::WHITE).1;
            assert!(
                view.stats.bars == other.stats.bars && 5 * panned.stats.bytes_uploaded < other.stats.bytes_uploaded
            );
            let group = Group {
                color: Some(RED),
                transform: DAffine3::from_translation(DVec3::Y * step as f64),
                visible: step != 3,
            };
            scene.set_group(u32::from(step > 1), group).unwrap();
            scene.edit(ids[random.usize(..2000)], |label| label.color = Color::BLACK).unwrap();
            scene.remove(ids[2000 + step]).unwrap();
        }
    });
}

#[test]
fn distant_masks_and_frames_are_bars_too_and_one_group_changes_only_its_own() {
    let at = |index: u32| [f64::from(index % 50) * 4.0 - 99.0, f64::from(index / 50) * 4.0 - 99.0, 0.0];
    let label = |index| Label::new("AA").fonts(blocks()).at(at(index)).padding(0.05);
    with_canvas(SIZE, |canvas| {
        let masked = scene_of((0..2500).map(|index| label(index).size(0.5).color(Color::TRANSPARENT).mask(RED)));
        let (pixels, view) = canvas.pixels(&masked, &flat(), Color::TRANSPARENT);
        assert!((alphas(&pixels).iter().sum::<f64>() / (2500.0 * 1.05 * 0.5) - 1.0).abs() < 0.02);
        assert!(view.stats.bytes_uploaded < 2500 * 80, "{:?}", view.stats);

        let mut scene = scene_of((0..2500).map(|index| label(index).group(u32::from(index == 7))));
        let first = canvas.pixels(&scene, &flat(), Color::WHITE).1.stats.bytes_uploaded;
        scene.set_group(1, Group { color: Some(RED), ..Group::default() }).unwrap();
        assert!(canvas.pixels(&scene, &flat(), Color::WHITE).1.stats.bytes_uploaded < first / 4);
    });
}

#[test]
fn bars_weigh_what_their_text_does_however_far_away() {
    let (font, bytes) = installed("LiberationSerif-Regular.ttf");
    let text = "Sphinx 3947";
    let area: f64 =
        text.chars().map(|c| kurbo::Shape::area(&exact::glyph_path(&bytes, font.glyph(c).unwrap())).abs()).sum();
    let mut random = fastrand::Rng::with_seed(9);
    with_canvas([400, 400], |canvas| {
        for (size, count) in [(1.6, 100), (1.4, 100), (0.5, 400), (0.1, 3000), (0.03, 20_000)] {
            let scene = scene_of((0..count).map(|index| {
                let label = Label::new(text).fonts(font.clone()).size(size).rotation(6.3 * random.f64());
                // An offset takes a label off the quick path.
                label
                    .at([10.0 + 380.0 * random.f64(), 10.0 + 380.0 * random.f64(), 0.0])
                    .offset([f64::from(index % 2), 0.0])
            }));
            let (coverage, view) = canvas.coverage(&scene, upright(1.0, 0.0, 400.0));
            let weight = coverage.iter().sum::<f64>() / (area * size * size * f64::from(count));
            assert!(
                (weight - 1.0).abs() < 0.06 && (view.stats.bars > 0) == (size < 1.5),
                "{size} px: {weight}, {:?}",
                view.stats
            );
        }
    });
}
