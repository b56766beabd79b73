pub mod exact;
pub mod fuzz;
pub mod memory;
pub mod rig;
pub mod tiny_font;

use std::path::PathBuf;

use quadink::glam::{DMat3, DVec2};
use quadink::standalone::{Gpu, Offscreen, Options, ValidationLog};
use quadink::{Camera, Color, Font, Label, Scene, Technique, View};

pub const TECHNIQUES: [Technique; 4] = [Technique::Auto, Technique::Mesh, Technique::Cells, Technique::Table];

pub fn ideographs(first: u32, count: u32) -> String {
    (first..first + count).filter_map(|index| char::from_u32(0x4e00 + index)).collect()
}

/// lavapipe, unless `QUADINK_TEST_DEVICE` names another.
pub fn device_name() -> String {
    std::env::var("QUADINK_TEST_DEVICE").unwrap_or("llvmpipe".into())
}

/// Runs `test` under the validation layer, and fails on any message, leaks included.
pub fn with_gpu<T>(test: impl FnOnce(&Gpu) -> T) -> T {
    let log = ValidationLog::default();
    let result = test(
        &Gpu::headless(&Options { device: Some(device_name()), validation: Some(log.clone()), renderdoc: false })
            .unwrap(),
    );
    assert_eq!(log.messages(), Vec::<String>::new());
    result
}

pub struct Canvas {
    offscreen: Offscreen,
    pub size: [u32; 2],
}

pub fn with_canvas<T>(size: [u32; 2], test: impl FnOnce(&mut Canvas) -> T) -> T {
    with_gpu(|gpu| test(&mut Canvas { offscreen: Offscreen::new(gpu, size).unwrap(), size }))
}

impl Canvas {
    pub fn pixels(&mut self, scene: &Scene, camera: &Camera, background: Color) -> (Vec<[u8; 4]>, View) {
        let mut report = self.offscreen.draw(background, &[(scene, camera)]).unwrap();
        (self.offscreen.read().unwrap(), report.views.remove(0))
    }

    /// The alpha of a scene whose xy plane is mapped to pixels by `map`.
    pub fn coverage(&mut self, scene: &Scene, map: DMat3) -> (Vec<f64>, View) {
        let (pixels, view) = self.pixels(scene, &Camera::projective(map, self.size), Color::TRANSPARENT);
        (alphas(&pixels), view)
    }
}

pub fn scene_of(labels: impl IntoIterator<Item = Label>) -> Scene {
    let mut scene = Scene::default();
    labels.into_iter().for_each(|label| _ = scene.add(label).unwrap());
    scene
}

/// Every character advances by one em, and `A` is a block that wide and 0.7 high.
pub fn blocks() -> Font {
    static FONT: std::sync::LazyLock<Font> = std::sync::LazyLock::new(|| {
        let block = tiny_font::simple(&[&[(0, 0), (0, 700), (1000, 700), (1000, 0)]]);
        Font::from_bytes(tiny_font::font(&[(block, 0)])).unwrap()
    });
    FONT.clone()
}

/// No channel differs by more than `steps`, and there is something to see.
#[track_caller]
pub fn assert_alike(drawn: &[[u8; 4]], expected: &[[u8; 4]], steps: u8, what: &str) {
    assert!(
        drawn.len() == expected.len() && expected.iter().any(|pixel| ![[0; 4], [255; 4]].contains(pixel)),
        "{what}: it is blank"
    );
    // Colour means little where there is next to no alpha.
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..4).any(|i| a[i].abs_diff(b[i]) > steps && (i == 3 || b[3] > 8));
    let wrong: Vec<_> = drawn.iter().zip(expected).enumerate().filter(|(_, pair)| differs(pair)).collect();
    assert!(wrong.is_empty(), "{what}: {} pixels differ, such as {:?}", wrong.len(), &wrong[..wrong.len().min(3)]);
}

pub fn alphas(pixels: &[[u8; 4]]) -> Vec<f64> {
    pixels.iter().map(|pixel| f64::from(pixel[3]) / 255.0).collect()
}

/// From ems with y up to pixels with y down.
pub fn upright(size: f64, x: f64, y: f64) -> DMat3 {
    DMat3::from_scale_angle_translation(DVec2::new(size, -size), 0.0, DVec2::new(x, y))
}

/// The file of an installed font, found by its name.
pub fn installed_path(file: &str) -> PathBuf {
    let mut pending = vec![PathBuf::from("/usr/share/fonts")];
    while let Some(path) = pending.pop() {
        if path.ends_with(file) {
            return path;
        }
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
    }
    panic!("{file} is not installed; scripts/test installs it");
}

/// An installed font, and its bytes for the reference to read.
pub fn installed(file: &str) -> (Font, Vec<u8>) {
    let bytes = std::fs::read(installed_path(file)).unwrap();
    (Font::from_bytes(bytes.clone()).unwrap(), bytes)
}
