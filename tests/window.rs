//! The demo's window, on an X server of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::command::quadink;

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

struct Screen {
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Screen {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset -nocursor -fbdir".split(' '))
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}"), folder }
    }

    fn command(&self, name: &str) -> Command {
        let mut command = quadink(self.folder.path());
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").arg(name);
        command
    }

    fn xdotool(&self, args: &str) {
        assert!(
            Command::new("xdotool").env("DISPLAY", &self.display).args(args.split(' ')).status().unwrap().success()
        );
    }

    /// Waits until the count of pixels of a colour is one that `accepts`.
    #[track_caller]
    fn wait_for(&self, rgb: u32, accepts: impl Fn(usize) -> bool) {
        self.wait_until(|pixel| u32::from_le_bytes(pixel) & 0xff_ffff == rgb, accepts);
    }

    /// The same for the pixels, as blue, green and red, that pass a test.
    #[track_caller]
    fn wait_until(&self, counts: impl Fn([u8; 4]) -> bool, accepts: impl Fn(usize) -> bool) {
        eventually(|| {
            let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
            let pixels = dump[dump.len() - 1280 * 800 * 4..].as_chunks().0;
            accepts(pixels.iter().filter(|&&pixel| counts(pixel)).count())
        });
    }
}

#[test]
fn thirty_frames_pass_validation() {
    let output = Screen::new();
    let output = output.command("demo").args(["--frames", "30"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_window_answers_keys_the_wheel_and_resizing() {
    const PAPER: u32 = 0xf7f2e8;
    const HIGHLIGHT: u32 = 0x1d5ca8;
    let screen = Screen::new();
    let mut demo = Running(screen.command("demo").stderr(Stdio::null()).spawn().unwrap());
    screen.wait_for(PAPER, |count| count > 700_000);
    screen.xdotool("search --name quadink windowfocus --sync mousemove 82 190 key F3");
    screen.wait_for(HIGHLIGHT, |count| count > 20_000);
    // The cursor is on the bowl of the Q, which then fills the window.
    screen.xdotool("click --repeat 30 --delay 1 4");
    screen.wait_for(HIGHLIGHT, |count| count == 1280 * 756);
    screen.xdotool("key F1 search --name quadink windowsize 300 200 windowsize 640 500");
    screen.wait_for(HIGHLIGHT, |count| count == 640 * 500);
    screen.xdotool("key Home Tab Tab Tab F2 F2 g");
    screen.wait_for(HIGHLIGHT, |count| count < 5000);
    // On the part, the title lights up under the cursor, and a click selects it.
    screen.xdotool("key Tab");
    screen.wait_for(0x174a8c, |count| count > 20);
    screen.xdotool("mousemove 100 44");
    screen.wait_for(0xe04a1f, |count| count > 300);
    screen.xdotool("click 1");
    screen.wait_for(0xffd84d, |count| count > 3000);
    screen.xdotool("key Escape");
    assert!(demo.0.wait().unwrap().success());
}

#[test]
fn the_window_survives_a_storm_of_resizing_and_hiding() {
    let (screen, mut random) = (Screen::new(), fastrand::Rng::with_seed(1));
    let mut demo = Running(screen.command("demo").arg("--continuous").stderr(Stdio::null()).spawn().unwrap());
    screen.wait_for(0xf7f2e8, |count| count > 700_000);
    for step in 0..80 {
        let size = if step % 9 == 0 { [1, 1] } else { [random.u32(1..1280), random.u32(1..800)] };
        let hide = if step % 20 == 0 { " windowunmap sleep 0.2 windowmap" } else { "" };
        screen.xdotool(&format!("search --name quadink windowsize {} {} sleep 0.01{hide}", size[0], size[1]));
    }
    screen.xdotool("search --name quadink windowsize 640 500");
    screen.wait_for(0xf7f2e8, |count| (200_000..320_000).contains(&count));
    screen.xdotool("search --name quadink windowfocus --sync key Escape");
    assert!(demo.0.wait().unwrap().success());
}

#[test]
fn the_window_follows_a_new_scale_factor() {
    let screen = Screen::new();
    let file = screen.folder.path().join("settings");
    let write = |dots_per_inch: u32| std::fs::write(&file, format!("Xft/DPI {}\n", 1024 * dots_per_inch)).unwrap();
    write(96);
    let mut desktop = Command::new("xsettingsd");
    desktop.env("DISPLAY", &screen.display).arg("-c").arg(&file).stderr(Stdio::null());
    let desktop = Running(desktop.spawn().expect("xsettingsd is installed"));
    eventually(|| Command::new("dump_xsettings").env("DISPLAY", &screen.display).output().unwrap().status.success());
    let set = |dots_per_inch| {
        write(dots_per_inch);
        assert!(Command::new("sh").args(["-c", &format!("kill -HUP {}", desktop.0.id())]).status().unwrap().success());
    };
    let mut demo =
        Running(screen.command("demo").env_remove("WINIT_X11_SCALE_FACTOR").stderr(Stdio::null()).spawn().unwrap());
    screen.wait_for(0xf7f2e8, |count| count > 700_000);
    set(48);
    screen.wait_for(0xf7f2e8, |count| (130_000..640 * 400).contains(&count));
    set(96);
    screen.wait_for(0xf7f2e8, |count| count > 700_000);
    screen.xdotool("search --name quadink windowfocus --sync key Escape");
    assert!(demo.0.wait().unwrap().success());
}

#[test]
fn the_weight_follows_the_pointer_and_the_words_are_edited_in_place() {
    const RED: u32 = 0xc23b22;
    const CARET: u32 = 0x1d5ca8;
    let screen = Screen::new();
    let mut demo = Running(screen.command("demo").arg("--scene=scripts").stderr(Stdio::null()).spawn().unwrap());
    screen.wait_for(RED, |count| count > 5000);
    screen.xdotool("search --name quadink windowfocus --sync mousemove 1275 160");
    screen.wait_for(RED, |count| count > 25_000);
    // A click before the first letter, and all but the last few deleted.
    screen.xdotool("mousemove 66 160 click 1");
    screen.wait_for(CARET, |count| count > 100);
    screen.xdotool("key --repeat 14 shift+Right key Delete mousemove 1275 160");
    screen.wait_for(RED, |count| (3000..6000).contains(&count));
    screen.xdotool("key Escape");
    assert!(demo.0.wait().unwrap().success());
}

#[test]
fn the_viewer_highlights_finds_and_changes_its_canvas() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let entities = "0|TEXT|1|HIGH|40|10|7|S|0|TEXT|1|tiny|40|0.1|10|30|20|-5|7|S|0|LINE|62|3|10|0|20|-2|11|40|21|-2";
    let path = crate::drawings::write(folder.path(), "0|STYLE|2|S|3|DejaVuSans-Bold.ttf", "", entities);
    let mut viewer = Running(screen.command("view").arg(path).stderr(Stdio::null()).spawn().unwrap());
    screen.wait_for(0xffffff, |count| count > 40_000);
    screen.wait_until(|[b, g, r, _]| g > 140 && r < 40 && b < 40, |count| count > 1000);
    screen.xdotool("search --name quadink windowfocus --sync mousemove 300 300");
    screen.wait_for(0xe04a1f, |count| count > 40_000);
    screen.xdotool("key T I N Return");
    screen.wait_until(|[b, g, r, _]| r > 150 && g > 130 && b < 80, |count| count > 10_000);
    screen.xdotool("key Escape F2");
    screen.wait_for(0xffffff, |count| count > 900_000);
    screen.xdotool("key Home");
    screen.wait_for(0x000000, |count| count > 40_000);
    screen.xdotool("key Escape");
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn keys_show_the_profile_and_capture_a_frame() {
    let (screen, folder) = (Screen::new(), tempfile::tempdir().unwrap());
    let demo = |args: &[&str]| {
        let mut command = crate::command::quadink_unvalidated(folder.path());
        command.env("DISPLAY", &screen.display).env("WINIT_X11_SCALE_FACTOR", "1").args(args).stderr(Stdio::null());
        Running(command.spawn().unwrap())
    };
    let mut running = demo(&[]);
    screen.wait_for(0xf7f2e8, |count| count > 700_000);
    screen.xdotool("search --name quadink windowfocus --sync key F5 F4 F6 F7");
    screen.wait_for(0x00964b, |count| count > 20_000);
    screen.wait_for(0xf0a078, |count| count > 400);
    screen.xdotool("key F12 F5 F5");
    screen.wait_for(0x00964b, |count| count == 0);
    screen.xdotool("key Escape");
    assert!(running.0.wait().unwrap().success());
    assert!(demo(&["--capture=slow.rdc", "--capture-slower-than=0.001", "--frames=9"]).0.wait().unwrap().success());
    for name in ["quadink-1.rdc", "slow.rdc"] {
        assert!(crate::profiling::replay(&folder.path().join(name)).iter().any(|work| work.starts_with("pass > text")));
    }
}

#[test]
fn the_ink_scenes_answer_their_controls() {
    let screen = Screen::new();
    let mut demo = Running(screen.command("demo").arg("--scene=burlap").stderr(Stdio::null()).spawn().unwrap());
    // The knobs of the sliders.
    screen.wait_for(0xf0a078, |count| count > 500);
    // The left arrow leads to brick, whose paint blazes at full glow.
    screen.xdotool("search --name quadink windowfocus --sync mousemove 38 36 click 1 mousemove 190 303 click 1");
    screen.wait_until(|[b, g, r, _]| r == 255 && g > 240 && b < 200, |count| count > 20_000);
    screen.xdotool("key Escape");
    assert!(demo.0.wait().unwrap().success());
}
