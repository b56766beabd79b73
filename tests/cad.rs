//! TEXT, MTEXT and tolerances through the library. `A` is a block, 10 wide and 7 high in text that is 7 high.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use quadink::cad::{
    Colors, Converted, FontMap, Horizontal, MText, MTextColumns, Style, Text, Tolerance, Vertical, indexed_color,
};
use quadink::glam::DVec3;
use quadink::{Color, Content, Font, Fonts, LaidOut};

use crate::spans::boxes;
use crate::support::{blocks, installed, installed_path};

fn style() -> Style {
    let mut style = Style::new("");
    style.fonts = Some(blocks().into());
    style
}

fn text(change: impl FnOnce(&mut Text)) -> Vec<[f64; 4]> {
    let mut text = Text::new("AA", 7.0);
    (text.position, text.alignment_point) = (DVec3::new(100.0, 0.0, 0.0), Some(DVec3::new(140.0, 0.0, 0.0)));
    change(&mut text);
    boxes(text.convert(&style(), &mut FontMap::default()).unwrap().label)
}

fn convert(value: &str, change: impl FnOnce(&mut MText)) -> Converted {
    let mut text = MText::new(value, 7.0);
    change(&mut text);
    text.convert(&style(), &mut FontMap::default()).unwrap()
}

fn mtext(value: &str, width: f64) -> Vec<[f64; 4]> {
    boxes(convert(value, |text| text.width = width).label)
}

/// The lower left corner of each box, in tenths.
fn corners(boxes: Vec<[f64; 4]>) -> Vec<[f64; 2]> {
    boxes.iter().map(|ink| [ink[0], ink[1]].map(|side| (side * 10.0).round() / 10.0)).collect()
}

#[test]
fn text_takes_every_alignment() {
    use {Horizontal as H, Vertical as V};
    for (horizontal, vertical, first) in [
        (H::Left, V::Baseline, [100.0, 0.0, 110.0, 7.0]),
        (H::Center, V::Baseline, [130.0, 0.0, 140.0, 7.0]),
        (H::Right, V::Top, [120.0, -7.0, 130.0, 0.0]),
        (H::Left, V::Middle, [140.0, -3.5, 150.0, 3.5]),
        (H::Left, V::Bottom, [140.0, 2.0, 150.0, 9.0]),
        (H::Middle, V::Baseline, [130.0, -2.5, 140.0, 4.5]),
        (H::Aligned, V::Baseline, [100.0, 0.0, 120.0, 14.0]),
        (H::Fit, V::Baseline, [100.0, 0.0, 120.0, 7.0]),
    ] {
        assert_eq!(
            text(|text| (text.horizontal, text.vertical) = (horizontal, vertical))[0],
            first,
            "{horizontal:?} {vertical:?}"
        );
    }
}

#[test]
fn text_is_narrowed_slanted_mirrored_and_placed_in_its_own_coordinates() {
    assert_eq!(text(|text| text.width_factor = Some(0.5))[1], [105.0, 0.0, 110.0, 7.0]);
    assert_eq!(text(|text| text.oblique = Some(7.0 * FRAC_PI_4))[0], [93.0, 0.0, 110.0, 7.0]);
    assert_eq!(text(|text| text.is_backward = true)[1], [80.0, 0.0, 90.0, 7.0]);
    assert_eq!(text(|text| text.is_upside_down = true)[1], [110.0, -7.0, 120.0, 0.0]);
    assert_eq!(text(|text| text.rotation = FRAC_PI_2)[1], [93.0, 10.0, 100.0, 20.0]);
    assert_eq!(text(|text| text.normal = DVec3::NEG_Z)[1], [-120.0, 0.0, -110.0, 7.0]);
    // On each side of the rule's threshold of 1/64.
    let [x_axis, other] = [0.015, 0.016].map(|tilt| quadink::cad::object_axes(DVec3::new(tilt, 0.0, 1.0)).x_axis);
    assert!(x_axis.x > 0.99 && other.y > 0.99);
}

#[test]
fn a_style_narrows_mtext_too_and_can_be_vertical() {
    let (mut style, mut fonts) = (style(), FontMap::default());
    style.width_factor = 0.7;
    assert_eq!(boxes(MText::new("AA", 7.0).convert(&style, &mut fonts).unwrap().label)[1], [7.0, -7.0, 14.0, 0.0]);
    style.is_vertical = true;
    assert_eq!(
        corners(boxes(Text::new("AA", 7.0).convert(&style, &mut fonts).unwrap().label)),
        [[-3.5, -7.0], [-3.5, -16.8]]
    );
    assert_eq!(
        corners(boxes(MText::new(r"AA\PA", 7.0).convert(&style, &mut fonts).unwrap().label)),
        [[0.0, -7.0], [0.0, -16.8], [11.7, -7.0]]
    );
}

