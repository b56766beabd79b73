//! What the viewer shows, apart from any window.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use glam::DVec2;
use quadink::standalone::{Backdrop, Layer, Model, Report};
use quadink::{Camera, Color, LabelId, Scene};
use winit::keyboard::NamedKey;

use super::linework::Linework;
use crate::dxf::{Drawing, DrawingArgs, Progress};
use crate::hud::Bar;
use crate::orbit::Orbit;
use crate::window::{Input, Outcome, Shown};

const DARK: Color = Color::hex(0x21_28_30);
const FOUND: Color = Color::hex(0xff_d8_4d).with_alpha(150);
const PICK_TOLERANCE: f64 = 3.0;
/// Of more matches than this, only the one in turn is marked.
const MOST_TO_MARK: usize = 5000;
const HELP: [(&str, &str); 8] = [
    ("Drag", "pan"),
    ("Wheel", "zoom"),
    ("Home", "extents"),
    ("Type", "find"),
    ("Enter", "next"),
    ("F1", "hide"),
    ("F2", "dark or light"),
    ("Drop", "a drawing"),
];

struct Loading {
    path: PathBuf,
    canvas: Color,
    progress: Progress,
    thread: JoinHandle<Result<Drawing>>,
}

pub struct Viewer {
    args: DrawingArgs,
    path: PathBuf,
    canvas: Color,
    loading: Option<Loading>,
    shown: Option<(Drawing, Arc<dyn Model>)>,
    orbit: Orbit,
    cameras: [Camera; 2],
    hovered: Option<LabelId>,
    query: String,
    /// Indices of the drawing's texts, and which of them is in turn.
    matches: Vec<usize>,
    turn: Option<usize>,
    /// The labels that were given a mask, with the masks that they had.
    marked: Vec<(LabelId, Option<Color>)>,
    notice: Option<String>,
    hud: Option<Scene>,
}

impl Viewer {
    pub fn new(path: PathBuf, args: DrawingArgs, is_light: bool) -> Self {
        let (orbit, canvas) = (Orbit::over(DVec2::ZERO, DVec2::ONE), if is_light { Color::WHITE } else { DARK });
        let mut viewer = Self {
            args,
            path: path.clone(),
            canvas,
            loading: None,
            shown: None,
            orbit,
            cameras: [orbit.camera(), orbit.camera()],
            hovered: None,
            query: String::new(),
            matches: Vec::new(),
            turn: None,
            marked: Vec::new(),
            notice: None,
            hud: Some(Scene::default()),
        };
        viewer.load(path, canvas);
        viewer
    }

    /// Colours depend on the canvas, so a change of that is a load too.
    fn load(&mut self, path: PathBuf, canvas: Color) {
        let progress = Progress::default();
        let (file, args, shared) = (path.clone(), self.args.clone(), progress.clone());
        let thread = std::thread::spawn(move || Drawing::load(&file, &args, canvas, &shared));
        self.loading = Some(Loading { path, canvas, progress, thread });
    }

    /// A file that cannot be read is an error if it is the first, and otherwise leaves the last one on show.
    fn take_up(&mut self, loading: Loading) -> Result<()> {
        let drawing = match loading.thread.join().unwrap_or(Err(anyhow!("the drawing could not be loaded"))) {
            Ok(drawing) => drawing,
            Err(error) if self.shown.is_none() => return Err(error),
            Err(error) => {
                self.notice = Some(format!("{error:#}"));
                crate::say(format!("warning: {error:#}"));
                return Ok(());
            }
        };
        let is_new = self.shown.is_none() || loading.canvas == self.canvas;
        if is_new {
            drawing.warn(true);
            self.orbit = self.orbit.refitted(drawing.extents.center(), super::subject(drawing.extents));
        }
        let linework: Arc<dyn Model> = Arc::new(Linework::new(&drawing));
        (self.shown, self.path, self.canvas) = (Some((drawing, linework)), loading.path, loading.canvas);
        (self.hovered, self.notice, self.marked) = (None, None, Vec::new());
        self.find()
    }

    fn find(&mut self) -> Result<()> {
        let (query, texts) = (self.query.to_lowercase(), self.shown.iter().flat_map(|(drawing, _)| &drawing.texts));
        let found =
            texts.enumerate().filter(|(_, text)| !query.is_empty() && text.text.to_lowercase().contains(&query));
        (self.matches, self.turn) = (found.map(|(index, _)| index).collect(), None);
        self.mark()
    }

    fn mark(&mut self) -> Result<()> {
        let Some((drawing, _)) = &mut self.shown else { return Ok(()) };
        for (id, mask) in self.marked.drain(..) {
            drawing.scene.edit(id, |label| label.mask = mask)?;
        }
        let in_turn = self.turn.map_or(0..0, |turn| turn..turn + 1);
        for &index in &self.matches[if self.matches.len() > MOST_TO_MARK { in_turn } else { 0..self.matches.len() }] {
            let id = drawing.texts[index].id;
            drawing.scene.edit(id, |label| self.marked.push((id, label.mask.replace(FOUND))))?;
        }
        Ok(())
    }

