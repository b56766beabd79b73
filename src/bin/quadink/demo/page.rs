//! A page of prose, with notes too small to see.

use glam::DVec2;
use quadink::{Align, Anchor, Result};

use super::sheet::{INK, MARGIN, PAPER, RED, SHEET, Sheet, caption, text};

pub const WORDS: &str = "On the Shape of Letters";

const COLUMNS: [&str; 3] = [
    "A letter has no size. The punchcutter knew otherwise, and filed each one afresh for every body of type; but what he \
     left in steel we now keep as a few dozen curves, and a curve is the same curve whether it spans a hair or a \
     harbour.\n\tA screen, on the other hand, is nothing but size. It has so many squares across and so many down, \
     and of each it asks one question: how much of you is ink? The usual reply is to paint every letter once, small, \
     and to stamp that picture wherever it is wanted. This is quick, and it serves until the reader leans closer.",
    "\tThere is a more patient way. Take three points, and let a parabola leave the first for the second, think better \
     of it, and arrive at the third. Archimedes found that the space under such an arch is just two thirds of the \
     triangle that holds it. With that fact, and the rule for a trapezoid, the share of any square that lies within a \
     letter can be worked out in full.\n\tNothing is stamped, so nothing blurs. The page may be turned, laid flat or \
     seen from across the room, and the fine strokes of the figures fade evenly, as they would in print.",
    "\tWhat remains is thrift. A headline is mostly solid ink and bare paper, and is best cut into triangles. In a \
     footnote every square holds a little of everything, and it is cheaper to look the answer up. Between the two lies \
     ordinary reading matter, where each square need only ask the few curves that pass nearby.\n\tThe reader should \
     notice none of this. The test of the work is that one may go as close as one likes, even to the full stop below, \
     and find that there is still something to read.",
];

/// Each is set in a disc that lies in the one before, and is read at a hundred times its magnification.
const NOTES: [&str; 3] = [
    "You have come\na hundred times closer.\nThere is another\nfull stop below.",
    "Ten thousand times.\nThe page is now\nas wide as a town,\nand its edges are as sharp.",
    "Finis",
];

pub fn compose(sheet: &mut Sheet, title: &str) -> Result<()> {
    const GUTTER: f64 = 40.0;
    let (middle, measure) = (SHEET.x / 2.0, SHEET.x - 2.0 * MARGIN);
    sheet.running_head("PAGE")?;
    sheet.show_words(measure, text(title, 84.0, middle, 164.0).anchor(Anchor::BaselineCenter))?;
    let subtitle = text("and how much of a pixel they cover", 28.0, middle, 218.0).anchor(Anchor::BaselineCenter);
    sheet.show(subtitle.fonts(sheet.kit.italic.clone()).color(RED))?;

    let width = (measure - 2.0 * GUTTER) / 3.0;
    // A wide font is set smaller, so that the columns end above the full stop.
    let alphabet = sheet.subject.add(text("abcdefghijklmnopqrstuvwxyz", 1.0, 0.0, 0.0))?;
    let size = (69.0 / sheet.subject.measure(alphabet)?.block.size().x.max(1.0).sqrt()).min(20.5);
    sheet.subject.remove(alphabet)?;
    for (column, prose) in (0..).zip(COLUMNS) {
        let left = MARGIN + f64::from(column) * (width + GUTTER);
        sheet.show(text(prose, size, left, 286.0).wrap(width).line_height(1.36).align(Align::Justify))?;
    }

    let (mut center, mut diameter) = (DVec2::new(middle, 694.0), 7.0);
    sheet.mark(caption("zoom in here", middle, 720.0).size(11.0).anchor(Anchor::BaselineCenter))?;
    for (note, [ground, letters]) in NOTES.into_iter().zip([[RED, PAPER], [PAPER, INK], [RED, PAPER]]) {
        sheet.show(sheet.kit.dot(center, diameter).color(ground).highlight_color(ground))?;
        let size = diameter / if note.contains('\n') { 13.0 } else { 3.0 };
        let label = text(note, size, center.x, center.y).anchor(Anchor::MiddleCenter).align(Align::Center);
        sheet.show_within(
            0.8 * diameter,
            label.fonts(sheet.kit.italic.clone()).color(letters).highlight_color(letters),
        )?;
        center.y += 0.3 * diameter;
        diameter /= 100.0;
    }
    Ok(())
}
