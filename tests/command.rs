//! The `quadink` command, as its users call it.

use std::path::Path;
use std::process::{Command, Output};

use quadink::glam::DMat3;

use crate::support::exact::{self, Error, SLANTED};
use crate::support::{alphas, assert_alike, device_name, installed, installed_path, upright};

pub fn quadink(folder: &Path) -> Command {
    let mut command = quadink_unvalidated(folder);
    command.arg("--validate");
    command
}

/// RenderDoc's own calls do not pass the validation layer.
pub fn quadink_unvalidated(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadink"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // Mesa complains on standard error if this is not set.
    command.env("XDG_RUNTIME_DIR", folder).args(["--device", &device_name()]);
    command
}

pub fn read_png(path: &Path) -> (Vec<[u8; 4]>, [u32; 2]) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let pixels =
        bytes.chunks(info.color_type.samples()).map(|pixel| [0, 1, 2, 3].map(|i| *pixel.get(i).unwrap_or(&255)));
    (pixels.collect(), [info.width, info.height])
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    stderr
}

/// The picture, its size, and what was said on standard error.
pub fn render(folder: &Path, args: &[&str]) -> (Vec<[u8; 4]>, [u32; 2], String) {
    let said = succeeded(quadink(folder).args(["render", "-o", "out.png"]).args(args).output().unwrap());
    let (pixels, size) = read_png(&folder.join("out.png"));
    (pixels, size, said)
}

#[test]
fn origin_rotation_and_transform_apply_in_that_order() {
    let (folder, (font, bytes)) = (tempfile::tempdir().unwrap(), installed("DejaVuSans.ttf"));
    let path = installed_path("DejaVuSans.ttf");
    let args =
        "--text=R --size=70.5 --canvas=120x100 --origin 40.25,80.5 --rotate -20 --background=transparent --color=teal";
    let more = ["--font", path.to_str().unwrap(), "--transform", "-1,-0.2,9,0,-0.8,-4,-0.002,0,-1"];
    let (pixels, size, _) = render(folder.path(), &[args.split(' ').collect(), more.to_vec()].concat());
    let warp = DMat3::from_cols_array(&[1.0, 0.2, -9.0, 0.0, 0.8, 4.0, 0.002, 0.0, 1.0]).transpose();
    let map = warp * upright(70.5, 40.25, 80.5) * DMat3::from_angle(-20_f64.to_radians());
    let due = exact::fill(&exact::glyph_path(&bytes, font.glyph('R').unwrap()), map, size);
    Error::of(&alphas(&pixels), &due).assert_within(SLANTED, "R");
    assert!(pixels.contains(&[0, 128, 128, 255]));
}

#[test]
fn a_fitted_canvas_holds_all_of_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let ink = |args: &[&str]| {
        let (pixels, ..) = render(folder.path(), &[&["--text=jQf\nÅg", "--background=transparent"], args].concat());
        alphas(&pixels).iter().sum::<f64>()
    };
    let whole = ink(&["--canvas=400x400", "--origin=100,100"]);
    for args in [&[][..], &["--rotate=200"], &["--align=right", "--wrap=30"], &["--transform=-1,1,0,0,1,-500,0,0,1"]] {
        assert!((ink(args) / whole - 1.0).abs() < 0.01, "{args:?}");
    }
}

#[test]
fn a_canvas_wider_than_any_image_is_drawn_in_tiles() {
    let folder = tempfile::tempdir().unwrap();
    let text = ["--text=Across the seam", "--size=30"];
    let (small, ..) = render(folder.path(), &[&text[..], &["--canvas=250x40", "--origin=10.25,30"]].concat());
    let (large, size, _) = render(folder.path(), &[&text[..], &["--canvas=40000x40", "--origin=35910.25,30"]].concat());
    let part: Vec<[u8; 4]> = large.chunks(40_000).flat_map(|row| row[35_900..][..250].to_vec()).collect();
    assert_eq!(size, [40_000, 40]);
    assert_alike(&part, &small, 1, "tiles");
}

#[test]
fn a_text_file_as_people_save_it_draws_like_clean_text() {
    let folder = tempfile::tempdir().unwrap();
    let clean = render(folder.path(), &["--text=⌀12\n\nÉté"]);
    let utf16 = "\u{feff}⌀12\r\n\r\nÉté\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["⌀12\n\nÉté\n".into(), "\u{feff}⌀12\r\n\r\nÉté\r\n\r\n".into(), "⌀12\r\rÉté".into(), utf16]
    {
        std::fs::write::<_, Vec<u8>>(folder.path().join("text.txt"), bytes).unwrap();
        assert!(render(folder.path(), &["--text-file=text.txt"]) == clean);
    }
}