    fn go_to_next(&mut self) -> Result<()> {
        let Some((drawing, _)) = self.shown.as_ref().filter(|_| !self.matches.is_empty()) else { return Ok(()) };
        let turn = *self.turn.insert(self.turn.map_or(0, |turn| turn + 1) % self.matches.len());
        let bounds = drawing.texts[self.matches[turn]].bounds;
        if !bounds.is_empty() {
            self.orbit.close_in(bounds.center(), DVec2::new(3.0, 12.0) * bounds.size());
        }
        self.mark()
    }

    fn hover(&mut self, cursor: DVec2) -> Result<bool> {
        let Some((Drawing { scene, .. }, _)) = &mut self.shown else { return Ok(false) };
        let under = scene.pick(&self.cameras[0], cursor, PICK_TOLERANCE).first().map(|hit| hit.label);
        Ok(crate::window::highlight(scene, &mut self.hovered, under)?)
    }

    fn status(&self) -> String {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        match (&self.loading, &self.notice, self.turn) {
            (Some(loading), ..) => format!("Loading {}: {:.0}%", name(&loading.path), 100.0 * loading.progress.share()),
            (_, Some(notice), _) => notice.clone(),
            _ if self.query.is_empty() => format!(
                "{}  ·  {} texts",
                name(&self.path),
                self.shown.as_ref().map_or(0, |(drawing, _)| drawing.texts.len())
            ),
            (.., Some(turn)) => format!("Find “{}”: {} of {}", self.query, turn + 1, self.matches.len()),
            (.., None) => format!("Find “{}”: {} found", self.query, self.matches.len()),
        }
    }
}

impl Shown for Viewer {
    fn orbit(&mut self) -> &mut Orbit {
        &mut self.orbit
    }

    fn handle(&mut self, input: Input) -> Result<Outcome> {
        match input {
            Input::Hover(cursor) => return Ok(self.hover(cursor)?.into()),
            Input::Drag { from, to, .. } => self.orbit.pan(from, to),
            Input::Arrow { drag, .. } => self.orbit.pan(self.orbit.extent() / 2.0, self.orbit.extent() / 2.0 + drag),
            Input::Drop(path) => self.load(path, self.canvas),
            Input::Key(NamedKey::Escape) if self.query.is_empty() => return Ok(Outcome::Quit),
            Input::Key(NamedKey::Home) => self.shown.iter().for_each(|(drawing, _)| {
                self.orbit = self.orbit.refitted(drawing.extents.center(), super::subject(drawing.extents))
            }),
            Input::Key(NamedKey::Enter) => self.go_to_next()?,
            Input::Key(NamedKey::F1) => self.hud = self.hud.is_none().then(Scene::default),
            Input::Key(NamedKey::F2) => {
                self.load(self.path.clone(), if self.canvas == DARK { Color::WHITE } else { DARK })
            }
            Input::Key(NamedKey::Escape | NamedKey::Backspace) | Input::Text(_) => {
                match input {
                    Input::Text(text) => self.query += &text,
                    Input::Key(NamedKey::Backspace) => _ = self.query.pop(),
                    _ => self.query.clear(),
                }
                self.notice = None;
                self.find()?;
            }
            _ => return Ok(Outcome::Unchanged),
        }
        Ok(Outcome::Changed)
    }

    fn update(&mut self, size: [u32; 2], density: f64, last_frame: Option<&Report>) -> Result<()> {
        self.orbit.size = size;
        if let Some(loading) = self.loading.take_if(|loading| loading.thread.is_finished()) {
            self.take_up(loading)?;
        }
        self.cameras = [Camera::flat(self.orbit.focus, self.orbit.scale(), size), crate::hud::camera(size, density)];
        self.cameras[0].scale_factor = density;
        if self.hud.is_some() {
            let progress = self.loading.as_ref().map(|loading| loading.progress.share());
            self.hud = Some(
                Bar { help: &HELP, status: &self.status(), progress, last_frame }
                    .compose(self.orbit.extent() / density)?,
            );
        }
        Ok(())
    }

    fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    fn subject(&mut self) -> Option<&mut Scene> {
        self.shown.as_mut().map(|(drawing, _)| &mut drawing.scene)
    }

    fn backdrop(&self) -> Backdrop {
        Backdrop {
            model: self.shown.as_ref().map(|(_, lines)| (lines.clone(), self.cameras[0].clone())),
            ..self.canvas.into()
        }
    }

    fn layers(&self) -> Vec<Layer<'_>> {
        let scenes = [self.shown.as_ref().map(|(drawing, _)| &drawing.scene), self.hud.as_ref()];
        scenes.into_iter().zip(&self.cameras).filter_map(|(scene, camera)| Some((scene?, camera))).collect()
    }
}
