//! What the demo shows, apart from any window.

use std::path::Path;

use clap::ValueEnum;
use glam::{DMat3, DVec2};
use quadink::standalone::{Backdrop, Layer, Report};
use quadink::{Camera, Font, Fonts, Result, Scene, Technique};

use super::drawing::Drawing;
use super::hud::{self, Status};
use super::orbit::Orbit;
use super::sheet::{Kit, PAPER, Sheet};
use super::{anatomy, page, specimen};
use crate::args::DemoScene;

const MAX_TYPED: usize = 2000;

/// Everything that the sheet follows from, but the fonts.
#[derive(Clone, PartialEq)]
struct Composition {
    scene: DemoScene,
    typed: Option<String>,
    highlighted: bool,
    /// The width of a logical pixel on the sheet, for the scene that depends on it.
    pixel: Option<f64>,
}

pub struct Demo {
    pub orbit: Orbit,
    pub shows_help: bool,
    pub last_frame: Option<Report>,
    /// The font that the user chose.
    font: Option<Font>,
    kit: Kit,
    technique: Technique,
    notice: Option<String>,
    wanted: Composition,
    composed: Option<Composition>,
    /// The sheet's two scenes are empty while there is a drawing.
    drawing: Option<Drawing>,
    subject: Scene,
    marks: Scene,
    hud: Scene,
    /// For the sheet or the drawing, and for the bar.
    cameras: [Camera; 2],
}

impl Demo {
    pub fn new(scene: DemoScene, font: Option<Font>) -> Result<Self> {
        let orbit = Orbit::over_sheet();
        let mut demo = Self {
            orbit,
            shows_help: true,
            last_frame: None,
            kit: Kit::new(font.clone())?,
            font,
            technique: Technique::Auto,
            notice: None,
            wanted: Composition { scene, typed: None, highlighted: false, pixel: None },
            composed: None,
            drawing: None,
            subject: Scene::default(),
            marks: Scene::default(),
            hud: Scene::default(),
            cameras: [orbit.camera(), orbit.camera()],
        };
        demo.open(scene)?;
        Ok(demo)
    }

    fn open(&mut self, scene: DemoScene) -> Result<()> {
        (self.wanted.scene, self.wanted.typed) = (scene, None);
        self.make_drawing()?;
        self.reset_view();
        Ok(())
    }

    fn make_drawing(&mut self) -> Result<()> {
        let fonts = if self.font.is_some() { self.kit.roman.clone() } else { Fonts::default() };
        self.drawing = match self.wanted.scene {
            DemoScene::Cad => Some(Drawing::of_part(fonts)?),
            DemoScene::Site => Some(Drawing::of_site(fonts)),
            DemoScene::Specimen | DemoScene::Page | DemoScene::Anatomy => None,
        };
        Ok(())
    }

    pub fn next_scene(&mut self) -> Result<()> {
        let scenes = DemoScene::value_variants().iter().cycle();
        self.open(scenes.skip_while(|&&scene| scene != self.wanted.scene).nth(1).copied().unwrap_or_default())
    }

    pub fn reset_view(&mut self) {
        let size = self.orbit.size;
        self.orbit = self.drawing.as_ref().map_or_else(Orbit::over_sheet, |drawing| drawing.home);
        (self.orbit.size, self.notice) = (size, None);
    }

    /// Whether a plain drag orbits, and a right drag pans.
    pub fn shows_part(&self) -> bool {
        self.wanted.scene == DemoScene::Cad
    }

    /// Returns whether the picture has changed.
    pub fn hover(&mut self, cursor: DVec2) -> Result<bool> {
        self.drawing.as_mut().map_or(Ok(false), |drawing| drawing.hover(&self.cameras[0], cursor))
    }

    pub fn click(&mut self) -> Result<()> {
        if let Some(drawing) = &mut self.drawing {
            self.notice = drawing.select()?.map(|text| format!("Selected: {text}"));
        }
        Ok(())
    }

    pub fn is_loading(&self) -> bool {
        self.drawing.as_ref().is_some_and(Drawing::is_loading)
    }

    pub fn finish_loading(&mut self) -> Result<()> {
        self.drawing.as_mut().map_or(Ok(()), |drawing| drawing.load(true))
    }

    pub fn next_technique(&mut self) {
        self.notice = None;
        self.technique = match self.technique {
            Technique::Auto => Technique::Mesh,
            Technique::Mesh => Technique::Cells,
            Technique::Cells => Technique::Table,
            Technique::Table => Technique::Auto,
        };
    }

    pub fn toggle_highlight(&mut self) {
        self.wanted.highlighted ^= true;
    }

