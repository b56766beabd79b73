//! DXF drawings through the command. In style `S`, `A` is a block, 10 wide and 7 high in text that is 7 high.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::command::{quadink, render, succeeded};
use crate::support::tiny_font;

const STYLE: &str = "0|STYLE|2|S|3|BLOCKS.ttf|41|1";

/// Group codes and values have bars between them. `tables` are styles and then layers.
fn groups(header: &str, tables: &str, blocks: &str, entities: &str) -> String {
    let (styles, layers) = tables.split_at(tables.find("0|LAYER").unwrap_or(tables.len()));
    let tables = format!("0|TABLE|2|STYLE|{styles}|0|ENDTAB|0|TABLE|2|LAYER|{layers}|0|ENDTAB");
    let sections = [("HEADER", header), ("TABLES", &tables), ("BLOCKS", blocks), ("ENTITIES", entities)];
    let text = sections.map(|(name, body)| format!("0|SECTION|2|{name}|{body}|0|ENDSEC|")).concat() + "0|EOF|";
    text.split('|').filter(|part| !part.is_empty()).map(|part| format!("{part}\n")).collect()
}

pub fn write(folder: &Path, tables: &str, blocks: &str, entities: &str) -> PathBuf {
    let block = tiny_font::simple(&[&[(0, 0), (0, 700), (1000, 700), (1000, 0)]]);
    std::fs::write(folder.join("blocks.ttf"), tiny_font::font(&[(block, 0)])).unwrap();
    std::fs::write(folder.join("a.dxf"), groups("9|$ACADVER|1|AC1027", tables, blocks, entities)).unwrap();
    folder.join("a.dxf")
}

/// The texts and the warnings, or the error.
fn inspect_file(folder: &Path) -> Result<(Vec<Value>, String), String> {
    let output = quadink(folder).args(["inspect", "a.dxf"]).output().unwrap();
    let [out, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() {
        Ok((out.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), said))
    } else {
        Err(said)
    }
}

fn inspect(layers: &str, blocks: &str, entities: &str) -> Result<(Vec<Value>, String), String> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &format!("{STYLE}|{layers}"), blocks, entities);
    inspect_file(folder.path())
}

fn boxes(blocks: &str, entities: &str) -> Vec<[f64; 4]> {
    let texts = inspect("", blocks, entities).unwrap().0;
    texts
        .iter()
        .map(|text| [0, 1, 2, 3].map(|side| (text["bounds"][side].as_f64().unwrap() * 1e3).round() / 1e3))
        .collect()
}

fn words(texts: &[Value]) -> Vec<&str> {
    texts.iter().map(|text| text["text"].as_str().unwrap()).collect()
}

const A: &str = "7|S|40|7|1|A";

#[test]
fn text_is_mirrored_by_its_flags_and_mtext_is_in_world_coordinates() {
    let entities = format!(
        "0|TEXT|{A}|71|2|0|TEXT|{A}|10|5|20|0|210|0|220|0|230|-1|0|MTEXT|{A}|10|5|20|0|210|0|220|0|230|-1|0|MTEXT|{A}|50|180|11|0|21|1"
    );
    assert_eq!(
        boxes("", &entities),
        [[-10.0, 0.0, 0.0, 7.0], [-15.0, 0.0, -5.0, 7.0], [5.0, 0.0, 15.0, 7.0], [0.0, 0.0, 7.0, 10.0]]
    );
}

#[test]
fn blocks_nest_scale_mirror_and_repeat_with_their_attributes() {
    let blocks = format!(
        "0|BLOCK|2|IN|10|1|20|0|0|TEXT|{A}|0|ATTDEF|{A}|2|T|0|ENDBLK|0|BLOCK|2|OUT|0|INSERT|2|in|41|-2|42|3|0|ENDBLK"
    );
    assert_eq!(boxes(&blocks, "0|INSERT|2|OUT|10|100|20|0|50|90"), [[79.0, -18.0, 100.0, 2.0]]);
    let arrayed =
        format!("0|INSERT|66|1|2|IN|41|2|70|2|44|50|0|ATTRIB|{A}|2|T|10|0|20|30|0|ATTRIB|{A}|2|U|70|1|0|SEQEND");
    assert_eq!(
        boxes(&blocks, &arrayed),
        [[-2.0, 0.0, 18.0, 7.0], [0.0, 30.0, 10.0, 37.0], [48.0, 0.0, 68.0, 7.0], [50.0, 30.0, 60.0, 37.0]]
    );
}

