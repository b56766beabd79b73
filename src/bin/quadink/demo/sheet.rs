//! The paper, inks, fonts and marks that the scenes share.

use glam::{DVec2, DVec3};
use quadink::{Anchor, Bounds, Color, Font, Fonts, Label, LabelId, Result, Scene, Shape};

use super::typing::Typing;
use crate::orbit::Orbit;

/// A scene is composed on a sheet of this size, with y running down from its top left corner.
pub const SHEET: DVec2 = DVec2::new(1280.0, 756.0);
pub const MARGIN: f64 = 64.0;

pub const PAPER: Color = Color::hex(0xf7_f2_e8);
pub const INK: Color = Color::hex(0x1f_1b_18);
pub const FAINT: Color = Color::hex(0x7d_73_66);
pub const RED: Color = Color::hex(0xc2_3b_22);
pub const BLUE: Color = Color::hex(0x1d_5c_a8);

/// The world has y up.
pub fn world(on_sheet: DVec2) -> DVec3 {
    DVec3::new(on_sheet.x, -on_sheet.y, 0.0)
}

/// The camera that shows the whole sheet.
pub fn home() -> Orbit {
    let window: DVec2 = crate::window::WINDOW.map(f64::from).into();
    Orbit::over(world(window / 2.0).truncate(), window)
}

pub struct Kit {
    /// The font on show.
    pub roman: Fonts,
    pub italic: Fonts,
    square: Shape,
    disc: Shape,
    wedge: Shape,
}

impl Kit {
    pub fn new(font: Option<Font>) -> Result<Self> {
        let [roman, italic] = match font {
            Some(font) => [font.clone(), font],
            None => [
                Font::from_bytes(include_bytes!("../../../../assets/fonts/EBGaramond12-Regular.ttf"))?,
                Font::from_bytes(include_bytes!("../../../../assets/fonts/EBGaramond12-Italic.ttf"))?,
            ],
        }
        .map(Fonts::from);
        Ok(Self {
            roman,
            italic,
            square: Shape::from_svg("M0 -.5 H1 V.5 H0 Z")?,
            disc: Shape::from_svg("M.5 0 A.5 .5 0 0 1 -.5 0 A.5 .5 0 0 1 .5 0 Z")?,
            wedge: Shape::from_svg("M0 0 L1 0 L0 1 Z")?,
        })
    }

    pub fn line(&self, from: DVec2, to: DVec2, width: f64) -> Label {
        let along = to - from;
        Label::new(self.square.clone())
            .at(world(from))
            .axes(world(along), world(along.normalize_or_zero().perp() * width))
    }

    pub fn dot(&self, center: DVec2, diameter: f64) -> Label {
        Label::new(self.disc.clone()).at(world(center)).size(diameter)
    }

    pub fn triangle(&self, [a, b, c]: [DVec2; 3]) -> Label {
        Label::new(self.wedge.clone()).at(world(a)).axes(world(b - a), world(c - a))
    }
}

/// Text in the scene's own font, starting at a point of the sheet.
pub fn text(content: &str, size: f64, x: f64, y: f64) -> Label {
    Label::new(content).size(size).at(world(DVec2::new(x, y))).color(INK).highlight_color(BLUE)
}

/// A small note in the bundled font.
pub fn caption(content: &str, x: f64, y: f64) -> Label {
    text(content, 13.0, x, y).color(FAINT).fonts(Font::bundled())
}

/// A scene being composed.
pub struct Sheet<'a> {
    pub kit: &'a Kit,
    /// What is on show: it takes the highlight and a forced technique.
    pub subject: Scene,
    /// Rules and captions, drawn over it.
    pub marks: Scene,
    /// The label of the subject that shows what is typed.
    pub words: Option<LabelId>,
}

impl<'a> Sheet<'a> {
    pub fn new(kit: &'a Kit) -> Self {
        Self { kit, subject: Scene::new(kit.roman.clone()), marks: Scene::default(), words: None }
    }

    /// Adds to the subject, and returns the room taken, from the label's anchor with y up.
    pub fn show(&mut self, label: Label) -> Result<Bounds> {
        let id = self.subject.add(label)?;
        Ok(self.subject.measure(id)?.block)
    }

    /// Adds to the subject, made smaller if it would be wider than `width`.
    pub fn show_within(&mut self, width: f64, label: Label) -> Result<LabelId> {
        let id = self.subject.add(label)?;
        let measures = self.subject.measure(id)?;
        let shrink = (width / measures.block.union(measures.ink).size().x).min(1.0);
        self.subject.edit(id, |label| label.size *= shrink)?;
        Ok(id)
    }

    /// The same, for the words that can be edited.
    pub fn show_words(&mut self, width: f64, label: Label) -> Result<()> {
        self.words = Some(self.show_within(width, label)?);
        Ok(())
    }

    /// Marks the caret and the selection on those words.
    pub fn mark_typing(&mut self, typing: &Typing) -> Result<()> {
        let Some(id) = self.words else { return Ok(()) };
        let (carets, origin) = (self.subject.carets(id)?, self.subject.get(id)?.position);
        let caret = carets.at(typing.caret);
        let boxes = carets.selection(typing.selection()).into_iter().map(|bounds| (bounds, BLUE.with_alpha(60)));
        for (bounds, color) in boxes.chain([(caret, BLUE)]) {
            let size = bounds.size().max(DVec2::splat(0.02 * caret.size().y));
            let left = origin + bounds.center().extend(0.0) - DVec3::X * size.x / 2.0;
            self.mark(
                Label::new(self.kit.square.clone()).at(left).axes(DVec3::X * size.x, DVec3::Y * size.y).color(color),
            )?;
        }
        Ok(())
    }

    pub fn mark(&mut self, label: Label) -> Result<()> {
        self.marks.add(label).map(drop)
    }

    pub fn rule(&mut self, left: f64, right: f64, y: f64) -> Result<()> {
        self.mark(self.kit.line(DVec2::new(left, y), DVec2::new(right, y), 0.6).color(FAINT))
    }

    pub fn running_head(&mut self, title: &str) -> Result<()> {
        let right = SHEET.x - MARGIN;
        self.mark(caption("QUADINK", MARGIN, 44.0).letter_spacing(0.12).color(RED))?;
        self.mark(caption(title, SHEET.x / 2.0, 44.0).letter_spacing(0.12).anchor(Anchor::BaselineCenter))?;
        self.mark(caption(self.kit.roman[0].name(), right, 44.0).anchor(Anchor::BaselineRight))?;
        self.rule(MARGIN, right, 56.0)
    }
}
