//! The demo's window, on a headless Wayland compositor of its own.

use std::os::unix::{fs::MetadataExt, process::CommandExt};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::command::{quadink, read_png, succeeded};
use crate::window::{Running, eventually};

#[test]
fn the_window_survives_resizing_hiding_and_new_scales() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let config = "xwayland disable\ndefault_floating_border none\noutput * resolution 800x600\nfor_window [title=quadink] floating enable, border none";
    std::fs::write(folder.join("config"), config).unwrap();
    let on_wayland = |mut command: Command| {
        command.current_dir(folder).env("XDG_RUNTIME_DIR", folder).env("SWAYSOCK", folder.join("control"));
        command.env("WAYLAND_DISPLAY", "wayland-1").env_remove("DISPLAY");
        command
    };
    let mut sway = on_wayland(Command::new("sway"));
    sway.args(["-c", "config"]).envs([
        ("WLR_BACKENDS", "headless"),
        ("WLR_RENDERER", "pixman"),
        ("WLR_LIBINPUT_NO_DEVICES", "1"),
    ]);
    // sway refuses to run as root.
    if folder.metadata().unwrap().uid() == 0 {
        const NOBODY: u32 = 65534;
        std::os::unix::fs::chown(folder, Some(NOBODY), None).unwrap();
        sway.uid(NOBODY).gid(NOBODY);
    }
    let _sway = Running(sway.stderr(Stdio::null()).spawn().expect("sway is installed"));
    let run =
        |program: &str, args: &[&str]| on_wayland(Command::new(program)).args(args).output().unwrap().status.success();
    let tell = |order: &str| assert!(run("swaymsg", &[order]), "{order}");
    // The specimen's paper fills the top of the window.
    let window_is = |order: &str, [width, height]: [usize; 2]| {
        eventually(|| {
            // sway fits a floating window to whatever frame comes late, so an order may need repeating.
            tell(order);
            std::thread::sleep(Duration::from_millis(500));
            let pixels = if run("grim", &["screen.png"]) { read_png(&folder.join("screen.png")).0 } else { Vec::new() };
            let paper: Vec<usize> = (0..pixels.len()).filter(|&at| pixels[at][..3] == [0xf7, 0xf2, 0xe8]).collect();
            paper.len() > width * height / 4 && paper.iter().filter(|&&at| at / 800 == paper[0] / 800).count() == width
        })
    };
    eventually(|| run("swaymsg", &["nop"]));
    succeeded(on_wayland(quadink(folder)).args(["demo", "--frames=1"]).output().unwrap());
    let mut demo = Running(on_wayland(quadink(folder)).args(["demo", "--continuous"]).spawn().unwrap());
    window_is("nop", [800, 600]);
    let mut random = fastrand::Rng::with_seed(1);
    for step in 0..60 {
        tell(&format!("output * scale {}; resize set {} {}", 1 + step / 7 % 3, random.u32(1..800), random.u32(1..600)));
        ["move scratchpad", "scratchpad show"].into_iter().filter(|_| step % 20 == 0).for_each(tell);
        std::thread::sleep(Duration::from_millis(20));
    }
    window_is("output * scale 2; resize set 350 250, move position 0 0", [700, 500]);
    tell("kill");
    assert!(demo.0.wait().unwrap().success());
}
