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

use super::geometry::Curve;
use super::{Form, FormHeader, Outline};

/// The piece follows one that lies right of the cell.
pub(super) const JOINS_AT_START: u32 = 1;
/// The piece leads into one that lies right of the cell.
pub(super) const JOINS_AT_END: u32 = 2;
/// The piece is the last of its list.
pub(super) const LAST: u32 = 4;

/// A very large glyph gets larger cells, not more. A patch counts them in bytes.
const MAX_CELLS_ACROSS: f64 = 160.0;
/// Coarse cells are made half the size of a box, which shortens their lists. Fine ones would gain only bulk.
const SPLIT_CELLS_BELOW: u16 = 64;
/// Room for rounding in a shader's idea of its box.
const SLACK: f64 = 1.02;

/// A draft's cells are at least this many ems wide.
const DRAFT_CELL: f64 = 1.0 / 16.0;

/// A piece that crosses a row, and the columns that list it.
#[derive(Clone, Default)]
struct Crossing {
    piece: u32,
    columns: Range<u32>,
}

pub(super) fn build(outline: &Outline, per_em: u16, is_draft: bool) -> Vec<u32> {
    let longest = outline.extent.max_element().max(1.0);
    let box_side = (1.0 / (f64::from(per_em) * outline.unit)).min(2.0 * longest);
    let side = if per_em < SPLIT_CELLS_BELOW { 0.5 * box_side } else { box_side };
    let least = if is_draft { DRAFT_CELL } else { f64::from(Form::SMALLEST_CELLS).recip() };
    let side = side.max(longest / MAX_CELLS_ACROSS).max(least / outline.unit);
    let (margin, per_unit) = (0.5 * box_side * SLACK, 1.0 / side);
    let grid = (outline.extent / side).ceil().as_uvec2().max(UVec2::ONE);

    // The squares, along one axis, whose boxes can touch `low..=high`.
    let touching = |low: f64, high: f64, count: u32| {
        (((low - margin) * per_unit) as u32).min(count - 1)..(((high + margin) * per_unit) as u32 + 1).min(count)
    };
    let heights = |row: u32| f64::from(row) * side - margin..f64::from(row + 1) * side + margin;
    let rows_of = |curve: &Curve| touching(curve.from.y.min(curve.to.y), curve.from.y.max(curve.to.y), grid.y);
    let mut rows = Buckets::default();
    rows.make_room(grid.y, outline.pieces.iter().map(|piece| rows_of(&piece.curve)));
    for (piece, curve) in (0..).zip(outline.pieces.iter().map(|piece| &piece.curve)) {
        let (low, high) = if curve.from.y < curve.to.y { (curve.from, curve.to) } else { (curve.to, curve.from) };
        let is_within = |y: f64| low.x != high.x && low.y < y && y < high.y;
        for row in rows_of(curve) {
            let Range { start, end } = heights(row);
            let a = if is_within(start) { curve.x_at(start) } else { low.x };
            let b = if is_within(end) { curve.x_at(end) } else { high.x };
            rows.push(row, Crossing { piece, columns: touching(a.min(b), a.max(b), grid.x) });
        }
    }

    let header = FormHeader::words(outline.bounds(), DVec2::splat(1.0 / (side * outline.unit)), grid, side);
    let mut encoder = Encoder::new(outline, header, grid);
    (0..grid.y).for_each(|row| encoder.row(row as usize, heights(row), rows.get(row as usize)));
    encoder.words
}

/// Numbered lists in one allocation, whose lengths are known before they are filled.
#[derive(Default)]
struct Buckets<T> {
    items: Vec<T>,
    /// Where each list starts, and then once it is filled, where the next does.
    marks: Vec<u32>,
}

impl<T: Clone + Default> Buckets<T> {
    /// Empties them. Each range is of lists that will get one item.
    fn make_room(&mut self, count: u32, ranges: impl Iterator<Item = Range<u32>>) {
        self.marks.clear();
        self.marks.resize(count as usize + 2, 0);
        for range in ranges {
            self.marks[range.start as usize + 1] = self.marks[range.start as usize + 1].wrapping_add(1);
            self.marks[range.end as usize + 1] = self.marks[range.end as usize + 1].wrapping_sub(1);
        }
        let (mut length, mut total) = (0_u32, 0);
        for mark in &mut self.marks[1..] {
            length = length.wrapping_add(std::mem::replace(mark, total));
            total += length;
        }
        self.items.resize(total as usize, T::default());
    }

