//! Lists a label's glyphs and their halos, with the form that each is drawn from.

use arrayvec::ArrayVec;
use glam::{DVec2, UVec2};

use super::Fallback;
use super::cache::{Resident, RunKey, Status};
use super::coat::Coat;
use super::collect::{Collector, Seen};
use super::detail::{self, Detail};
use super::records::{IS_PATCHES, IS_SINGLE, IS_SOLID, Placement};
use super::target::Program;
use crate::glyph::Form;
use crate::layout::{PlacedGlyph, Run, Stretch};
use crate::scene::Visibility;
use crate::{Bounds, DebugView, Technique};

/// A run whose boxes differ more than this in size is sized up glyph by glyph.
const LEAST_EVENNESS: f64 = 0.8;
/// Above this many pixels an em, most of a run may be out of view, and `f32` would blur a glyph's place in it.
const MAX_SHARED_SCALE: f64 = 300.0;

impl Collector<'_> {
    pub(super) fn runs(&mut self, seen: &Seen) {
        let (placed, projection) = (seen.placed, &seen.projection);
        let halo = placed.halo_width(projection.pixel);
        let halo = placed.style.label.halo.filter(|_| halo > 0.0).map(|stroke| (stroke.color, halo));
        // Without perspective, one choice serves all the text of one size.
        let mut uniform = None;
        let technique = self.technique;
        let mut detail_over = |ink: Bounds, stretch: Stretch| {
            let choose = || Detail::choose(&projection.footprints(ink).within(stretch), technique);
            uniform.take_if(|(last, _)| *last != stretch || !projection.is_affine());
            uniform.get_or_insert_with(|| (stretch, choose())).1
        };
        for halo in halo.map(Some).into_iter().chain([None]) {
            for (index, run) in (0..).zip(&placed.layout.runs) {
                self.run(seen, index, run, Coat::new(seen, run, halo), &mut detail_over);
            }
        }
    }

    fn run(
        &mut self,
        seen: &Seen,
        index: u32,
        run: &Run,
        coat: Coat,
        detail_over: &mut impl FnMut(Bounds, Stretch) -> Option<Detail>,
    ) {
        let (projection, grow) = (&seen.projection, coat.reach);
        let visibility = projection.visibility(run.ink.grown(grow));
        // Text too small to read has no halo.
        let color = (coat.halo == 0.0).then_some(coat.color);
        if visibility == Visibility::None
            || self
                .box_as_bar(seen, run.ink, color, (run.density() * coat.weight).min(1.0), index, run.stretch.up)
                .is_some()
        {
            return;
        }
        let glyphs = seen.placed.layout.glyphs(run);
        let is_visible = |glyph: &PlacedGlyph| {
            visibility == Visibility::Whole || projection.visibility(run.ink_of(glyph).grown(grow)) != Visibility::None
        };
        let (Some(first), Some(last)) = (glyphs.iter().position(is_visible), glyphs.iter().rposition(is_visible))
        else {
            return;
        };
        let is_shared = |detail: &Detail| {
            detail.evenness >= LEAST_EVENNESS
                && detail.scale <= MAX_SHARED_SCALE
                && !(detail.is_patched && coat.is_filled())
        };
        let shared = detail_over(run.ink.grown(grow), run.stretch).filter(is_shared);
        if shared
            .and_then(|detail| self.whole_run(seen, index, run, first as u32..last as u32 + 1, coat, &detail))
            .is_none()
        {
            for glyph in glyphs[first..=last].iter().filter(|glyph| is_visible(glyph)) {
                if let Some(detail) = detail_over(run.ink_of(glyph).grown(grow), run.stretch) {
                    self.glyph(seen, run, glyph, coat, &detail);
                }
            }
        }
    }

    /// Lists the `shown` glyphs of a run from its copy in the heap. `None` if they must be listed one by one.
    fn whole_run(
        &mut self,
        seen: &Seen,
        index: u32,
        run: &Run,
        shown: std::ops::Range<u32>,
        coat: Coat,
        detail: &Detail,
    ) -> Option<()> {
        let (layout, forms) = (&seen.placed.layout, coat.forms(seen, detail));
        let is_forced = self.technique != Technique::Auto && coat.is_filled();
        if forms[0] == Form::Mesh || (is_forced && detail.wanted != Some(forms[0])) {
            return None;
        }
        let key = RunKey { layout: layout.id, run: index, forms };
        let (address, seconds) = self.cache.find_run(&key).or_else(|| self.store_run(key, run, layout.glyphs(run)))?;
        if is_forced && seconds != 0 {
            return None;
        }
        let count = shown.len() as u32;
        let second_count = (seconds >> shown.start << (32 - count)).count_ones();
        self.count(coat, forms[0], count - second_count);
        self.count(coat, forms[1], second_count);
        let program = if second_count == 0 { self.program(seen, forms[0], detail) } else { Program::AnyQuad };
        let placement =
            Placement { content: address + 3 * shown.start, ..self.place_glyphs(seen, run, run.origin, coat, detail) };
        self.list.push_quads(program, self.debugged(placement, forms[usize::from(second_count == count)]), count);
        Some(())
    }

    fn store_run(&mut self, key: RunKey, run: &Run, glyphs: &[PlacedGlyph]) -> Option<(u32, u32)> {
        let (mut words, mut seconds) = (ArrayVec::<[u32; 3], 32>::new(), 0);
        for (index, glyph) in glyphs.iter().enumerate() {
            if let (form, Status::Resident(resident)) = self.find(run, glyph, key.forms) {
                seconds |= u32::from(form != key.forms[0]) << index;
                words.push([glyph.position.x.to_bits(), glyph.position.y.to_bits(), resident.address]);
            }
        }
        if words.len() == glyphs.len() { self.cache.add_run(key, &words, seconds) } else { None }
    }

    fn find(&mut self, run: &Run, glyph: &PlacedGlyph, [first, second]: [Form; 2]) -> (Form, Status) {
        let can_wait = self.technique == Technique::Auto
            && matches!(second, Form::Cells { .. })
            && detail::is_worth_drafting(first);
        match self.cache.find_or_postpone(&run.source, glyph.id, first, can_wait) {
            Status::Refused => (second, self.cache.find_or_postpone(&run.source, glyph.id, second, can_wait)),
            status => (first, status),
        }
    }

    /// Cells that are right for a glyph whose own form is postponed: any of nearly that level that it has, or else a draft.
    fn draft(&mut self, run: &Run, glyph: &PlacedGlyph, detail: &Detail) -> (Form, Status) {
        self.stats.drafts += 1;
        let mut near = detail::coarser_cells(detail.cells).take(6);
        near.find_map(|form| Some((form, Status::Resident(self.cache.find_resident(&run.source, glyph.id, form)?))))
            .unwrap_or_else(|| {
                let draft = detail::draft(detail.cells);
                (draft, self.cache.find(&run.source, glyph.id, draft))
            })
    }

    fn glyph(&mut self, seen: &Seen, run: &Run, glyph: &PlacedGlyph, coat: Coat, detail: &Detail) {
        let found = self.find(run, glyph, coat.forms(seen, detail));
        let (form, resident) = match if found.1 == Status::Postponed { self.draft(run, glyph, detail) } else { found } {
            (form, Status::Resident(resident)) => (form, resident),
            (_, Status::Deferred) => match self.stand_in(seen, run, glyph, coat, detail) {
                Some(found) => found,
                None => return,
            },
            _ => return,
        };
        if self.technique != Technique::Auto && coat.is_filled() && detail.wanted != Some(form) {
            self.fallbacks.push(Fallback { label: seen.id, text_index: run.text_index(glyph) });
        }
        let placement = self.place_glyphs(seen, run, run.origin_of(glyph), coat, detail);
        let placement = Placement { content: resident.address, flags: placement.flags | IS_SINGLE, ..placement };
        let (program, placement) = (self.program(seen, form, detail), self.debugged(placement, form));
        match form {
            Form::Mesh => self.list.push_mesh(program, resident, placement),
            Form::Cells { .. } if detail.is_patched && program == Program::Cells && resident.index_count > 0 => {
                let placement =
                    Placement { flags: placement.flags | IS_PATCHES, first_cut: resident.first_index, ..placement };
                self.list.push_quads(program, placement, resident.index_count);
            }
            _ => self.list.push_quads(program, placement, 1),
        }
        self.count(coat, form, 1);
    }

    /// A coarser form of a glyph whose own is not built. Failing that, its box is listed, as a tint of the same weight.
    fn stand_in(
        &mut self,
        seen: &Seen,
        run: &Run,
        glyph: &PlacedGlyph,
        coat: Coat,
        detail: &Detail,
    ) -> Option<(Form, Resident)> {
        self.stats.stand_ins += 1;
        if coat.halo > 0.0 {
            return None;
        }
        let mut forms = detail::stand_ins(detail.cells);
        let found = forms.find_map(|form| Some((form, self.cache.find_resident(&run.source, glyph.id, form)?)));
        if found.is_none() {
            let ink = run.source.ink(glyph.id);
            let alpha = f64::from(coat.color.a) * ink.area / ink.bounds.size().element_product();
            self.rectangle(seen, run.ink_of(glyph), coat.color.with_alpha(alpha as u8), 0.0);
        }
        found
    }

    fn place_glyphs(&self, seen: &Seen, run: &Run, origin: DVec2, coat: Coat, detail: &Detail) -> Placement {
        let projection = &seen.projection;
        let stretch = run.stretch.matrix();
        let [x, y] =
            [stretch.x_axis, stretch.y_axis].map(|step| projection.x_axis * step.x + projection.y_axis * step.y);
        let placement = self.place(seen, [projection.project(origin), x, y], coat.color);
        coat.apply(placement, detail)
    }

    fn count(&mut self, coat: Coat, form: Form, glyphs: u32) {
        match form {
            _ if coat.halo > 0.0 => {}
            Form::Mesh => self.stats.mesh_glyphs += glyphs as usize,
            Form::Cells { .. } | Form::Draft { .. } => self.stats.cell_glyphs += glyphs as usize,
            Form::Table { .. } => self.stats.table_glyphs += glyphs as usize,
            Form::Pen { .. } => self.stats.pen_glyphs += glyphs as usize,
            Form::Distance { .. } | Form::Strokes => {}
        }
    }

    fn debugged(&self, placement: Placement, form: Form) -> Placement {
        let color = match (self.debug_view, form) {
            (DebugView::Off, _) => return placement,
            (DebugView::Overdraw, _) => {
                return Placement {
                    color: DebugView::MESH.packed(0.25),
                    flags: placement.flags | IS_SOLID,
                    ..placement
                };
            }
            (_, Form::Mesh) => DebugView::MESH,
            (_, Form::Cells { .. } | Form::Draft { .. }) => DebugView::CELLS,
            (_, Form::Table { .. }) => DebugView::TABLE,
            _ => DebugView::OTHER,
        };
        Placement { color: color.packed(1.0), ..placement }
    }

    fn program(&self, seen: &Seen, form: Form, detail: &Detail) -> Program {
        let is_simple = detail.boxes == UVec2::ONE
            && seen.projection.is_affine()
            && seen.common.flags == 0
            && self.debug_view != DebugView::Overdraw;
        match form {
            Form::Cells { .. } | Form::Draft { .. } if is_simple => Program::Cells,
            Form::Table { .. } if is_simple => Program::Table,
            Form::Mesh if is_simple => Program::Mesh,
            Form::Mesh => Program::AnyMesh,
            _ => Program::AnyQuad,
        }
    }
}
