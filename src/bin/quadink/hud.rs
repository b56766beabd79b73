//! The help and the read-out along the bottom of a window, in logical pixels.

use std::sync::LazyLock;

use glam::{DMat3, DVec2, DVec3};
use quadink::standalone::Report;
use quadink::{Anchor, Camera, Color, Label, Result, Scene, Shape};

const BAR: f64 = 44.0;
const PADDING: f64 = 16.0;
pub const GROUND: Color = Color::hex(0x1f_1b_18);
pub const LETTERS: Color = Color::hex(0xf7_f2_e8);
pub const KEY: Color = Color::hex(0xf0_a0_78);

/// The keys that every window has.
const PROFILING: [(&str, &str); 2] = [("F4", "profile"), ("F12", "capture")];

/// Its world is in logical pixels from the top left corner, with y up.
pub fn camera(size: [u32; 2], density: f64) -> Camera {
    Camera::projective(DMat3::from_scale(DVec2::new(density, -density)), size)
}

/// A box whose bottom left corner is so far across and down.
pub fn block(corner: DVec2, size: DVec2, color: Color) -> Label {
    static SQUARE: LazyLock<Shape> = LazyLock::new(|| Shape::from_svg("M0 0 H1 V1 H0 Z").expect("it is a square"));
    Label::new(SQUARE.clone()).at([corner.x, -corner.y, 0.0]).axes(DVec3::X * size.x, DVec3::Y * size.y).color(color)
}

pub struct Bar<'a> {
    /// Each key, and what it does.
    pub help: &'a [(&'a str, &'a str)],
    pub status: &'a str,
    /// How much of a load is done.
    pub progress: Option<f64>,
    pub last_frame: Option<&'a Report>,
}

impl Bar<'_> {
    pub fn compose(&self, window: DVec2) -> Result<Scene> {
        let mut scene = Scene::default();
        scene.add(block(window.with_x(0.0), window.with_y(BAR), GROUND))?;
        if let Some(share) = self.progress {
            scene.add(block(DVec2::new(0.0, window.y - BAR), DVec2::new(share * window.x, 4.0), KEY))?;
        }
        let size = 13.0 * (window.x / 1280.0).clamp(0.5, 1.0);
        let small = |words: &str, x: f64, y: f64| Label::new(words).size(size).at([x, BAR / 2.0 - window.y - y, 0.0]);

        let mut x = PADDING;
        for (words, color, gap) in
            self.help.iter().chain(&PROFILING).flat_map(|&(key, action)| [(key, KEY, 0.4), (action, LETTERS, 1.4)])
        {
            let id = scene.add(small(words, x, -4.0).color(color))?;
            x += scene.measure(id)?.block.size().x + gap * size;
        }
        let dim = LETTERS.with_alpha(180);
        scene.add(small(self.status, PADDING, 14.0).color(dim))?;
        if let Some(report) = self.last_frame {
            let in_ms = |time: std::time::Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3);
            let times = format!("CPU {}   GPU {}", in_ms(report.cpu_time), report.gpu_time().map_or("–".into(), in_ms));
            scene.add(small(&times, window.x - PADDING, 14.0).color(dim).anchor(Anchor::BaselineRight))?;
        }
        Ok(scene)
    }
}
