//! Faces, instances, colour glyphs and fallback.

use kurbo::Shape as _;
use quadink::{Color, FaceStyle, Font, Fonts, Label, LaidOut, Scene};

use crate::support::tiny_font::{file, font, simple, tables, words};
use crate::support::{blocks, installed, upright, with_canvas};

fn laid_out(fonts: impl Into<Fonts>, text: &str) -> LaidOut {
    LaidOut::new(Label::new(text).color(Color::hex(0x123456)), &fonts.into()).unwrap()
}

fn square(side: i32) -> (Vec<u8>, i32) {
    (simple(&[&[(0, 0), (0, side), (side, side), (side, 0)]]), 0)
}

#[test]
fn layers_take_their_palette_or_the_colour_of_the_text() {
    let colr = words([0, 1, 0, 14, 0, 20, 2, 1, 0, 2, 2, 0, 3, 0xffff]);
    let cpal = [words([0, 1, 2, 2, 0, 16, 0, 1]), vec![0, 0, 255, 255, 255, 0, 0, 128]].concat();
    let font = Font::from_bytes(file(
        [tables(&[square(100), square(800), square(400)]), vec![(b"COLR", colr), (b"CPAL", cpal)]].concat(),
    ))
    .unwrap();
    with_canvas([10, 10], |canvas| {
        for (palette, color) in [(0, [255, 0, 0, 255]), (1, [0, 0, 255, 128])] {
            let mut scene = Scene::new(font.with_palette(palette).unwrap());
            scene.add(Label::new("A").color(Color::hex(0x00ff00))).unwrap();
            let camera = quadink::Camera::projective(upright(10.0, 0.0, 10.0), [10, 10]);
            let (pixels, _) = canvas.pixels(&scene, &camera, Color::TRANSPARENT);
            assert_eq!([pixels[82], pixels[46], pixels[9]], [[0, 255, 0, 255], color, [0; 4]]);
        }
    });
    assert!(font.with_palette(2).is_err());
}

#[test]
fn a_paint_is_drawn_as_its_silhouette_and_reported() {
    // Glyph 1 paints glyph 2 in a solid colour.
    let header = words([1, 0, 0, 0, 0, 0, 0, 0, 34, 0, 0, 0, 0, 0, 0, 0, 0]);
    let colr = [header, words([0, 1, 1, 0, 10]), vec![10, 0, 0, 6, 0, 2, 2, 0xff, 0xff, 0x40, 0]].concat();
    let font =
        Font::from_bytes(file([tables(&[(Vec::new(), 0), square(500)]), vec![(b"COLR", colr)]].concat())).unwrap();
    let label = laid_out(font, "AA");
    assert_eq!((label.measure().uncolored, label.paths()[1].path.area()), (&['A'][..], 0.25));
}

#[test]
fn a_bitmap_gives_way_to_the_next_font_or_to_a_box_and_is_reported() {
    let (emoji, dejavu) = (Fonts::from(installed("NotoColorEmoji.ttf").0), installed("DejaVuSans.ttf").0);
    let label = laid_out(emoji.or(dejavu.clone()), "😀");
    assert_eq!((label.measure().uncolored, label.paths()), (&['😀'][..], laid_out(dejavu, "😀").paths()));
    for fonts in [emoji.only(), Fonts::from(Font::from_bytes(file(tables(&[square(9)]))).unwrap()).only()] {
        let label = laid_out(fonts, "😀");
        assert!(label.measure().missing == ['😀'] && label.paths().len() == 1);
    }
}

#[test]
fn what_the_listed_fonts_lack_comes_from_the_system_unless_they_stand_alone() {
    let text = "A ⌀ 中 ع ภ";
    assert_eq!(laid_out(blocks(), text).measure().missing, ['?'; 0]);
    assert_eq!(laid_out(Fonts::from(blocks()).only(), text).measure().missing, [' ', 'ع', 'ภ', '⌀', '中']);
    assert_eq!(laid_out(blocks(), "\u{10fffd}\u{10fffd}").measure().missing, ['\u{10fffd}']);
    assert!(laid_out(blocks(), "").paths().is_empty());
}

#[test]
fn a_family_gives_its_own_bold_and_italic_faces() {
    let name = |font: quadink::Result<Font>| font.unwrap().name().to_owned();
    assert_eq!(name(Font::installed("liberation serif BOLD italic")), "Liberation Serif Bold Italic");
    assert_eq!(name(Font::installed_as("DejaVu Sans", FaceStyle { weight: 800, italic: false })), "DejaVu Sans Bold");
    assert!(Font::installed("monospace").is_ok() && Font::installed("DejaVu Sans Wobbly").is_err());
}

#[test]
fn a_missing_face_is_thickened_and_slanted_whichever_way_its_contours_wind() {
    let (ring, hole) = ([(0, 0), (0, 500), (500, 500), (500, 0)], [(100, 100), (400, 100), (400, 400), (100, 400)]);
    let apart = [(600, 0), (800, 0), (800, 200), (600, 200)];
    let regular = Font::from_bytes(font(&[(simple(&[&ring, &hole, &apart]), 0)])).unwrap();
    let (wider, taller) = (1.0 / 28.0, 1.0 / 56.0);
    let area = |side: f64, sign: f64| (side + sign * wider) * (side + sign * taller);
    let bold = laid_out(regular.styled(FaceStyle::BOLD), "A");
    assert!((bold.paths()[0].path.area() - (area(0.5, 1.0) - area(0.3, -1.0) + area(0.2, 1.0))).abs() < 1e-4);
    assert!((bold.measure().block.max.x - 1.0 - wider).abs() < 1e-9);
    assert_eq!(regular.styled(FaceStyle { weight: 400, italic: true }).ink(1).unwrap().max.x, 0.85);
    assert_eq!(regular.styled(FaceStyle::BOLD).styled(FaceStyle::REGULAR), regular);
}

#[test]
fn named_instances_are_places_on_the_axes() {
    let (inter, _) = installed("Inter-roman.var.ttf");
    assert_eq!(inter.with_instance("semibold").unwrap(), inter.with_axis("wght", 600.0).unwrap());
    assert_eq!(inter.styled(FaceStyle::BOLD), inter.with_instance("Bold").unwrap());
    assert!(inter.with_instance("Wobbly").unwrap_err().to_string().contains("Thin"));
}