    /// The first character typed replaces the scene's own words.
    pub fn type_text(&mut self, text: &str) {
        for character in text.chars().filter(|character| !character.is_control()) {
            let typed = self.wanted.typed.get_or_insert_default();
            typed.extend(Some(character).filter(|_| typed.len() < MAX_TYPED));
        }
    }

    pub fn backspace(&mut self) {
        let words = self.words().to_owned();
        self.wanted.typed.insert(words).pop();
    }

    /// A file that is not a font leaves everything as it was, with a notice.
    pub fn load_font(&mut self, path: &Path) -> Result<()> {
        match Font::open(path) {
            Ok(font) => {
                (self.kit, self.font, self.composed, self.notice) =
                    (Kit::new(Some(font.clone()))?, Some(font), None, None);
                self.make_drawing()?;
            }
            Err(error) => {
                crate::say(format!("warning: {error}"));
                self.notice = Some(error.to_string());
            }
        }
        Ok(())
    }

    fn words(&self) -> &str {
        self.wanted.typed.as_deref().unwrap_or(match self.wanted.scene {
            DemoScene::Specimen => specimen::WORDS,
            DemoScene::Page => page::WORDS,
            DemoScene::Anatomy => anatomy::WORDS,
            DemoScene::Cad | DemoScene::Site => "",
        })
    }

    fn compose(&mut self) -> Result<()> {
        let mut sheet = Sheet::new(&self.kit);
        match self.wanted.scene {
            DemoScene::Specimen => specimen::compose(&mut sheet, self.words())?,
            DemoScene::Page => page::compose(&mut sheet, self.words())?,
            DemoScene::Anatomy => anatomy::compose(&mut sheet, self.words(), self.wanted.pixel.unwrap_or(1.0))?,
            DemoScene::Cad | DemoScene::Site => {}
        }
        (self.subject, self.marks) = (sheet.subject, sheet.marks);
        for id in self.subject.ids().collect::<Vec<_>>() {
            self.subject.edit(id, |label| label.highlighted = self.wanted.highlighted)?;
        }
        self.composed = Some(self.wanted.clone());
        Ok(())
    }

    /// Readies the frame for a window of `size`, with `density` pixels to a logical one.
    pub fn update(&mut self, size: [u32; 2], density: f64) -> Result<()> {
        self.orbit.size = size;
        self.cameras =
            [self.orbit.camera(), Camera::projective(DMat3::from_scale(DVec2::new(density, -density)), size)];
        self.cameras[0].scale_factor = density;
        let pixel = density / self.orbit.scale() * self.orbit.zoom.min(1.0);
        self.wanted.pixel = (self.wanted.scene == DemoScene::Anatomy).then_some(pixel);
        if self.composed.as_ref() != Some(&self.wanted) {
            self.compose()?;
        }
        self.subject.set_technique(self.technique);
        if let Some(drawing) = &mut self.drawing {
            drawing.load(false)?;
            drawing.scene.set_technique(self.technique);
        }
        let status = Status {
            scene: self.wanted.scene,
            technique: self.technique,
            zoom: self.orbit.zoom,
            labels: self.drawing.as_ref().map(|drawing| drawing.scene.len()),
            last_frame: self.last_frame.as_ref(),
            notice: self.notice.as_deref(),
        };
        self.hud = hud::compose(&self.kit, self.orbit.extent() / density, &status)?;
        Ok(())
    }

    pub fn backdrop(&self) -> Backdrop {
        Backdrop { color: PAPER, model: self.drawing.as_ref().and_then(|drawing| drawing.model(&self.cameras[0])) }
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        let [camera, hud_camera] = &self.cameras;
        let subject = self.drawing.as_ref().map_or(&self.subject, |drawing| &drawing.scene);
        [(subject, camera), (&self.marks, camera)]
            .into_iter()
            .chain(self.shows_help.then_some((&self.hud, hud_camera)))
            .collect()
    }
}

#[test]
fn a_dropped_font_is_shown_and_a_dropped_stranger_changes_nothing() {
    let names = |demo: &mut Demo| -> Vec<quadink::Content> {
        demo.update([640, 400], 1.0).unwrap();
        demo.marks.ids().map(|id| demo.marks.get(id).unwrap().content).collect()
    };
    let mut demo = Demo::new(DemoScene::Specimen, None).unwrap();
    let before = names(&mut demo);
    demo.load_font("Cargo.toml".as_ref()).unwrap();
    assert_eq!(names(&mut demo), before);
    assert!(demo.notice.as_ref().unwrap().contains("not a TrueType or OpenType font"));
    demo.load_font("assets/fonts/EBGaramond12-Italic.ttf".as_ref()).unwrap();
    assert!(names(&mut demo).contains(&"EB Garamond 12 Italic".into()) && demo.notice.is_none());
}