#[test]
fn special_codes_are_resolved_in_either_case() {
    for (value, plain) in [
        ("%%c%%C%%d%%P%%%%%065%%x 5%", "⌀⌀°±%A%%x 5%"),
        (r"\U+22056.5孔\u+00e9\U+D83D\U+DE00\U+12", r"∅6.5孔é😀\U+12"),
        (r"\M+18ABF\M+2A4A4\M+3C7D1\M+4D065\M+4E031\M+5BCBC", "漢中한한伽技"),
        ("x^ 2^2", "x^2^2"),
    ] {
        assert_eq!(Text::new(value, 1.0).convert(&style(), &mut FontMap::default()).unwrap().text, plain);
        assert_eq!(convert(value, |_| ()).text, plain);
    }
    let ruled = text(|text| text.value = "%%uA%%U%%oA%%o%%kA".into());
    assert_eq!(ruled[3..], [[100.0, -1.5, 110.0, -1.0], [110.0, 8.0, 120.0, 8.5], [120.0, 2.25, 130.0, 2.75]]);
}

#[test]
fn mtext_hangs_from_each_attachment_point_at_five_thirds_of_its_height() {
    let at =
        |attachment| corners(boxes(convert(r"AA\PA", |text| (text.attachment, text.width) = (attachment, 40.0)).label));
    assert_eq!(at(1), [[0.0, -7.0], [10.0, -7.0], [0.0, -18.7]]);
    assert_eq!(at(5), [[-10.0, 2.3], [0.0, 2.3], [-5.0, -9.3]]);
    assert_eq!(at(9), [[-20.0, 11.7], [-10.0, 11.7], [-10.0, 0.0]]);
    let spaced = |is_exact| {
        corners(boxes(convert(r"A\P\H2x;A", |text| (text.line_spacing, text.is_spacing_exact) = (1.2, is_exact)).label))
            [1][1]
    };
    assert!(spaced(true) == -21.0 && spaced(false) < -30.0);
    assert_eq!(boxes(convert("A", |text| text.direction = DVec3::Y * 3.0).label), [[0.0, 0.0, 7.0, 10.0]]);
}

#[test]
fn a_long_word_overflows_and_columns_fill_in_turn() {
    assert_eq!(corners(mtext("AAA\u{200b}A", 15.0)), [[0.0, -7.0], [10.0, -7.0], [20.0, -7.0], [0.0, -18.7]]);
    let columns = MTextColumns { count: 3, width: 20.0, gutter: 5.0, heights: vec![20.0] };
    let label = convert(r"A\PA\PA\NA", |text| text.columns = Some(columns)).label;
    assert_eq!(corners(boxes(label)), [[0.0, -7.0], [0.0, -18.7], [25.0, -7.0], [50.0, -7.0]]);
}

#[test]
fn inline_codes_change_the_glyphs_within_their_group() {
    assert_eq!(
        mtext(r"{\H14;A{\H0.5x;\W2;A}A}A", 0.0),
        [[0.0, -14.0, 20.0, 0.0], [20.0, -14.0, 40.0, -7.0], [40.0, -14.0, 60.0, 0.0], [60.0, -14.0, 70.0, -7.0]]
    );
    assert_eq!(mtext(r"\Q45;A", 0.0), [[0.0, -7.0, 17.0, 0.0]]);
    assert_eq!(corners(mtext(r"\T2;AA", 0.0))[1], [15.3, -7.0]);
    assert_eq!(corners(mtext(r"{\H3x;A}\A1;A\A2A\A0;A", 0.0))[1..], [[30.0, -14.0], [40.0, -7.0], [50.0, -21.0]]);
    assert_eq!(corners(mtext(r"\LA\l\OA\o\KA\kA", 0.0))[4..], [[0.0, -8.5], [10.0, 1.0], [20.0, -4.8]]);
    assert_eq!(convert(r"a\Pb\~c\\\{\}^Id^Je\Nf", |_| ()).text, "a\nb\u{a0}c\\{}\td\ne\nf");
}