#[test]
fn dimensions_multileaders_and_tolerances_give_their_text() {
    let leader = "0|MULTILEADER|100|AcDbMLeader|300|CONTEXT_DATA{|41|2|290|1|304|note\\P2|12|5|22|5|13|1|23|0|301|}";
    let entities = format!("0|DIMENSION|2|*D1|70|32|{leader}|0|TOLERANCE|3|Standard|1|{{\\Fgdt;j}}%%v0.1^JB|11|1|21|0");
    let (texts, _) = inspect("", "0|BLOCK|2|*D1|70|1|0|MTEXT|40|1|1|\\A1;%%c5|0|ENDBLK", &entities).unwrap();
    assert_eq!(words(&texts), ["⌀5", "note\n2", "⌖ 0.1\nB"]);
}

#[test]
fn hidden_layers_hide_what_is_on_them_and_a_frozen_one_its_whole_block() {
    let layers = "0|LAYER|2|OFF|62|-1|0|LAYER|2|ICE|70|1|62|1|0|LAYER|2|ON|62|1";
    let blocks = "0|BLOCK|2|B|0|TEXT|8|0|40|1|1|zero|0|TEXT|8|ON|40|1|1|own|0|ENDBLK";
    let entities = "0|TEXT|8|off|40|1|1|a|0|TEXT|8|ICE|40|1|1|b|0|TEXT|60|1|40|1|1|c|0|TEXT|67|1|40|1|1|d|0|INSERT|8|OFF|2|B|0|INSERT|8|ICE|2|B|0|INSERT|8|ON|2|B";
    assert_eq!(words(&inspect(layers, blocks, entities).unwrap().0), ["own", "zero", "own"]);
}

#[test]
fn colours_come_from_the_layer_the_block_the_index_or_the_entity_and_masks_hide_lines() {
    let folder = tempfile::tempdir().unwrap();
    let at = |x: u32| format!("{A}|10|{x}|20|0");
    let blocks = format!("0|BLOCK|2|B|0|TEXT|{}|62|0|0|TEXT|{}|8|0|0|ENDBLK", at(0), at(10));
    let entities = format!(
        "0|INSERT|2|B|8|L|62|5|0|TEXT|{}|62|3|0|TEXT|{}|420|1193046|0|TEXT|{}|0|SOLID|62|6|10|50|20|0|11|70|21|0|12|50|22|7|13|70|23|7|0|MTEXT|{}|71|7|90|3|45|1|41|10|1|^I|0|HATCH|0|POINT|0|POINT",
        at(20),
        at(30),
        at(40),
        at(60).replace("1|A", "3|\\W0.1;A"),
    );
    write(folder.path(), &format!("{STYLE}|0|LAYER|2|L|62|1"), &blocks, &entities.replace("|1|^I", ""));
    let (pixels, [width, height], said) = render(folder.path(), &["a.dxf", "--canvas=700x200", "--background=#202020"]);
    let colors = [0, 1, 2, 3, 4, 5, 6]
        .map(|index| u32::from_be_bytes(pixels[(height / 2 * width + 62 + 96 * index) as usize]) >> 8);
    assert_eq!(colors, [0x0000ff, 0xff0000, 0x00ff00, 0x123456, 0xffffff, 0xff00ff, 0x202020]);
    assert!(said.contains("not drawn: 1 HATCH, 2 POINT"), "{said}");
}

#[test]
fn curves_have_their_lengths_in_the_png_and_in_the_svg() {
    use std::f64::consts::PI;
    let (folder, frame) = (tempfile::tempdir().unwrap(), "0|LINE|10|-4.8|20|-4.8|11|4.8|21|4.8|420|16777215");
    let quarter = "0|SPLINE|71|2|40|0|40|0|40|0|40|1|40|1|40|1|41|1|41|0.70710678|41|1|10|4|20|0|30|0|10|4|20|-4|30|0|10|0|20|-4|30|0";
    for (entity, length) in [
        ("0|CIRCLE|40|3", 6.0 * PI),
        ("0|ARC|40|2|50|270|51|90", 2.0 * PI),
        ("0|ELLIPSE|11|0|21|4|40|0.5|41|0|42|6.2831853", 19.377),
        ("0|LWPOLYLINE|90|2|70|1|10|-2|20|1|42|1|10|2|20|1", 4.0 + 2.0 * PI),
        ("0|POLYLINE|66|1|0|VERTEX|10|0|20|1|0|VERTEX|10|-3|20|-3|0|SEQEND", 5.0),
        (quarter, 2.0 * PI),
    ] {
        write(folder.path(), "", "", &format!("{frame}|{entity}"));
        let (pixels, ..) = render(folder.path(), &["a.dxf", "--canvas=500x500"]);
        let ink: f64 = pixels.iter().map(|pixel| 1.0 - f64::from(pixel[0]) / 255.0).sum();
        succeeded(
            quadink(folder.path()).args(["render", "a.dxf", "--canvas=500x500", "-o", "a.svg"]).output().unwrap(),
        );
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        let path = kurbo::BezPath::from_svg(svg.rsplit(" d=\"").next().unwrap().split('"').next().unwrap()).unwrap();
        let errors = [ink, kurbo::Shape::perimeter(&path, 1e-3)].map(|pixels| (pixels / 50.0 / length - 1.0).abs());
        assert!(errors[0] < 0.03 && errors[1] < 0.002, "{entity}: {errors:?}");
    }
}

