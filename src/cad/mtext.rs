//! Paragraphs with inline codes: MTEXT.

use glam::DVec3;

use super::markup::Markup;
use super::writer::Writer;
use super::{Colors, Converted, FontMap, Style, VERTICAL_PITCH, axes_along, or_one};
use crate::{Align, Anchor, Color, Columns, Result, Stroke, Width};

/// In heights of a capital.
const LINE_PITCH: f64 = 5.0 / 3.0;
const TAB_WIDTH: f64 = 4.0;

/// The columns of an [`MText`], in the drawing's units.
#[derive(Clone, Debug, PartialEq)]
pub struct MTextColumns {
    /// The most that there are.
    pub count: usize,
    /// Of each.
    pub width: f64,
    /// The room between them.
    pub gutter: f64,
    /// Of each in turn; the last serves for the rest. With none, only `\N` ends a column.
    pub heights: Vec<f64>,
}

/// Formatted text. Its position and direction are in world coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MText {
    /// With any inline codes. One that is unknown or unclosed is shown as it stands.
    pub value: String,
    /// That of capitals.
    pub height: f64,
    /// Where the attachment point lies.
    pub position: DVec3,
    /// The way that lines run. For a rotation, turn the x of [`object_axes`](super::object_axes).
    pub direction: DVec3,
    /// The extrusion direction.
    pub normal: DVec3,
    /// From 1 at the top left to 9 at the bottom right, row by row. The bottom is the last baseline.
    pub attachment: u8,
    /// The width at which lines wrap, or zero for none. A longer word sticks out.
    pub width: f64,
    /// Lines are this many times 5/3 of the height apart.
    pub line_spacing: f64,
    /// Whether they are so even around larger text.
    pub is_spacing_exact: bool,
    /// Whether each paragraph runs from top to bottom, as it also does in a vertical style.
    pub is_vertical: bool,
    /// In place of `width`.
    pub columns: Option<MTextColumns>,
    /// The text's colour, and those that codes refer to.
    pub colors: Colors,
    /// Fills the text's box.
    pub mask: Option<Color>,
    /// Draws a line of one pixel around that box.
    pub has_frame: bool,
    /// The box's margin is the height times one less than this.
    pub mask_scale: f64,
}

impl MText {
    /// The most groups within one another.
    pub(super) const MAX_GROUPS: usize = 256;

    /// Black text that hangs from the origin and does not wrap.
    pub fn new(value: impl Into<String>, height: f64) -> Self {
        Self {
            value: value.into(),
            height,
            position: DVec3::ZERO,
            direction: DVec3::X,
            normal: DVec3::Z,
            attachment: 1,
            width: 0.0,
            line_spacing: 1.0,
            is_spacing_exact: false,
            is_vertical: false,
            columns: None,
            colors: Colors::all(Color::BLACK),
            mask: None,
            has_frame: false,
            mask_scale: 1.5,
        }
    }

    /// The label that draws it.
    pub fn convert(&self, style: &Style, fonts: &mut FontMap) -> Result<Converted> {
        use Anchor::*;
        const ANCHORS: [Anchor; 9] = [
            TopLeft,
            TopCenter,
            TopRight,
            MiddleLeft,
            MiddleCenter,
            MiddleRight,
            LastBaselineLeft,
            LastBaselineCenter,
            LastBaselineRight,
        ];
        super::check_length(&self.value)?;
        let is_vertical = self.is_vertical || style.is_vertical;
        let mut writer = Writer::new(fonts.choose_for(style), style, is_vertical);
        Markup { writer: &mut writer, fonts, colors: self.colors, height: self.height, groups: Vec::new() }
            .read(&self.value)?;
        let (cap_height, attachment) = (writer.cap_height(), usize::from(self.attachment.clamp(1, 9)) - 1);
        let mut converted = writer.finish(self.height);

        let (label, in_ems) = (&mut converted.label, |length: f64| length / self.height * cap_height);
        [label.right, label.up] = axes_along(self.direction, self.normal);
        (label.position, label.anchor, label.color) = (self.position, ANCHORS[attachment], self.colors.text);
        label.align = [Align::Left, Align::Center, Align::Right][attachment % 3];
        label.wrap =
            Some(self.columns.as_ref().map_or(self.width, |columns| columns.width)).filter(|&width| width > 0.0);
        label.columns = self.columns.as_ref().map(|columns| Columns {
            count: columns.count,
            gutter: in_ems(columns.gutter),
            heights: columns
                .heights
                .iter()
                .map(|&height| if height > 0.0 { in_ems(height) } else { f64::INFINITY })
                .collect(),
        });
        (label.line_height, label.exact_line_height) =
            (Some(LINE_PITCH * cap_height * or_one(self.line_spacing)), self.is_spacing_exact);
        if is_vertical {
            let gutter = (LINE_PITCH * or_one(self.line_spacing) - 1.0).max(0.0) * cap_height;
            (label.wrap, label.align, label.line_height) =
                (Some(self.height), Align::Center, Some(VERTICAL_PITCH * cap_height));
            label.columns = Some(Columns { count: usize::MAX, gutter, heights: Vec::new() });
        }
        (label.split_words, label.tab_width) = (false, TAB_WIDTH * cap_height);
        (label.mask, label.padding) = (self.mask, (self.mask_scale - 1.0).max(0.0) * cap_height);
        label.frame = self.has_frame.then_some(Stroke { color: self.colors.text, width: Width::Pixels(1.0) });
        Ok(converted)
    }
}
