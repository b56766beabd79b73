use glam::{DVec2, DVec3};

use super::placed::LONGEST;
use super::{Anchor, Content, Corner, Depth, Stroke, Surface, Units, Width};
use crate::{Align, Color, Columns, Error, Features, Fonts, Language, Result, Span};

/// Some text, its place and its style: a plain value. Most methods set the field of the same name.
///
/// Labels are drawn from back to front by [`order`](Self#structfield.order), then by [`key`](Self#structfield.key), and
/// then from the oldest to the newest. A label read back from a scene keeps its age, so adding it again restores it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// What to draw.
    pub content: Content,
    /// The host's own name for the label.
    pub key: u64,
    /// Fonts to use in place of the scene's.
    pub fonts: Option<Fonts>,

    /// Where the anchor lies.
    pub position: DVec3,
    /// What the label lies on.
    pub surface: Surface,
    /// On a plane, the direction of the baseline. Its length stretches the text.
    pub right: DVec3,
    /// On a plane, the direction of upright stems. Its length stretches the text; it need not be square to `right`.
    pub up: DVec3,
    /// The point that lies at `position`.
    pub anchor: Anchor,
    /// Moves the label on the screen, in logical pixels with y up.
    pub offset: DVec2,
    /// Turns the label anticlockwise about its anchor, in radians.
    pub rotation: f64,
    /// Turns the label over, in its own place, where it would be seen mirrored or upside down.
    pub keep_readable: bool,
    /// Hides the label when its plane faces away.
    pub hide_from_behind: bool,
    /// Puts the start of an upright, pixel-sized label on a corner of the device's pixels. By default, only if pinned.
    pub snap: Option<bool>,

    /// The height of the em, or of capitals.
    pub size: f64,
    /// Whether `size` is that of capitals, as in CAD.
    pub by_cap_height: bool,
    /// What `size` and `wrap` are in.
    pub units: Units,
    /// Widens or narrows the text.
    pub width_factor: f64,
    /// Leans the text to the right, in radians.
    pub slant: f64,
    /// The width at which lines wrap.
    pub wrap: Option<f64>,
    /// Whether a word that is wider than that is split. If not, it sticks out.
    pub split_words: bool,
    /// The most lines to show. If there are more, the last ends with an ellipsis.
    pub max_lines: Option<usize>,
    /// Sets the lines of a label that wraps in columns.
    pub columns: Option<Columns>,
    /// The distance between baselines, in ems; by default, what the fonts ask for.
    pub line_height: Option<f64>,
    /// Whether that distance holds even around larger text, which otherwise gets room in proportion.
    pub exact_line_height: bool,
    /// Room to add between letters, in ems.
    pub letter_spacing: f64,
    /// The distance between tab stops, in ems.
    pub tab_width: f64,
    /// OpenType features to turn on or off.
    pub features: Features,
    /// The language of the text.
    pub language: Option<Language>,
    /// Other styles for ranges of the text.
    pub spans: Vec<Span>,
    /// How lines of different lengths line up.
    pub align: Align,

    /// The colour when not highlighted.
    pub color: Color,
    /// The colour of all of the text when highlighted.
    pub highlight_color: Color,
    /// Whether the label is highlighted.
    pub highlighted: bool,
    /// The pen for stroke fonts; by default, a twelfth as wide as the capitals are high. It is never wider than
    /// [`MAX_HALO`](Self::MAX_HALO) or, if in pixels, than [`MAX_PIXEL_PEN`](Self::MAX_PIXEL_PEN).
    pub pen: Option<Width>,
    /// A border behind the glyphs. It is never wider than [`MAX_HALO`](Self::MAX_HALO).
    pub halo: Option<Stroke>,
    /// Fills the label's box.
    pub mask: Option<Color>,
    /// A line around the label's box.
    pub frame: Option<Stroke>,
    /// The room between the text and its mask or frame, in ems.
    pub padding: f64,
    /// A line from the label's box to its position, for a label with an offset.
    pub leader: Option<Stroke>,
    /// A rule under each line.
    pub underline: bool,
    /// A rule over each line.
    pub overline: bool,
    /// A rule through each line.
    pub strike_through: bool,

    /// What the host's depth buffer does to the label.
    pub depth: Depth,
    /// A label is drawn over those of a lower order.
    pub order: i32,
    /// In decluttering, a label gives way to those of a higher priority. One of [`ALWAYS`](Self::ALWAYS) never does.
    pub priority: i32,
    /// The group, or layer, that the label is in.
    pub group: u32,
    /// Whether the label is drawn and can be picked.
    pub visible: bool,
    pub(super) age: Age,
}

/// When a label was first added to a scene; zero until then. It is no part of the label's value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Age(pub u64);

impl PartialEq for Age {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

macro_rules! stroke_setters {
    ($($field:ident),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, color: Color, width: Width) -> Self {
            Self { $field: Some(Stroke { color, width }), ..self }
        }
    )*};
}

impl Label {
    /// The longest text that a label takes, in bytes.
    pub const MAX_TEXT: usize = 16 << 20;
    /// The most spans that cover one character.
    const MAX_SPAN_DEPTH: usize = 256;
    /// The widest halo, in ems.
    pub const MAX_HALO: f64 = 1.0 / 3.0;
    /// The most ems that a pen in pixels takes, so that small text does not clot.
    pub const MAX_PIXEL_PEN: f64 = 1.0 / 8.0;
    /// The priority of a label that decluttering never hides.
    pub const ALWAYS: i32 = i32::MAX;

