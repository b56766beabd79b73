//! What preparing a view gives the host.

use std::time::Duration;

use crate::LabelId;

/// One scene through one camera, ready to draw in the frame that it was prepared for, with any number of targets.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) slot: usize,
    pub(super) frame: u64,
    /// How many frames had been abandoned before it.
    pub(super) abandoned: u64,
    /// What the view draws, and what preparing it cost.
    pub stats: Stats,
    /// The time that preparing it took.
    pub times: CpuTimes,
    /// Whether some glyphs have stand-ins that another frame would improve on. A host that idles should draw one.
    pub needs_another_frame: bool,
    /// The glyphs that could not take a forced technique. Empty under [`Technique::Auto`](crate::Technique::Auto).
    pub fallbacks: Vec<Fallback>,
}

/// Counts for one view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Labels in view, apart from the plain ones that are only a bar.
    pub labels: usize,
    /// Glyphs drawn from a mesh.
    pub mesh_glyphs: usize,
    /// Glyphs drawn from cells.
    pub cell_glyphs: usize,
    /// Glyphs drawn from an area table.
    pub table_glyphs: usize,
    /// Glyphs of stroke fonts.
    pub pen_glyphs: usize,
    /// Runs of text too small to read, each drawn as a bar.
    pub bars: usize,
    /// Glyphs drawn coarsely, and halos left out, because of the build limit or a full glyph budget.
    pub stand_ins: usize,
    /// Glyphs drawn exactly but slowly, until a later frame builds their best form.
    pub drafts: usize,
    /// Draw calls.
    pub draws: usize,
    /// Forms of glyphs that had to be built.
    pub forms_built: usize,
    /// Forms that were evicted to make room.
    pub forms_evicted: usize,
    /// Bytes written for the GPU. Zero when neither the scene nor the camera has changed.
    pub bytes_uploaded: usize,
    /// The GPU memory that the renderer holds for glyphs, in bytes.
    pub glyph_memory: usize,
    /// How much of that is taken.
    pub glyph_memory_used: usize,
}

impl Stats {
    /// Glyphs drawn, by any technique.
    pub fn glyphs(&self) -> usize {
        self.mesh_glyphs + self.cell_glyphs + self.table_glyphs + self.pen_glyphs
    }
}

/// The time taken by each stage of preparing a view. All are zero when neither the scene nor the camera has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CpuTimes {
    /// Finding the labels in view.
    pub cull: Duration,
    /// Projecting them, and listing their draws.
    pub list: Duration,
    /// Building the forms of glyphs.
    pub build: Duration,
    /// Writing for the GPU.
    pub upload: Duration,
}

impl CpuTimes {
    /// Each stage with its name, in order.
    pub fn named(&self) -> [(&'static str, Duration); 4] {
        [("cull", self.cull), ("list", self.list), ("build", self.build), ("upload", self.upload)]
    }
}

/// A glyph that was drawn from cells in place of the forced technique.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallback {
    /// Its label.
    pub label: LabelId,
    /// Where its characters start in the label's text, in bytes.
    pub text_index: usize,
}
