//! Spreads a line out to fill its width.

use icu_properties::props::Script;

use super::Align;
use super::lines::Line;
use super::paragraph::Paragraph;

/// The room that justification adds to a line.
#[derive(Default)]
pub(super) struct Spread {
    pub total: f64,
    each: f64,
    /// The clusters that it may follow: those after the last tab, but for the last.
    among: std::ops::Range<usize>,
    is_everywhere: bool,
}

impl Spread {
    pub fn new(paragraph: &Paragraph, line: &Line, align: Align, is_last: bool, room: Option<f64>) -> Self {
        let is_everywhere = align == Align::Distribute;
        let Some(total) = room.filter(|&room| room > 0.0 && (is_everywhere || (align == Align::Justify && !is_last)))
        else {
            return Self::default();
        };
        let last_tab = line.shown.clone().rfind(|&index| paragraph.buffers.clusters[index].first == '\t');
        let among = last_tab.map_or(line.shown.start, |tab| tab + 1)..line.shown.end.saturating_sub(1);
        let trial = Self { total, each: 1.0, among, is_everywhere };
        let count: f64 = trial.among.clone().map(|index| trial.after(paragraph, index)).sum();
        if count == 0.0 { Self::default() } else { Self { each: total / count, ..trial } }
    }

    #[inline]
    pub fn after(&self, paragraph: &Paragraph, index: usize) -> f64 {
        use Script as S;
        let stretches = || {
            let (cluster, next) = (&paragraph.buffers.clusters[index], &paragraph.buffers.clusters[index + 1]);
            let has_no_spaces =
                [S::Han, S::Hiragana, S::Katakana, S::Bopomofo, S::Yi, S::Thai, S::Lao, S::Khmer, S::Myanmar];
            let is_space = cluster.hangs() || cluster.first == '\u{a0}';
            !next.is_glued
                && (is_space || self.is_everywhere || has_no_spaces.contains(&paragraph.item(cluster).script))
        };
        if self.among.contains(&index) && stretches() { self.each } else { 0.0 }
    }
}
