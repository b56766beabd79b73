//! SHX and LFF fonts, and the pen that draws them.

use std::f64::consts::PI;

use kurbo::{BezPath, ParamCurveNearest, Point, Shape as _};
use quadink::glam::{DMat3, DVec2};
use quadink::{Color, Font, Fonts, Label, LaidOut, Width};

use crate::support::{scene_of, upright, with_canvas};

/// A font of this kind whose capitals are ten high.
pub fn shx(kind: &str, shapes: &[(u16, &[u8])]) -> Vec<u8> {
    let mut records = vec![(
        0,
        if kind == "bigfont" { b"Big\0\x0a\x00\x00\x0a\x00".to_vec() } else { b"Tiny\0\x0a\x02\x02\0\0\0".to_vec() },
    )];
    records.extend(shapes.iter().map(|&(number, program)| (number, [b"name\0", program, &[0]].concat())));
    let words = |words: &[usize]| words.iter().flat_map(|&word| (word as u16).to_le_bytes()).collect::<Vec<u8>>();
    let entry = |(number, record): &(u16, Vec<u8>)| words(&[usize::from(*number), record.len()]);
    let (mut bytes, count) = (format!("AutoCAD-86 {kind} 1.0\r\n\x1a").into_bytes(), records.len());
    match kind {
        "unifont" => bytes.extend(
            words(&[count]).into_iter().chain(records.drain(..).flat_map(|record| [entry(&record), record.1].concat())),
        ),
        "shapes" => bytes
            .extend(words(&[0, records[count - 1].0.into(), count]).into_iter().chain(records.iter().flat_map(entry))),
        _ => {
            bytes.extend(words(&[8, count + 1, 1, 0x81, 0xfe]));
            let mut offset = bytes.len() + 8 * (count + 1);
            for record in &records {
                bytes.extend([entry(record), words(&[offset, 0])].concat());
                offset += record.1.len();
            }
            bytes.extend([0; 8]);
        }
    }
    [bytes, records.into_iter().flat_map(|(_, record)| record).collect(), b"EOF".into()].concat()
}

/// The box and the length of the centre lines, and the advance, with capitals ten high.
fn traced(font: &Font, text: &str) -> [f64; 6] {
    let label = LaidOut::new(Label::new(text).cap_height(10.0), &Fonts::from(font.clone()).only()).unwrap();
    assert!(label.measure().missing.is_empty(), "{text}");
    let path: BezPath = label.paths().into_iter().flat_map(|ink| ink.path).collect();
    let b = path.bounding_box();
    [b.x0, b.y0, b.x1, b.y1, path.perimeter(1e-6), label.measure().block.max.x]
        .map(|value| (value * 100.0).round() / 100.0)
}

#[test]
fn every_code_of_a_shape_draws_what_the_manual_says() {
    let cases: [(&[u8], [f64; 6]); 9] = [
        (&[0x41, 0x2c, 2, 0x30], [0.0, 0.0, 4.0, 2.0, 6.47, 7.0]),
        (&[3, 2, 0x40, 4, 6, 0x14], [0.0, 0.0, 2.0, 3.0, 5.0, 2.0]),
        (&[5, 8, 3, 0xfc, 6, 9, 1, 0, 0, 2, 0, 0], [0.0, -4.0, 3.0, 2.0, 8.0, 1.0]),
        (&[14, 8, 9, 9, 14, 9, 1, 1, 0, 0, 0x10], [0.0, 0.0, 1.0, 0.0, 1.0, 1.0]),
        (&[10, 2, 0x40], [0.0, -2.0, 4.0, 2.0, 12.57, 0.0]),
        (&[10, 3, 0xc2], [0.0, 0.0, 3.0, 3.0, 4.71, 3.0]),
        // From 56.25° to 101.25°, at a radius of 16.
        (&[11, 64, 64, 0, 16, 0x12], [-12.01, 0.0, 0.0, 2.7, 12.57, -12.01]),
        (&[12, 4, 0, 127, 13, 4, 0, 0x81, 0, 3, 0, 0, 0], [0.0, -2.0, 8.0, 3.0, 15.57, 8.0]),
        (&[0x10, 7, 66, 0x10], [0.0, 0.0, 2.0, 5.0, 7.0, 2.0]),
    ];
    for (program, due) in cases {
        let font = Font::from_bytes(shx("shapes", &[(65, program), (66, &[0x54])])).unwrap();
        assert_eq!(traced(&font, "A").map(f64::abs)[..5], due.map(f64::abs)[..5], "{program:?}");
        assert_eq!(traced(&font, "AB")[2].max(due[5]), due[2].max(due[5]), "{program:?}");
    }
}

#[test]
fn each_kind_of_shx_numbers_its_characters_in_its_own_way() {
    let line = [0.0, 0.0, 3.0, 0.0, 3.0, 3.0];
    let shapes = Font::from_bytes(shx("shapes", &[(0xc4, &[0x30]), (256, &[0x30]), (258, &[0x30])])).unwrap();
    assert_eq!([traced(&shapes, "A\u{308}"), traced(&shapes, "⌀"), traced(&shapes.in_code_page(1251), "Д")], [line; 3]);
    let unifont = Font::from_bytes(shx("unifont", &[(0x416, &[7, 0x21, 0x26]), (0x2126, &[0x30])])).unwrap();
    assert_eq!((traced(&unifont, "Ж"), unifont.name()), (line, "Tiny"));
    // A part that fills the cell is fitted to a box of 4 by 5 at (2, 1).
    let part: [(u16, &[u8]); 2] = [(0x8e91, &[0xa2]), (0x8abf, &[7, 0, 0x8e, 0x91, 2, 1, 4, 5, 2, 0xc0])];
    assert_eq!(traced(&Font::from_bytes(shx("bigfont", &part)).unwrap(), "漢"), [2.0, 1.0, 6.0, 6.0, 6.4, 12.0]);
    let big = Font::from_bytes(shx("bigfont", &[(0xc7d1, &[0x30])])).unwrap();
    assert_eq!([traced(&big, "茄"), traced(&big.in_code_page(949), "한")], [line; 2]);
}