    /// Black text or a black shape, one unit to the em, at the origin of the xy plane with y up.
    pub fn new(content: impl Into<Content>) -> Self {
        Self {
            content: content.into(),
            key: 0,
            fonts: None,
            position: DVec3::ZERO,
            surface: Surface::Plane,
            right: DVec3::X,
            up: DVec3::Y,
            anchor: Anchor::BaselineLeft,
            offset: DVec2::ZERO,
            rotation: 0.0,
            keep_readable: false,
            hide_from_behind: false,
            snap: None,
            size: 1.0,
            by_cap_height: false,
            units: Units::Model,
            width_factor: 1.0,
            slant: 0.0,
            wrap: None,
            line_height: None,
            split_words: true,
            max_lines: None,
            columns: None,
            exact_line_height: false,
            letter_spacing: 0.0,
            tab_width: 2.0,
            features: Features::default(),
            language: None,
            spans: Vec::new(),
            align: Align::Start,
            color: Color::BLACK,
            highlight_color: Color::hex(0xe0_4a_1f),
            highlighted: false,
            pen: None,
            halo: None,
            mask: None,
            frame: None,
            padding: 0.15,
            leader: None,
            underline: false,
            overline: false,
            strike_through: false,
            depth: Depth::OnTop,
            order: 0,
            priority: 0,
            group: 0,
            visible: true,
            age: Age(0),
        }
    }

    crate::setters! {
        key: u64, surface: Surface, anchor: Anchor, rotation: f64, keep_readable: bool, hide_from_behind: bool, snap: bool,
        size: f64, units: Units, width_factor: f64, slant: f64, wrap: f64, line_height: f64, align: Align,
        split_words: bool, max_lines: usize, columns: Columns, exact_line_height: bool, letter_spacing: f64, tab_width: f64,
        features: Features, language: Language,
        color: Color, highlight_color: Color, highlighted: bool, pen: Width, mask: Color, padding: f64,
        underline: bool, overline: bool, strike_through: bool,
        depth: Depth, order: i32, priority: i32, group: u32, visible: bool,
    }

    stroke_setters!(halo, frame, leader);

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

    /// Sets [`offset`](Self#structfield.offset).
    #[must_use]
    pub fn offset(self, pixels: impl Into<DVec2>) -> Self {
        Self { offset: pixels.into(), ..self }
    }

    /// Sizes the label by the height of its capitals.
    #[must_use]
    pub fn cap_height(self, size: f64) -> Self {
        Self { size, by_cap_height: true, ..self }
    }

    /// Pins the label by one of its corners to the same corner of the viewport, `inset` logical pixels in from it.
    #[must_use]
    pub fn pinned(self, corner: Corner, inset: impl Into<DVec2>) -> Self {
        let (anchor, inward) = match corner {
            Corner::TopLeft => (Anchor::TopLeft, [1.0, -1.0]),
            Corner::TopRight => (Anchor::TopRight, [-1.0, -1.0]),
            Corner::BottomLeft => (Anchor::BottomLeft, [1.0, 1.0]),
            Corner::BottomRight => (Anchor::BottomRight, [-1.0, 1.0]),
        };
        let position = (inset.into() * DVec2::from(inward)).extend(0.0);
        Self { surface: Surface::Pinned(corner), units: Units::Pixels, anchor, position, ..self }
    }

    /// Sets [`fonts`](Self#structfield.fonts) to a font or a list of them.
    #[must_use]
    pub fn fonts(self, fonts: impl Into<Fonts>) -> Self {
        Self { fonts: Some(fonts.into()), ..self }
    }

    /// Adds to [`spans`](Self::spans).
    #[must_use]
    pub fn span(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        let sizes = [
            ("size", Some(self.size)),
            ("width factor", Some(self.width_factor)),
            ("wrapping width", self.wrap),
            ("line height", self.line_height),
            ("tab width", Some(self.tab_width)),
            ("limit on lines", self.max_lines.map(|lines| lines as f64)),
        ];
        let is_bad = |value: f64| !(value > 0.0 && value < LONGEST);
        let strokes = [self.halo, self.frame, self.leader].into_iter().flatten();
        let mut widths = strokes.map(|stroke| stroke.width).chain(self.pen).map(Width::number).chain([self.padding]);
        let place = [self.position, self.right, self.up, self.offset.extend(self.rotation)];
        let problem = if let Some((name, _)) = sizes.iter().find(|(_, value)| value.is_some_and(is_bad)) {
            format!("a label's {name} must be a positive number under {LONGEST:e}")
        } else if !place.iter().all(|vector| vector.abs().cmplt(DVec3::splat(LONGEST)).all()) {
            format!("a label's position, axes, offset and rotation must be numbers within {LONGEST:e}")
        } else if !(-1.5..=1.5).contains(&self.slant) {
            "a label's slant must be within 1.5 radians of upright".into()
        } else if widths.any(|width| width != 0.0 && is_bad(width)) {
            "a label's padding, pen, halo, frame and leader must be zero or a positive number wide".into()
        } else if !(self.letter_spacing.abs() < Span::LONGEST && self.spans.iter().all(Span::is_sound)) {
            "a label's letter spacing, or a size, slant or length in one of its spans, is out of range".into()
        } else if self.spans.len() > Self::MAX_SPAN_DEPTH && Span::depth(&self.spans) > Self::MAX_SPAN_DEPTH {
            format!("at most {} of a label's spans may overlap", Self::MAX_SPAN_DEPTH)
        } else if self.columns.as_ref().is_some_and(|columns| !(0.0..Span::LONGEST).contains(&columns.gutter)) {
            "the gutter between a label's columns must be zero or a positive number".into()
        } else if matches!(&self.content, Content::Text(text) if text.len() > Self::MAX_TEXT) {
            format!("a label's text must be at most {} MiB", Self::MAX_TEXT >> 20)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }
}
