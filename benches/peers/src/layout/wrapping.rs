//! One long text, shaped and wrapped to a column, with every line kept.

use anyhow::{Result, ensure};
use cosmic_text::{Buffer, Metrics, Shaping, Wrap};
use quadink::{Label, Scene};

use crate::font::FontFile;
use crate::report::time;

const SIZE: f32 = 16.0;
const COLUMN: f32 = 40.0 * SIZE;

pub fn ours(font: &FontFile, text: &str) -> Result<f64> {
    let mut scene = Scene::new(font.quadink()?);
    time(|| Ok(scene.add(Label::new(text).size(SIZE.into()).wrap(COLUMN.into()))?))
}

pub fn theirs(font: &FontFile, text: &str) -> Result<f64> {
    let (mut system, attrs) = font.cosmic()?;
    let mut buffer = Buffer::new_empty(Metrics::new(SIZE, 1.2 * SIZE));
    buffer.set_wrap(Wrap::WordOrGlyph);
    // With a height, it would lay out only the first screenful.
    buffer.set_size(Some(COLUMN), None);
    let taken = time(|| {
        buffer.set_text(text, &attrs.as_attrs(), Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut system, false);
        Ok(())
    })?;
    ensure!(buffer.lines.iter().all(|line| line.layout_opt().is_some()), "cosmic-text left lines for later");
    Ok(taken)
}
