//! Random and damaged input, and wild numbers.

use fastrand::Rng;
use quadink::cad::{FontMap, Horizontal, MText, MTextColumns, Style, Text, Tolerance};
use quadink::glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};
use quadink::ink::{self, Image, Lettering, Maps, Page};
use quadink::standalone::{Backdrop, Offscreen};
use quadink::*;

use crate::command::quadink;
use crate::stroke_fonts::{LFF, shx};
use crate::support::fuzz::{damage, more_files, rounds, wild};
use crate::support::{TECHNIQUES, assert_alike, installed, upright, with_canvas, with_gpu};
use crate::{drawings, outlines};

#[test]
fn any_soup_of_codes_gives_a_label_that_keeps_its_ideographs() {
    let pieces =
        r"\P \N \H \W \Q \T \A \C \c \S \L \px \U+ \M+ \ { } ; ; ; % %% ^ / # 0 1 9e99 - . x t q , é \pt ^I ب l r";
    let (pieces, mut fonts, style) = (Vec::from_iter(pieces.split(' ')), FontMap::default(), Style::new("txt"));
    rounds(5000, |random| {
        let value: String = (0..random.usize(..40))
            .map(|_| if random.u8(..6) == 0 { "中" } else { random.choice(&pieces).unwrap() })
            .collect();
        let mut text = MText::new(&value, 2.5);
        (text.width, text.is_vertical) = (20.0 * random.f64(), random.u8(..8) == 0);
        let (frame, line) = (Tolerance::new(value.replace('x', "%%v"), 1.0), Text::new(&value, 1.0));
        for converted in
            [text.convert(&style, &mut fonts), frame.convert(&style, &mut fonts), line.convert(&style, &mut fonts)]
        {
            let converted = converted.expect(&value);
            assert_eq!(converted.text.matches('中').count(), value.matches('中').count(), "{value}");
            assert!(
                !LaidOut::new(converted.label, &Fonts::default()).expect(&value).measure().ink.min.is_nan(),
                "{value}"
            );
        }
    });
}

/// Some of the characters of a sound font, so that a damaged copy is asked for what it had.
fn characters(bytes: &[u8]) -> Vec<char> {
    let font = Font::from_bytes(bytes.to_vec()).unwrap();
    (' '..'\u{20000}').chain('\u{f0000}'..'\u{f2000}').filter(|&character| font.glyph(character).is_some()).collect()
}

/// Lays out and draws some text in each damaged font that loads, and returns how many glyphs that was.
fn draw_damaged(count: u64, sound: Vec<Vec<u8>>, fresh: impl Fn(&mut Rng) -> Option<Vec<u8>>) -> usize {
    let (sound, mut drawn) = (Vec::from_iter(sound.iter().map(|bytes| (bytes, characters(bytes)))), 0);
    with_canvas([64, 64], |canvas| {
        rounds(count, |random| {
            let (bytes, characters) = random.choice(&sound).unwrap();
            let mut bytes = fresh(random).unwrap_or_else(|| bytes.to_vec());
            damage(&mut bytes, random);
            let Ok(mut font) = Font::from_bytes(bytes) else { return };
            for axis in font.clone().axes() {
                font = font.with_axis(&axis.tag, 1000.0 * random.f32()).unwrap();
            }
            font = if random.u8(..4) == 0 { font.styled(FaceStyle { weight: 900, italic: true }) } else { font };
            font = font
                .instance_names()
                .last()
                .and_then(|name| font.with_instance(name).ok())
                .filter(|_| random.bool())
                .unwrap_or(font);
            let first = random.usize(..characters.len());
            let text: String = "AB fi啊".chars().chain(characters[first..].iter().copied().take(12)).collect();
            let mut scene = Scene::new(Fonts::from(font).only());
            let Ok(id) = scene.add(Label::new(text).wrap(4.0).halo(Color::WHITE, Width::Ems(0.1))) else { return };
            assert!(scene.paths(id).unwrap().iter().all(|ink| ink.path.is_finite()));
            scene.carets(id).unwrap();
            scene.set_technique(random.choice(TECHNIQUES).unwrap());
            drawn += canvas
                .coverage(&scene, upright(random.choice([8.0, 30.0, 200.0]).unwrap(), 0.0, 30.0))
                .1
                .stats
                .glyphs();
        })
    });
    drawn
}

