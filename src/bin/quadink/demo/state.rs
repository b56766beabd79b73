//! What the demo shows, apart from any window.

use std::path::Path;

use glam::{DMat3, DVec2};
use quadink::standalone::{Layer, Report};
use quadink::{Camera, Font, Result, Scene, Technique};

use super::hud::{self, Status};
use super::orbit::Orbit;
use super::sheet::{Kit, Sheet};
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
    kit: Kit,
    technique: Technique,
    notice: Option<String>,
    wanted: Composition,
    composed: Option<Composition>,
    subject: Scene,
    marks: Scene,
    hud: Scene,
}

impl Demo {
    pub fn new(scene: DemoScene, font: Option<Font>) -> Result<Self> {
        Ok(Self {
            orbit: Orbit::home(super::WINDOW),
            shows_help: true,
            last_frame: None,
            kit: Kit::new(font)?,
            technique: Technique::Auto,
            notice: None,
            wanted: Composition { scene, typed: None, highlighted: false, pixel: None },
            composed: None,
            subject: Scene::default(),
            marks: Scene::default(),
            hud: Scene::default(),
        })
    }

    pub fn next_scene(&mut self) {
        self.wanted.scene = match self.wanted.scene {
            DemoScene::Specimen => DemoScene::Page,
            DemoScene::Page => DemoScene::Anatomy,
            DemoScene::Anatomy => DemoScene::Specimen,
        };
        self.wanted.typed = None;
        self.reset_view();
    }

    pub fn reset_view(&mut self) {
        (self.orbit, self.notice) = (Orbit::home(self.orbit.size), None);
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
    pub fn load_font(&mut self, path: &Path) {
        match Font::open(path).and_then(|font| Kit::new(Some(font))) {
            Ok(kit) => (self.kit, self.composed, self.notice) = (kit, None, None),
            Err(error) => {
                crate::say(format!("warning: {error}"));
                self.notice = Some(error.to_string());
            }
        }
    }

    fn words(&self) -> &str {
        self.wanted.typed.as_deref().unwrap_or(match self.wanted.scene {
            DemoScene::Specimen => specimen::WORDS,
            DemoScene::Page => page::WORDS,
            DemoScene::Anatomy => anatomy::WORDS,
        })
    }

    fn compose(&mut self) -> Result<()> {
        let mut sheet = Sheet::new(&self.kit);
        match self.wanted.scene {
            DemoScene::Specimen => specimen::compose(&mut sheet, self.words())?,
            DemoScene::Page => page::compose(&mut sheet, self.words())?,
            DemoScene::Anatomy => anatomy::compose(&mut sheet, self.words(), self.wanted.pixel.unwrap_or(1.0))?,
        }
        (self.subject, self.marks) = (sheet.subject, sheet.marks);
        for id in self.subject.labels().map(|(id, _)| id).collect::<Vec<_>>() {
            self.subject.edit(id, |label| label.highlighted = self.wanted.highlighted)?;
        }
        self.composed = Some(self.wanted.clone());
        Ok(())
    }

    /// The frame for a window of `size`, with `density` pixels to a logical one.
    pub fn layers(&mut self, size: [u32; 2], density: f64) -> Result<Vec<Layer<'_>>> {
        self.orbit.size = size;
        let pixel = density / self.orbit.scale() * self.orbit.zoom.min(1.0);
        self.wanted.pixel = (self.wanted.scene == DemoScene::Anatomy).then_some(pixel);
        if self.composed.as_ref() != Some(&self.wanted) {
            self.compose()?;
        }
        self.subject.set_technique(self.technique);
        let mut layers = vec![(&self.subject, self.orbit.camera()), (&self.marks, self.orbit.camera())];
        if self.shows_help {
            let (last_frame, notice) = (self.last_frame.as_ref(), self.notice.as_deref());
            let status = Status { technique: self.technique, zoom: self.orbit.zoom, last_frame, notice };
            self.hud = hud::compose(&self.kit, self.orbit.extent() / density, &status)?;
            layers.push((&self.hud, Camera::projective(DMat3::from_scale(DVec2::new(density, -density)), size)));
        }
        Ok(layers)
    }
}

#[test]
fn a_dropped_font_is_shown_and_a_dropped_stranger_changes_nothing() {
    let names = |demo: &mut Demo| -> Vec<quadink::Content> {
        demo.layers([640, 400], 1.0).unwrap()[1].0.labels().map(|(_, label)| label.content.clone()).collect()
    };
    let mut demo = Demo::new(DemoScene::Specimen, None).unwrap();
    let before = names(&mut demo);
    demo.load_font("Cargo.toml".as_ref());
    assert_eq!(names(&mut demo), before);
    assert!(demo.notice.as_ref().unwrap().contains("not a TrueType or OpenType font"));
    demo.load_font("assets/fonts/EBGaramond12-Italic.ttf".as_ref());
    assert!(names(&mut demo).contains(&"EB Garamond 12 Italic".into()) && demo.notice.is_none());
}
