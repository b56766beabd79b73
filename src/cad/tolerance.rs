//! Feature control frames: TOLERANCE.

use glam::DVec3;

use super::markup::Markup;
use super::writer::Writer;
use super::{Colors, Converted, FontMap, Style, axes_along};
use crate::{Color, Enclosure, Result};

/// A feature control frame. Its position and direction are in world coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// Such as `{\Fgdt;j}%%v{\Fgdt;n}0.1%%vA`, in which `%%v` parts cells and `^J` rows. Empty cells are left out.
    pub value: String,
    /// That of capitals. A row is twice as high.
    pub height: f64,
    /// The middle of the first row's left side.
    pub position: DVec3,
    /// The way that rows run.
    pub direction: DVec3,
    /// The extrusion direction.
    pub normal: DVec3,
}

impl Tolerance {
    /// A frame that starts at the origin.
    pub fn new(value: impl Into<String>, height: f64) -> Self {
        Self { value: value.into(), height, position: DVec3::ZERO, direction: DVec3::X, normal: DVec3::Z }
    }

    /// The label that draws it, in black.
    pub fn convert(&self, style: &Style, fonts: &mut FontMap) -> Result<Converted> {
        super::check_length(&self.value)?;
        let mut writer = Writer::new(fonts.choose_for(style), style, false);
        let mut markup = Markup {
            writer: &mut writer,
            fonts,
            colors: Colors::all(Color::BLACK),
            height: self.height,
            groups: Vec::new(),
        };
        let value = self.value.replace("%%V", "%%v").replace("^J", "\n").replace("\\P", "\n");
        for row in value.lines() {
            // A cell ends with a space that takes no room, so that the text of two does not run together.
            let (mut cell_start, row_start) = (None, markup.writer.end());
            for cell in row.split("%%v").filter(|cell| !cell.trim().is_empty()) {
                if let Some(start) = cell_start {
                    markup.writer.push(' ');
                    markup.writer.enclose(start, Enclosure::Cell);
                } else if row_start > 0 {
                    markup.writer.push('\n');
                }
                cell_start = Some(markup.writer.end());
                markup.read(cell)?;
            }
            cell_start.into_iter().for_each(|start| markup.writer.enclose(start, Enclosure::Cell));
        }
        let row_height = 2.0 * writer.cap_height();
        let mut converted = writer.finish(self.height);
        let label = &mut converted.label;
        [label.right, label.up] = axes_along(self.direction, self.normal);
        label.position = self.position - label.up * (0.5 * self.height);
        (label.line_height, label.exact_line_height) = (Some(row_height), true);
        Ok(converted)
    }
}
