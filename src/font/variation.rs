//! The other instances of a font: along its axes, in another weight or slope, or in another palette.

use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider, Tag};

use super::Font;
use super::sfnt::Extras;
use crate::{Error, Result};

/// From this weight up, a face is bold.
const BOLD_FROM: u16 = 600;
/// Names are cut to this many characters, and their list to this many instances.
const LONGEST_NAME: usize = 256;
const MOST_INSTANCES: usize = 4096;

/// An axis of a variable font, in the units that its designer chose.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Such as `wght`, without the spaces that pad a short one.
    pub tag: String,
    /// The least value.
    pub min: f32,
    /// The greatest value.
    pub max: f32,
    /// The value in this instance.
    pub value: f32,
    /// Such as "Weight".
    pub name: String,
    pub(super) raw_tag: Tag,
}

impl Axis {
    pub(super) fn of(font: &FontRef, axis: &skrifa::Axis) -> Self {
        Self {
            tag: axis.tag().to_string().trim_end().into(),
            min: axis.min_value(),
            max: axis.max_value(),
            value: axis.default_value(),
            name: string(font, axis.name_id()),
            raw_tag: axis.tag(),
        }
    }

    fn set(&mut self, value: f32) {
        self.value = value.min(self.max).max(self.min);
    }
}

pub(super) fn string(font: &FontRef, id: StringId) -> String {
    font.localized_strings(id)
        .english_or_first()
        .map(|name| name.chars().take(LONGEST_NAME).collect())
        .unwrap_or_default()
}

/// The weight and slope of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FaceStyle {
    /// From 1 to 1000, as in CSS.
    pub weight: u16,
    /// Italic or oblique.
    pub italic: bool,
}

impl FaceStyle {
    /// Upright, of weight 400.
    pub const REGULAR: Self = Self { weight: 400, italic: false };
    /// Upright, of weight 700.
    pub const BOLD: Self = Self { weight: 700, italic: false };

    /// The weight that a word such as `light` or `SemiBold` stands for.
    pub fn weight_named(word: &str) -> Option<u16> {
        Some(match word.to_lowercase().replace(['-', ' '], "").as_str() {
            "thin" | "hairline" => 100,
            "extralight" | "ultralight" => 200,
            "light" => 300,
            "regular" | "normal" | "book" | "roman" => 400,
            "medium" => 500,
            "semibold" | "demibold" => 600,
            "bold" => 700,
            "extrabold" | "ultrabold" => 800,
            "black" | "heavy" => 900,
            _ => return None,
        })
    }
}

impl Font {
    /// The axes of a variable font.
    pub fn axes(&self) -> &[Axis] {
        self.instance().map_or(&[], |own| &own.axes)
    }

    /// This font with one axis moved, as far toward `value` as it goes.
    pub fn with_axis(&self, tag: &str, value: f32) -> Result<Self> {
        let mut axes = self.axes().to_vec();
        match axes.iter_mut().find(|axis| axis.tag == tag.trim_end()) {
            Some(_) if value.is_nan() => return Err(self.refusal(format!("the value of {tag:?} is not a number"))),
            Some(axis) => axis.set(value),
            None => return Err(self.refusal(format!("it has no axis {tag:?}"))),
        }
        Ok(self.varied(axes, self.extras()))
    }

    /// The names that a variable font gives to some of its instances.
    pub fn instance_names(&self) -> Vec<String> {
        let Some(tables) = self.tables() else { return Vec::new() };
        tables
            .named_instances()
            .iter()
            .take(MOST_INSTANCES)
            .map(|instance| string(&tables, instance.subfamily_name_id()))
            .collect()
    }

    /// One of [those instances](Self::instance_names), named in any letter case.
    pub fn with_instance(&self, name: &str) -> Result<Self> {
        let (names, tables) = (self.instance_names(), self.tables());
        let key = |name: &str| name.to_lowercase().replace(['-', ' '], "");
        let found = names.iter().position(|own| key(own) == key(name)).and_then(|at| tables?.named_instances().get(at));
        let found = found.ok_or_else(|| self.refusal(format!("it has no instance {name:?}, but {names:?}")))?;
        let mut axes = self.axes().to_vec();
        axes.iter_mut().zip(found.user_coords()).for_each(|(axis, value)| axis.set(value));
        Ok(self.varied(axes, self.extras()))
    }

    /// The weight and slope that this font has.
    pub fn style(&self) -> FaceStyle {
        let (own, extras) = (self.face_style(), self.extras());
        let axis = |tag: &str| self.axes().iter().find(|axis| axis.tag == tag).map(|axis| axis.value);
        let weight = axis("wght").map_or(own.weight, |weight| weight as u16);
        let leans = axis("ital").is_some_and(|italic| italic >= 0.5) || axis("slnt").is_some_and(|slant| slant < 0.0);
        FaceStyle {
            weight: if extras.is_emboldened { FaceStyle::BOLD.weight } else { weight },
            italic: own.italic || leans || extras.is_slanted,
        }
    }

    /// This font as near to `style` as it goes: along its axes or, where it has none, thickened and slanted.
    /// A stroke font is unchanged.
    #[must_use]
    pub fn styled(&self, style: FaceStyle) -> Self {
        let (mut axes, mut has) = (self.axes().to_vec(), self.face_style());
        let has_italic_axis = axes.iter().any(|axis| axis.tag == "ital");
        for axis in &mut axes {
            match axis.tag.as_str() {
                "wght" => axis.set(style.weight.into()),
                "ital" => axis.set(u8::from(style.italic).into()),
                "slnt" if !has_italic_axis => axis.set(if style.italic { -14.0 } else { 0.0 }),
                _ => continue,
            }
            match axis.tag.as_str() {
                "wght" => has.weight = axis.value as u16,
                _ => has.italic |= axis.value != 0.0,
            }
        }
        let extras = Extras {
            is_emboldened: style.weight >= BOLD_FROM && has.weight < BOLD_FROM,
            is_slanted: style.italic && !has.italic,
            ..self.extras()
        };
        self.varied(axes, extras)
    }

    /// How many palettes the font has for its colour glyphs.
    pub fn palette_count(&self) -> u16 {
        self.tables().map_or(0, |tables| tables.color_palettes().len())
    }

    /// This font with its colour glyphs in another palette. They are numbered from zero.
    pub fn with_palette(&self, palette: u16) -> Result<Self> {
        let count = self.palette_count();
        if palette >= count {
            return Err(
                self.refusal(format!("it has no palette {palette}: they are numbered from 0, and it has {count}"))
            );
        }
        Ok(self.varied(self.axes().to_vec(), Extras { palette, ..self.extras() }))
    }

    fn varied(&self, axes: Vec<Axis>, extras: Extras) -> Self {
        let other = self.instance().filter(|own| axes != own.axes || extras != own.extras);
        other.map_or_else(|| self.clone(), |own| own.face.instance(axes, extras))
    }

    fn tables(&self) -> Option<FontRef<'_>> {
        Some(self.instance()?.face.tables())
    }

    fn extras(&self) -> Extras {
        self.instance().map(|own| own.extras).unwrap_or_default()
    }

    fn face_style(&self) -> FaceStyle {
        self.instance().map_or(FaceStyle::REGULAR, |own| own.face.style)
    }

    pub(super) fn refusal(&self, reason: String) -> Error {
        Error::Font { name: self.name().into(), reason }
    }
}
