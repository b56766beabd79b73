//! The 255 numbered colours of CAD programs.

use crate::Color;

/// The colours that depend on where a text stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colors {
    /// The text's own.
    pub text: Color,
    /// Colour 0, that of the block reference.
    pub by_block: Color,
    /// Colour 256, that of the layer.
    pub by_layer: Color,
    /// Colour 7: white on a dark canvas and black on a light one.
    pub foreground: Color,
}

impl Colors {
    /// The same for all four.
    pub const fn all(color: Color) -> Self {
        Self { text: color, by_block: color, by_layer: color, foreground: color }
    }

    pub(super) fn numbered(&self, index: u32) -> Color {
        match u8::try_from(index) {
            Ok(0) => self.by_block,
            Ok(index) => indexed_color(index).unwrap_or(self.foreground),
            Err(_) => self.by_layer,
        }
    }
}

/// The colour with this index. `None` for 0 and 7, which are [no fixed colour](Colors).
pub fn indexed_color(index: u8) -> Option<Color> {
    let grey = |level: u32| Color::hex(level * 0x01_01_01);
    Some(match index {
        0 | 7 => return None,
        1..=6 => shade(4 * (index - 1), 0),
        8 => grey(128),
        9 => grey(192),
        250.. => grey([51, 91, 132, 173, 214, 255][usize::from(index) - 250]),
        _ => shade(index / 10 - 1, index % 10),
    })
}

/// One of 24 hues. Even shades grow darker, and each odd one is the one before at half the saturation.
fn shade(hue: u8, shade: u8) -> Color {
    let top = [255.0, 204.0, 153.0, 127.0, 76.0][usize::from(shade / 2)];
    let bottom = 0.5 * top * f64::from(shade % 2);
    let [r, g, b] = [0.0, 8.0, 16.0].map(|peak: f64| {
        let from_peak = 12.0 - ((f64::from(hue) - peak).abs() - 12.0).abs();
        (bottom + (top - bottom) * (2.0 - from_peak / 4.0).clamp(0.0, 1.0)) as u8
    });
    Color { r, g, b, a: u8::MAX }
}
