//! OpenType and AAT shaping of text in one font, script and direction.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use glam::DVec2;
use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShapePlan, ShaperFont, Tag};
use icu_properties::PropertyNamesShort;
use icu_properties::props::Script;
use skrifa::instance::NormalizedCoord;

use super::{Features, Font, Kind, Language, synthetic};

const MOST_PLANS: usize = 64;

/// All that shaping follows from, but the font and the text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Writing {
    pub script: Script,
    pub is_right_to_left: bool,
    /// Letters that are spaced out take no optional ligatures.
    pub is_spaced: bool,
    pub features: Features,
    pub language: Option<Language>,
}

struct Plan {
    writing: Writing,
    features: Vec<Feature>,
    plan: ShapePlan,
}

/// A font's parsed layout tables, and the plans made from them: a plan costs more than shaping a label.
pub(super) struct Tables {
    pub font: harfrust::Font,
    plans: RwLock<Vec<Arc<Plan>>>,
}

impl Tables {
    pub fn new(font: harfrust::Font) -> Self {
        Self { font, plans: RwLock::default() }
    }

    pub fn coordinates(&self) -> &[NormalizedCoord] {
        self.font.normalized_coords()
    }

    fn plan(&self, writing: &Writing) -> Arc<Plan> {
        let is_it = |plan: &&Arc<Plan>| plan.writing == *writing;
        if let Some(plan) = self.plans.read().unwrap_or_else(PoisonError::into_inner).iter().find(is_it) {
            return plan.clone();
        }
        let script = PropertyNamesShort::<Script>::new().get(writing.script).and_then(|name| name.parse().ok());
        let direction = if writing.is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        let language = writing.language.as_ref().and_then(|language| harfrust::Language::new(language.as_str()));
        let unligated = [b"liga", b"clig"].map(|tag| Feature::new(Tag::new(tag), 0, ..));
        let features = [if writing.is_spaced { &unligated[..] } else { &[] }, writing.features.all()].concat();
        let plan = ShapePlan::new(&self.font, direction, script, language.as_ref(), &features);
        let plan = Arc::new(Plan { writing: writing.clone(), features, plan });
        let mut plans = self.plans.write().unwrap_or_else(PoisonError::into_inner);
        plans.truncate(MOST_PLANS - 1);
        plans.insert(0, plan.clone());
        plan
    }
}

/// A glyph from the shaper, measured in ems.
#[derive(Clone, Copy)]
pub(crate) struct ShapedGlyph {
    pub id: u16,
    /// Where its cluster starts in the text, in bytes.
    pub cluster: u32,
    pub advance: f64,
    pub offset: DVec2,
}

/// Working memory for shaping.
#[derive(Default)]
pub(crate) struct Shaper {
    buffer: Buffer,
    /// The last plan used, with its font's id. Threads that share a font would otherwise contend for its plans.
    plan: Option<(u64, Arc<Plan>)>,
}

impl Shaper {
    /// Appends the glyphs of `text[range]` to `out`, from left to right. The rest of `text` is context for joining.
    pub fn shape(
        &mut self,
        font: &Font,
        text: &str,
        range: Range<usize>,
        writing: &Writing,
        out: &mut Vec<ShapedGlyph>,
    ) {
        let (buffer, instance) = match &font.0.kind {
            Kind::Outlines(instance) => (&mut self.buffer, instance),
            Kind::Strokes(strokes) => {
                return strokes.shape(&text[range.clone()], range.start, writing.is_right_to_left, out);
            }
        };
        self.plan.take_if(|(id, plan)| *id != font.id() || plan.writing != *writing);
        let Plan { plan, features, .. } =
            &*self.plan.get_or_insert_with(|| (font.id(), instance.shaping.plan(writing))).1;
        buffer.clear();
        buffer.push_str(&text[range.clone()]);
        buffer.set_pre_context(&text[..range.start]);
        buffer.set_post_context(&text[range.end..]);
        buffer.set_direction(plan.direction());
        buffer.set_script(plan.script());
        buffer.set_language(plan.language().cloned());
        harfrust::shape(
            &ShaperFont::new(&instance.shaping.font),
            buffer,
            ShapeOptions::new().plan(Some(plan)).features(features),
        )
        .expect("the buffer is fresh, and has the plan's script and direction");

        let ems = |units: i32| f64::from(units) / instance.face.units_per_em;
        let bolder = if instance.extras.is_emboldened { synthetic::BOLD } else { 0.0 };
        let slant = if instance.extras.is_slanted { synthetic::SLANT } else { 0.0 };
        out.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(glyph, at)| {
            let is_mark = at.x_advance == 0;
            let centering = if is_mark && !writing.is_right_to_left { -bolder } else { 0.0 };
            ShapedGlyph {
                id: u16::try_from(glyph.glyph_id).unwrap_or(0),
                cluster: range.start as u32 + glyph.cluster,
                advance: ems(at.x_advance) + if is_mark { 0.0 } else { bolder },
                offset: DVec2::new(ems(at.x_offset) + slant * ems(at.y_offset) + centering, ems(at.y_offset)),
            }
        }));
    }
}