#[test]
fn damaged_shx_fonts_are_refused_or_drawn() {
    let fresh = |random: &mut Rng| {
        let program: Vec<u8> = (0..30).map(|_| if random.bool() { random.u8(1..15) } else { random.u8(..) }).collect();
        let kind = random.choice([Some("shapes"), Some("unifont"), Some("bigfont"), None]).unwrap()?;
        Some(shx(kind, &[(65, &program), (66, &[7, 65, 7, 65]), (0xb0a1, &program)]))
    };
    assert!(draw_damaged(600, [vec![shx("shapes", &[(65, &[0x41])])], more_files(&["shx"])].concat(), fresh) > 300);
}

#[test]
fn damaged_lff_fonts_are_refused_or_drawn() {
    let own = vec![LFF.into(), std::fs::read("assets/fonts/lc_opengost-br.lff").unwrap()];
    assert!(draw_damaged(300, [own, more_files(&["lff"])].concat(), |_| None) > 300);
}

#[test]
fn damaged_outline_fonts_are_refused_or_drawn() {
    let own =
        ["LiberationSerif-Regular.ttf", "Cantarell-Regular.otf", "Inter-roman.var.ttf"].map(|name| installed(name).1);
    let all = [own.into(), more_files(&["ttf", "otf", "ttc", "woff", "woff2"])].concat();
    assert!(draw_damaged(200, all, |_| None) > 200);
}

#[test]
fn random_tangles_fill_by_the_non_zero_rule() {
    with_canvas([160, 160], |canvas| {
        rounds(100, |random| {
            // A coarse grid makes shared points and edges common.
            let (grid, mut path) = (random.choice([4, 8, 1000]).unwrap(), String::new());
            for _ in 0..random.usize(1..4) {
                let verbs = (0..random.usize(2..6)).map(|_| random.choice([("L", 1), ("Q", 2), ("C", 3)]).unwrap());
                for (verb, points) in [("M", 1)].into_iter().chain(verbs.collect::<Vec<_>>()).chain([("Z", 0)]) {
                    path += verb;
                    (0..2 * points)
                        .for_each(|_| path += &format!("{} ", f64::from(random.u32(0..=grid)) / f64::from(grid)));
                }
            }
            outlines::check(canvas, "a tangle", &path);
        })
    });
}

#[test]
fn damaged_drawings_are_refused_in_one_line_or_read() {
    let folder = tempfile::tempdir().unwrap();
    let blocks =
        "0|BLOCK|2|B|0|TEXT|40|7|1|A|0|ARC|40|2|50|0|51|90|0|LWPOLYLINE|90|2|10|0|20|0|42|1|10|1|20|1|0|ENDBLK";
    let entities =
        "0|INSERT|2|B|70|3|71|2|44|9|45|9|0|MTEXT|40|1|41|9|1|a\\Pb|0|TOLERANCE|1|a%%vb|0|ELLIPSE|11|2|40|0.5";
    let own = std::fs::read(drawings::write(folder.path(), "", blocks, entities)).unwrap();
    let (sound, mut read) = ([vec![own], more_files(&["dxf"])].concat(), 0);
    rounds(100, |random| {
        let mut bytes = random.choice(&sound).unwrap().clone();
        if bytes.starts_with(b"AutoCAD") || random.u8(..4) == 0 {
            damage(&mut bytes, random);
        } else {
            // Changed values leave the groups whole, and so reach further.
            let mut lines: Vec<Vec<u8>> = bytes.split(|&byte| byte == b'\n').map(Vec::from).collect();
            for _ in 0..1 << random.u32(..lines.len().ilog2() - 3) {
                let [at, other] = [(); 2].map(|()| 2 * random.usize(..lines.len() / 2) + 1);
                let values =
                    [format!("{:e}", wild(random)), "2147483647".into(), "32767".into(), "-1".into(), "0".into()];
                lines[at] =
                    if random.u8(..4) == 0 { lines[other].clone() } else { random.choice(values).unwrap().into() };
            }
            bytes = lines.join(&b'\n');
        }
        std::fs::write(folder.path().join("a.dxf"), bytes).unwrap();
        let output = quadink(folder.path()).args(["render", "a.dxf", "-o", "a.svg"]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() || (output.status.code() == Some(1) && said.lines().count() == 1), "{said}");
        read += usize::from(output.status.success());
    });
    assert!(read > 20);
}

