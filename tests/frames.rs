//! Frames in flight, abandoned frames, the glyph budget and the build limit.

use std::collections::VecDeque;

use ash::vk::Format;
use quadink::glam::DVec2;
use quadink::{Camera, Color, Declutter, Frame, Label, Scene, TargetInfo, Technique, Width};

use crate::support::memory::allocations;
use crate::support::rig::{Painter, Rig, with_rig};
use crate::support::{alphas, assert_alike, ideographs, installed, scene_of};

const SIZE: [u32; 2] = [256, 128];

fn painter(rig: &Rig, budget: u64) -> Painter<'_> {
    let mut host = rig.host.clone();
    host.glyph_budget = budget;
    rig.painter(host, rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_UNORM), false, SIZE))
}

fn camera(zoom: f64) -> Camera {
    Camera::flat(DVec2::new(120.0, -30.0), zoom, SIZE)
}

fn chinese(first: u32, count: u32) -> Label {
    Label::new(ideographs(first, count)).size(30.0).wrap(240.0).line_height(1.0)
}

/// Frames are recorded two ahead of the one that runs, so anything freed or overwritten too soon spoils a picture.
#[test]
fn edits_evictions_and_abandoned_frames_never_disturb_frames_in_flight() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(11), Scene::new(installed("wqy-microhei.ttc").0));
    let [edited, kept] = [chinese(0, 8), chinese(50, 8).at([0.0, -40.0, 0.0])].map(|label| scene.add(label).unwrap());
    with_rig(false, |rig| {
        let (mut tight, mut roomy) = (painter(rig, 3 << 19), painter(rig, 128 << 20));
        let (mut in_flight, mut zoom, mut built) = (VecDeque::new(), 1.0, 0);
        for _ in 0..150 {
            // Some frames change nothing, and so reuse the last one's list.
            match random.u32(..6) {
                0..3 => scene.edit(edited, |label| *label = chinese(random.u32(..9000), 8)).unwrap(),
                3 => zoom = 0.9 + random.f64(),
                _ => {}
            }
            if random.u32(..8) == 0 {
                scene.edit(kept, |label| *label = chinese(random.u32(..9000), 8).at([0.0, -40.0, 0.0])).unwrap();
                tight.record(in_flight.len() as u64, &scene, &camera(zoom));
                tight.renderer.abandon();
                tight.frame -= 1;
            }
            let (commands, picture, view) = tight.record(in_flight.len() as u64, &scene, &camera(zoom));
            assert!(view.stats.stand_ins == 0 && view.stats.glyph_memory <= 3 << 19);
            built += view.stats.bytes_uploaded;
            in_flight.push_back((commands, picture, roomy.pixels(&scene, &camera(zoom))));
            if in_flight.len() == 3 {
                let (commands, picture, expected) = in_flight.pop_front().unwrap();
                rig.submit(commands);
                assert_alike(&picture.pixels(0), &expected, 0, &format!("frame {}", tight.frame - 2));
            }
        }
        in_flight.into_iter().for_each(|(commands, ..)| rig.submit(commands));
        assert!(built > 9 << 19, "only {built} bytes went through the cache");
    });
}

#[test]
fn a_still_view_does_not_hold_up_eviction() {
    let (font, hud) = (installed("wqy-microhei.ttc").0, scene_of([Label::new("HUD").size(20.0)]));
    with_rig(false, |rig| {
        let mut painter = painter(rig, 1 << 20);
        for recording in 1..60 {
            let (commands, frame) = (rig.begin(), Frame { recording, finished: recording.saturating_sub(2) });
            let page = scene_of([chinese(8 * recording as u32, 8).fonts(font.clone())]);
            let views =
                [&hud, &page].map(|scene| unsafe { painter.renderer.prepare(commands, frame, scene, &camera(1.0)) });
            assert_eq!(views.map(|view| view.unwrap().stats.glyphs()), [3, 8], "frame {recording}");
            rig.submit(commands);
        }
    });
}

#[test]
fn a_frame_abandoned_while_the_heap_grows_loses_nothing() {
    let font = installed("wqy-microhei.ttc").0;
    let [small, large] = [8, 400].map(|count| scene_of([chinese(0, count).fonts(font.clone()).size(12.0)]));
    with_rig(false, |rig| {
        let mut painter = painter(rig, 128 << 20);
        let (before, first) = painter.draw(&small, &camera(1.0));
        assert!(painter.record(0, &large, &camera(1.0)).2.stats.glyph_memory > first.stats.glyph_memory);
        painter.renderer.abandon();
        assert_eq!(painter.pixels(&small, &camera(1.0)), before.pixels(0));
    });
}

