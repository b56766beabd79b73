//! The line breaker.

use std::ops::Range;

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;
use smallvec::SmallVec;

use super::paragraph::{Cluster, Paragraph};

/// Lets text fit the width that it was measured to have, whatever the rounding.
const TOLERANCE: f64 = 1e-9;

/// The clusters of each line. Spaces at a break belong to neither line, and a word wider than a line is split.
pub(super) fn fill(paragraph: &Paragraph, text: &str, width: Option<f64>) -> SmallVec<[Range<usize>; 2]> {
    let clusters = &paragraph.clusters;
    let mut lines = SmallVec::<[Range<usize>; 2]>::new();
    let mut start = 0;
    if let Some(width) = width {
        let may_break = opportunities(paragraph, text);
        let (mut next, mut pen, mut last_break) = (0, 0.0, 0);
        while let Some(cluster) = clusters.get(next) {
            if may_break[next] {
                last_break = next;
            }
            pen = paragraph.advance(cluster, pen);
            if pen > width + TOLERANCE && next > start && !hangs(cluster) {
                let end = if last_break > start { last_break } else { next };
                lines.push(start..end);
                (start, next, pen) = (end, end, 0.0);
            } else {
                next += 1;
            }
        }
    }
    lines.push(start..clusters.len());
    if width.is_some() {
        for line in &mut lines {
            line.end -= clusters[line.clone()].iter().rev().take_while(|cluster| hangs(cluster)).count();
        }
    }
    lines
}

fn hangs(cluster: &Cluster) -> bool {
    matches!(cluster.first, ' ' | '\t' | '\u{3000}')
}

/// For each cluster, whether a line may start with it.
fn opportunities(paragraph: &Paragraph, text: &str) -> Vec<bool> {
    // No hyphen would be drawn at a soft hyphen, so it is no place to break.
    let breaks = LineSegmenter::new_auto(LineBreakOptions::default()).segment_str(text);
    let mut breaks = breaks.filter(|&at| !text[..at].ends_with('\u{ad}')).peekable();
    let is_break = |cluster: &Cluster| {
        while breaks.next_if(|&at| at < cluster.start).is_some() {}
        breaks.peek() == Some(&cluster.start)
    };
    paragraph.clusters.iter().map(is_break).collect()
}