#[test]
fn colours_come_by_index_and_as_blue_green_red() {
    let colors =
        Colors { text: Color::hex(1), by_block: Color::hex(2), by_layer: Color::hex(3), foreground: Color::hex(4) };
    let label = convert(r"A\C0;A\C256;A\C7;A\C1;A\c16711680;A", |text| text.colors = colors).label;
    let drawn: Vec<Color> =
        LaidOut::new(label, &Fonts::default()).unwrap().paths().iter().map(|ink| ink.color).collect();
    assert_eq!(drawn, [1, 2, 3, 4, 0xff0000, 0x0000ff].map(Color::hex));
    assert_eq!(
        [2, 5, 11, 30, 152, 250].map(|index| indexed_color(index).unwrap()),
        [0xffff00, 0x0000ff, 0xff7f7f, 0xff7f00, 0x0066cc, 0x333333].map(Color::hex)
    );
}

#[test]
fn paragraphs_are_indented_tabbed_and_aligned_in_heights() {
    let lefts = |value: &str| corners(mtext(value, 100.0)).iter().map(|corner| corner[0]).collect::<Vec<_>>();
    assert_eq!(lefts("A^IA"), [0.0, 28.0]);
    assert_eq!(lefts(r"\pxi-1,l2t5,c10,r14;A^IA^IA^IA\P\pi*,l*,t;A^IA"), [7.0, 35.0, 65.0, 88.0, 0.0, 28.0]);
    assert_eq!(lefts(r"\pxqc;A\P\pqr,r1;A\P\pq*;A\P\pqd,r0;AA"), [45.0, 83.0, 0.0, 0.0, 90.0]);
}

#[test]
fn stacks_have_a_bar_a_slash_or_neither_and_do_not_shrink() {
    assert_eq!(
        mtext(r"\SA/AA;", 0.0),
        [[5.0, -7.0, 15.0, 0.0], [0.0, -16.8, 10.0, -9.8], [10.0, -16.8, 20.0, -9.8], [0.0, -8.65, 20.0, -8.15]]
    );
    for tolerance in [r"\SA^AA;", r"\SA^ AA;"] {
        assert_eq!(corners(mtext(tolerance, 0.0)), [[0.0, -7.0], [0.0, -16.8], [10.0, -16.8]]);
    }
    assert!(matches!(mtext(r"\SA#A;", 0.0)[..], [upper, _, lower] if upper[1] > lower[1] + 3.0 && upper[2] < lower[0]));
    assert_eq!(convert(r"\S1\/2\;#%%d;", |_| ()).text, "1/2;/°");
}

#[test]
fn a_mask_and_a_frame_stand_off_by_the_scale() {
    let label = convert("A", |text| (text.mask, text.has_frame) = (Some(Color::WHITE), true)).label;
    assert_eq!(boxes(label)[..2], [[-3.5, -12.5, 13.5, 3.5]; 2]);
}

#[test]
fn what_cannot_be_understood_stays_visible() {
    for value in [r"\Zebra", r"\fArial no end", r"\S1/2", r"\Hx;a", r"a}b\", r"\p?;", r"\A9;"] {
        assert_eq!(convert(value, |_| ()).text, value);
    }
    assert_eq!(convert("{{a", |_| ()).text, "a");
    assert!(MText::new("{".repeat(257), 1.0).convert(&style(), &mut FontMap::default()).is_err());
}

#[test]
fn a_tolerance_frame_has_cells_in_rows_and_needs_no_installed_font() {
    let convert = |value: &str| Tolerance::new(value, 7.0).convert(&style(), &mut FontMap::default()).unwrap();
    let frame = boxes(convert("A%%v%%vAA^JA").label);
    assert_eq!(corners(frame[..4].into()), [[3.5, -3.5], [20.5, -3.5], [30.5, -3.5], [3.5, -17.5]]);
    let uprights: Vec<_> =
        frame[4..].iter().filter(|rule| rule[2] - rule[0] < 1.0).map(|rule| [rule[0] + 0.25, rule[1] + 0.25]).collect();
    assert_eq!(uprights, [[17.0, -7.0], [0.0, -7.0], [44.0, -7.0], [17.0, -21.0], [0.0, -21.0]]);
    let signs = convert(r"{\Fgdt;abcdefghijklmnprstuvwx}%%v0.1").text;
    assert_eq!(signs, "∠⊥⏥⌓○∥⌭↗⌯⌖⌒ⓁⓂ⌀Ⓟ◎Ⓢ⌰⏤⌴⌵↧ 0.1");
    assert!(signs.chars().all(|sign| Font::bundled_strokes().glyph(sign).is_some()));
}