pub const LFF: &str =
    "# LetterSpacing: 1.8\n# WordSpacing: 4.5\n\n[0041] A\n0,0;9,0,A1\n\n[#0042] B\nC0041\n0,0;0,9\n[0043]\nC0043\n";

#[test]
fn an_lff_font_is_read_however_it_was_saved() {
    for text in
        [LFF.into(), format!("\u{feff}\n{}", LFF.replace('\n', " \r\n").replace(",A", ",a")), LFF.replace('\n', "\r")]
    {
        let font = Font::from_bytes(text).unwrap();
        assert_eq!(traced(&font, "A B"), [0.0, -5.0, 27.0, 10.0, 41.42, 29.0]);
        assert!(font.ink(font.glyph('C').unwrap()).is_none());
    }
}

/// The share of each pixel within `radius` of the paths, by sampling. `map` leads from their plane to pixels.
fn sampled(paths: &BezPath, map: DMat3, radius: f64, size: [u32; 2]) -> Vec<f64> {
    let (segments, back): (Vec<_>, _) =
        (paths.segments().map(|each| (each.bounding_box().inflate(radius, radius), each)).collect(), map.inverse());
    let is_inked = |pixel: DVec2| {
        let point = back * pixel.extend(1.0);
        let point = Point::new(point.x / point.z, point.y / point.z);
        segments
            .iter()
            .any(|(near, segment)| near.contains(point) && segment.nearest(point, 1e-6).distance_sq < radius * radius)
    };
    let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| DVec2::new(x.into(), y.into())));
    let spot = |index: u32| DVec2::new((f64::from(index) + 0.5) / 89.0, (f64::from(index * 55 % 89) + 0.5) / 89.0);
    pixels.map(|pixel| (0..89).filter(|&index| is_inked(pixel + spot(index))).count() as f64 / 89.0).collect()
}

#[test]
fn the_pen_covers_what_lies_within_its_radius_and_blends_once_at_joints() {
    let (font, size) = (Font::bundled_strokes(), [150, 80]);
    let leaning = DMat3::from_cols_array(&[1.0, 0.2, 0.002, 0.3, 0.4, 0.0, 0.0, 20.0, 1.0]);
    with_canvas(size, |canvas| {
        for (pen, width_factor, pose) in [
            (0.6, 1.0, DMat3::IDENTITY),
            (4.0, 0.5, DMat3::from_angle(0.2)),
            (12.0, 1.3, DMat3::IDENTITY),
            (5.0, 1.0, leaning),
        ] {
            let label =
                Label::new("R⌀g.").fonts(font.clone()).size(48.0).width_factor(width_factor).pen(Width::Units(pen));
            let (map, lines) =
                (pose * upright(1.0, 20.3, 50.2), LaidOut::new(label.clone(), &Fonts::default()).unwrap().paths());
            let (drawn, view) = canvas.coverage(&scene_of([label.clone().color(Color::BLACK.with_alpha(128))]), map);
            let each = lines.iter().map(|ink| sampled(&ink.path, map, pen / 2.0, size));
            let due = each
                .reduce(|all, one| all.iter().zip(one).map(|(all, one)| all + one - 0.5 * all * one).collect())
                .unwrap();
            let error = crate::support::exact::Error::of(
                &drawn.iter().map(|alpha| alpha * 255.0 / 128.0).collect::<Vec<_>>(),
                &due,
            );
            // Only the nearest stroke counts, so a pixel in a crotch can lack up to half of its ink.
            assert!(
                error.mean < crate::support::exact::SLANTED && error.worst < 0.5 && view.stats.pen_glyphs == 4,
                "{pen}: {error:?}"
            );
        }
    });
}

#[test]
fn a_pen_in_pixels_keeps_its_width_at_any_zoom_and_an_arc_stays_round() {
    let font = Font::from_bytes(LFF).unwrap();
    let label = Label::new("A").fonts(font).cap_height(1.0).pen(Width::Pixels(3.0));
    with_canvas([200, 200], |canvas| {
        let mut ink = |label: &Label, map| canvas.coverage(&scene_of([label.clone()]), map).0.iter().sum::<f64>();
        for size in [40.0, 180.0] {
            let due = 3.0 * PI * size / 2.0 + PI * 2.25;
            assert!((ink(&label, upright(size, 9.3, 9.6)) / due - 1.0).abs() < 0.01);
            let haloed = label.clone().halo(Color::WHITE, Width::Pixels(2.0));
            assert!((ink(&haloed, upright(size, 9.3, 9.6)) / (7.0 * PI * size / 2.0 + PI * 12.25) - 1.0).abs() < 0.02);
        }
        // The bottom of the arc, across the whole canvas.
        assert!((ink(&label, upright(20_000.0, 100.0 - 10_000.0, 100.0 - 10_000.0)) / 600.0 - 1.0).abs() < 0.01);
    });
}
