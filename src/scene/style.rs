//! The choices that a label is made of.

use crate::{Color, Shape};

/// What a label shows.
#[derive(Clone, Debug)]
pub enum Content {
    /// Plain text. Line ends of any kind start a new line.
    Text(String),
    /// A filled path.
    Shape(Shape),
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // Every label's style is compared with its text taken out, and `memcmp` is slow on a dangling pointer.
            (Self::Text(a), Self::Text(b)) => {
                if a.is_empty() {
                    b.is_empty()
                } else {
                    a == b
                }
            }
            (Self::Shape(a), Self::Shape(b)) => a == b,
            _ => false,
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Shape> for Content {
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}

/// The point of a label that lies at its position.
///
/// The top is that of the first line's capitals, the bottom is the last line's descender, and the middle is halfway
/// from the top to the last baseline. A shape is anchored by its box, except that `BaselineLeft` is its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each name says it all")]
pub enum Anchor {
    #[default]
    BaselineLeft,
    BaselineCenter,
    BaselineRight,
    TopLeft,
    TopCenter,
    TopRight,
    MiddleLeft,
    MiddleCenter,
    MiddleRight,
    BottomLeft,
    BottomCenter,
    BottomRight,
    LastBaselineLeft,
    LastBaselineCenter,
    LastBaselineRight,
    /// Halfway from the top to the bottom.
    Center,
}

/// What a label lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surface {
    /// A plane in the model, through its position and along its axes.
    #[default]
    Plane,
    /// The screen, at the place and depth of its position: it always faces the camera.
    Screen,
    /// A corner of the viewport. Its position is then in pixels from there, with y up, and so is its size.
    Pinned(Corner),
}

/// A corner of the viewport, or of the whole image when that is drawn in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each name says it all")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// What a label's size is measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Units {
    /// Those of the model, so that the label grows as the camera comes closer.
    #[default]
    Model,
    /// Logical pixels, which the camera's scale factor turns into the device's.
    Pixels,
}

/// What the host's depth buffer does to a label. Labels never write depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Nothing: the label is over the model.
    #[default]
    OnTop,
    /// It hides what is behind the model. A label that lies on a face is not hidden by that face.
    Tested,
    /// It fades what is behind the model.
    Dimmed,
}

/// A width that follows the screen or the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// Logical pixels.
    Pixels(f64),
    /// Ems of the label.
    Ems(f64),
    /// The units of the label's size: for most labels, the model's.
    Units(f64),
}

impl Width {
    pub(super) fn number(self) -> f64 {
        let (Self::Pixels(number) | Self::Ems(number) | Self::Units(number)) = self;
        number
    }
}

/// A halo, a frame or a leader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub color: Color,
    /// Its width.
    pub width: Width,
}
