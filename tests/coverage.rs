//! The GPU's pixels against exact coverage, over sizes, poses and techniques.

use kurbo::Shape as _;
use quadink::glam::{DMat3, DVec2, DVec3};
use quadink::{Color, Font, Label, Scene, Technique};

use crate::support::exact::{self, Error, SLANTED, UPRIGHT};
use crate::support::{Canvas, TECHNIQUES, installed, upright, with_canvas};

/// One character, drawn by the renderer and by the reference.
struct Subject {
    scene: Scene,
    path: kurbo::BezPath,
}

impl Subject {
    fn new((font, bytes): &(Font, Vec<u8>), character: char) -> Self {
        let mut scene = Scene::new(font.clone());
        scene.add(Label::new(character.to_string())).unwrap();
        Self { scene, path: exact::glyph_path(bytes, font.glyph(character).unwrap()) }
    }

    /// Moves the middle of the ink to the origin.
    fn centred(&self) -> DMat3 {
        let middle = self.path.bounding_box().center();
        DMat3::from_translation(-DVec2::new(middle.x, middle.y))
    }

    fn error(&self, canvas: &mut Canvas, map: DMat3) -> Error {
        Error::of(&canvas.coverage(&self.scene, map).0, &exact::fill(&self.path, map, canvas.size))
    }
}

fn fonts() -> [(Font, Vec<u8>); 4] {
    ["LiberationSerif-Regular.ttf", "Cantarell-Thin.otf", "Inter-roman.var.ttf", "DejaVuSans.ttf"].map(installed)
}

#[test]
fn every_technique_matches_exact_coverage_in_every_pose() {
    let (mut random, fonts) = (fastrand::Rng::with_seed(1), fonts());
    with_canvas([256, 256], |canvas| {
        for round in 0..120 {
            let (font, character) = (&fonts[round % 4], char::from(random.choice(*b"&@ARWgks48#$").unwrap()));
            let mut subject = Subject::new(font, character);
            let size = 10.0 * 25_f64.powf(random.f64());
            let turn = DMat3::from_angle(std::f64::consts::TAU * random.f64());
            let squash = DMat3::from_scale(DVec2::new(1.0, 0.125));
            let poses = [
                ("upright", DMat3::IDENTITY, UPRIGHT),
                ("mirrored", DMat3::from_scale(DVec2::new(-1.0, 1.0)), UPRIGHT),
                ("condensed", DMat3::from_scale(DVec2::new(0.3, 1.0)), UPRIGHT),
                ("turned", turn, SLANTED),
                ("sheared", DMat3::from_cols(DVec3::X, DVec3::new(0.6, 1.0, 0.0), DVec3::Z), SLANTED),
                (
                    "in perspective",
                    DMat3::from_cols(DVec3::new(1.0, 0.0, 0.3), DVec3::new(0.0, 0.7, 0.4), DVec3::Z) * turn,
                    SLANTED,
                ),
                ("grazing", squash * turn, SLANTED),
                ("grazing aslant", DMat3::from_angle(0.7) * squash * turn, SLANTED),
            ];
            let place = upright(size, 128.0 + random.f64(), 128.0 + random.f64());
            for (pose, map, limit) in poses {
                let map = place * map * subject.centred();
                let due = exact::fill(&subject.path, map, canvas.size);
                for technique in TECHNIQUES {
                    subject.scene.set_technique(technique);
                    let what = format!("{character} of {} at {size:.1} px, {pose}, {technique:?}", font.0.name());
                    Error::of(&canvas.coverage(&subject.scene, map).0, &due).assert_within(limit, &what);
                }
            }
        }
    });
}

#[test]
fn auto_goes_from_table_to_cells_to_mesh_and_a_forced_technique_reports_what_it_cannot_draw() {
    let mut subject = Subject::new(&installed("DejaVuSans.ttf"), 'R');
    with_canvas([64, 64], |canvas| {
        let mut counts = |technique, size| {
            subject.scene.set_technique(technique);
            let view = canvas.coverage(&subject.scene, upright(size, 32.0, 32.0) * subject.centred()).1;
            [view.stats.table_glyphs, view.stats.cell_glyphs, view.stats.mesh_glyphs, view.fallbacks.len()]
        };
        assert_eq!(counts(Technique::Auto, 8.0), [1, 0, 0, 0]);
        assert_eq!(counts(Technique::Auto, 64.0), [0, 1, 0, 0]);
        assert_eq!(counts(Technique::Auto, 3000.0), [0, 0, 1, 0]);
        assert_eq!(counts(Technique::Mesh, 80.0), [0, 0, 1, 0]);
        assert_eq!(counts(Technique::Mesh, 20.0), [0, 1, 0, 1]);
        assert_eq!(counts(Technique::Table, 1000.0), [0, 1, 0, 1]);
    });
}

