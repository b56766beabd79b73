//! Where labels are drawn, and that picking agrees.

use std::f64::consts::{FRAC_PI_2, PI};

use quadink::glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, dcamera};
use quadink::{Anchor, Bounds, Camera, Color, Corner, Group, Groups, Label, Rect, Scene, Surface, Units, Width};

use crate::support::{Canvas, alphas, assert_alike, blocks, scene_of, with_canvas};

const SIZE: [u32; 2] = [200, 200];

fn flat() -> Camera {
    Camera::flat(DVec2::ZERO, 1.0, SIZE)
}

/// At the target, a model unit is `200 / distance` pixels.
fn looking(eye: DVec3, target: DVec3) -> Camera {
    let projection = dcamera::rh::proj::vulkan::perspective_infinite(2.0 * 0.5_f64.atan(), 1.0, 1.0);
    Camera::new(projection * dcamera::rh::view::look_at_mat4(eye, target, DVec3::Y), SIZE)
}

fn picture(canvas: &mut Canvas, label: Label, camera: &Camera) -> Vec<[u8; 4]> {
    canvas.pixels(&scene_of([label]), camera, Color::TRANSPARENT).0
}

/// The pixels that are more than half covered.
fn inked(pixels: &[[u8; 4]]) -> [u32; 4] {
    let points = (0..)
        .zip(pixels)
        .filter(|(_, pixel)| pixel[3] > 127)
        .map(|(i, _)| DVec2::new((i % 200).into(), (i / 200).into()));
    let Bounds { min, max } = Bounds::around(points);
    [min.x, min.y, max.x + 1.0, max.y + 1.0].map(|side| side as u32)
}

#[test]
fn each_way_to_place_and_size_a_label_puts_it_where_worked_out_by_hand() {
    // Two blocks: 2 ems by 0.7.
    let label = || Label::new("AA").fonts(blocks()).size(10.0);
    let (near, far, aside) = (
        looking(DVec3::Z * 100.0, DVec3::ZERO),
        looking(DVec3::Z * 400.0, DVec3::ZERO),
        looking(DVec3::X * 100.0, DVec3::ZERO),
    );
    let mut dense = far.clone();
    dense.scale_factor = 2.0;
    let cases = [
        ("model units", label(), &near, [100, 86, 140, 100]),
        ("pixels on a plane", label().units(Units::Pixels), &far, [100, 93, 120, 100]),
        ("a scale factor", label().units(Units::Pixels).offset([5.0, 10.0]), &dense, [110, 66, 150, 80]),
        ("facing the camera", label().surface(Surface::Screen), &aside, [100, 86, 140, 100]),
        (
            "facing it in pixels",
            label().surface(Surface::Screen).units(Units::Pixels).at([0.0, 10.0, 0.0]),
            &aside,
            [100, 73, 120, 80],
        ),
        ("on another plane", label().axes(DVec3::NEG_Z, DVec3::Y), &aside, [100, 86, 140, 100]),
        ("pinned", label().pinned(Corner::BottomRight, [5.0, 3.0]), &dense, [150, 176, 190, 190]),
        ("pinned at the top", label().pinned(Corner::TopLeft, [5.0, 3.0]), &aside, [5, 3, 25, 10]),
        ("by capitals", label().cap_height(14.0).anchor(Anchor::MiddleCenter), &flat(), [80, 93, 120, 107]),
        ("turned", label().rotation(FRAC_PI_2), &flat(), [93, 80, 100, 100]),
        ("narrowed", label().width_factor(0.5).anchor(Anchor::TopRight), &flat(), [90, 100, 100, 107]),
        ("slanted", label().size(20.0).slant(0.5_f64.atan()), &flat(), [100, 86, 147, 100]),
    ];
    with_canvas(SIZE, |canvas| {
        for (what, label, camera, expected) in cases {
            let scene = scene_of([label.key(7)]);
            assert_eq!(inked(&canvas.pixels(&scene, camera, Color::TRANSPARENT).0), expected, "{what}");
            let [left, top, right, bottom] = expected.map(f64::from);
            let characters = |point: [f64; 2], tolerance| {
                scene.pick(camera, point, tolerance).iter().map(|hit| (hit.key, hit.text_index)).collect::<Vec<_>>()
            };
            assert_eq!(
                [characters([left + 1.5, bottom - 1.5], 0.0), characters([right - 1.5, top + 1.5], 0.0)],
                [[(7, 0)], [(7, 1)]],
                "{what}"
            );
            let beyond = [right + 6.0, top.midpoint(bottom)];
            assert_eq!([0.0, 12.0].map(|tolerance| characters(beyond, tolerance).len()), [0, 1], "{what}");
        }
    });
}