#[test]
fn missing_characters_and_refused_techniques_are_each_warned_of_once() {
    let folder = tempfile::tempdir().unwrap();
    let said = render(folder.path(), &["--text=aa中\u{10fffd}\u{10fffd}", "--size=12", "--technique=mesh"]).2;
    assert_eq!([said.matches("no font can draw").count(), said.matches("draw '\\u{10fffd}").count()], [1, 1], "{said}");
    assert_eq!(said.matches("'a' (U+0061) cannot take the mesh").count(), 1, "{said}");
    let warns = |args: &[&str]| {
        render(folder.path(), &[&["--text=⌀", "--font=Liberation Serif"], args].concat()).2.contains("no font")
    };
    assert!(!warns(&[]) && warns(&["--no-fallback"]));
}

#[test]
fn bad_input_gets_one_line_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let inputs =
        [("empty.ttf", &[][..]), ("cut.ttf", &installed("DejaVuSans.ttf").1[..50_000]), ("old.txt", b"caf\xe9")];
    inputs.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let refused = |command: &mut Command, cause: &str| {
        let output = command.output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && said.lines().count() == 1 && said.contains(cause),
            "{command:?}: {said}"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), inputs.len(), "{command:?}");
    };
    let cases = [
        ("--font=absent.ttf", "No such file"),
        ("--font=empty.ttf", "empty"),
        ("--font=cut.ttf", "truncated"),
        ("--font=old.txt", "not a TrueType"),
        ("--font=Absent", "no such family"),
        ("--size=0", "positive"),
        ("--size=-3", "positive"),
        ("--size=NaN", "positive"),
        ("--size=big", "positive"),
        ("--size=1e20", "too large"),
        ("--canvas=0x10", "at least one pixel"),
        ("--canvas=wide", "800x600"),
        ("--canvas=900000x900000", "impossible"),
        ("--color=reddish", "CSS"),
        ("--transform=1,0,0,1,0,0,0,0,1", "flattens"),
        ("--wobble", "--wobble"),
    ];
    for (argument, cause) in cases {
        refused(quadink(folder.path()).args(["render", "--text=a", "-o", "out.png", argument]), cause);
    }
    let render = |args: &str| {
        let mut command = quadink(folder.path());
        command.arg("render").args(args.split(' '));
        command
    };
    refused(&mut render("--text-file=old.txt -o out.png"), "not UTF-8");
    refused(&mut render("--text=a -o absent/out.png"), "cannot write");
    refused(&mut render("--text=a -o out.jpg"), "PNG");
    refused(&mut render("-o out.png"), "--text");
    refused(&mut render("--text=a -o out.png --glow=1"), "--ink");
    let wide = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    image::GrayImage::new(5000, 1).save(wide.path()).unwrap();
    let maps =
        [("absent.png", "No such file"), ("old.txt", "as a map"), (wide.path().to_str().unwrap(), "the limit is 4096")];
    for (map, cause) in maps {
        refused(&mut render(&format!("--text=a -o out.png --ink=paper --diffuse-map={map}")), cause);
    }
    refused(&mut render("--text=a -o out.png --ink=paper --glow=7"), "glow");
    refused(
        render("--text=a -o out.png").env("VK_ICD_FILENAMES", "absent.json").env_remove("VK_DRIVER_FILES"),
        "no Vulkan driver",
    );
    refused(render("--text=a -o out.png").env("VK_LAYER_PATH", "absent"), "validation layer");
    refused(quadink(folder.path()).args(["demo", "--frames=1"]), "no display");
}

#[test]
fn the_same_seed_gives_the_same_ink_and_a_map_of_ones_own_is_used() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = |args: &[&str]| {
        render(folder.path(), &[&["--text=Ink", "--ink=brick", "--size=60"], args].concat());
        std::fs::read(folder.path().join("out.png")).unwrap()
    };
    let first = bytes(&["--seed=4"]);
    assert!(
        bytes(&["--seed=4"]) == first && bytes(&["--seed=5"]) != first && bytes(&["--seed=4", "--time=2"]) != first
    );
    image::RgbImage::from_pixel(5, 3, [0, 200, 0].into()).save(folder.path().join("green.png")).unwrap();
    let (pixels, ..) = render(folder.path(), &["--text=Ink", "--ink=paper", "--diffuse-map=green.png"]);
    assert!(pixels[0][1] > 150 && pixels[0][2] < 40, "{:?}", pixels[0]);
}

