//! Stacks lines one under another, and in columns.

use glam::DVec2;

use super::Setting;
use super::itemize::Item;

/// Lines set side by side. Each column is as wide as the label's wrapping width, and a form feed starts the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    /// The most that there are. The last takes all that is left.
    pub count: usize,
    /// The room between them, in the label's ems.
    pub gutter: f64,
    /// From the top of each to its last baseline, in the label's ems. The last height serves for the columns after it.
    pub heights: Vec<f64>,
}

/// How far a line reaches from its baseline. All are lengths, in the label's ems.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub cap_height: f64,
    pub ascent: f64,
    pub descent: f64,
    /// The shares of the distance to the baselines before and after.
    above: f64,
    below: f64,
}

impl Reach {
    /// Takes in an item whose baseline is `raise` above the line's. Only the capitals' height must be known first.
    #[inline]
    pub fn include(&mut self, item: &Item, raise: f64, setting: &Setting) {
        let (own, scale) = (item.cut.fonts[0].metrics(), item.own_scale);
        self.ascent = self.ascent.max(raise + scale * own.ascender);
        self.descent = self.descent.max(-raise - scale * own.descender);
        // A fallback may need more room than the label's own font, and gets it unless the line height was given.
        let (metrics, scale) = match setting.line_height {
            Some(_) => (setting.base.cut.fonts[0].metrics(), item.cut.scale),
            None => (item.font.metrics(), item.stretch.up.into()),
        };
        let pitch = scale * setting.line_height.unwrap_or(metrics.line_height);
        let above = pitch * metrics.ascender / (metrics.ascender - metrics.descender);
        self.above = self.above.max(above + raise);
        self.below = self.below.max(pitch - above - raise);
    }
}

#[derive(Default)]
pub(super) struct Flow {
    /// The top of the first line's capitals, which the first line of every column shares.
    pub top: f64,
    pub lowest_baseline: f64,
    pub column: usize,
    /// The last line's baseline, and its share of the distance to the next.
    last: Option<(f64, f64)>,
    pub ends_column: bool,
}

impl Flow {
    /// The left end of the next line's baseline.
    pub fn place(&mut self, reach: &Reach, setting: &Setting) -> DVec2 {
        let columns = setting.columns.zip(setting.wrap_width);
        let mut baseline = match (self.last, setting.line_height.filter(|_| setting.is_line_height_exact)) {
            (Some((last, _)), Some(pitch)) => last - pitch,
            (Some((last, below)), None) => last - below - reach.above,
            (None, _) => {
                self.top = reach.cap_height;
                0.0
            }
        };
        if let Some((columns, _)) =
            columns.filter(|(columns, _)| self.last.is_some() && self.column + 1 < columns.count)
        {
            let height = columns.heights.get(self.column).or(columns.heights.last());
            if self.ends_column || height.is_some_and(|height| self.top - baseline > height * (1.0 + 1e-6)) {
                (self.column, baseline) = (self.column + 1, self.top - reach.cap_height);
            }
        }
        (self.last, self.ends_column) = (Some((baseline, reach.below)), false);
        self.lowest_baseline = self.lowest_baseline.min(baseline);
        DVec2::new(columns.map_or(0.0, |(columns, width)| self.column as f64 * (width + columns.gutter)), baseline)
    }
}
