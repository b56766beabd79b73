//! CAD text: the TEXT, MTEXT and TOLERANCE of DXF and DWG drawings, as labels. No drawing is read here.
//!
//! ```
//! use quadink::cad::{FontMap, MText, Style};
//!
//! let (mut fonts, style) = (FontMap::default(), Style::new("romans.shx"));
//! let bore = MText::new(r"%%c12{\H0.7x;\S+0.1^ -0.2;}", 3.5).convert(&style, &mut fonts)?;
//! assert_eq!(bore.text, "⌀12+0.1 -0.2");
//! quadink::Scene::default().add(bore.label)?;
//! # Ok::<(), quadink::Error>(())
//! ```

#![forbid(unsafe_code)]

mod codes;
mod font_map;
mod font_names;
mod markup;
mod mtext;
mod palette;
mod text;
mod tolerance;
mod writer;

use glam::{DMat3, DVec3};

pub use font_map::{FontMap, Substitution};
pub use mtext::{MText, MTextColumns};
pub use palette::{Colors, indexed_color};
pub use text::{Horizontal, Text, Vertical};
pub use tolerance::Tolerance;

use crate::{FaceStyle, Fonts, Label};

/// From one letter of vertical text to the next, in heights of a capital.
const VERTICAL_PITCH: f64 = 1.4;

/// A text style, as in a drawing's STYLE table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The font's file, such as `romans.shx` or `arial.ttf`. With no ending, it is a stroke font unless a family has that name.
    pub font: String,
    /// The font's family, for when the file is not named or not found.
    pub family: String,
    /// The weight and slope within that family.
    pub face: FaceStyle,
    /// The file of an SHX font for Asian characters.
    pub big_font: String,
    /// Fonts to use as they are, in place of all these names.
    pub fonts: Option<Fonts>,
    /// Widens or narrows the text.
    pub width_factor: f64,
    /// Leans the text to the right, in radians.
    pub oblique: f64,
    /// Whether each letter stands under the one before.
    pub is_vertical: bool,
}

impl Style {
    /// An upright style in the font of this file or family.
    pub fn new(font: impl Into<String>) -> Self {
        Self {
            font: font.into(),
            family: String::new(),
            face: FaceStyle::REGULAR,
            big_font: String::new(),
            fonts: None,
            width_factor: 1.0,
            oblique: 0.0,
            is_vertical: false,
        }
    }
}

/// A CAD text, ready for a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Converted {
    /// It lies on a plane, in world coordinates, and is never turned over to be read.
    pub label: Label,
    /// The content, with its codes resolved and its formatting dropped.
    pub text: String,
    /// Whether any font that it asks for was replaced.
    pub is_substituted: bool,
}

/// The axes of the object coordinate system with this extrusion direction, by DXF's arbitrary-axis rule.
pub fn object_axes(normal: DVec3) -> DMat3 {
    let z = normal.normalize_or(DVec3::Z);
    let x = if z.x.abs().max(z.y.abs()) < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DMat3::from_cols(x, z.cross(x), z)
}

/// The axes of text that runs along `direction` in the world, on a plane with this normal.
fn axes_along(direction: DVec3, normal: DVec3) -> [DVec3; 2] {
    let plane = object_axes(normal);
    let right = direction.reject_from_normalized(plane.z_axis).normalize_or(plane.x_axis);
    [right, plane.z_axis.cross(right)]
}

/// Files hold zero for a factor that was never set.
fn or_one(factor: f64) -> f64 {
    if factor == 0.0 { 1.0 } else { factor.abs() }
}

/// An oblique angle within a label's limits. Files hold 345° for a lean of 15° to the left.
fn slant(oblique: f64) -> f64 {
    oblique.tan().atan().clamp(-1.5, 1.5)
}

/// The longest value of a text, with its codes, in bytes.
const MAX_VALUE: usize = 2 << 20;

fn check_length(value: &str) -> crate::Result<()> {
    if value.len() > MAX_VALUE {
        return Err(crate::Error::Invalid(format!("a CAD text must be at most {} MiB", MAX_VALUE >> 20)));
    }
    Ok(())
}
