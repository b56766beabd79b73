//! Single-line text: TEXT, ATTRIB and ATTDEF.

use glam::{DVec2, DVec3};

use super::codes::{self, Code};
use super::writer::Writer;
use super::{Converted, FontMap, Style, VERTICAL_PITCH, object_axes, or_one};
use crate::{Align, Anchor, LaidOut, Result};

/// Group code 72.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Horizontal {
    /// 0.
    #[default]
    Left,
    /// 1.
    Center,
    /// 2.
    Right,
    /// 3: from one point to the other, as high as that makes it.
    Aligned,
    /// 4: centred both ways, on a box that takes in descenders.
    Middle,
    /// 5: from one point to the other, at its own height.
    Fit,
}

/// Group code 73.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vertical {
    /// 0.
    #[default]
    Baseline,
    /// 1: the descender.
    Bottom,
    /// 2: half the height of capitals.
    Middle,
    /// 3: the top of capitals.
    Top,
}

/// One line of text. Its points and angle are in its object coordinate system.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text {
    /// With any `%%`, `\U+` and `\M+` codes.
    pub value: String,
    /// That of capitals.
    pub height: f64,
    /// Point 10, which places text that starts on the left of its baseline.
    pub position: DVec3,
    /// Point 11, which places all other text.
    pub alignment_point: Option<DVec3>,
    /// The extrusion direction.
    pub normal: DVec3,
    /// Anticlockwise, in radians.
    pub rotation: f64,
    /// Which part of the line lies at its point.
    pub horizontal: Horizontal,
    /// Which height of it does.
    pub vertical: Vertical,
    /// In place of the style's.
    pub width_factor: Option<f64>,
    /// In place of the style's, in radians.
    pub oblique: Option<f64>,
    /// Mirrored from left to right: bit 2 of group code 71.
    pub is_backward: bool,
    /// Mirrored from top to bottom: bit 4.
    pub is_upside_down: bool,
}

impl Text {
    /// Text that starts at the origin.
    pub fn new(value: impl Into<String>, height: f64) -> Self {
        Self {
            value: value.into(),
            height,
            position: DVec3::ZERO,
            alignment_point: None,
            normal: DVec3::Z,
            rotation: 0.0,
            horizontal: Horizontal::Left,
            vertical: Vertical::Baseline,
            width_factor: None,
            oblique: None,
            is_backward: false,
            is_upside_down: false,
        }
    }

    /// The label that draws it, in black.
    pub fn convert(&self, style: &Style, fonts: &mut FontMap) -> Result<Converted> {
        super::check_length(&self.value)?;
        let mut writer = Writer::new(fonts.choose_for(style), style, style.is_vertical);
        let own_factor = std::mem::replace(&mut writer.format.font.width_factor, 1.0);
        let width_factor = own_factor * self.width_factor.map_or(writer.format.width_factor, or_one);
        let oblique = self.oblique.unwrap_or(style.oblique);
        // One line can be narrowed and slanted as a whole, which takes no span.
        (writer.format.width_factor, writer.format.oblique) = (1.0, if style.is_vertical { oblique } else { 0.0 });
        let mut rest = self.value.as_str();
        while let Some(code) = codes::next(&mut rest) {
            writer.code(if matches!(code, Code::Character('\n' | '\r' | '\t')) { Code::Character(' ') } else { code });
        }
        let pitch = VERTICAL_PITCH * writer.cap_height();
        let mut converted = writer.finish(self.height);
        let label = &mut converted.label;
        (label.width_factor, label.anchor) = (width_factor, self.anchor(style.is_vertical));
        if style.is_vertical {
            (label.align, label.line_height) = (Align::Center, Some(pitch));
        } else {
            label.slant = super::slant(oblique);
        }

        let (other, mut along) = (self.alignment_point.unwrap_or(self.position), DVec2::from_angle(self.rotation));
        let is_at_first_point = (self.horizontal, self.vertical) == (Horizontal::Left, Vertical::Baseline);
        let mut position = if is_at_first_point { self.position } else { other };
        let span = (other - self.position).truncate();
        if matches!(self.horizontal, Horizontal::Aligned | Horizontal::Fit) && span != DVec2::ZERO {
            let block = LaidOut::new(label.clone(), &Default::default())?.measure().block.size();
            let stretch = span.length() / if style.is_vertical { block.y } else { block.x };
            let is_narrowed = self.horizontal == Horizontal::Fit && !style.is_vertical;
            *if is_narrowed { &mut label.width_factor } else { &mut label.size } *=
                if stretch.is_normal() { stretch } else { 1.0 };
            along = if style.is_vertical { span.perp() } else { span }.normalize();
            let runs_back = if style.is_vertical { self.is_upside_down } else { self.is_backward };
            position = if runs_back { other } else { self.position };
        }
        let (plane, sign) = (object_axes(self.normal), |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 });
        label.position = plane * position;
        label.right = plane * along.extend(0.0) * sign(self.is_backward);
        label.up = plane * along.perp().extend(0.0) * sign(self.is_upside_down);
        Ok(converted)
    }

    fn anchor(&self, is_vertical: bool) -> Anchor {
        use Anchor::*;
        let column = match self.horizontal {
            Horizontal::Middle => return Center,
            Horizontal::Aligned | Horizontal::Fit if !is_vertical => return BaselineLeft,
            Horizontal::Center => 1,
            Horizontal::Right => 2,
            _ => 0,
        };
        let row = match self.vertical {
            // Each letter of vertical text is centred.
            Vertical::Baseline if is_vertical => [TopCenter, MiddleCenter, LastBaselineCenter],
            Vertical::Bottom if is_vertical => return BottomCenter,
            Vertical::Middle if is_vertical => return MiddleCenter,
            Vertical::Top if is_vertical => return TopCenter,
            Vertical::Baseline => [BaselineLeft, BaselineCenter, BaselineRight],
            Vertical::Bottom => [BottomLeft, BottomCenter, BottomRight],
            Vertical::Middle => [MiddleLeft, MiddleCenter, MiddleRight],
            Vertical::Top => [TopLeft, TopCenter, TopRight],
        };
        row[column]
    }
}