#[test]
fn patches_leave_out_no_ink_and_shade_no_pixel_twice() {
    let (mut random, fonts) = (fastrand::Rng::with_seed(2), fonts());
    with_canvas([512, 512], |canvas| {
        for round in 0..48 {
            let (font, character) = (&fonts[round % 4], char::from(random.choice(*b"&@ARWg%s48#$").unwrap()));
            let (subject, mut scene) = (Subject::new(font, character), Scene::new(font.0.clone()));
            // Where two patches overlapped, this would come out darker.
            scene.add(Label::new(character.to_string()).color(Color::BLACK.with_alpha(128))).unwrap();
            let swap = DMat3::from_cols(DVec3::Y, DVec3::X, DVec3::Z);
            let place = upright(160.0 * 12_f64.powf(random.f64()), 256.0 + random.f64(), 256.0 + random.f64());
            let map = place * [DMat3::IDENTITY, swap][round / 4 % 2] * subject.centred();
            let due = exact::fill(&subject.path, map, canvas.size);
            let drawn = canvas.coverage(&scene, map).0;
            let worst = drawn.iter().zip(due).map(|(drawn, due)| (2.0 * drawn - due).abs()).fold(0.0, f64::max);
            assert!(worst < 0.15, "{character} of {} under {map}: {worst}", font.0.name());
        }
    });
}

#[test]
fn a_speck_keeps_its_weight_wherever_it_falls() {
    let mut subject = Subject::new(&installed("DejaVuSans.ttf"), 'B');
    subject.scene.set_technique(Technique::Table);
    with_canvas([8, 8], |canvas| {
        for size in [0.7, 1.3, 2.0, 3.1] {
            for step in 0..16 {
                let error =
                    subject.error(canvas, upright(size, 3.0 + f64::from(step) / 16.0, 5.0 + f64::from(step) / 7.0));
                assert!(error.worst < 0.05 && (error.ink - error.ink_due).abs() < 0.012, "{size}: {error:?}");
            }
        }
    });
}

#[test]
fn a_hairline_keeps_its_weight_at_every_angle_and_place() {
    let subject = Subject::new(&installed("Cantarell-Thin.otf"), 'l');
    with_canvas([32, 32], |canvas| {
        for (degrees, step) in (0..=90).flat_map(|degrees| (0..6).map(move |step| (degrees, step))) {
            let turn = DMat3::from_angle(f64::from(degrees).to_radians());
            let error =
                subject.error(canvas, upright(20.0, 16.0 + f64::from(step) / 6.0, 16.0) * turn * subject.centred());
            assert!((error.ink / error.ink_due - 1.0).abs() < 0.1, "at {degrees}°: {error:?}");
        }
    });
}

#[test]
fn edges_and_corners_stay_sharp_at_great_magnification() {
    // The corners and straight edges of a TrueType glyph are stored without rounding, and so is a curve with no extremum.
    let mut subject = Subject::new(&installed("DejaVuSans.ttf"), 'R');
    let points: Vec<_> =
        subject.path.segments().flat_map(|s| [0.0, 0.37].map(|t| kurbo::ParamCurve::eval(&s, t))).collect();
    with_canvas([96, 96], |canvas| {
        for technique in [Technique::Mesh, Technique::Cells] {
            subject.scene.set_technique(technique);
            for (point, size) in points.iter().flat_map(|point| [(point, 3e3), (point, 2e5)]) {
                let map = upright(size, 48.3, 47.6) * DMat3::from_translation(-DVec2::new(point.x, point.y));
                let error = subject.error(canvas, map);
                assert!(error.ink_due > 50.0);
                error.assert_within(SLANTED, &format!("{point} at {size} px, {technique:?}"));
            }
        }
    });
}

#[test]
fn a_glyph_that_reaches_behind_the_eye_is_sharp_and_clipped() {
    let subject = Subject::new(&installed("DejaVuSans.ttf"), 'B');
    with_canvas([256, 256], |canvas| {
        for (height, turn) in [(0.2, 0.0), (0.08, 0.5), (0.03, 2.0)] {
            // The eye is above the middle of the glyph, and looks along it.
            let eye = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::new(0.0, -height, 0.1));
            let map = upright(150.0, 128.0, 20.0) * eye * DMat3::from_angle(turn) * subject.centred();
            let error = subject.error(canvas, map);
            assert!(error.ink_due > 1000.0);
            error.assert_within(SLANTED, &format!("from {height} ems up"));
        }
    });
}
