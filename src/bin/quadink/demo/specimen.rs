//! A type specimen.

use quadink::{Anchor, Result};

use super::sheet::{MARGIN, RED, SHEET, Sheet, caption, text};

pub const WORDS: &str = "Sphinx of black quartz, judge my vow";

const REPERTOIRE: [&str; 6] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "abcdefghijklmnopqrstuvwxyz fi ffl ß æ œ",
    "ΑΒΓΔΘΛΞΠΣΦΨΩ αβγδεζηθλξπσφψω",
    "БГДЖЗИЛФЦЧШЯ бгджзилфцчшя",
    "0123456789 & § ¶ † ‡ ¿? ¡! « » @",
    "⌀12 ±0.1 × 45° R2.5 M8",
];

pub fn compose(sheet: &mut Sheet, words: &str) -> Result<()> {
    let (column, right) = (664.0, SHEET.x - MARGIN);
    sheet.running_head("SPECIMEN")?;
    sheet.show_within(390.0, text("Qa", 320.0, MARGIN - 12.0, 300.0))?;
    sheet.show_within(
        165.0,
        text("&", 230.0, 618.0, 300.0).anchor(Anchor::BaselineRight).fonts(sheet.kit.italic.clone()).color(RED),
    )?;
    for (row, letters) in (0..).zip(REPERTOIRE) {
        sheet.show_within(right - column, text(letters, 31.0, column, 122.0 + 50.0 * f64::from(row)))?;
    }

    sheet.rule(MARGIN, right, 412.0)?;
    let mut baseline = 422.0;
    for size in [66.0, 48.0, 34.0, 24.0, 17.0, 12.0, 8.0, 5.0, 3.0] {
        baseline += f64::max(size * 1.02, 9.0) + 8.0;
        let line = text(words, size, MARGIN + 44.0, baseline);
        match size {
            66.0 => sheet.show_words(f64::INFINITY, line)?,
            48.0 => _ = sheet.show(line.fonts(sheet.kit.italic.clone()).color(RED))?,
            _ => _ = sheet.show(line)?,
        }
        sheet.mark(caption(&size.to_string(), MARGIN + 18.0, baseline).size(11.0).anchor(Anchor::BaselineRight))?;
    }
    let note = "Every letter here is drawn from its curves, afresh in each frame. Large ones are triangles, middling ones \
                are cells, and small ones come from a table of areas. Zoom in and out, and try to find the joins.";
    sheet.show(text(note, 17.0, 864.0, 640.0).fonts(sheet.kit.italic.clone()).wrap(right - 864.0).line_height(1.35))?;
    Ok(())
}
