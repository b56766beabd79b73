//! Carets and selections.

use quadink::glam::DVec2;
use quadink::{Anchor, Bounds, Camera, Carets, Fonts, Label, Scene};

use crate::support::{blocks, installed};

fn carets(fonts: impl Into<Fonts>, label: Label) -> Carets {
    let mut scene = Scene::new(fonts);
    let id = scene.add(label).unwrap();
    scene.carets(id).unwrap()
}

#[test]
fn carets_stand_between_graphemes_on_every_line_even_an_empty_one() {
    let carets = carets(blocks(), Label::new("AAA\r\n\nA").size(10.0).wrap(25.0).anchor(Anchor::BaselineRight));
    let stops: Vec<usize> =
        std::iter::successors(Some(0), |&at| Some(carets.after(at)).filter(|&next| next > at)).collect();
    assert_eq!(stops, [0, 1, 2, 3, 5, 6, 7]);
    let feet =
        [[-25.0, -2.0], [-15.0, -2.0], [-25.0, -12.0], [-15.0, -12.0], [-25.0, -22.0], [-25.0, -32.0], [-15.0, -32.0]];
    for (at, foot) in stops.into_iter().zip(feet.map(DVec2::from)) {
        assert!(
            carets.at(at).min.abs_diff_eq(foot, 1e-9) && carets.at(at).size().abs_diff_eq(DVec2::Y * 10.0, 1e-9),
            "{at}"
        );
        assert_eq!(carets.nearest(foot + DVec2::new(4.0, 3.0)), at);
    }
    assert_eq!(self::carets(blocks(), Label::new("")).at(9), Bounds { min: DVec2::Y * -0.2, max: DVec2::Y * 0.8 });
}

#[test]
fn a_ligature_is_shared_and_a_selection_splits_where_the_direction_turns() {
    let ligature = carets(installed("DejaVuSans.ttf").0, Label::new("fi"));
    assert!(ligature.at(1).min.x > 0.2 && 2.0 * ligature.at(1).min.x == ligature.at(2).min.x);
    let mixed = carets(installed("DejaVuSans.ttf").0, Label::new("abאבג"));
    let x = |at: usize| mixed.at(at).min.x;
    assert!(x(1) < x(8) && x(8) < x(6) && x(6) < x(4) && x(4) < x(2));
    let sides = |range| mixed.selection(range).iter().map(|b| [b.min.x, b.max.x]).collect::<Vec<_>>();
    assert_eq!(sides(1..4), [[x(1), x(8)], [x(4), x(2)]]);
    assert_eq!((sides(0..8), sides(1..1)), (vec![[0.0, x(2)]], vec![]));
}

#[test]
fn a_click_finds_the_caret_that_is_drawn_under_it() {
    let (mut scene, camera) = (Scene::new(blocks()), Camera::flat(DVec2::ZERO, 4.0, [400, 400]));
    let id = scene
        .add(Label::new("AAAA").size(5.0).rotation(1.0).slant(0.2).anchor(Anchor::MiddleCenter).at([3.0, 1.0, 0.0]))
        .unwrap();
    let carets = scene.carets(id).unwrap();
    for at in 0..=4 {
        let pixel = scene.pixel_of(id, &camera, carets.at(at).center()).unwrap().unwrap();
        let along = (pixel - DVec2::new(212.0, 196.0)).dot(DVec2::from_angle(-1.0));
        assert!((along - 20.0 * (at as f64 - 2.0)).abs() < 0.5, "{along}");
        assert_eq!(carets.nearest(scene.pick(&camera, pixel, 1.0)[0].point), at);
    }
}