#[test]
fn a_label_a_billion_units_out_is_as_still_and_sharp_as_one_at_the_origin() {
    let far = DVec3::new(1e9, -1e9, 1e9);
    let label = || Label::new("R2.5").size(0.05);
    with_canvas(SIZE, |canvas| {
        for label in
            [label(), label().units(Units::Pixels).size(24.0), label().surface(Surface::Screen), label().size(0.002)]
        {
            for step in 0..5 {
                let (eye, target) = (DVec3::new(0.013 * f64::from(step), 0.2, 1.5), DVec3::X * 0.001 * f64::from(step));
                let zoomed = |camera: Camera| {
                    Camera::new(DMat4::from_scale(DVec3::new(4.0, 4.0, 1.0)) * camera.clip_from_world, SIZE)
                };
                let expected = picture(canvas, label.clone(), &zoomed(looking(eye, target)));
                assert_alike(
                    &picture(canvas, label.clone().at(far), &zoomed(looking(far + eye, far + target))),
                    &expected,
                    1,
                    "far out",
                );
            }
        }
    });
}

#[test]
fn keep_readable_turns_a_label_seen_from_behind_or_upside_down_and_it_can_still_be_picked() {
    // Its ink is centred on its position, so turning it over leaves it in place.
    let label = Label::new("F⌀12").size(30.0).slant(0.26);
    let scene = scene_of([label.clone()]);
    let middle = scene.measure(scene.ids().next().unwrap()).unwrap().ink.center();
    let middle = middle + DVec2::X * middle.y * 0.26_f64.tan();
    let label = |right: DVec3, up: DVec3| {
        label.clone().axes(right, up).at(-right * middle.x - up * middle.y).keep_readable(true)
    };
    let (front, back) = (looking(DVec3::Z * 200.0, DVec3::ZERO), looking(DVec3::NEG_Z * 200.0, DVec3::ZERO));
    with_canvas(SIZE, |canvas| {
        let expected = picture(canvas, label(DVec3::X, DVec3::Y), &front);
        for (camera, right, up) in
            [(&back, DVec3::X, DVec3::Y), (&front, DVec3::NEG_X, DVec3::NEG_Y), (&back, DVec3::NEG_X, DVec3::NEG_Y)]
        {
            assert_alike(&picture(canvas, label(right, up), camera), &expected, 1, "turned over");
            assert!(picture(canvas, label(right, up).keep_readable(false), camera) != expected);
            assert_eq!(scene_of([label(right, up)]).pick(camera, [72.0, 100.0], 0.0)[0].text_index, 0);
        }
        let upward = picture(canvas, label(DVec3::Y, DVec3::NEG_X).keep_readable(false), &front);
        assert_alike(&picture(canvas, label(DVec3::NEG_Y, DVec3::X), &front), &upward, 1, "vertical text reads upward");

        let shy = scene_of([label(DVec3::X, DVec3::Y).hide_from_behind(true)]);
        let seen = |canvas: &mut Canvas, camera| {
            (canvas.pixels(&shy, camera, Color::WHITE).1.stats.glyphs(), shy.pick(camera, [100.0, 100.0], 0.0).len())
        };
        assert_eq!([seen(canvas, &front), seen(canvas, &back)], [(4, 1), (0, 0)]);
    });
}