/// A label below the x axis, with up to three of its numbers wild.
fn wild_label(random: &mut Rng) -> Label {
    let fonts = [Font::bundled(), Font::bundled_strokes()];
    let mut label = Label::new("ab\tc d\ne").fonts(random.choice(fonts).unwrap()).size(9.0).at([0.0, -20.0, 0.0]);
    label.surface = random.choice([Surface::Plane, Surface::Screen, Surface::Pinned(Corner::BottomLeft)]).unwrap();
    (label.units, label.keep_readable) = (if random.bool() { Units::Pixels } else { label.units }, random.bool());
    label.align = random.choice([Align::Start, Align::Center, Align::Justify, Align::Distribute]).unwrap();
    for _ in 0..random.usize(1..4) {
        let (value, span) = (wild(random), Span::new(0..random.choice([1, 4, usize::MAX]).unwrap()));
        let width = random.choice([Width::Pixels(value), Width::Ems(value), Width::Units(value)]).unwrap();
        let tabs = vec![TabStop { at: value, align: Align::Right }];
        label = match random.u8(..25) {
            0 => label.size(value),
            1 => label.at([value, 0.0, 0.0]),
            2 => label.at([0.0, value, value]),
            3 => label.rotation(value),
            4 => label.width_factor(value),
            5 => label.slant(value),
            6 => label.wrap(value),
            7 => label.line_height(value),
            8 => label.letter_spacing(value),
            9 => label.tab_width(value),
            10 => label.offset([value, 1.0]),
            11 => label.mask(Color::WHITE).padding(value),
            12 => label.halo(Color::WHITE, width),
            13 => label.frame(Color::BLACK, width),
            14 => label.leader(Color::BLACK, width).offset([9.0, 9.0]),
            15 => label.pen(width).underline(true),
            16 => label.span(span.scale(value)),
            17 => label.span(span.raise(value)),
            18 => label.span(span.width_factor(value)),
            19 => label.span(span.letter_spacing(value)),
            20 => label.span(span.paragraph(ParagraphFormat { left_indent: value, ..Default::default() })),
            21 => label.span(span.paragraph(ParagraphFormat { tabs, ..Default::default() })),
            22 => label.wrap(20.0).columns(Columns { count: usize::MAX, gutter: value, heights: vec![wild(random)] }),
            23 => label.axes(DVec3::X * value, DVec3::Y),
            _ => label.axes(DVec3::X, DVec3::ONE * value),
        };
    }
    label
}

fn wild_cad_label(random: &mut Rng, fonts: &mut FontMap) -> Result<Label> {
    let mut number = || if random.u8(..5) == 0 { wild(random) } else { 2.0 };
    let (mut style, mut line, mut note) =
        (Style::new("txt"), Text::new("ab", number()), MText::new(r"a\H2;b\Pc", number()));
    (style.width_factor, style.oblique, line.rotation, line.horizontal) =
        (number(), number(), number(), Horizontal::Fit);
    (line.alignment_point, line.normal.x, note.direction.x) = (Some(DVec3::X * number()), number(), number());
    (note.width, note.line_spacing, note.mask_scale) = (number(), number(), number());
    note.columns = Some(MTextColumns { count: 2, width: number(), gutter: number(), heights: vec![number()] });
    let frame = Tolerance::new("a%%vb", number());
    Ok(random
        .choice([line.convert(&style, fonts), note.convert(&style, fonts), frame.convert(&style, fonts)])
        .unwrap()?
        .label)
}

