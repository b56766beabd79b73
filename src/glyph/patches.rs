//! Patches: a few upright boxes that hold every cell with ink. Drawn in place of its one quad, they spare a large glyph
//! the pixels of its counters and corners.

use std::ops::Range;

use super::FormHeader;

/// Rows of cells in a band. Thinner bands hug the ink more closely, but make more quads.
const BAND: usize = 8;
/// A shorter gap, in cells, is not worth a quad.
const LEAST_GAP: usize = 6;

/// A word for each patch of these cells, with a byte each for its first column and row and for those after its last.
pub(super) fn of(words: &[u32]) -> Vec<u32> {
    let grid = FormHeader::of(words).grid as usize;
    let (columns, rows) = (grid & 0xffff, grid >> 16);
    let mut patches: Vec<[u8; 4]> = Vec::new();
    for (band, cells) in words[FormHeader::WORDS..][..columns * rows].chunks(BAND * columns).enumerate() {
        let (bottom, top) = ((BAND * band) as u8, rows.min(BAND * (band + 1)) as u8);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for column in (0..columns).filter(|&column| cells[column..].iter().step_by(columns).any(|&cell| cell != 0)) {
            match spans.last_mut().filter(|last| column < last.end + LEAST_GAP) {
                Some(last) => last.end = column + 1,
                None => spans.push(column..column + 1),
            }
        }
        for [left, right] in spans.into_iter().map(|span| [span.start as u8, span.end as u8]) {
            match patches.iter_mut().find(|below| [below[0], below[2], below[3]] == [left, right, bottom]) {
                Some(below) => below[3] = top,
                None => patches.push([left, bottom, right, top]),
            }
        }
    }
    patches.into_iter().map(u32::from_le_bytes).collect()
}
