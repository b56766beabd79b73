//! The ink path.

use std::sync::LazyLock;

use ash::vk::Format;
use kurbo::{ParamCurveNearest, Shape as _};
use quadink::glam::{DMat3, DMat4, DVec2, DVec3, Vec3, dcamera};
use quadink::ink::{Drawn, Image, Lettering, Light, Maps, Material, Page, Style, Surface};
use quadink::standalone::{Backdrop, Offscreen};
use quadink::{Anchor, Camera, Color, Fonts, Frame, Label, Shape, TargetInfo};

use crate::support::rig::with_rig;
use crate::support::{alphas, assert_alike, exact, installed, upright, with_gpu};

const SIDE: usize = 256;
const SIZE: [u32; 2] = [SIDE as u32; 2];
const MATERIALS: [Material; 3] = [Material::Paper, Material::Brick, Material::Burlap];
static GENERATED: LazyLock<[Maps; 3]> = LazyLock::new(|| MATERIALS.map(|material| Maps::generate(material, 1)));

type Picture = Vec<[u8; 4]>;

fn with_painter(size: [u32; 2], test: impl FnOnce(&mut dyn FnMut(&Page, &Camera) -> Picture)) {
    with_gpu(|gpu| {
        let mut canvas = Offscreen::new(gpu, size).unwrap();
        test(&mut |page, camera| {
            let backdrop = Backdrop { pages: vec![(page.clone(), camera.clone())], ..Color::TRANSPARENT.into() };
            canvas.draw(backdrop, &[]).unwrap();
            canvas.read().unwrap()
        })
    })
}

fn texel(pixel: &[u8; 4]) -> Image<'_> {
    Image { size: [1, 1], pixels: std::slice::from_ref(pixel) }
}

/// A clean print on an even grey.
fn page(label: Label) -> Page {
    let surface = Surface::new(Maps::from_images(texel(&[200, 200, 200, 255]), None, None, None).unwrap(), [1e4, 1e4]);
    Page {
        surface,
        lettering: Some(Lettering::new(label, &Fonts::default()).unwrap()),
        style: Style::default(),
        light: Light::default(),
    }
}

/// The same with only the ink drawn, so that alpha is its coverage.
fn ink_alone(label: Label) -> Page {
    let mut page = page(label);
    page.surface.drawn = Drawn::ByHost;
    page
}

fn flat() -> Camera {
    Camera::flat(DVec2::ZERO, 1.0, SIZE)
}

/// A pixel's middle, for the flat camera.
fn point_of(index: usize) -> DVec2 {
    DVec2::new((index % SIDE) as f64 - 127.5, 127.5 - (index / SIDE) as f64)
}

fn changed(a: &Picture, b: &Picture) -> Vec<DVec2> {
    (0..a.len()).filter(|&i| (0..4).any(|c| a[i][c].abs_diff(b[i][c]) > 1)).map(point_of).collect()
}

/// A bar 100 pixels by 30, about the origin, at 100 pixels an em.
fn bar() -> Label {
    Label::new(Shape::from_svg("M-.5 -.15H.5V.15H-.5Z").unwrap()).size(100.0).color(Color::hex(0x2050c0))
}

fn from_bar(point: DVec2) -> f64 {
    let beyond = point.abs() - DVec2::new(50.0, 15.0);
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
}

/// Moving the threshold shows the field at other distances.
#[test]
fn the_edge_is_where_the_true_distance_puts_it_corners_included() {
    with_painter([512, 512], |paint| {
        for (file, character) in
            [("LiberationSerif-Regular.ttf", 'k'), ("DejaVuSans.ttf", 'A'), ("Cantarell-Regular.otf", 'g')]
        {
            let (font, bytes) = installed(file);
            let path = exact::glyph_path(&bytes, font.glyph(character).unwrap());
            let (mut page, map) =
                (ink_alone(Label::new(character.to_string()).fonts(font)), upright(500.0, 70.3, 390.6));
            let distances: Vec<f64> = (0..512 * 512)
                .map(|i| {
                    let at =
                        map.inverse().transform_point2(DVec2::new(f64::from(i % 512) + 0.5, f64::from(i / 512) + 0.5));
                    let at = kurbo::Point::new(at.x, at.y);
                    let near = path.segments().filter(|s| s.bounding_box().inflate(0.11, 0.11).contains(at));
                    let distance = near.map(|s| s.nearest(at, 1e-6).distance_sq).fold(1.0, f64::min).sqrt();
                    500.0 * if path.winding(at) == 0 { distance } else { -distance }
                })
                .collect();
            for (spread, tolerance) in [(0.0, 1.0), (0.02, 1.0), (-0.015, 1.0), (0.1, 4.0)] {
                page.style.spread = spread;
                let drawn = alphas(&paint(&page, &Camera::projective(map, [512, 512])));
                let wrong = drawn
                    .iter()
                    .zip(&distances)
                    .map(|(&alpha, distance)| (alpha, distance - 500.0 * f64::from(spread)));
                let worst = wrong
                    .filter(|&(alpha, distance)| (alpha > 0.5) != (distance < 0.0))
                    .map(|w| w.1.abs())
                    .fold(0.0, f64::max);
                assert!(worst < tolerance && drawn.contains(&1.0), "{character} spread by {spread}: {worst} px");
            }
        }
    });
}

