//! Cells: a grid whose squares each list the pieces that a pixel centred there can touch.
//!
//! A pixel's coverage is the signed area of its box that lies left of each piece. Pieces left of the cell, above or below
//! it add nothing. One to its right adds `height(end) - height(start)`, clamped to the box, and along a chain of such
//! pieces the sum telescopes. What remains is a whole number for the cell, and the heights at which chains meet listed
//! pieces. `shaders/cells.glsl` reads the result:
//!
//! | Words | Content |
//! |---|---|
//! | header | [`FormHeader`]; offsets count from its end |
//! | one a cell | `offset of its list << 8`, or zero for none; the whole number in the low byte |
//! | three a piece | start, control and end, each as `x + (y << 16)` |
//! | one a listed piece | `offset of the piece << 8`, and the flags below |

use std::ops::Range;

use glam::{DVec2, UVec2};
use rustc_hash::FxHashMap;

use super::{FormHeader, Outline};

/// The piece follows one that lies right of the cell.
pub(super) const JOINS_AT_START: u32 = 1;
/// The piece leads into one that lies right of the cell.
pub(super) const JOINS_AT_END: u32 = 2;
/// The piece is the last of its list.
pub(super) const LAST: u32 = 4;

/// A very large glyph gets larger cells, not more.
const MAX_CELLS_ACROSS: f64 = 160.0;
/// Coarse cells are made half the size of a box, which shortens their lists. Fine ones would gain only bulk.
const SPLIT_CELLS_BELOW: u16 = 64;
/// Room for rounding in a shader's idea of its box.
const SLACK: f64 = 1.02;

/// A piece that crosses a row, and the columns that list it.
struct Crossing {
    piece: usize,
    columns: Range<usize>,
}

pub(super) fn build(outline: &Outline, per_em: u16) -> Vec<u32> {
    let longest = outline.extent.max_element().max(1.0);
    let box_side = (1.0 / (f64::from(per_em) * outline.unit)).min(2.0 * longest);
    let side = (if per_em < SPLIT_CELLS_BELOW { 0.5 * box_side } else { box_side }).max(longest / MAX_CELLS_ACROSS);
    let margin = 0.5 * box_side * SLACK;
    let grid = (outline.extent / side).ceil().as_uvec2().max(UVec2::ONE);
    let (columns, rows) = (grid.x as usize, grid.y as usize);

    // The squares, along one axis, whose boxes can touch `low..=high`.
    let touching = |low: f64, high: f64, count: usize| {
        (((low - margin) / side) as usize).min(count - 1)..(((high + margin) / side) as usize + 1).min(count)
    };
    let heights = |row: usize| row as f64 * side - margin..(row + 1) as f64 * side + margin;
    let mut crossings: Vec<Vec<Crossing>> = (0..rows).map(|_| Vec::new()).collect();
    for (piece, curve) in outline.pieces.iter().map(|piece| piece.curve).enumerate() {
        let (low, high) = if curve.from.y < curve.to.y { (curve.from, curve.to) } else { (curve.to, curve.from) };
        for row in touching(low.y, high.y, rows) {
            let Range { start, end } = heights(row);
            let a = if low.y < start && start < high.y { curve.x_at(start) } else { low.x };
            let b = if low.y < end && end < high.y { curve.x_at(end) } else { high.x };
            crossings[row].push(Crossing { piece, columns: touching(a.min(b), a.max(b), columns) });
        }
    }

    let mut encoder = Encoder::new(outline, columns * rows);
    for (row, crossings) in crossings.iter().enumerate() {
        encoder.row(row * columns..(row + 1) * columns, heights(row), crossings);
    }
    let mut words = FormHeader::words(outline.bounds(), DVec2::splat(1.0 / (side * outline.unit)), grid, side);
    words.append(&mut encoder.words);
    words
}

struct Encoder<'a> {
    outline: &'a Outline,
    words: Vec<u32>,
    first_piece: usize,
    /// Where each distinct list was written: neighbouring cells mostly share one.
    lists: FxHashMap<Vec<u32>, u32>,
    list: Vec<u32>,
    /// For each piece in the current row, the first column that lists it.
    first_column: Vec<usize>,
}

impl<'a> Encoder<'a> {
    fn new(outline: &'a Outline, cells: usize) -> Self {
        let pack = |point: DVec2| point.x as u32 | (point.y as u32) << 16;
        let mut words = vec![0; cells];
        words.extend(outline.pieces.iter().flat_map(|p| [p.curve.from, p.curve.control, p.curve.to].map(pack)));
        let first_column = vec![0; outline.pieces.len()];
        Self { outline, words, first_piece: cells, lists: FxHashMap::default(), list: Vec::new(), first_column }
    }

    fn row(&mut self, cells: Range<usize>, heights: Range<f64>, crossings: &[Crossing]) {
        let mut changes = vec![0, cells.len()];
        for crossing in crossings {
            self.first_column[crossing.piece] = crossing.columns.start;
            changes.extend([crossing.columns.start, crossing.columns.end]);
        }
        changes.sort_unstable();
        changes.dedup();
        for alike in changes.windows(2) {
            let word = self.cell(alike[0], &heights, crossings);
            self.words[cells.start + alike[0]..cells.start + alike[1]].fill(word);
        }
    }

    fn cell(&mut self, column: usize, heights: &Range<f64>, crossings: &[Crossing]) -> u32 {
        let mut whole = 0;
        self.list.clear();
        for crossing in crossings {
            let piece = &self.outline.pieces[crossing.piece];
            let (start, end) = (piece.curve.from.y, piece.curve.to.y);
            if column < crossing.columns.start {
                whole += i32::from(end >= heights.end) - i32::from(start >= heights.end);
            } else if column < crossing.columns.end {
                // A neighbour that shares a point within the row crosses the row too, so its column is current.
                let joins = |y: f64, neighbour: usize| heights.contains(&y) && column < self.first_column[neighbour];
                let flags = u32::from(joins(start, piece.previous)) * JOINS_AT_START
                    + u32::from(joins(end, piece.next)) * JOINS_AT_END;
                self.list.push(((self.first_piece + 3 * crossing.piece) as u32) << 8 | flags);
            }
        }
        self.write_list() << 8 | u32::from(whole as u8)
    }

    fn write_list(&mut self) -> u32 {
        let Some(last) = self.list.last_mut() else { return 0 };
        *last |= LAST;
        if let Some(&offset) = self.lists.get(&self.list) {
            return offset;
        }
        let offset = self.words.len() as u32;
        self.words.extend(&self.list);
        self.lists.insert(self.list.clone(), offset);
        offset
    }
}