#[test]
fn retrying_a_frame_leaves_no_memory_behind_and_its_old_views_stay_blank() {
    let scene = scene_of([Label::new("again").size(40.0).at([50.0, -30.0, 0.0])]);
    with_rig(false, |rig| {
        let held_after = |attempts: usize| {
            let mut host = rig.host.clone();
            host.allocator = Some(rig.allocator.clone());
            let Painter { mut renderer, stage, target, .. } =
                rig.painter(host, rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_UNORM), false, SIZE));
            let attempts: Vec<_> = (0..attempts)
                .map(|_| {
                    renderer.abandon();
                    let (commands, frame) = (rig.begin(), Frame { recording: 1, finished: 0 });
                    (commands, unsafe { renderer.prepare(commands, frame, &scene, &camera(1.0)) }.unwrap())
                })
                .collect();
            let [(_, old), .., (commands, new)] = &attempts[..] else { unreachable!() };
            let pictures = [old, new]
                .map(|view| rig.pass(*commands, &stage, |commands| unsafe { renderer.draw(commands, &target, view) }));
            rig.submit(*commands);
            assert_eq!(pictures.map(|picture| picture.pixels(0).iter().any(|pixel| pixel[3] > 0)), [false, true]);
            unsafe { renderer.prepare(rig.begin(), Frame { recording: 2, finished: 1 }, &scene, &camera(1.0)) }
                .unwrap();
            rig.allocator.lock().unwrap().generate_report().allocations.iter().filter(|a| a.name != "rig").count()
        };
        assert_eq!(held_after(2), held_after(8));
    });
}

#[test]
fn a_still_scene_uploads_nothing_and_allocates_nothing() {
    let scene = scene_of((0..50).map(|i| {
        Label::new(format!("label {i}")).size(14.0).at([0.0, f64::from(i), 0.0]).halo(Color::WHITE, Width::Ems(0.1))
    }));
    with_rig(false, |rig| {
        let (mut painter, mut camera, mut declutter) = (painter(rig, 128 << 20), camera(1.0), Declutter::default());
        declutter.update(&scene, &mut camera);
        assert!(painter.draw(&scene, &camera).1.stats.bytes_uploaded > 0);
        // This frame frees the first one's staging buffer.
        painter.draw(&scene, &camera);
        for recording in 3..7 {
            let (commands, before) = (rig.begin(), allocations());
            declutter.update(&scene, &mut camera);
            let view = unsafe {
                painter.renderer.prepare(commands, Frame { recording, finished: 1 }, &scene, &camera).unwrap()
            };
            assert!(view.stats.bytes_uploaded == 0 && view.stats.glyphs() > 0 && allocations() == before);
            rig.pass(commands, &painter.stage, |commands| {
                let before = allocations();
                unsafe { painter.renderer.draw(commands, &painter.target, &view) };
                assert_eq!(allocations(), before);
            });
            rig.submit(commands);
        }
    });
}

#[test]
fn a_labels_glyphs_are_uploaded_once_however_the_camera_pans() {
    let scene = scene_of([Label::new("abcdefghijklmnopqrstuvwxyzabcdef\n".repeat(10)).size(8.0)]);
    with_rig(false, |rig| {
        let mut painter = painter(rig, 128 << 20);
        painter.draw(&scene, &camera(1.0));
        let stats = painter.draw(&scene, &Camera::flat(DVec2::new(111.3, -41.7), 1.0, SIZE)).1.stats;
        assert!(stats.glyphs() == 320 && stats.forms_built == 0 && stats.bytes_uploaded < 4 * 320, "{stats:?}");
    });
}