#[test]
fn surface_and_ink_are_lit_by_oren_nayar_plus_blinn_phong() {
    let linear = |level: u8| ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4);
    let mut random = fastrand::Rng::with_seed(3);
    with_painter(SIZE, |paint| {
        for _ in 0..20 {
            let (grey, tilt, shine) =
                (random.u8(100..220), [random.u8(90..166), random.u8(90..166), 255, 255], random.u8(..120));
            let maps =
                Maps::from_images(texel(&[grey; 4]), Some(texel(&tilt)), Some(texel(&[shine; 4])), None).unwrap();
            let mut page = page(bar().color(Color::hex(0xc0c0c0)));
            (page.surface.maps, page.surface.roughness, page.surface.shininess) =
                (maps, random.f32(), 5.0 + 40.0 * random.f32());
            let mut direction = || DVec3::new(2.0 * random.f64() - 1.0, 2.0 * random.f64() - 1.0, 0.7).normalize();
            let (light, view) = (direction(), direction());
            page.light =
                Light { direction: light, color: Vec3::splat(0.8), ambient: Vec3::splat(0.1), pool: f64::INFINITY };
            page.style.opacity = 0.0;
            let projection = dcamera::rh::proj::vulkan::orthographic(-128.0, 128.0, -128.0, 128.0, 1.0, 2000.0);
            let picture = paint(
                &page,
                &Camera::new(projection * dcamera::rh::view::look_at_mat4(view * 1000.0, DVec3::ZERO, DVec3::Y), SIZE),
            );

            // The model as its authors give it, in angles.
            let across = DVec2::new(tilt[0].into(), tilt[1].into()) / 127.5 - 1.0;
            let normal = across.extend((1.0 - across.length_squared()).sqrt());
            let (incoming, outgoing) = (light.angle_between(normal), view.angle_between(normal));
            let azimuth = light.reject_from(normal).angle_between(view.reject_from(normal));
            let variance = f64::from(page.surface.roughness).powi(2);
            let (a, b) = (1.0 - 0.5 * variance / (variance + 0.33), 0.45 * variance / (variance + 0.09));
            let diffuse = a + b * azimuth.cos().max(0.0) * incoming.max(outgoing).sin() * incoming.min(outgoing).tan();
            let highlight =
                f64::from(shine) / 255.0 * (light + view).normalize().dot(normal).powf(page.surface.shininess.into());
            // A dye multiplies the surface's colour.
            for (index, albedo) in [(5 * SIDE + 5, linear(grey)), (128 * SIDE + 128, linear(grey) * linear(0xc0))] {
                let due = 0.1 * albedo + 0.8 * incoming.cos().max(0.0) * (albedo * diffuse + highlight);
                let due = 255.0 * (1.055 * due.min(1.0).powf(1.0 / 2.4) - 0.055);
                assert!((f64::from(picture[index][1]) - due).abs() < 2.0, "{:?} for {due}", picture[index]);
            }
        }
    });
}

/// Text of 256 pixels an em on a material, in pixels.
fn on_material(index: usize, text: &str) -> Page {
    let mut page = page(
        Label::new(text)
            .size(256.0)
            .anchor(Anchor::MiddleCenter)
            .fonts(installed("DejaVuSans-Bold.ttf").0)
            .color(Color::hex(0x3060d0)),
    );
    (page.surface, page.style) = (Surface::new(GENERATED[index].clone(), [1e5, 1e5]), Style::on(MATERIALS[index]));
    page.surface.map_width = 1000.0;
    page
}