#[test]
fn wild_numbers_in_one_label_never_harm_another() {
    let (camera, mut fonts, mut taken) = (Camera::flat(DVec2::ZERO, 1.0, [64, 64]), FontMap::default(), 0);
    let witness = Label::new("W").size(20.0).at([-8.0, 9.0, 0.0]).mask(Color::WHITE).order(1).priority(Label::ALWAYS);
    // Its mask covers these rows and columns, whatever lies under it.
    let part =
        |pixels: Vec<[u8; 4]>| Vec::from_iter(pixels.chunks(64).skip(10).take(14).flat_map(|row| row[25..40].to_vec()));
    with_canvas([64, 64], |canvas| {
        let alone = part(canvas.pixels(&crate::support::scene_of([witness.clone()]), &camera, Color::WHITE).0);
        rounds(600, |random| {
            let (mut scene, mut camera) = (Scene::default(), camera.clone());
            let id = scene.add(witness.clone()).unwrap();
            let transform = DAffine3::from_scale(DVec3::new(wild(random), 1.0, 1.0));
            let _ = scene.set_group(1, Group { transform, ..Group::default() });
            for _ in 0..4 {
                let label =
                    if random.u8(..4) == 0 { wild_cad_label(random, &mut fonts) } else { Ok(wild_label(random)) };
                let Ok(other) = label.and_then(|label| scene.add(label.group(u32::from(random.u8(..8) == 0)))) else {
                    continue;
                };
                let _ = scene.edit(other, |label| label.size *= wild(random));
                let _ = (scene.paths(other), scene.pixel_of(other, &camera, DVec2::splat(wild(random))));
                scene.carets(other).unwrap().nearest(DVec2::splat(wild(random)));
                taken += 1;
            }
            // With enough labels out of view, the index is searched and not passed over.
            (0..30).for_each(|step| _ = scene.add(Label::new("far").at([1e4 + f64::from(step), 0.0, 0.0])).unwrap());
            if random.bool() {
                Declutter::default().update(&scene, &mut camera);
            }
            scene.pick(&camera, [wild(random), 5.0], wild(random));
            assert_eq!(scene.pick(&camera, [32.0, 18.0], 1.0).first().map(|hit| hit.label), Some(id));
            assert_alike(&part(canvas.pixels(&scene, &camera, Color::WHITE).0), &alone, 1, "the witness");
        })
    });
    assert!(taken > 200);
}

#[test]
fn wild_cameras_and_pages_give_an_error_or_a_picture() {
    let texel = Image { size: [1, 1], pixels: &[[200; 4]] };
    let (maps, mut drawn) = (Maps::from_images(texel, None, None, Some(texel)).unwrap(), 0);
    let scene = crate::support::scene_of(
        [9.0, 40.0, 900.0].map(|size| Label::new("Ag").size(size).halo(Color::WHITE, Width::Pixels(1.0))),
    );
    with_gpu(|gpu| {
        let mut canvas = Offscreen::new(gpu, [32, 32]).unwrap();
        rounds(300, |random| {
            let mut camera = Camera::flat(DVec2::ZERO, 1.0, [32, 32]);
            let lettering = Lettering::new(wild_label(random), scene.fonts())
                .or_else(|_| Lettering::new(Label::new("Ag").size(20.0), scene.fonts()));
            let (surface, style) =
                (ink::Surface::new(maps.clone(), [99.0, 99.0]), ink::Style::on(ink::Material::Brick));
            let mut page = Page { surface, lettering: lettering.ok(), style, light: Default::default() };
            let (mut matrix, value) = (camera.clip_from_world.to_cols_array(), wild(random));
            match random.u8(..12) {
                0..4 => matrix[random.usize(..16)] = value,
                4 => camera.scale_factor = value,
                5 => camera.sections.push(DVec4::new(value, 1.0, 0.0, wild(random))),
                6 => page.surface.map_width = value,
                7 => page.surface.size.x = value,
                8 => page.surface.elevation = value,
                9 => page.surface.world_from_surface.translation.x = value,
                10 => page.style = page.style.at(value as f32),
                _ => page.light.pool = value,
            }
            camera.clip_from_world = DMat4::from_cols_array(&matrix);
            Declutter::default().update(&scene, &mut camera.clone());
            scene.pick(&camera, [16.0, 16.0], 3.0);
            let backdrop = Backdrop { pages: vec![(page, camera.clone())], ..Color::WHITE.into() };
            drawn += usize::from(canvas.draw(backdrop, &[(&scene, &camera)]).is_ok());
        });
    });
    assert!(drawn > 50);
}