#[test]
fn a_label_still_faces_the_camera_once_its_middle_is_behind_the_eye() {
    let floor =
        Label::new("AAAAAAAAAA").fonts(blocks()).size(10.0).axes(DVec3::NEG_Z, DVec3::NEG_X).at([3.0, -5.0, 70.0]);
    let scene = scene_of([floor.hide_from_behind(true)]);
    assert_eq!(scene.pick(&looking(DVec3::ZERO, DVec3::NEG_Z), [100.0, 150.0], 0.0).len(), 1);
    assert!(scene.pick_rect(&looking(DVec3::ZERO, DVec3::NEG_Z), Bounds::EMPTY).is_empty());
}

#[test]
fn snapping_puts_upright_pixel_sized_labels_on_whole_pixels() {
    let label = || Label::new("A").fonts(blocks()).size(10.0).units(Units::Pixels).at([10.3, -20.4, 0.0]);
    let pinned = || label().surface(Surface::Pinned(Corner::TopLeft));
    with_canvas(SIZE, |canvas| {
        let mut is_crisp = |label| picture(canvas, label, &flat()).iter().all(|pixel| pixel[3] < 2 || pixel[3] > 253);
        assert!(
            is_crisp(label().snap(true))
                && is_crisp(pinned())
                && is_crisp(pinned().frame(Color::BLACK, Width::Pixels(1.0)))
        );
        assert!(!is_crisp(label()) && !is_crisp(pinned().snap(false)));
    });
}

#[test]
fn section_planes_and_the_near_plane_cut_what_is_drawn_and_picked() {
    let label = Label::new("AAAA").fonts(blocks()).anchor(Anchor::MiddleCenter).mask(Color::BLACK).padding(0.0);
    with_canvas(SIZE, |canvas| {
        for size in [20.0, 600.0] {
            let (scene, mut camera) = (scene_of([label.clone().size(size)]), flat());
            camera.sections = vec![
                DVec4::new(1.0, 0.0, 0.0, 10.25),
                DVec4::new(-1.0, 0.0, 0.0, 30.0),
                DVec4::new(0.0, 0.0, 1.0, 1.0),
            ];
            let pixels = canvas.pixels(&scene, &camera, Color::TRANSPARENT).0;
            let row = [88, 89, 90, 129, 130].map(|x| pixels[100 * 200 + x][3]);
            // The mask and the glyph each cover a quarter of the pixel that is cut.
            assert!(row[0] == 0 && row[1].abs_diff(112) < 3 && row[2..] == [255, 255, 0], "{row:?}");
            assert_eq!([85.0, 95.0, 135.0].map(|x| scene.pick(&camera, [x, 100.0], 1.0).len()), [0, 1, 0]);
        }
        let mut camera = flat();
        camera.sections = vec![DVec4::X];
        let facing = |x: f64| {
            inked(&picture(canvas, label.clone().size(10.0).surface(Surface::Screen).at([x, 0.0, 0.0]), &camera))
        };
        assert_eq!([1.0, -1.0].map(facing).map(|[left, _, right, _]| right.saturating_sub(left)), [40, 0]);

        // A floor one tenth below the eye meets the near plane 20 pixels under the horizon.
        let floor = scene_of([label.size(100.0).axes(DVec3::X, DVec3::NEG_Z).at([0.0, -0.1, 0.0])]);
        let camera = looking(DVec3::ZERO, DVec3::NEG_Z);
        assert_eq!(inked(&canvas.pixels(&floor, &camera, Color::TRANSPARENT).0)[3], 120);
        assert!(
            (floor.pick(&camera, [100.0, 110.0], 0.0)[0].depth - 0.5).abs() < 1e-6
                && floor.pick(&camera, [100.0, 125.0], 0.0).is_empty()
        );
    });
}

