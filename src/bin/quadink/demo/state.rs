//! What the demo shows, apart from any window.

use std::path::Path;

use clap::ValueEnum;
use glam::DVec2;
use quadink::ink::Material;
use quadink::standalone::{Backdrop, Layer, Report};
use quadink::{Camera, Carets, Font, Label, LabelId, Result, Scene, Technique};
use winit::keyboard::NamedKey;

use super::drawing::Drawing;
use super::inked::Inked;
use super::panel::{self, Control};
use super::scripts::{self, Scripts};
use super::sheet::{self, Kit, PAPER, Sheet};
use super::typing::{Step, Typing};
use super::{anatomy, page, specimen, status};
use crate::args::DemoScene;
use crate::hud::{self, Bar};
use crate::orbit::Orbit;
use crate::window::{Input, Outcome, Shown};

const MATERIALS: [(DemoScene, Material); 3] =
    [(DemoScene::Paper, Material::Paper), (DemoScene::Brick, Material::Brick), (DemoScene::Burlap, Material::Burlap)];

/// Everything that the sheet follows from, but the fonts.
#[derive(Clone, PartialEq)]
struct Composition {
    scene: DemoScene,
    typed: Option<Typing>,
    /// From 0 to 1 in steps of a thousandth, for the scene that has a variable font.
    heaviness: f64,
    highlighted: bool,
    /// The width of a logical pixel on the sheet, for the scene that depends on it.
    pixel: Option<f64>,
}

pub struct Demo {
    orbit: Orbit,
    pub shows_help: bool,
    /// The font that the user chose.
    font: Option<Font>,
    kit: Kit,
    technique: Technique,
    notice: Option<String>,
    wanted: Composition,
    composed: Option<Composition>,
    /// The sheet's two scenes are empty while there is a drawing or ink.
    drawing: Option<Drawing>,
    inked: Option<Inked>,
    scripts: Option<Scripts>,
    words_label: Option<LabelId>,
    /// The control that the pointer was pressed on.
    grabbed: Option<Control>,
    subject: Scene,
    marks: Scene,
    hud: Scene,
    /// For the sheet or the drawing, and for the bar.
    cameras: [Camera; 2],
}

