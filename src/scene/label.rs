use glam::{DVec2, DVec3};

use crate::layout::{Layout, Setting};
use crate::{Align, Color, Error, Fonts, Result, Shape};

/// What a label shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Plain text. Line ends of any kind start a new line.
    Text(String),
    /// A filled path.
    Shape(Shape),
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
}

/// Some text, its place and its style: a plain value. The methods set the fields of the same name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// What to draw.
    pub content: Content,
    /// Fonts to use in place of the scene's.
    pub fonts: Option<Fonts>,
    /// Where the anchor lies, in world coordinates.
    pub position: DVec3,
    /// The direction of the baseline. Its length stretches the text.
    pub right: DVec3,
    /// The direction of upright stems. Its length stretches the text, and it need not be square to `right`.
    pub up: DVec3,
    /// World units to the em.
    pub size: f64,
    /// The point that lies at `position`.
    pub anchor: Anchor,
    /// The width at which lines wrap, in the units of `size`.
    pub wrap: Option<f64>,
    /// The distance between baselines, in ems; by default, what the first font asks for.
    pub line_height: Option<f64>,
    /// How lines of different lengths line up.
    pub align: Align,
    /// The colour when not highlighted.
    pub color: Color,
    /// The colour when highlighted.
    pub highlight_color: Color,
    /// Chooses between the two colours.
    pub highlighted: bool,
    /// A label is drawn over those of a lower order, and over older ones of its own.
    pub order: i32,
}

macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

impl Label {
    /// The longest text that a label takes, in bytes.
    pub const MAX_TEXT: usize = 16 << 20;

    /// Black text or a black shape, one unit to the em, at the origin of the xy plane with y up.
    pub fn new(content: impl Into<Content>) -> Self {
        Self {
            content: content.into(),
            fonts: None,
            position: DVec3::ZERO,
            right: DVec3::X,
            up: DVec3::Y,
            size: 1.0,
            anchor: Anchor::default(),
            wrap: None,
            line_height: None,
            align: Align::default(),
            color: Color::BLACK,
            highlight_color: Color::hex(0xe0_4a_1f),
            highlighted: false,
            order: 0,
        }
    }

    setters! {
        size: f64, anchor: Anchor, wrap: f64, line_height: f64, align: Align,
        color: Color, highlight_color: Color, highlighted: bool, order: i32,
    }

    /// Sets [`position`](Self::position).
    #[must_use]
    pub fn at(self, position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets [`right`](Self::right) and [`up`](Self::up).
    #[must_use]
    pub fn axes(self, right: DVec3, up: DVec3) -> Self {
        Self { right, up, ..self }
    }

    /// Sets [`fonts`](Self#structfield.fonts) to a font or a list of them.
    #[must_use]
    pub fn fonts(self, fonts: impl Into<Fonts>) -> Self {
        Self { fonts: Some(fonts.into()), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let sizes = [("size", Some(self.size)), ("wrapping width", self.wrap), ("line height", self.line_height)];
        let is_bad = |value: f64| !(value.is_finite() && value > 0.0);
        let problem = if let Some((name, _)) = sizes.iter().find(|(_, value)| value.is_some_and(is_bad)) {
            format!("a label's {name} must be a positive number")
        } else if ![self.position, self.right, self.up].iter().all(|vector| vector.is_finite()) {
            "a label's position and axes must be finite".into()
        } else if matches!(&self.content, Content::Text(text) if text.len() > Self::MAX_TEXT) {
            format!("a label's text must be at most {} MiB", Self::MAX_TEXT >> 20)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    fn wrap_in_ems(&self) -> Option<f64> {
        self.wrap.map(|width| width / self.size)
    }

    pub(super) fn lays_out_like(&self, other: &Self) -> bool {
        let setting = |label: &Self| (label.wrap_in_ems(), label.line_height, label.align);
        self.content == other.content && self.fonts == other.fonts && setting(self) == setting(other)
    }

    pub(super) fn lay_out(&self, default_fonts: &Fonts) -> Layout {
        match &self.content {
            Content::Shape(shape) => Layout::of_shape(shape),
            Content::Text(text) => {
                let fonts = self.fonts.as_ref().unwrap_or(default_fonts);
                let line_height = self.line_height.unwrap_or(fonts[0].metrics().line_height);
                Layout::of_text(text, fonts, Setting { wrap_width: self.wrap_in_ems(), line_height, align: self.align })
            }
        }
    }

    /// The anchor, in the layout's ems.
    pub(super) fn anchor_point(&self, layout: &Layout, default_fonts: &Fonts) -> DVec2 {
        use Anchor::*;
        let block = layout.block;
        let (top, last_baseline) = match self.content {
            Content::Shape(_) => (block.max.y, block.min.y),
            Content::Text(_) => {
                let metrics = self.fonts.as_ref().unwrap_or(default_fonts)[0].metrics();
                (metrics.cap_height, block.min.y - metrics.descender)
            }
        };
        let x = match self.anchor {
            BaselineLeft => 0.0,
            TopLeft | MiddleLeft | BottomLeft => block.min.x,
            BaselineCenter | TopCenter | MiddleCenter | BottomCenter => block.center().x,
            BaselineRight | TopRight | MiddleRight | BottomRight => block.max.x,
        };
        let y = match self.anchor {
            BaselineLeft | BaselineCenter | BaselineRight => 0.0,
            TopLeft | TopCenter | TopRight => top,
            MiddleLeft | MiddleCenter | MiddleRight => top.midpoint(last_baseline),
            BottomLeft | BottomCenter | BottomRight => block.min.y,
        };
        DVec2::new(x, y)
    }
}
