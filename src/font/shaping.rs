//! OpenType shaping of text in one font, script and direction.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use glam::DVec2;
use harfrust::font::Blob;
use harfrust::{Buffer, Direction, ShapeOptions, ShapePlan, ShaperFont};
use icu_properties::PropertyNamesShort;
use icu_properties::props::Script;
use rustc_hash::FxHashMap;

use super::Font;

/// A font's parsed layout tables, and the plans made from them: a plan costs more than shaping a label.
pub(super) struct Tables {
    font: harfrust::Font,
    plans: RwLock<FxHashMap<(Script, Direction), Arc<ShapePlan>>>,
}

impl Tables {
    pub fn new(data: Blob, index: u32) -> Option<Self> {
        Some(Self { font: harfrust::Font::new(data, index)?, plans: RwLock::default() })
    }

    pub fn glyph(&self, character: char) -> Option<u16> {
        let glyph = ShaperFont::new(&self.font).nominal_glyph(character.into())?;
        u16::try_from(glyph.to_u32()).ok().filter(|&glyph| glyph != 0)
    }

    fn plan(&self, script: Script, direction: Direction) -> Arc<ShapePlan> {
        if let Some(plan) = self.plans.read().unwrap_or_else(PoisonError::into_inner).get(&(script, direction)) {
            return plan.clone();
        }
        let tag = PropertyNamesShort::<Script>::new().get(script).and_then(|name| name.parse().ok());
        let plan = Arc::new(ShapePlan::new(&self.font, direction, tag, None, &[]));
        self.plans.write().unwrap_or_else(PoisonError::into_inner).insert((script, direction), plan.clone());
        plan
    }
}

/// A glyph from the shaper, measured in ems.
#[derive(Clone, Copy)]
pub(crate) struct ShapedGlyph {
    pub id: u16,
    /// Where its cluster starts in the text, in bytes.
    pub cluster: usize,
    pub advance: f64,
    pub offset: DVec2,
}

/// Working memory for shaping.
#[derive(Default)]
pub(crate) struct Shaper {
    buffer: Buffer,
    /// The last plan used, with its font's id. Threads that share a font would otherwise contend for its plans.
    plan: Option<((u32, Script, Direction), Arc<ShapePlan>)>,
}

impl Shaper {
    /// Appends the glyphs of `text[range]` to `out`, from left to right. The rest of `text` is context for joining.
    pub fn shape(
        &mut self,
        font: &Font,
        text: &str,
        range: Range<usize>,
        script: Script,
        right_to_left: bool,
        out: &mut Vec<ShapedGlyph>,
    ) {
        let (buffer, tables) = (&mut self.buffer, &font.0.shaping);
        let direction = if right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        let key = (font.0.id, script, direction);
        self.plan.take_if(|(last, _)| *last != key);
        let (_, plan) = self.plan.get_or_insert_with(|| (key, tables.plan(script, direction)));
        buffer.clear();
        buffer.push_str(&text[range.clone()]);
        buffer.set_pre_context(&text[..range.start]);
        buffer.set_post_context(&text[range.end..]);
        buffer.set_direction(direction);
        buffer.set_script(plan.script());
        harfrust::shape(&ShaperFont::new(&tables.font), buffer, ShapeOptions::new().plan(Some(plan)))
            .expect("the buffer is fresh, and has the plan's script and direction");
        let ems = |units: i32| f64::from(units) / font.0.units_per_em;
        out.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(glyph, at)| ShapedGlyph {
            id: u16::try_from(glyph.glyph_id).unwrap_or(0),
            cluster: range.start + glyph.cluster as usize,
            advance: ems(at.x_advance),
            offset: DVec2::new(ems(at.x_offset), ems(at.y_offset)),
        }));
    }
}
