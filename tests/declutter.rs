//! Decluttering.

use std::collections::HashSet;

use quadink::glam::DVec2;
use quadink::{Bounds, Camera, Color, Declutter, Label, LabelId, Rect, Scene, Surface, Units};

use crate::support::{blocks, scene_of, with_canvas};

const SIZE: [u32; 2] = [400, 300];

/// Boxes of 30 pixels by 7.
fn crowd() -> Scene {
    let (mut random, font) = (fastrand::Rng::with_seed(1), blocks());
    scene_of((0..1500).map(|_| {
        let label = Label::new("AAA").fonts(font.clone()).size(10.0).units(Units::Pixels).surface(Surface::Screen);
        label.at([random.f64() * 200.0 - 100.0, random.f64() * 200.0 - 100.0, 0.0]).priority(random.i32(0..4))
    }))
}

fn shown(declutter: &mut Declutter, scene: &Scene, mut camera: Camera) -> HashSet<LabelId> {
    declutter.update(scene, &mut camera);
    camera.selection.unwrap().labels().iter().copied().collect()
}

#[test]
fn what_is_shown_does_not_overlap_and_what_is_hidden_has_a_reason() {
    let scene = crowd();
    let shown = shown(&mut Declutter::default(), &scene, Camera::flat(DVec2::ZERO, 1.0, SIZE));
    for id in scene.ids() {
        let label = scene.get(id).unwrap();
        let others = shown.iter().filter(|&&other| other != id).map(|&other| scene.get(other).unwrap());
        let mut gaps = others.map(|other| {
            (((other.position - label.position).truncate().abs() - DVec2::new(30.0, 7.0)).max_element(), other.priority)
        });
        match shown.contains(&id) {
            true => assert!(gaps.all(|(gap, _)| gap > 0.0)),
            false => assert!(gaps.any(|(gap, priority)| gap < 2.01 && priority >= label.priority)),
        }
    }
}

#[test]
fn nothing_flickers_as_the_camera_trembles() {
    let (scene, mut declutter, mut random) = (crowd(), Declutter::default(), fastrand::Rng::with_seed(2));
    let mut camera = || Camera::flat(DVec2::new(random.f64(), random.f64()) * 3.0, 1.0 + random.f64() * 0.03, SIZE);
    // The choice settles once the camera has been through its range.
    shown(&mut declutter, &scene, Camera::flat(DVec2::ZERO, 1.0, SIZE));
    let settled = shown(&mut declutter, &scene, Camera::flat(DVec2::ZERO, 1.03, SIZE));
    assert!((0..100).all(|_| shown(&mut declutter, &scene, camera()) == settled));
    assert!((0..10).any(|_| shown(&mut Declutter::default(), &scene, camera()) != settled));
}

#[test]
fn a_selection_rules_drawing_and_picking_in_every_tile() {
    let label = |priority, x: f64| {
        Label::new("AAA").fonts(blocks()).size(10.0).at([x, 0.0, 0.0]).priority(priority).key(x as u64)
    };
    let scene = scene_of([
        label(5, 0.0),
        label(1, 10.0),
        label(Label::ALWAYS, 50.0),
        label(Label::ALWAYS, 60.0),
        label(9, 70.0),
    ]);
    let mut camera = Camera::flat(DVec2::ZERO, 1.0, SIZE);
    // The winner is outside this tile, and the label that it hides is inside.
    let mut tile = camera.tile(Rect { x: 234, y: 0, width: 10, height: 300 });
    Declutter::default().update(&scene, &mut camera);
    Declutter::default().update(&scene, &mut tile);
    assert_eq!(camera.selection, tile.selection);
    let hits = scene.pick_rect(&camera, Bounds { min: DVec2::ZERO, max: DVec2::splat(400.0) });
    assert_eq!(hits.iter().map(|hit| hit.key).collect::<Vec<_>>(), [60, 50, 0]);
    with_canvas(SIZE, |canvas| assert_eq!(canvas.pixels(&scene, &camera, Color::WHITE).1.stats.glyphs(), 9));
}
