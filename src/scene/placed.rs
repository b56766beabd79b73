//! A label as a scene keeps it: laid out, with all that it has in common with others stored once.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

use glam::{DMat2, DVec2, DVec3};
use rustc_hash::FxBuildHasher;

use super::label::Age;
use super::{Anchor, Content, Depth, Label, Measures, Surface, Units, Width};
use crate::font::OWN_PEN;
use crate::layout::{Layout, Rule, Run, Setting, TextStyle, Tint};
use crate::{Bounds, Carets, Color, Error, Fonts, Metrics, Result};

/// Lengths are kept far enough from the ends of `f64` for their products to be finite.
pub(super) const LONGEST: f64 = 1e30;

/// The fields that commonly differ from one label to the next.
macro_rules! own_fields {
    ($($visibility:vis $field:ident: $type:ty = $blank:expr),* $(,)?) => {
        #[derive(Clone, Debug)]
        pub(crate) struct Own { $($visibility $field: $type),* }

        impl Own {
            fn take_from(label: &mut Label) -> Self {
                Self { $($field: std::mem::replace(&mut label.$field, $blank)),* }
            }

            fn put_into(&self, label: &mut Label) {
                $(label.$field = self.$field;)*
            }
        }
    };
}

own_fields! {
    pub position: DVec3 = DVec3::ZERO,
    pub size: f64 = 0.0,
    pub rotation: f64 = 0.0,
    pub key: u64 = 0,
    pub(super) age: Age = Age(0),
    pub order: i32 = 0,
    pub priority: i32 = 0,
    pub group: u32 = 0,
    pub color: Color = Color::BLACK,
    pub highlighted: bool = false,
    pub visible: bool = true,
}

/// The rest of a label, with its own fields and its text left blank.
#[derive(Debug)]
pub(crate) struct Style {
    pub label: Label,
    /// The scene's fonts, which the label may not use.
    pub(super) default_fonts: Fonts,
    pub metrics: Metrics,
}

