//! The ink scenes.

use std::time::Instant;

use glam::{DVec2, DVec3};
use quadink::ink::{Light, Maps, Material, Page, Style};
use quadink::{Camera, Fonts, Result};

use crate::look::Look;

/// The sheet's height at rest and under the pointer, in metres.
const ELEVATIONS: [f64; 2] = [0.004, 0.012];
/// What the sheet has left to rise or fall shrinks by this factor each second.
const SETTLING: f64 = 0.0005;

pub struct Inked {
    pub look: Look,
    pub page: Page,
    /// The cloth under the paper.
    table: Option<Page>,
    fonts: Fonts,
    words: Option<String>,
    /// When the writing, dripping and drying began, while they go on.
    playing: Option<Instant>,
    /// Where the pointer is on the sheet, if it is.
    pointer: Option<DVec2>,
    updated: Instant,
}

impl Inked {
    pub fn new(material: Material, fonts: Option<Fonts>) -> Result<Self> {
        let look = Look::of(material)?;
        let (maps, cloth) = std::thread::scope(|scope| {
            let cloth = (material == Material::Paper).then(|| scope.spawn(|| Maps::generate(Material::Burlap, 1)));
            (Maps::generate(material, 0), cloth.and_then(|thread| thread.join().ok()))
        });
        let mut page = look.page(maps, 0);
        let table = cloth.map(|maps| Look::of(Material::Burlap).map(|cloth| cloth.page(maps, 0))).transpose()?;
        page.surface.elevation = if table.is_some() { ELEVATIONS[0] } else { 0.0 };
        let fonts = fonts.unwrap_or_else(|| look.fonts());
        Ok(Self { look, page, table, fonts, words: None, playing: None, pointer: None, updated: Instant::now() })
    }

    pub fn play(&mut self) {
        self.playing = Some(Instant::now());
    }

    /// Moves the light by a drag of so many window heights.
    pub fn move_light(&mut self, drag: DVec2) {
        let across = self.page.light.direction.normalize().truncate() + 2.0 * drag * DVec2::new(1.0, -1.0);
        let across = across.clamp_length_max(0.985);
        self.page.light.direction = DVec3::from((across, (1.0 - across.length_squared()).sqrt()));
    }

    /// Returns whether the sheet will move.
    pub fn point_at(&mut self, point: Option<DVec2>) -> bool {
        let on_sheet =
            point.filter(|point| self.table.is_some() && point.abs().cmplt(self.page.surface.size / 2.0).all());
        if !self.is_moving() {
            self.updated = Instant::now();
        }
        std::mem::replace(&mut self.pointer, on_sheet) != on_sheet
    }

    /// The sheet's slope and elevation: it is highest toward the pointer.
    fn wanted_lift(&self) -> DVec3 {
        let [resting, lifted] = ELEVATIONS;
        let half = self.page.surface.size / 2.0;
        self.pointer.map_or(DVec3::Z * resting, |point| (point / (half * half) * 0.4 * lifted).extend(lifted))
    }

    fn lift(&self) -> DVec3 {
        self.page.surface.slope.extend(self.page.surface.elevation)
    }

    pub fn is_moving(&self) -> bool {
        self.playing.is_some() || (self.table.is_some() && self.lift() != self.wanted_lift())
    }

    pub fn update(&mut self, words: &str) -> Result<()> {
        if self.words.as_deref() != Some(words) {
            (self.page.lettering, self.words) = (Some(self.look.lettering(words, &self.fonts)?), Some(words.into()));
        }
        self.playing.take_if(|started| started.elapsed().as_secs_f32() > Style::DURATION);
        let seconds = std::mem::replace(&mut self.updated, Instant::now()).elapsed().as_secs_f64();
        if self.table.is_some() {
            let (wanted, lift) = (self.wanted_lift(), self.wanted_lift().lerp(self.lift(), SETTLING.powf(seconds)));
            let lift = if lift.distance(wanted) < 5e-5 { wanted } else { lift };
            (self.page.surface.slope, self.page.surface.elevation) = (lift.truncate(), lift.z);
        }
        Ok(())
    }

    pub fn pages(&self, camera: &Camera) -> Vec<(Page, Camera)> {
        let mut page = self.page.clone();
        page.style = self.playing.map_or(page.style, |started| page.style.at(started.elapsed().as_secs_f32()));
        // Glowing ink is seen in the dusk.
        let dimmed = |light: Light, by: f32| Light { color: light.color * by, ambient: light.ambient * by, ..light };
        page.light = dimmed(page.light, 1.0 - 0.9 * page.style.glow.sqrt());
        let table = self.table.clone().map(|table| Page { light: dimmed(page.light, 0.62), ..table });
        table.into_iter().chain([page]).map(|page| (page, camera.clone())).collect()
    }
}