fn font_of(fonts: &mut FontMap, name: &str) -> (String, bool) {
    let converted = Text::new("a", 1.0).convert(&Style::new(name), fonts).unwrap();
    (converted.label.fonts.unwrap()[0].name().into(), converted.is_substituted)
}

#[test]
fn fonts_are_found_in_any_case_or_replaced_by_their_like_and_reported_once() {
    let (folder, mut fonts) = (tempfile::tempdir().unwrap(), FontMap::default());
    std::fs::write(folder.path().join("Mine.LFF"), "# Name: Own\n[0061]\n0,0;1,1").unwrap();
    std::fs::write(folder.path().join("broken.shx"), "AutoCAD-86 shapes 1.0").unwrap();
    std::fs::copy("assets/fonts/Kristi.ttf", folder.path().join("k.ttf")).unwrap();
    fonts.add_folder(folder.path()).unwrap();
    fonts.set("ROMAND", Font::bundled());
    for (name, used, is_substituted) in [
        (r"C:\Fonts\MINE.lff", "Own", false),
        ("mine.shx", "Own", true),
        ("KRISTI", "Kristi", false),
        ("dejavusans-bold.TTF", "DejaVu Sans Bold", false),
        ("dejavu serif", "DejaVu Serif", false),
        ("romand.shx", "Linux Biolinum O", false),
        ("ARIALN.TTF", "Liberation Sans Narrow", true),
        ("timesbi.ttf", "Liberation Serif Bold Italic", true),
        ("romans", "lc_opengost-br", true),
        ("ROMANS.SHX", "lc_opengost-br", true),
        ("broken", "lc_opengost-br", true),
    ] {
        let found = font_of(&mut fonts, name);
        assert!(found.0.starts_with(used) && found.1 == is_substituted, "{name}: {found:?}");
    }
    let unknown = MText::new(r"{\fNo Such Font;A}", 1.0).convert(&style(), &mut fonts).unwrap();
    assert!(unknown.is_substituted && !LaidOut::new(unknown.label, &Fonts::default()).unwrap().paths().is_empty());
    let wanted: Vec<&str> = fonts.substitutions().iter().map(|each| each.wanted.as_str()).collect();
    assert_eq!(wanted, ["mine.shx", "ARIALN.TTF", "timesbi.ttf", "romans", "broken", "No Such Font"]);
    assert!(fonts.substitutions()[4].problem.as_ref().unwrap().contains("truncated"));
}

#[test]
fn a_twin_has_both_the_height_and_the_width_of_arial() {
    let label = Text::new("H", 1467.0).convert(&Style::new("arial.ttf"), &mut FontMap::default()).unwrap().label;
    let laid_out = LaidOut::new(label, &Fonts::default()).unwrap();
    // Arial's H is 1,467 units high, and advances by 1,479.
    assert!(
        (laid_out.measure().block.max.x - 1479.0).abs() < 2.0 && (laid_out.measure().ink.max.y - 1467.0).abs() < 2.0
    );
}

#[test]
fn no_name_reaches_outside_the_folders() {
    let (outer, mut fonts) = (tempfile::tempdir().unwrap(), FontMap::default());
    let (inner, secret) = (outer.path().join("inner"), outer.path().join("secret.lff"));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(&secret, "# Name: Secret\n[0061]\n0,0;1,1").unwrap();
    std::os::unix::fs::symlink(&secret, inner.join("link.lff")).unwrap();
    fonts.add_drawing_folder(&inner).unwrap();
    for name in ["../secret.lff", r"..\secret.lff", secret.to_str().unwrap(), "link.lff"] {
        assert_eq!(font_of(&mut fonts, name), ("lc_opengost-br".into(), true), "{name}");
    }
}

#[test]
fn one_diameter_sign_stands_in_for_another() {
    let (mut style, font) = (style(), Font::open(installed_path("LiberationSerif-Regular.ttf")).unwrap());
    let mut drawn = |font: Font| {
        style.fonts = Some(Fonts::from(font).only());
        let converted = Text::new("%%c", 1.0).convert(&style, &mut FontMap::default()).unwrap();
        (converted.label.content, converted.text)
    };
    assert_eq!(
        [drawn(font), drawn(installed("DejaVuSans.ttf").0)],
        ["Ø", "⌀"].map(|sign| (Content::from(sign), "⌀".into()))
    );
}