impl Style {
    /// A recently used equal of this style, or else a new one. A drawing has few, so this finds nearly all repeats.
    fn shared(label: &Label, default_fonts: &Fonts) -> Arc<Self> {
        const KEPT: usize = 16;
        thread_local!(static RECENT: RefCell<Vec<Weak<Style>>> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            let is_equal =
                |(_, style): &(usize, Arc<Self>)| style.label == *label && style.default_fonts == *default_fonts;
            let found = recent.iter().enumerate().filter_map(|(i, style)| Some((i, style.upgrade()?))).find(is_equal);
            if let Some((index, style)) = found {
                recent[..=index].rotate_right(1);
                return style;
            }
            let metrics = label.fonts.as_ref().unwrap_or(default_fonts)[0].metrics();
            let style = Arc::new(Self { label: label.clone(), default_fonts: default_fonts.clone(), metrics });
            recent.truncate(KEPT - 1);
            recent.insert(0, Arc::downgrade(&style));
            style
        })
    }

    fn fonts(&self) -> &Fonts {
        self.label.fonts.as_ref().unwrap_or(&self.default_fonts)
    }

    /// The width and height of an em, in the units of `size`.
    fn em(&self, size: f64) -> DVec2 {
        let by_cap_height = self.label.by_cap_height && self.is_text();
        DVec2::new(self.label.width_factor, 1.0) * if by_cap_height { size / self.metrics.cap_height } else { size }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.label.content, Content::Text(_))
    }

    pub fn is_in_pixels(&self) -> bool {
        self.label.units == Units::Pixels || matches!(self.label.surface, Surface::Pinned(_))
    }

    /// All that the layout of a text follows from, but the text.
    fn setting(&self, size: f64) -> Setting<'_> {
        let label = &self.label;
        let mut base = TextStyle::plain(self.fonts(), &label.features);
        (base.cut.letter_spacing, base.cut.language) = (label.letter_spacing, label.language.as_ref());
        base.rules = [label.underline, label.overline, label.strike_through];
        Setting {
            base,
            spans: &label.spans,
            by_cap_height: label.by_cap_height,
            wrap_width: label.wrap.map(|width| width / self.em(size).x),
            splits_words: label.split_words,
            line_height: label.line_height,
            is_line_height_exact: label.exact_line_height,
            align: label.align,
            tab_width: label.tab_width,
            max_lines: label.max_lines,
            columns: label.columns.as_ref(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub own: Own,
    pub style: Arc<Style>,
    text: Box<str>,
    pub layout: Layout,
}

impl Placed {
    /// Takes over the layout of `before` if that is still right.
    #[inline]
    pub fn new(mut label: Label, default_fonts: &Fonts, before: Option<&Self>) -> Result<Self> {
        label.check()?;
        let own = Own::take_from(&mut label);
        let text: Box<str> = match &mut label.content {
            Content::Text(text) => std::mem::take(text).into(),
            Content::Shape(_) => "".into(),
        };
        let style = Style::shared(&label, default_fonts);
        let (content, setting) = (&style.label.content, style.setting(own.size));
        let is_same = |old: &&Self| {
            old.text == text && old.style.label.content == *content && old.style.setting(old.own.size) == setting
        };
        let layout = match (before.filter(is_same), content) {
            (Some(unchanged), _) => unchanged.layout.clone(),
            (None, Content::Shape(shape)) => Layout::of_shape(shape),
            (None, Content::Text(_)) => Layout::of_text(&text, &setting)?,
        };
        let (em, drawn) = (style.em(own.size), layout.block.union(layout.ink()));
        // NaN fails these too.
        let is_within = |lengths: DVec2| lengths.abs().cmplt(DVec2::splat(LONGEST)).all();
        if ![em, em.recip(), layout.block.min, layout.block.max, drawn.min, drawn.max].into_iter().all(is_within) {
            return Err(Error::Invalid(format!(
                "a label's em and its extent in ems must be between {:e} and {LONGEST:e}",
                LONGEST.recip()
            )));
        }
        Ok(Self { own, style, text, layout })
    }

    pub(super) fn label(&self) -> Label {
        let mut label = self.style.label.clone();
        self.own.put_into(&mut label);
        if let Content::Text(text) = &mut label.content {
            text.push_str(&self.text);
        }
        label
    }

    /// Sorts from back to front.
    pub(super) fn rank(&self) -> Rank {
        (self.own.order, self.own.key, self.own.age.0)
    }

    pub fn depth(&self) -> Depth {
        if matches!(self.style.label.surface, Surface::Pinned(_)) { Depth::OnTop } else { self.style.label.depth }
    }

    /// A number that is as good as random, and is the same whenever the label is.
    pub fn seed(&self) -> u32 {
        FxBuildHasher.hash_one(self.own.position.to_array().map(f64::to_bits)) as u32
    }

    /// The middle of the text, in the layout's ems.
    pub(super) fn middle(&self) -> DVec2 {
        self.layout.ink().union(Bounds::around([self.layout.block.center()])).center()
    }

    /// The colour of a run or a rule, within a group of that colour, if any.
    pub fn color(&self, tint: Tint, group: Option<Color>) -> Color {
        let own = group.unwrap_or(self.own.color);
        match tint {
            _ if self.own.highlighted => self.style.label.highlight_color,
            Tint::Label => own,
            Tint::Span(color) => group.unwrap_or(color),
            Tint::Palette(color) => color.with_alpha((u16::from(color.a) * u16::from(own.a) / 255) as u8),
        }
    }

    /// From the layout's ems to the label's surface, in the units of its size. Text that is about to be mirrored leans the
    /// other way.
    pub fn shape_on_surface(&self, is_mirrored: bool) -> DMat2 {
        let (em, slant) = (self.em(), self.style.label.slant * if is_mirrored { -1.0 } else { 1.0 });
        let lean = if slant == 0.0 { 0.0 } else { em.y * slant.tan() };
        let upright = DMat2::from_cols_array(&[em.x, 0.0, lean, em.y]);
        if self.own.rotation == 0.0 { upright } else { DMat2::from_angle(self.own.rotation) * upright }
    }

    fn top_and_last_baseline(&self) -> [f64; 2] {
        let (layout, cap_height) = (&self.layout, self.style.metrics.cap_height);
        if self.style.is_text() {
            layout.top_and_last_baseline(cap_height)
        } else {
            [layout.block.max.y, layout.block.min.y]
        }
    }

    /// The anchor, in the layout's ems.
    pub fn anchor(&self) -> DVec2 {
        use Anchor::*;
        let (block, anchor, [top, last_baseline]) =
            (self.layout.block, self.style.label.anchor, self.top_and_last_baseline());
        let x = match anchor {
            BaselineLeft => 0.0,
            TopLeft | MiddleLeft | BottomLeft | LastBaselineLeft => block.min.x,
            BaselineCenter | TopCenter | MiddleCenter | BottomCenter | LastBaselineCenter | Center => block.center().x,
            BaselineRight | TopRight | MiddleRight | BottomRight | LastBaselineRight => block.max.x,
        };
        let y = match anchor {
            BaselineLeft | BaselineCenter | BaselineRight => 0.0,
            TopLeft | TopCenter | TopRight => top,
            MiddleLeft | MiddleCenter | MiddleRight => top.midpoint(last_baseline),
            BottomLeft | BottomCenter | BottomRight => block.min.y,
            LastBaselineLeft | LastBaselineCenter | LastBaselineRight => last_baseline,
            Center => top.midpoint(block.min.y),
        };
        DVec2::new(x, y)
    }

    /// A width in ems, where a logical pixel is `pixel` ems.
    pub fn in_ems(&self, width: Width, pixel: f64) -> f64 {
        match width {
            Width::Pixels(pixels) => pixels * pixel,
            Width::Ems(ems) => ems,
            Width::Units(units) => units / self.em().y,
        }
    }

    /// The width in ems of the label's pen, if it has one, for text of `scale` ems.
    fn given_pen(&self, scale: f64, pixel: f64) -> Option<f64> {
        let pen = self.style.label.pen?;
        Some(
            self.in_ems(pen, pixel)
                .min(scale * if matches!(pen, Width::Pixels(_)) { Label::MAX_PIXEL_PEN } else { Label::MAX_HALO }),
        )
    }

    /// The width in ems of the pen for a run of a stroke font.
    pub fn pen_width(&self, run: &Run, pixel: f64) -> f64 {
        self.given_pen(run.stretch.up.into(), pixel).unwrap_or(OWN_PEN * f64::from(run.stretch.up))
    }

    /// How many times heavier the pen makes a run.
    pub fn pen_weight(&self, run: &Run, pixel: f64) -> f32 {
        if run.source.is_stroked() { (self.pen_width(run, pixel) / OWN_PEN) as f32 / run.stretch.up } else { 1.0 }
    }

    /// How far the pen may reach beyond the layout's ink, in ems.
    pub(super) fn pen_reach(&self, pixel: f64) -> DVec2 {
        let Some(pen) = self.style.label.pen else { return DVec2::ZERO };
        let tallest = (self.layout.block.size().y / self.style.metrics.cap_height).max(1.0);
        0.5 * self.in_ems(pen, pixel).min(tallest * Label::MAX_HALO) / DVec2::new(self.style.label.width_factor, 1.0)
    }

    /// The rules of a label in a stroke font are drawn with its pen.
    pub fn rule_box(&self, rule: &Rule, pixel: f64) -> Bounds {
        let thickness = rule.bounds.size().min_element();
        let pen = self.given_pen(thickness / OWN_PEN, pixel).filter(|_| self.style.fonts()[0].is_stroke_font());
        pen.map_or(rule.bounds, |pen| rule.bounds.grown(DVec2::splat(0.5 * (pen - thickness))))
    }

    /// The halo's width in ems, where a logical pixel is `pixel` ems.
    pub fn halo_width(&self, pixel: f64) -> f64 {
        self.style.label.halo.map_or(0.0, |halo| self.in_ems(halo.width, pixel).min(Label::MAX_HALO))
    }

    /// What a mask fills and a frame goes round: the ink, and the lines from their capitals to their descenders.
    pub fn padded_box(&self) -> Bounds {
        let mut lines = self.layout.block;
        lines.max.y = self.top_and_last_baseline()[0];
        lines.union(self.marks()).grown(DVec2::splat(self.style.label.padding))
    }

    /// The box of the glyphs and the rules.
    fn marks(&self) -> Bounds {
        self.layout.rules().iter().fold(self.layout.ink(), |all, rule| all.union(rule.bounds))
    }

    /// The box of all that is drawn but a leader, in ems, where a logical pixel is `pixel` ems.
    pub fn outer_box(&self, pixel: f64) -> Bounds {
        let label = &self.style.label;
        let text = self.marks().grown(self.pen_reach(pixel) + self.halo_width(pixel));
        if label.mask.is_none() && label.frame.is_none() {
            return text;
        }
        let frame = label.frame.map_or(0.0, |frame| self.in_ems(frame.width, pixel));
        text.union(self.padded_box().grown(DVec2::splat(frame)))
    }

    pub(super) fn measure(&self) -> Measures<'_> {
        let (anchor, em) = (self.anchor(), self.em());
        let (scaled, reports) = (|bounds: Bounds| bounds.moved(-anchor).scaled(em), self.layout.reports());
        Measures {
            ink: scaled(self.layout.ink()),
            block: scaled(self.layout.block),
            outer: scaled(self.outer_box(if self.style.is_in_pixels() { 1.0 / em.y } else { 0.0 })),
            lines: self.layout.lines().len(),
            missing: &reports.missing,
            uncolored: &reports.uncolored,
            is_cut_short: reports.is_cut_short,
        }
    }

    pub(super) fn carets(&self) -> Carets {
        Layout::carets(&self.text, &self.style.setting(self.own.size), self.anchor(), self.em())
    }

    /// The width and height of an em, in the units of the label's size.
    pub(super) fn em(&self) -> DVec2 {
        self.style.em(self.own.size)
    }
}

pub(super) type Rank = (i32, u64, u64);