#[test]
fn a_far_view_is_close_to_a_supersampled_one_and_does_not_sparkle() {
    let rms =
        |a: &[f64], b: &[f64]| (a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt();
    with_painter([1024, 512], |paint| {
        for (index, material) in MATERIALS.iter().enumerate() {
            let page = on_material(index, "Far off");
            // Light is averaged over a square of three pixels a side, which leaves out what is too fine for them to show.
            let mut greens = |shift: f64, factor: usize| -> Vec<f64> {
                let size = [128 * factor as u32, 64 * factor as u32];
                let picture = paint(&page, &Camera::flat(DVec2::X * shift, factor as f64 / 8.0, size));
                let (side, light) = (3 * factor, |x: usize, y: usize| f64::from(picture[y * 1024 + x][1]).powf(2.2));
                let block = |x: usize, y: usize| {
                    (0..side * side).map(|i| light(x * factor + i % side, y * factor + i / side)).sum::<f64>()
                };
                (0..126 * 62).map(|i| (block(i % 126, i / 126) / (side * side) as f64).powf(1.0 / 2.2)).collect()
            };
            let (far, truth) = (greens(0.0, 1), greens(0.0, 8));
            let bias = (far.iter().sum::<f64>() - truth.iter().sum::<f64>()) / far.len() as f64;
            assert!(rms(&far, &truth) < 6.0 && bias.abs() < 4.0, "{material:?}: {} and {bias}", rms(&far, &truth));
            // A step of a quarter of a pixel changes the picture hardly more than it changes the truth.
            let (change, true_change) = (rms(&greens(2.0, 1), &far), rms(&greens(2.0, 8), &truth));
            assert!(change < 1.25 * true_change, "{material:?}: {change} for {true_change}");
        }
    });
}

#[test]
fn each_effect_changes_only_where_it_should() {
    let plain = Style::default();
    // Each with the distances from the edge, in pixels, between which it shows.
    let effects = [
        (Style { spread: 0.05, ..plain }, -1.0..6.0),
        (Style { spread: -0.05, ..plain }, -6.0..1.0),
        (Style { feather: 0.02, ..plain }, -7.0..7.0),
        (Style { wick: 0.04, ..plain }, -2.0..6.0),
        (Style { absorption: 1.0, ..plain }, -16.0..1.0),
        (Style { opacity: 0.0, ..plain }, -16.0..1.0),
        (Style { emboss: 0.02, ..plain }, -3.0..3.0),
        (Style { emboss: -0.02, ..plain }, -3.0..3.0),
        (Style { wetness: 1.0, ..plain }, -16.0..1.0),
        (Style { glow: 1.0, ..plain }, -16.0..38.0),
    ];
    with_painter(SIZE, |paint| {
        let before = paint(&page(bar()), &flat());
        for (style, band) in effects.clone() {
            let distances: Vec<f64> =
                changed(&paint(&Page { style, ..page(bar()) }, &flat()), &before).into_iter().map(from_bar).collect();
            let (least, greatest) =
                distances.iter().fold((f64::MAX, f64::MIN), |(low, high), &d| (low.min(d), high.max(d)));
            assert!(
                band.contains(&least) && band.contains(&greatest) && greatest - least > 0.4 * (band.end - band.start),
                "{style:?}: {least} to {greatest}"
            );
        }
        // On an even surface there is nothing to skip, and with no drips nothing to run.
        for style in [Style { skip: 1.0, ..plain }, Style { dripped: 0.3, ..plain }, Style { seed: 5, ..plain }] {
            assert!(paint(&Page { style, ..page(bar()) }, &flat()) == before, "{style:?}");
        }
        // The light is from above, so it catches the top of a raised letter and the bottom of a sunken one.
        let mut top_is_lit = |emboss| {
            let picture = paint(&Page { style: Style { emboss, ..plain }, ..page(bar()) }, &flat());
            picture[112 * SIDE + 128][1] > picture[143 * SIDE + 128][1]
        };
        assert!(top_is_lit(0.02) && !top_is_lit(-0.02));
    });
}

#[test]
fn ink_skips_what_is_low_and_repeated_letters_differ() {
    let heights: Vec<[u8; 4]> = (0..64).map(|x| [if x % 16 < 8 { 255 } else { 0 }; 4]).collect();
    let ridged =
        Maps::from_images(texel(&[200; 4]), None, None, Some(Image { size: [64, 1], pixels: &heights })).unwrap();
    with_painter(SIZE, |paint| {
        let mut page = ink_alone(bar());
        (page.surface.maps, page.surface.map_width, page.style.skip) = (ridged, 64.0, 1.0);
        let picture = paint(&page, &flat());
        assert_eq!([132, 140, 148, 156].map(|x| picture[128 * SIDE + x][3]), [255, 0, 255, 0]);

        let mut twins = ink_alone(Label::new("H\nH").size(100.0).line_height(1.0).at([0.0, 10.0, 0.0]));
        let mut difference = |twins: &Page| {
            let picture = paint(twins, &flat());
            changed(&picture[30 * SIDE..130 * SIDE].to_vec(), &picture[130 * SIDE..230 * SIDE].to_vec()).len()
        };
        assert_eq!(difference(&twins), 0);
        twins.style = Style::on(Material::Paper);
        assert!(difference(&twins) > 500);
    });
}

#[test]
fn writing_follows_the_stroke_and_takes_the_letters_in_turn() {
    // A U: a wipe would show both arms at once, or the bottom last.
    let mut page = ink_alone(Label::new(Shape::from_svg("M-.5 .8V-.8H.5V.8H.35V-.65H-.35V.8Z").unwrap()).size(100.0));
    let stations = [(85, 60), (85, 190), (128, 200), (170, 190), (170, 60)];
    with_painter(SIZE, |paint| {
        let mut last = vec![0.0; SIDE * SIDE];
        for (written, reached) in [(0.0, 0), (0.2, 1), (0.44, 2), (0.56, 3), (0.8, 4), (1.0, 5)] {
            page.style.written = written;
            let now = alphas(&paint(&page, &flat()));
            assert_eq!(
                stations.map(|(x, y)| now[y * SIDE + x] > 0.5),
                std::array::from_fn(|i| i < reached),
                "at {written}"
            );
            assert!(now.iter().zip(&last).all(|(now, last)| now >= last));
            last = now;
        }
        let word = |text: &str, written| Page {
            style: Style { written, ..Style::default() },
            ..ink_alone(Label::new(text).size(60.0).at([-100.0, 0.0, 0.0]))
        };
        assert_alike(&paint(&word("OHIO", 0.5), &flat()), &paint(&word("OH", 1.0), &flat()), 0, "half written");
    });
}

#[test]
fn drips_run_down_from_the_letters_and_stop() {
    let mut page = ink_alone(Label::new("HIHI").size(80.0).at([-100.0, 40.0, 0.0]));
    with_painter(SIZE, |paint| {
        let dry = paint(&page, &flat());
        page.style.drips = 1.0;
        let depths = [2.9, 5.0, 6.5, 8.0, 10.0].map(|seconds| {
            let style = Style { written: 1.0, wetness: 0.0, ..page.style.at(seconds) };
            let picture = paint(&Page { style, ..page.clone() }, &flat());
            let new_ink: Vec<DVec2> =
                (0..picture.len()).filter(|&i| picture[i][3] > dry[i][3].saturating_add(8)).map(point_of).collect();
            assert!(new_ink.iter().all(|point| point.y < 95.0));
            new_ink.iter().map(|point| 40.0 - point.y).fold(0.0, f64::max)
        });
        assert!(
            depths[0] == 0.0 && depths[1] < depths[2] && depths[2] <= depths[3] && depths[3] == depths[4],
            "{depths:?}"
        );
        assert!((20.0..=83.0).contains(&depths[4]), "{depths:?}");
    });
}

#[test]
fn displacement_shows_only_from_aside_and_wet_ink_mirrors_the_window() {
    let from = |eye: DVec3| {
        let projection = dcamera::rh::proj::vulkan::orthographic(-128.0, 128.0, -128.0, 128.0, 1.0, 2000.0);
        Camera::new(projection * dcamera::rh::view::look_at_mat4(eye.normalize() * 1000.0, DVec3::ZERO, DVec3::Y), SIZE)
    };
    with_painter(SIZE, |paint| {
        let (lifelike, mut level) = (on_material(1, "I"), on_material(1, "I"));
        level.surface.displacement = 0.0;
        let mut shifted = |eye| changed(&paint(&lifelike, &from(eye)), &paint(&level, &from(eye))).len();
        let [head_on, aside] = [DVec3::Z, DVec3::new(1.0, 0.0, 0.5)].map(&mut shifted);
        assert!(head_on == 0 && aside > 10_000, "{head_on} and {aside} pixels");

        let wet = Page { style: Style { wetness: 1.0, ..Style::default() }, ..page(bar()) };
        let mirror = Light::default().direction * DVec3::new(-1.0, -1.0, 1.0) + DVec3::new(0.17, 0.0, 0.0);
        let mut reds = |page: &Page, eye| {
            paint(page, &from(eye))[128 * SIDE + 118..][..20].iter().map(|pixel| pixel[0]).max().unwrap()
        };
        assert!(reds(&wet, mirror) > 150 && reds(&wet, DVec3::Z) < 80 && reds(&page(bar()), mirror) < 110);
    });
}

#[test]
fn a_raised_sheet_casts_a_shadow_away_from_the_light_that_grows_with_its_height() {
    let mut sheet = page(bar());
    sheet.surface.size = DVec2::splat(120.0);
    with_painter(SIZE, |paint| {
        let [none, low, high] = [0.0, 5.0, 15.0].map(|elevation| {
            sheet.surface.elevation = elevation;
            let shade = alphas(&paint(&sheet, &flat()));
            [-1.0, 1.0]
                .map(|side| (0..shade.len()).filter(|&i| side * point_of(i).x > 60.0).map(|i| shade[i]).sum::<f64>())
        });
        assert!(none == [0.0; 2] && low[1] > 2.0 * low[0] && high[1] > 2.0 * low[1], "{low:?} {high:?}");
    });
}

#[test]
fn surfaces_do_not_repeat_with_their_maps() {
    with_painter(SIZE, |paint| {
        for (index, material) in MATERIALS.iter().enumerate() {
            let page = Page { lettering: None, ..on_material(index, "") };
            let [here, there] = [0.0, 1000.0].map(|x| paint(&page, &Camera::flat(DVec2::X * x, 1.0, SIZE)));
            assert!(changed(&here, &there).len() > SIDE * SIDE / 2, "{material:?}");
        }
    });
}

#[test]
fn ink_survives_an_abandoned_frame_and_matches_on_srgb_and_in_tiles() {
    let (page, camera) = (
        on_material(2, "In"),
        Camera::projective(DMat3::from_cols_array(&[0.8, 0.0, 0.0, 0.0, -0.8, 0.001, 128.0, 128.0, 1.0]), SIZE),
    );
    let mut expected = Vec::new();
    with_painter(SIZE, |paint| {
        expected = paint(&page, &camera);
        let lower = paint(&page, &camera.tile(quadink::Rect { x: 0, y: 100, width: 256, height: 156 }));
        let differing = changed(&lower[..156 * SIDE].to_vec(), &expected[100 * SIDE..].to_vec()).len();
        assert!(differing < 156 * SIDE / 50, "{differing} pixels differ");
    });
    with_rig(false, |rig| unsafe {
        let info = TargetInfo::dynamic(Format::R8G8B8A8_SRGB).depth(Format::D32_SFLOAT).reversed_z(true);
        let mut host = rig.painter(rig.host.clone(), rig.stage(info, false, SIZE));
        let (target, frame) =
            (host.renderer.ink_target(&host.stage.info).unwrap(), Frame { recording: 1, finished: 0 });
        host.renderer.prepare_ink(rig.begin(), frame, &page, &camera).unwrap();
        host.renderer.abandon();
        let commands = rig.begin();
        let view = host.renderer.prepare_ink(commands, frame, &page, &camera).unwrap();
        let picture = rig.pass(commands, &host.stage, |commands| host.renderer.draw_ink(commands, &target, &view));
        rig.submit(commands);
        let off: f64 = picture.pixels(0).iter().zip(&expected).map(|(a, b)| f64::from(a[1].abs_diff(b[1]))).sum();
        assert!(off / ((SIDE * SIDE) as f64) < 2.0, "{off}");

        let mut bad = page.clone();
        bad.style.glow = f32::NAN;
        assert!(host.renderer.prepare_ink(rig.begin(), frame, &bad, &Camera::new(DMat4::IDENTITY, SIZE)).is_err());
    });
}