impl Demo {
    pub fn new(scene: DemoScene, font: Option<Font>) -> Result<Self> {
        let orbit = sheet::home();
        let mut demo = Self {
            orbit,
            shows_help: true,
            kit: Kit::new(font.clone())?,
            font,
            technique: Technique::Auto,
            notice: None,
            wanted: Composition { scene, typed: None, heaviness: 0.6, highlighted: false, pixel: None },
            composed: None,
            drawing: None,
            inked: None,
            scripts: None,
            words_label: None,
            grabbed: None,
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
        let fonts = self.font.as_ref().map(|_| self.kit.roman.clone());
        self.drawing = match self.wanted.scene {
            DemoScene::Cad => Some(Drawing::of_part(fonts.clone().unwrap_or_default())?),
            DemoScene::Site => Some(Drawing::of_site(fonts.clone().unwrap_or_default())),
            _ => None,
        };
        self.scripts = (self.wanted.scene == DemoScene::Scripts).then(|| Scripts::find(&self.kit.roman));
        let material = MATERIALS.iter().find(|(scene, _)| *scene == self.wanted.scene);
        self.inked = material.map(|&(_, material)| Inked::new(material, fonts)).transpose()?;
        Ok(())
    }

    fn next_scene(&mut self) -> Result<()> {
        let scenes = DemoScene::value_variants().iter().cycle();
        self.open(scenes.skip_while(|&&scene| scene != self.wanted.scene).nth(1).copied().unwrap_or_default())
    }

    fn reset_view(&mut self) {
        let size = self.orbit.size;
        self.orbit = self
            .drawing
            .as_ref()
            .map(|drawing| drawing.home)
            .or(self.inked.as_ref().map(|inked| inked.look.home()))
            .unwrap_or_else(sheet::home);
        (self.orbit.size, self.notice) = (size, None);
    }

    /// A drag with the main button or, if `is_other`, with the right button or Shift.
    fn drag(&mut self, from: DVec2, to: DVec2, is_other: bool) {
        match (&mut self.inked, self.grabbed) {
            (Some(inked), Some(Control::Slider(slider))) => {
                panel::slide(&mut inked.page, slider, to.x / self.cameras[0].scale_factor)
            }
            (_, Some(_)) => {}
            (Some(inked), None) if is_other => inked.move_light((to - from) / self.orbit.extent().y),
            (Some(_), None) => self.orbit.swing(to - from),
            (None, None) if is_other != (self.wanted.scene == DemoScene::Cad) => self.orbit.swing(to - from),
            (None, None) => self.orbit.pan(from, to),
        }
    }

    /// An arrow key, as the drag that it stands for. It moves any caret, and with ink, left and right change the material.
    fn arrow(&mut self, drag: DVec2, is_other: bool) -> Result<()> {
        if self.wanted.typed.is_some() && self.words_label.is_some() {
            let (carets, [across, down]) = (self.carets()?, [drag.x, drag.y].map(|pull| pull < 0.0));
            let step = [[Step::Up, Step::Down], [Step::Back, Step::On]][usize::from(drag.y == 0.0)]
                [usize::from(across || down)];
            self.wanted.typed.iter_mut().for_each(|typing| typing.step(&carets, step, is_other));
            return Ok(());
        }
        if self.inked.is_some() && drag.y == 0.0 && !is_other {
            return self.work(if drag.x > 0.0 { Control::Previous } else { Control::Next });
        }
        self.drag(self.orbit.extent() / 2.0, self.orbit.extent() / 2.0 + drag, is_other);
        Ok(())
    }

    /// The main button goes down at `cursor`, or with `None` comes up.
    fn press(&mut self, cursor: Option<DVec2>) -> Result<()> {
        let point = cursor.filter(|_| self.inked.is_some() && self.shows_help);
        self.grabbed = point.and_then(|point| panel::control_at(point / self.cameras[0].scale_factor));
        if let Some((control, point)) = self.grabbed.zip(point) {
            self.work(control)?;
            self.drag(point, point, false);
        }
        Ok(())
    }

    fn work(&mut self, control: Control) -> Result<()> {
        let current = MATERIALS.iter().position(|(scene, _)| *scene == self.wanted.scene).unwrap_or(0);
        match control {
            Control::Previous => self.open(MATERIALS[(current + 2) % 3].0)?,
            Control::Next => self.open(MATERIALS[(current + 1) % 3].0)?,
            Control::Play => self.inked.iter_mut().for_each(Inked::play),
            Control::Slider(_) => {}
        }
        Ok(())
    }

    /// Returns whether the picture has changed.
    fn hover(&mut self, cursor: DVec2) -> Result<bool> {
        if let Some(inked) = &mut self.inked {
            return Ok(inked.point_at(self.orbit.point_under(cursor)));
        }
        if self.scripts.is_some() {
            let heaviness = (1e3 * cursor.x / self.orbit.extent().x).round().clamp(0.0, 1e3) / 1e3;
            return Ok(std::mem::replace(&mut self.wanted.heaviness, heaviness) != heaviness);
        }
        self.drawing.as_mut().map_or(Ok(false), |drawing| drawing.hover(&self.cameras[0], cursor))
    }

    /// A click on the words puts the caret there or, if it `extends`, selects as far as there.
    fn click(&mut self, cursor: DVec2, extends: bool) -> Result<()> {
        let hits = self.subject.pick(&self.cameras[0], cursor, 8.0);
        if let Some(hit) = hits.iter().find(|hit| Some(hit.label) == self.words_label) {
            let (index, fresh) = (self.carets()?.nearest(hit.point), Typing::new(self.words(), false));
            self.wanted.typed.get_or_insert(fresh).move_to(index, extends);
        }
        if let Some(drawing) = &mut self.drawing {
            self.notice = drawing.select()?.map(|text| format!("Selected: {text}"));
        }
        Ok(())
    }

    pub fn finish_loading(&mut self) -> Result<()> {
        self.drawing.as_mut().map_or(Ok(()), |drawing| drawing.load(true))
    }

    fn next_technique(&mut self) {
        self.notice = None;
        self.technique = match self.technique {
            Technique::Auto => Technique::Mesh,
            Technique::Mesh => Technique::Cells,
            Technique::Cells => Technique::Table,
            Technique::Table => Technique::Auto,
        };
    }

    /// Backspace or Delete.
    fn delete(&mut self, step: Step) -> Result<()> {
        let (carets, fresh) = (self.carets()?, Typing::new(self.words(), false));
        self.wanted.typed.get_or_insert(fresh).delete(&carets, step);
        Ok(())
    }

    /// The carets of the words as they are now. Where no label shows them, they are set afresh.
    fn carets(&mut self) -> Result<Carets> {
        self.compose()?;
        let mut spare = Scene::new(self.kit.roman.clone());
        match self.words_label {
            Some(id) => self.subject.carets(id),
            None => spare.add(Label::new(self.words())).and_then(|id| spare.carets(id)),
        }
    }

    /// A file that is not a font leaves everything as it was, with a notice.
    fn load_font(&mut self, path: &Path) -> Result<()> {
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
        self.wanted.typed.as_ref().map(|typing| typing.text.as_str()).unwrap_or(match self.wanted.scene {
            DemoScene::Specimen => specimen::WORDS,
            DemoScene::Page => page::WORDS,
            DemoScene::Scripts => scripts::WORDS,
            DemoScene::Anatomy => anatomy::WORDS,
            _ => self.inked.as_ref().map_or("", |inked| inked.look.words),
        })
    }

    fn compose(&mut self) -> Result<()> {
        if self.composed.as_ref() == Some(&self.wanted) {
            return Ok(());
        }
        let mut sheet = Sheet::new(&self.kit);
        match self.wanted.scene {
            DemoScene::Specimen => specimen::compose(&mut sheet, self.words())?,
            DemoScene::Page => page::compose(&mut sheet, self.words())?,
            DemoScene::Anatomy => anatomy::compose(&mut sheet, self.words(), self.wanted.pixel.unwrap_or(1.0))?,
            _ => {
                self.scripts.iter().try_for_each(|all| all.compose(&mut sheet, self.words(), self.wanted.heaviness))?
            }
        }
        self.wanted.typed.iter().try_for_each(|typing| sheet.mark_typing(typing))?;
        (self.subject, self.marks, self.words_label) = (sheet.subject, sheet.marks, sheet.words);
        for id in self.subject.ids().collect::<Vec<_>>() {
            self.subject.edit(id, |label| label.highlighted = self.wanted.highlighted)?;
        }
        self.composed = Some(self.wanted.clone());
        Ok(())
    }
}

impl Shown for Demo {
    fn orbit(&mut self) -> &mut Orbit {
        &mut self.orbit
    }

