//! Labels, their colours and their order.

use quadink::glam::DVec2;
use quadink::{Camera, Color, Error, Label, LaidOut, Scene, Shape};

use crate::support::{TECHNIQUES, assert_alike, blocks, scene_of, with_canvas};

/// A square whose side is `ems`, about its origin.
fn square(ems: f64) -> Shape {
    Shape::from_svg(&format!("M-{0} -{0} H{0} V{0} H-{0}Z", ems / 2.0)).unwrap()
}

fn middle(size: u32) -> Camera {
    Camera::flat(DVec2::ZERO, 1.0, [size, size])
}

#[test]
fn labels_stack_in_order_whatever_their_techniques() {
    let mut random = fastrand::Rng::with_seed(5);
    with_canvas([64, 64], |canvas| {
        for technique in TECHNIQUES {
            let mut scene = Scene::default();
            scene.set_technique(technique);
            let mut squares = Vec::new();
            for age in 0..200 {
                // Squares of 16 pixels, at sizes that call for a table, cells or a mesh.
                let (size, order) = (random.choice([8.0, 64.0, 512.0]).unwrap(), random.i32(-2..3));
                let (x, y, color) = (random.i32(-28..28), random.i32(-28..28), Color::hex(random.u32(..1 << 24)));
                let label = Label::new(square(16.0 / size)).size(size).at([x.into(), y.into(), 0.0]);
                scene.add(label.color(color).order(order)).unwrap();
                squares.push(((order, age), x, y, color));
            }
            let (pixels, view) = canvas.pixels(&scene, &middle(64), Color::WHITE);
            assert_eq!(view.stats.glyphs(), 200);
            for (index, pixel) in (0..).zip(pixels) {
                let (px, py) = (index % 64 - 32, 31 - index / 64);
                let over =
                    squares.iter().filter(|(_, x, y, _)| (-8..8).contains(&(px - x)) && (-8..8).contains(&(py - y)));
                let due = over.max_by_key(|square| square.0).map_or(Color::WHITE, |square| square.3).to_array();
                assert!(
                    (0..4).all(|i| pixel[i].abs_diff(due[i]) <= 3),
                    "{technique:?} at {px},{py}: {pixel:?} for {due:?}"
                );
            }
        }
    });
}

#[test]
fn the_highlight_swaps_the_colour_and_translucent_ink_blends_once() {
    let (plain, lit) = (Color::hex(0x20_40_80), Color::hex(0xff_00_00).with_alpha(128));
    with_canvas([128, 128], |canvas| {
        for technique in TECHNIQUES {
            let mut scene = Scene::default();
            scene.set_technique(technique);
            let label = scene.add(Label::new(square(2.0)).size(100.0).color(plain).highlight_color(lit)).unwrap();
            assert!(canvas.pixels(&scene, &middle(128), Color::WHITE).0.iter().all(|&pixel| pixel == plain.to_array()));
            scene.edit(label, |label| label.highlighted = true).unwrap();
            assert!(
                canvas.pixels(&scene, &middle(128), Color::WHITE).0.iter().all(|&pixel| pixel == [255, 127, 127, 255])
            );
        }
    });
}

#[test]
fn labels_laid_out_on_workers_are_as_if_added_one_by_one() {
    let label = |i: i32| {
        Label::new(format!("No. {i}")).size(9.0).at([f64::from(i % 2 * 30 - 30), f64::from(i * 3 - 30), 0.0]).key(5)
    };
    let mut scene = Scene::default();
    let lay_out =
        |range: std::ops::Range<i32>| range.map(|i| LaidOut::new(label(i), scene.fonts()).unwrap()).collect::<Vec<_>>();
    let parts = std::thread::scope(|s| {
        [0..10, 10..20].map(|range| s.spawn(|| lay_out(range))).map(|worker| worker.join().unwrap())
    });
    let block = parts[0][3].measure().block;
    let ids = scene.extend(parts.concat()).unwrap();
    assert_eq!((scene.get(ids[3]).unwrap(), scene.measure(ids[3]).unwrap().block), (label(3), block));
    let foreign = LaidOut::new(label(0), &blocks().into()).unwrap();
    assert!(scene.extend(vec![foreign]).is_err() && scene.len() == 20);
    with_canvas([64, 64], |canvas| {
        let expected = canvas.pixels(&scene_of((0..20).map(label)), &middle(64), Color::WHITE).0;
        assert_alike(&canvas.pixels(&scene, &middle(64), Color::WHITE).0, &expected, 0, "in bulk");
    });
}

#[test]
fn stale_and_foreign_handles_are_errors_and_a_refused_edit_changes_nothing() {
    let (mut scene, mut other) = (Scene::default(), Scene::default());
    let (removed, foreign) = (scene.add(Label::new("a")).unwrap(), other.add(Label::new("b")).unwrap());
    assert!(matches!(scene.get(foreign), Err(Error::StaleLabel)));
    assert_eq!(scene.remove(removed).unwrap(), Label::new("a"));
    let kept = scene.add(Label::new("c")).unwrap();
    assert!(matches!(scene.remove(removed), Err(Error::StaleLabel)));
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(scene.edit(kept, |label| *label = Label::new("d").size(bad)).is_err());
    }
    assert_eq!(scene.get(kept).unwrap(), Label::new("c"));
}
