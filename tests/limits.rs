//! Input past each stated limit, through the command with its memory and time capped, and output that cannot be written.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use quadink::cad::{FontMap, MText, Style};
use quadink::{Color, Font, Label, Scene, Shape};

use crate::command::{quadink, succeeded};
use crate::drawings;
use crate::support::tiny_font::{Place, composite, file, font, simple, tables, words};

/// `limits` are options of `ulimit`.
fn capped(folder: &Path, limits: &str, args: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit {limits}; exec timeout 120 \"$0\" {args}");
    Command::new("bash").args(["-c", &script, env!("CARGO_BIN_EXE_quadink")]).current_dir(folder).output().unwrap()
}

#[track_caller]
fn assert_says(folder: &Path, args: &str, code: i32, cause: &str) {
    let output = capped(folder, "-v 8000000", args);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(code) && said.contains(cause) && said.lines().count() == 1, "{args}: {said}");
}

fn polygon(count: i32, point: impl Fn(i32) -> (i32, i32)) -> Vec<u8> {
    simple(&[&Vec::from_iter((0..count).map(point))])
}

#[test]
fn a_glyph_past_a_limit_is_drawn_as_missing_and_the_warning_names_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let zigzag = polygon(20_000, |i| (i, i % 2));
    let copies = |count: i32| composite(&Vec::from_iter((0..count).map(|x| (2, Place::Offset(x, 0)))));
    let star = polygon(2001, |i| glam::Vec2::from_angle(i as f32 * 3.14002).map(|side| side * 900.0).as_ivec2().into());
    let chain = Vec::from_iter((2..22).map(|next| composite(&[(next, Place::Offset(0, 0))])));
    for (glyphs, cause) in [
        (vec![copies(1000), zigzag], "131072 points"),
        (vec![copies(1025), Vec::new()], "1024 components"),
        (chain, "nested 16 deep"),
        (vec![star], "edges that may cross"),
        (
            vec![
                composite(&[(2, Place::Offset(32_000, 0))]),
                composite(&[(3, Place::Offset(32_000, 0))]),
                polygon(3, |i| (999 * i, i % 2)),
            ],
            "64 ems",
        ),
    ] {
        std::fs::write(folder.path().join("a.ttf"), font(&Vec::from_iter(glyphs.into_iter().map(|glyph| (glyph, 0)))))
            .unwrap();
        assert_says(folder.path(), "render --font=a.ttf --text=A -o a.svg", 0, cause);
    }
    let bomb: Vec<Vec<u8>> = (66..80).map(|next| [7, next].repeat(20)).collect();
    let nested: Vec<(u16, &[u8])> = (65..).zip(bomb.iter().map(Vec::as_slice)).chain([(79, &[0x10][..])]).collect();
    std::fs::write(folder.path().join("a.shx"), crate::stroke_fonts::shx("shapes", &nested)).unwrap();
    assert_says(folder.path(), "render --font=a.shx --no-fallback --text=A -o a.svg", 0, "8192 steps");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::File::create(path("huge")).unwrap().set_len(3 << 30).unwrap();
    // Each table is stored, and is the whole file.
    let entries = [&b"glyf"[..], &words([0, 0, 16, 0, 0, 0, 0, 0])].concat().repeat(4000);
    let mut woff = [b"wOFF".into(), words([1, 0, 16, 0, 4000]), vec![0; 30], entries].concat();
    woff.resize(1 << 20, 0);
    std::fs::write(path("a.woff"), woff).unwrap();
    std::fs::write(path("groups.txt"), "{".repeat(300)).unwrap();
    std::fs::write(path("long.txt"), "a".repeat(3 << 20)).unwrap();
    for (args, cause) in [
        ("--font=huge --text=a", "512 MiB"),
        ("--font=a.woff --text=a", "512 MiB"),
        ("--text-file=huge", "16 MiB"),
        ("huge", "2 GiB"),
        ("--text=a --ink=paper --diffuse-map=huge", "256 MiB"),
        ("--text-file=groups.txt --markup=mtext", "256 deep"),
        ("--text-file=long.txt --markup=mtext", "2 MiB"),
        ("--text=a --canvas=100000x100000", "2147483648 in all"),
    ] {
        assert_says(folder.path(), &format!("render {args} -o a.png"), 1, cause);
    }
}

#[test]
fn a_small_drawing_cannot_take_all_memory_or_time() {
    let folder = tempfile::tempdir().unwrap();
    let far = format!("0|BLOCK|2|B|0|LWPOLYLINE|90|5000|{}0|ENDBLK", "10|1e30|20|0|".repeat(5000));
    let array = "0|INSERT|2|B|70|2000|71|1000|44|1|45|1";
    for (blocks, entities, cause) in [
        (far.as_str(), array, "5000000 entities"),
        ("0|BLOCK|2|B|0|CIRCLE|10|1e30|40|1|0|ENDBLK", array, "4500000 straight lines"),
        ("", "0|ACAD_TABLE|100|AcDbTable|91|2147483647|92|2147483647", "MiB of memory"),
    ] {
        drawings::write(folder.path(), "", blocks, entities);
        assert_says(folder.path(), "inspect a.dxf", 1, cause);
    }
}

#[test]
fn a_label_or_a_shape_past_a_limit_is_refused() {
    let refusal = |label: Label| Scene::default().add(label).unwrap_err().to_string();
    let nested = (0..300).fold(Label::new("a".repeat(600)), |label, at| {
        label.span(quadink::Span::new(at..600 - at).color(Color::WHITE))
    });
    assert!(refusal(nested).contains("256 of a label's spans"));
    assert!(refusal(Label::new("a".repeat(Label::MAX_TEXT + 1))).contains("16 MiB"));
    assert!(refusal(Label::new("a").size(1e-300).wrap(1e10)).contains("1e30"));
    let layers = [words([0, 1, 0, 14, 0, 20, 1024, 1, 0, 1024]), words([0, 0xffff]).repeat(1024)].concat();
    let layered = Font::from_bytes(file([tables(&[(Vec::new(), 0)]), vec![(b"COLR", layers)]].concat())).unwrap();
    assert!(refusal(Label::new("A".repeat(1 << 20)).fonts(layered)).contains("16777216 glyphs"));
    for data in ["M0 0A1e60 1e60 0 0 0 1e60 0", "M0 0H65V1Z"] {
        assert!(Shape::from_svg(data).unwrap_err().to_string().contains("64 ems"));
    }
    let stops = format!(r"\pt{};\P", "1,".repeat(500));
    let label = MText::new(stops, 1.0).convert(&Style::new("txt"), &mut FontMap::default()).unwrap().label;
    assert_eq!(label.spans[0].paragraph.as_ref().unwrap().tabs.len(), 64);
}

#[test]
fn a_failed_write_is_an_error_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.svg");
    std::fs::write(&path, "old").unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    assert_eq!(capped(folder.path(), "-f 1", "render --text=Hamburg -o a.svg").status.code(), Some(1));
    assert!(std::fs::read(&path).unwrap() == b"old" && folder.path().read_dir().unwrap().count() == 1);
    succeeded(quadink(folder.path()).args(["render", "--text=a", "-o", "a.svg"]).output().unwrap());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    drawings::write(folder.path(), "", "", "0|TEXT|40|1|1|a");
    for args in ["--help", "--list-devices", "fonts", "inspect a.dxf", "bench --scene=page --size=500 --frames=1"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let (_, closed) = std::io::pipe().unwrap();
        for stdout in [Stdio::from(full), closed.into()] {
            let output = quadink(folder.path()).args(args.split(' ')).stdout(stdout).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{args}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}