fn assortment(random: &mut fastrand::Rng, count: usize, spread: f64) -> Scene {
    scene_of((0..count).map(|index| {
        let at = (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * spread;
        let label = Label::new(format!("Label {index}"))
            .at(at)
            .size(0.4 * 60_f64.powf(random.f64()))
            .rotation(PI * random.f64());
        let label = label.color(Color::hex(random.u32(..1 << 24))).group(random.u32(..3)).key(index as u64);
        match index % 6 {
            0 => label
                .surface(Surface::Screen)
                .units(Units::Pixels)
                .offset([30.0, 20.0])
                .leader(Color::BLACK, Width::Pixels(1.0)),
            1 => label.halo(Color::WHITE, Width::Pixels(2.0)).surface(Surface::Screen),
            2 => label.mask(Color::WHITE).frame(Color::BLACK, Width::Ems(0.1)).keep_readable(true),
            3 => label.units(Units::Pixels),
            _ => label,
        }
    }))
}

#[test]
fn tiles_stitch_into_the_whole_picture() {
    let mut scene = assortment(&mut fastrand::Rng::with_seed(2), 60, 150.0);
    scene.add(Label::new("pinned").pinned(Corner::BottomRight, [70.0, 60.0]).size(20.0)).unwrap();
    let mut camera = looking(DVec3::new(40.0, 30.0, 160.0), DVec3::ZERO);
    camera.sections = vec![DVec4::new(1.0, 0.3, 0.0, 40.0)];
    with_canvas(SIZE, |canvas| {
        let (whole, mut stitched) = (canvas.pixels(&scene, &camera, Color::WHITE).0, vec![[0; 4]; 200 * 200]);
        for (x, y) in [0, 67, 134].into_iter().flat_map(|x| [(x, 0), (x, 100)]) {
            let part = Rect { x, y, width: 67.min(200 - x), height: 100 };
            let tile = canvas.pixels(&scene, &camera.tile(part), Color::WHITE).0;
            for row in 0..100 {
                stitched[((y + row) * 200 + x) as usize..][..part.width as usize]
                    .copy_from_slice(&tile[(row * 200) as usize..][..part.width as usize]);
            }
        }
        assert_alike(&stitched, &whole, 3, "tiles");
    });
}

#[test]
fn y_up_and_off_axis_cameras_work() {
    let (scene, camera) =
        (assortment(&mut fastrand::Rng::with_seed(4), 30, 100.0), looking(DVec3::new(40.0, 30.0, 160.0), DVec3::ZERO));
    with_canvas(SIZE, |canvas| {
        let expected = canvas.pixels(&scene, &camera, Color::WHITE).0;
        let y_up = Camera::new_y_up(DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * camera.clip_from_world, SIZE);
        assert!(canvas.pixels(&scene, &y_up, Color::WHITE).0 == expected);
        // Shifting the lens by half of the picture moves everything by 100 pixels, and changes no size.
        let shifted = Camera::new(DMat4::from_translation(DVec3::Y) * camera.clip_from_world, SIZE);
        assert_alike(
            &canvas.pixels(&scene, &shifted, Color::WHITE).0[200 * 100..],
            &expected[..200 * 100],
            3,
            "off axis",
        );
    });
}

/// A small scene is walked whole, while a large one goes through the spatial index.
#[test]
fn culling_loses_nothing_through_edits_and_removals() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut scene = assortment(&mut random, 6000, 3000.0);
    let ids: Vec<_> = scene.ids().collect();
    for (index, &id) in ids.iter().enumerate() {
        match index % 7 {
            0 => drop(scene.remove(id).unwrap()),
            1 => scene.edit(id, |label| label.position *= 0.1).unwrap(),
            2 => scene.edit(id, |label| label.position = DVec3::splat(1e12)).unwrap(),
            _ => {}
        }
    }
    let singles: Vec<Scene> = scene.ids().map(|id| scene_of([scene.get(id).unwrap()])).collect();
    let mut found = 0;
    for _ in 0..20 {
        let camera = looking((DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * 1500.0, DVec3::ZERO);
        let window = Bounds::around([0, 1].map(|_| DVec2::new(random.f64(), random.f64()) * 200.0));
        let keys = |scene: &Scene| scene.pick_rect(&camera, window).into_iter().map(|hit| hit.key);
        let expected: Vec<u64> = singles.iter().rev().flat_map(keys).collect();
        assert_eq!(keys(&scene).collect::<Vec<_>>(), expected);
        found += expected.len();
    }
    assert!(found > 500);
}

#[test]
fn a_label_whose_position_is_out_of_view_still_shows_what_reaches_in() {
    let label = || Label::new("AAAAAA").fonts(blocks()).size(10.0).at([-150.0, 0.0, 0.0]);
    let reaching = [
        label(),
        label().units(Units::Pixels),
        label().surface(Surface::Screen),
        label().at([-400.0, 0.0, 0.0]).offset([250.0, 0.0]),
    ];
    with_canvas(SIZE, |canvas| {
        reaching.into_iter().for_each(|label| assert_eq!(inked(&picture(canvas, label, &flat())), [0, 93, 10, 100]));
        let led = label().at([0.0, 0.0, 0.0]).offset([400.0, 0.0]).leader(Color::BLACK, Width::Pixels(2.0));
        assert_eq!(alphas(&picture(canvas, led, &flat())).iter().sum::<f64>().round(), 200.0);
    });
}

#[test]
fn groups_hide_recolour_and_move_their_labels() {
    let red = Color::hex(0xff0000);
    let label = |size: f64| Label::new("group").size(size).at([0.0, size, 0.0]);
    let (mut scene, other) =
        (scene_of([30.0, 1.0].map(|size| label(size).group(9))), label(12.0).at([-50.0, -50.0, 0.0]));
    scene.add(other.clone()).unwrap();
    with_canvas(SIZE, |canvas| {
        let moved = [30.0, 1.0].map(|size| label(size).at([-size, -20.0, 0.0]).rotation(FRAC_PI_2).color(red));
        let transform = DAffine3::from_translation(DVec3::NEG_Y * 20.0) * DAffine3::from_rotation_z(FRAC_PI_2);
        scene.set_group(9, Group { color: Some(red), transform, ..Group::default() }).unwrap();
        let expected = canvas.pixels(&scene_of(moved.into_iter().chain([other.clone()])), &flat(), Color::WHITE).0;
        assert_alike(&canvas.pixels(&scene, &flat(), Color::WHITE).0, &expected, 1, "moved");
        assert_eq!(scene.pick(&flat(), [65.0, 90.0], 0.0).len(), 1);

        let alone = canvas.pixels(&scene_of([other]), &flat(), Color::WHITE).0;
        for groups in [Groups::Except([9].into()), Groups::Only([0].into())] {
            let mut camera = flat();
            camera.groups = groups;
            assert!(
                canvas.pixels(&scene, &camera, Color::WHITE).0 == alone
                    && scene.pick(&camera, [65.0, 90.0], 0.0).is_empty()
            );
        }
        scene.set_group(9, Group { visible: false, ..scene.group(9) }).unwrap();
        assert!(canvas.pixels(&scene, &flat(), Color::WHITE).0 == alone);
    });
}

#[test]
fn undoing_a_removal_or_a_hiding_gives_the_same_pixels() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut scene = scene_of((0..40).map(|i| {
        Label::new("undo")
            .size(60.0)
            .at([-f64::from(i), f64::from(i % 7), 0.0])
            .color(Color::hex(random.u32(..1 << 24)))
    }));
    with_canvas(SIZE, |canvas| {
        let before = canvas.pixels(&scene, &flat(), Color::WHITE).0;
        let ids: Vec<_> = scene.ids().collect();
        let mut removed: Vec<Label> = ids.iter().step_by(2).map(|&id| scene.remove(id).unwrap()).collect();
        scene.edit(ids[39], |label| label.visible = false).unwrap();
        assert!(canvas.pixels(&scene, &flat(), Color::WHITE).0 != before);
        random.shuffle(&mut removed);
        removed.into_iter().for_each(|label| _ = scene.add(label).unwrap());
        scene.edit(ids[39], |label| label.visible = true).unwrap();
        assert!(canvas.pixels(&scene, &flat(), Color::WHITE).0 == before);
    });
}
