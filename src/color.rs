use std::str::FromStr;

use glam::Vec3;

use crate::Error;

/// An sRGB colour with straight alpha, as in CSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: u8::MAX }
    }

    /// The same colour at another opacity.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// Red, green and blue in linear light.
    pub(crate) fn to_linear(self) -> Vec3 {
        let decode = |c: f32| if c > 0.04045 { ((c + 0.055) / 1.055).powf(2.4) } else { c / 12.92 };
        Vec3::from([self.r, self.g, self.b].map(|channel| decode(f32::from(channel) / 255.0)))
    }

    /// The colour as the shaders take it, with its opacity multiplied by `opacity`.
    pub(crate) fn packed(self, opacity: f32) -> u32 {
        u32::from_le_bytes([self.r, self.g, self.b, (f32::from(self.a) * opacity + 0.5) as u8])
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }
}

/// Parses any CSS colour, such as `tomato`, `#fc08` or `rgb(0 0 0 / 50%)`.
impl FromStr for Color {
    type Err = Error;

    fn from_str(css: &str) -> Result<Self, Error> {
        let color = csscolorparser::parse(css).map_err(|_| Error::Invalid(format!("{css:?} is not a CSS colour")))?;
        let [r, g, b, a] = color.to_rgba8();
        Ok(Self { r, g, b, a })
    }
}