#[test]
fn a_drawing_is_read_in_its_encoding_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let drawing = |version: &str, page: &str, text: &str| {
        groups(
            &format!("9|$ACADVER|1|{version}|9|$DWGCODEPAGE|3|{page}"),
            "",
            "",
            &format!("0|TEXT|5|2A|40|1|1|{text}"),
        )
    };
    let modern = drawing("AC1027", "ANSI_936", "タ 直径 x^ a");
    let binary =
        modern.lines().collect::<Vec<_>>().chunks(2).fold(b"AutoCAD Binary DXF\r\n\x1a\0".to_vec(), |bytes, pair| {
            let value =
                if pair[0] == "40" { 1.0_f64.to_le_bytes().into() } else { [pair[1].as_bytes(), &[0]].concat() };
            [bytes, pair[0].parse::<u16>().unwrap().to_le_bytes().into(), value].concat()
        });
    for (name, bytes) in [
        ("UTF-8", modern.clone().into_bytes()),
        ("marked", format!("\u{feff}\r\n{}\r\n", modern.replace('\n', "\r\n")).into()),
        ("unended", modern.trim_end().into()),
        ("binary", binary),
        ("GBK", encoding_rs::GBK.encode(&drawing("AC1015", "ANSI_936", "タ 直径 x^ a")).0.into()),
        ("Shift JIS", encoding_rs::SHIFT_JIS.encode(&drawing("AC1009", "ansi_932", "タ 直径 x^ a")).0.into()),
    ] {
        std::fs::write(folder.path().join("a.dxf"), bytes).unwrap();
        let (texts, said) = inspect_file(folder.path()).expect(name);
        assert_eq!(
            (words(&texts), &texts[0]["handle"], &texts[0]["substituted"]),
            (vec!["タ 直径 x^a"], &"2A".into(), &true.into()),
            "{name}"
        );
        assert_eq!(said.lines().count(), 1, "{name}: {said}");
    }
}

#[test]
fn a_bad_file_gets_one_line_and_a_bad_entity_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let sound = groups("", "", "", "0|TEXT|40|1|1|a");
    for (bytes, cause) in [
        ("", "empty"),
        ("hello\nworld", "not a DXF"),
        ("AC1032\0\0", "DWG"),
        (&sound[..sound.len() - 20], "cut short"),
        (&sound.replace("0\nEOF", "zero\nEOF"), "line"),
    ] {
        std::fs::write(folder.path().join("a.dxf"), bytes).unwrap();
        let said = inspect_file(folder.path()).unwrap_err();
        assert!(said.contains(cause) && said.lines().count() == 1, "{said}");
    }
    let looped = "0|BLOCK|2|P|0|INSERT|2|Q|0|ENDBLK|0|BLOCK|2|Q|0|INSERT|2|p|0|ENDBLK";
    assert!(inspect("", looped, "0|INSERT|2|P").unwrap_err().contains("contains itself"));
    let arrays = "0|BLOCK|2|P|0|INSERT|2|Q|70|300|71|300|44|1|45|1|0|ENDBLK|0|BLOCK|2|Q|0|ENDBLK";
    assert!(inspect("", arrays, "0|INSERT|2|P|70|300|44|1").unwrap_err().contains("limit of 5000000"));
    let deep: String = (0..70).map(|level| format!("0|BLOCK|2|B{level}|0|INSERT|2|B{}|0|ENDBLK|", level + 1)).collect();
    assert!(inspect("", &deep, "0|INSERT|2|B0").unwrap_err().contains("64 deep"));

    let (texts, said) = inspect(
        "",
        "",
        &format!("0|TEXT|5|B1|7|S|40|-1|1|bad|0|INSERT|5|B2|2|NONE|0|LINE|5|B3|10|1e99|20|0|0|TEXT|5|B3|{A}"),
    )
    .unwrap();
    assert!(words(&texts) == ["A"] && ["B1", "B2", "B3"].iter().all(|handle| said.contains(handle)), "{said}");
}

#[test]
fn the_command_takes_mtext_and_a_mapping_for_its_fonts() {
    let folder = tempfile::tempdir().unwrap();
    let marked = render(
        folder.path(),
        &[
            "--markup=mtext",
            r"--text={\fSomething;%%p1\P2}",
            "--font-map=something=DejaVu Sans",
            "--font=DejaVu Sans",
            "--line-height=1",
        ],
    );
    assert!(marked == render(folder.path(), &["--text=±1\n2", "--font=DejaVu Sans", "--line-height=1"]));
}