    fn handle(&mut self, input: Input) -> anyhow::Result<Outcome> {
        match input {
            Input::Hover(cursor) => return Ok(self.hover(cursor)?.into()),
            Input::Press(cursor) => self.press(cursor)?,
            Input::Click { at, is_other } => self.click(at, is_other)?,
            Input::Drag { from, to, is_other } => self.drag(from, to, is_other),
            Input::Arrow { drag, is_other } => self.arrow(drag, is_other)?,
            // Unless there is a caret, the first character typed replaces the scene's own words.
            Input::Text(text) => self.wanted.typed.get_or_insert_with(|| Typing::new("", false)).insert(&text),
            Input::SelectAll => self.wanted.typed = Some(Typing::new(self.words(), true)),
            Input::Drop(path) => self.load_font(&path)?,
            Input::Key(NamedKey::Escape) => return Ok(Outcome::Quit),
            Input::Key(NamedKey::Tab) => self.next_scene()?,
            Input::Key(NamedKey::Enter) => self.work(Control::Play)?,
            Input::Key(NamedKey::Home) => self.reset_view(),
            Input::Key(NamedKey::F1) => self.shows_help ^= true,
            Input::Key(NamedKey::F2) => self.next_technique(),
            Input::Key(NamedKey::F3) => self.wanted.highlighted ^= true,
            Input::Key(NamedKey::Backspace) => self.delete(Step::Back)?,
            Input::Key(NamedKey::Delete) => self.delete(Step::On)?,
            Input::Key(_) => return Ok(Outcome::Unchanged),
        }
        Ok(Outcome::Changed)
    }