#[test]
fn a_build_limit_draws_coarsely_and_then_catches_up() {
    let scene = scene_of([chinese(0, 24).fonts(installed("wqy-microhei.ttc").0)]);
    with_rig(false, |rig| {
        let expected = painter(rig, 128 << 20).pixels(&scene, &camera(1.0));
        let mut painter = painter(rig, 128 << 20);
        painter.renderer.set_build_limit(10.try_into().ok());
        for (built, stand_ins) in [(10, 14), (10, 4), (4, 0)] {
            let (picture, view) = painter.draw(&scene, &camera(1.0));
            assert_eq!(
                (view.stats.forms_built, view.stats.stand_ins, view.needs_another_frame),
                (built, stand_ins, stand_ins > 0)
            );
            let weight = alphas(&picture.pixels(0)).iter().sum::<f64>() / alphas(&expected).iter().sum::<f64>();
            assert!((weight - 1.0).abs() < 0.05 && (stand_ins > 0) == (picture.pixels(0) != expected), "{weight}");
        }
        // Closer in, the cells that are there are slower but just as right.
        let (picture, view) = painter.draw(&scene, &camera(1.2));
        assert!(view.stats.stand_ins > 0 && view.stats.glyphs() >= 16);
        assert_alike(&picture.pixels(0), &self::painter(rig, 128 << 20).pixels(&scene, &camera(1.2)), 1, "stand-ins");
    });
}

#[test]
fn a_flood_of_new_glyphs_is_exact_at_once_and_refined_over_later_frames() {
    let mut scene = scene_of([chinese(0, 600).fonts(installed("wqy-microhei.ttc").0).size(7.0)]);
    let camera = Camera::flat(DVec2::new(120.0, -55.0), 1.0, SIZE);
    with_rig(false, |rig| {
        scene.set_technique(Technique::Cells);
        let expected = painter(rig, 128 << 20).pixels(&scene, &camera);
        scene.set_technique(Technique::Auto);
        let mut painter = painter(rig, 128 << 20);
        let (picture, view) = painter.draw(&scene, &camera);
        assert_alike(&picture.pixels(0), &expected, 1, "drafts");
        assert_eq!((view.stats.drafts, view.stats.forms_built, view.needs_another_frame), (600, 600, false));
        assert_eq!([(); 4].map(|()| painter.draw(&scene, &camera).1.stats.table_glyphs), [256, 512, 600, 600]);
        let tiny = painter.draw(&scene, &Camera::flat(DVec2::new(120.0, -55.0), 0.7, SIZE)).1.stats;
        assert_eq!((tiny.drafts, tiny.table_glyphs), (0, 600));
    });
}

#[test]
fn a_full_budget_degrades_visibly_and_recovers() {
    let font = installed("wqy-microhei.ttc").0;
    let [many, few] = [24, 2].map(|count| scene_of([chinese(count, count).fonts(font.clone())]));
    with_rig(false, |rig| {
        let mut tight = painter(rig, 64 << 10);
        let view = tight.draw(&many, &camera(1.0)).1;
        assert!(view.stats.stand_ins > 0 && view.stats.glyphs() > 0 && !view.needs_another_frame, "{view:?}");
        assert_eq!(tight.pixels(&few, &camera(1.0)), painter(rig, 128 << 20).pixels(&few, &camera(1.0)));
    });
}

#[test]
fn frames_out_of_order_and_impossible_cameras_are_refused() {
    with_rig(false, |rig| {
        let (mut painter, scene, commands) = (painter(rig, 1 << 20), Scene::default(), rig.begin());
        let mut accepts = |recording, finished, camera: &Camera| unsafe {
            painter.renderer.prepare(commands, Frame { recording, finished }, &scene, camera).is_ok()
        };
        assert!(accepts(5, 3, &camera(1.0)) && !accepts(4, 3, &camera(1.0)) && !accepts(6, 6, &camera(1.0)));
        assert!(!accepts(6, 3, &camera(f64::NAN)) && !accepts(6, 3, &Camera::new(Default::default(), [0, 4])));
        assert!(!accepts(6, 3, &Camera::new(Default::default(), [4, u32::MAX])));
    });
}

#[test]
fn an_animated_axis_stays_within_the_glyph_budget() {
    let (font, mut scene) = (installed("Inter-roman.var.ttf").0, Scene::default());
    let id = scene.add(Label::new("Hamburgefonts").size(30.0)).unwrap();
    let ink = |canvas: &mut Painter, scene: &Scene| {
        let (pending, view) = canvas.draw(scene, &camera(1.0));
        assert!(view.stats.stand_ins == 0 && view.stats.glyph_memory <= 1 << 19);
        alphas(&pending.pixels(0)).iter().sum::<f64>()
    };
    with_rig(false, |rig| {
        let (mut painter, mut last) = (painter(rig, 1 << 19), 0.0);
        for weight in (100..=900).step_by(10) {
            scene.edit(id, |label| label.fonts = Some(font.with_axis("wght", weight as f32).unwrap().into())).unwrap();
            let before = std::mem::replace(&mut last, ink(&mut painter, &scene));
            assert!(last > before, "{weight}");
        }
    });
}