    #[inline]
    fn push(&mut self, list: u32, item: T) {
        let mark = &mut self.marks[list as usize + 1];
        self.items[*mark as usize] = item;
        *mark += 1;
    }

    #[inline]
    fn get(&self, list: usize) -> &[T] {
        &self.items[self.marks[list] as usize..self.marks[list + 1] as usize]
    }
}

struct Encoder<'a> {
    outline: &'a Outline,
    /// From the header on.
    words: Vec<u32>,
    first_piece: u32,
    lists: Buckets<u32>,
    /// For each column, what the pieces that start there add to the cells on their left.
    wholes: Vec<i32>,
    /// For each piece in the current row, the first column that lists it.
    first_column: Vec<u32>,
}

impl<'a> Encoder<'a> {
    fn new(outline: &'a Outline, mut words: Vec<u32>, grid: UVec2) -> Self {
        let (pack, cells) = (|point: DVec2| point.x as u32 | (point.y as u32) << 16, grid.element_product());
        words.reserve(2 * cells as usize + 8 * outline.pieces.len());
        words.resize(FormHeader::WORDS + cells as usize, 0);
        outline.pieces.iter().for_each(|p| words.extend([p.curve.from, p.curve.control, p.curve.to].map(pack)));
        let (wholes, first_column) = (vec![0; grid.x as usize], vec![0; outline.pieces.len()]);
        Self { outline, words, first_piece: cells, lists: Buckets::default(), wholes, first_column }
    }

    fn row(&mut self, row: usize, heights: Range<f64>, crossings: &[Crossing]) {
        let columns = self.wholes.len();
        crossings.iter().for_each(|crossing| self.first_column[crossing.piece as usize] = crossing.columns.start);
        self.lists.make_room(columns as u32, crossings.iter().map(|crossing| crossing.columns.clone()));
        for crossing in crossings {
            let piece = &self.outline.pieces[crossing.piece as usize];
            let (start, end) = (piece.curve.from.y, piece.curve.to.y);
            self.wholes[crossing.columns.start as usize] +=
                i32::from(end >= heights.end) - i32::from(start >= heights.end);
            // A neighbour that shares a point within the row crosses the row too, so its column is current.
            let joins_before =
                |y: f64, neighbour: usize| if heights.contains(&y) { self.first_column[neighbour] } else { 0 };
            let (previous, next) = (joins_before(start, piece.previous), joins_before(end, piece.next));
            let entry = (self.first_piece + 3 * crossing.piece) << 8;
            for column in crossing.columns.clone() {
                let flags = u32::from(column < previous) * JOINS_AT_START + u32::from(column < next) * JOINS_AT_END;
                self.lists.push(column, entry | flags);
            }
        }
        let (mut whole, mut on_right) = (0, 0);
        for column in (0..columns).rev() {
            let cell = FormHeader::WORDS + row * columns + column;
            on_right = self.write_list(column, [on_right, if row > 0 { self.words[cell - columns] >> 8 } else { 0 }]);
            self.words[cell] = on_right << 8 | u32::from(whole as u8);
            whole += std::mem::take(&mut self.wholes[column]);
        }
    }

    /// The offset of a column's list, which is mostly that of one of its `neighbours`.
    #[inline]
    fn write_list(&mut self, column: usize, neighbours: [u32; 2]) -> u32 {
        let Some((&last, others)) = self.lists.get(column).split_last() else { return 0 };
        let is_same = |&offset: &u32| {
            let own = &self.words[FormHeader::WORDS + offset as usize..];
            offset > 0 && own.get(others.len()) == Some(&(last | LAST)) && own.iter().zip(others).all(|(a, b)| a == b)
        };
        neighbours.into_iter().find(is_same).unwrap_or_else(|| {
            let offset = (self.words.len() - FormHeader::WORDS) as u32;
            self.words.extend(others);
            self.words.push(last | LAST);
            offset
        })
    }
}