    fn update(&mut self, size: [u32; 2], density: f64, last_frame: Option<&Report>) -> anyhow::Result<()> {
        self.orbit.size = size;
        self.cameras = [self.orbit.camera(), hud::camera(size, density)];
        self.cameras[0].scale_factor = density;
        let pixel = density / self.orbit.scale() * self.orbit.zoom.min(1.0);
        self.wanted.pixel = (self.wanted.scene == DemoScene::Anatomy).then_some(pixel);
        self.compose()?;
        self.subject.set_technique(self.technique);
        if let Some(drawing) = &mut self.drawing {
            drawing.load(false)?;
            drawing.scene.set_technique(self.technique);
        }
        let words = self.words().to_owned();
        self.inked.iter_mut().try_for_each(|inked| inked.update(&words))?;
        if self.shows_help {
            let labels = self.drawing.as_ref().map(|drawing| drawing.scene.len());
            let status = self
                .notice
                .clone()
                .unwrap_or_else(|| status::counts(last_frame, self.technique, self.orbit.zoom, labels));
            let help: Vec<_> = status::help(self.wanted.scene).collect();
            self.hud = Bar { help: &help, status: &status, progress: None, last_frame }
                .compose(self.orbit.extent() / density)?;
            self.inked.iter_mut().try_for_each(|inked| panel::compose(&mut self.hud, &self.kit, &mut inked.page))?;
        }
        Ok(())
    }

    fn is_moving(&self) -> bool {
        self.drawing.as_ref().is_some_and(Drawing::is_loading) || self.inked.as_ref().is_some_and(Inked::is_moving)
    }

    fn subject(&mut self) -> Option<&mut Scene> {
        Some(self.drawing.as_mut().map_or(&mut self.subject, |drawing| &mut drawing.scene))
    }

    fn backdrop(&self) -> Backdrop {
        let pages = self.inked.as_ref().map(|inked| inked.pages(&self.cameras[0])).unwrap_or_default();
        Backdrop {
            color: if pages.is_empty() { PAPER } else { sheet::INK },
            pages,
            model: self.drawing.as_ref().and_then(|drawing| Some((drawing.model()?, self.cameras[0].clone()))),
        }
    }

    fn layers(&self) -> Vec<Layer<'_>> {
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
        demo.update([640, 400], 1.0, None).unwrap();
        demo.marks.ids().map(|id| demo.marks.get(id).unwrap().content).collect()
    };
    let mut demo = Demo::new(DemoScene::Specimen, None).unwrap();
    let before = names(&mut demo);
    demo.load_font("Cargo.toml".as_ref()).unwrap();
    assert_eq!(names(&mut demo), before);
    assert!(demo.notice.as_ref().unwrap().contains("not a TrueType"));
    demo.load_font("assets/fonts/EBGaramond12-Italic.ttf".as_ref()).unwrap();
    assert!(names(&mut demo).contains(&"EB Garamond 12 Italic".into()) && demo.notice.is_none());
}