#[test]
fn a_fitted_canvas_holds_all_of_tilted_ink() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("--text={}", "HHHHHHHHHHHHHHHHHHHH\n".repeat(8).trim_end());
    for tilt in ["--tilt=55", "--tilt=-40"] {
        let args = [&text, "--ink=paper", "--font=DejaVu Sans", "--size=20", "--color=red", tilt];
        let (pixels, [width, _], _) = render(folder.path(), &args);
        let inked = pixels.iter().zip(0..).filter(|(pixel, _)| pixel[1] < pixel[0] / 2).map(|(_, index)| index % width);
        let (left, right) = (inked.clone().min().unwrap(), inked.max().unwrap());
        assert!(left > 4 && right < width - 4 && right - left > width / 2, "{tilt}: {left} to {right} of {width}");
    }
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in
        [("--font=a.ttf render --text=a -o a.svg", "command first"), ("render a.dxf --italic -o a.svg", "--italic")]
    {
        let output = quadink(folder.path()).args(args.split(' ')).output().unwrap();
        assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains(cause), "{args}");
    }
}

#[test]
fn devices_are_listed_and_chosen_by_number() {
    let run = |args: &[&str]| Command::new(env!("CARGO_BIN_EXE_quadink")).args(args).output().unwrap();
    let listed = String::from_utf8(run(&["--list-devices"]).stdout).unwrap();
    let (number, name) = listed.lines().find(|line| line.contains(&device_name())).unwrap().split_once(": ").unwrap();
    let bench = |device| run(&["bench", "--scene=page", "--size=300", "--frames=1", "--json", "--device", device]);
    let results: serde_json::Value = serde_json::from_slice(&bench(number).stdout).unwrap();
    assert!(name.starts_with(results["device"].as_str().unwrap()));
    assert!(
        ["glyphs", "frame_ms", "gpu_ms"].iter().all(|key| results[key].as_f64().unwrap() > 0.0)
            && results["cpu_ms"].is_f64()
    );
    assert!(String::from_utf8(bench("no such device").stderr).unwrap().contains("no Vulkan device matches"));
}

#[test]
fn with_no_display_each_scene_goes_to_a_named_png() {
    let folder = tempfile::tempdir().unwrap();
    for scene in ["specimen", "page", "anatomy", "cad", "paper"] {
        let file = format!("quadink-{scene}.png");
        assert!(succeeded(quadink(folder.path()).args(["--scene", scene]).output().unwrap()).contains(&file));
        let (pixels, _) = read_png(&folder.path().join(file));
        assert!(pixels.iter().filter(|pixel| pixel[1] < 100).count() > 8000, "{scene}");
    }
}

#[test]
fn an_svg_holds_the_outlines_of_the_png_and_its_title_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    for pose in ["--rotate=20", "--transform=1,0.1,3,0,1,2,0.002,0.001,1"] {
        let args =
            ["--text=<a&]]>\u{1}", "--size=60", "--canvas=300x160", "--origin=9,130", "--background=transparent", pose];
        let (pixels, size, _) = render(folder.path(), &args);
        succeeded(quadink(folder.path()).args(["render", "-o", "out.SVG"]).args(args).output().unwrap());
        let svg = std::fs::read_to_string(folder.path().join("out.SVG")).unwrap();
        assert!(svg.contains("<title>&lt;a&amp;]]&gt;</title>"), "{svg}");
        let data: String = svg.split(" d=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
        let due = exact::fill(&kurbo::BezPath::from_svg(&data).unwrap(), DMat3::IDENTITY, size);
        Error::of(&alphas(&pixels), &due).assert_within(SLANTED, pose);
    }
}

#[test]
fn font_options_choose_faces_axes_and_instances() {
    let (folder, inter) = (tempfile::tempdir().unwrap(), installed_path("Inter-roman.var.ttf"));
    let draw = |font: &str, more: &[&str]| render(folder.path(), &[&["--text=Rag", "--font", font], more].concat()).0;
    let (inter, heavy) = (inter.to_str().unwrap(), draw(inter.to_str().unwrap(), &["--axis=wght=700"]));
    assert!(
        heavy != draw(inter, &[])
            && heavy == draw(inter, &["--instance=BOLD"])
            && heavy == draw(inter, &["--weight=bold"])
    );
    let file = installed_path("DejaVuSans-Bold.ttf");
    assert!(draw(file.to_str().unwrap(), &[]) == draw("dejavu sans", &["--weight=700"]));
    let listed = quadink(folder.path()).args(["fonts", "MICRO HEI MONO"]).output().unwrap();
    assert!(String::from_utf8(listed.stdout).unwrap().contains("wqy-microhei.ttc#1"));
}
