//! The words being typed: their caret and their selection.

use std::ops::Range;

use quadink::Carets;
use quadink::glam::DVec2;

const MAX_TYPED: usize = 2000;

/// What a key does to the caret.
#[derive(Clone, Copy)]
pub enum Step {
    Back,
    On,
    Up,
    Down,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typing {
    pub text: String,
    pub caret: usize,
    /// The other end of the selection.
    mark: usize,
}

impl Typing {
    /// With the caret at the end, and all of the text selected if `is_selected`.
    pub fn new(text: &str, is_selected: bool) -> Self {
        Self { text: text.into(), caret: text.len(), mark: if is_selected { 0 } else { text.len() } }
    }

    pub fn selection(&self) -> Range<usize> {
        self.caret.min(self.mark)..self.caret.max(self.mark)
    }

    pub fn move_to(&mut self, index: usize, extends: bool) {
        (self.caret, self.mark) = (index, if extends { self.mark } else { index });
    }

    pub fn step(&mut self, carets: &Carets, step: Step, extends: bool) {
        let (here, selection) = (carets.at(self.caret), self.selection());
        let lines_away = |lines: f64| carets.nearest(here.center() + DVec2::Y * lines * here.size().y);
        let index = match step {
            Step::Back if !extends && !selection.is_empty() => selection.start,
            Step::On if !extends && !selection.is_empty() => selection.end,
            Step::Back => carets.before(self.caret),
            Step::On => carets.after(self.caret),
            Step::Up => lines_away(1.0),
            Step::Down => lines_away(-1.0),
        };
        self.move_to(index, extends);
    }

    /// Replaces the selection.
    pub fn insert(&mut self, typed: &str) {
        let selection = self.selection();
        if self.text.len() - selection.len() + typed.len() <= MAX_TYPED {
            self.text.replace_range(selection.clone(), typed);
            self.move_to(selection.start + typed.len(), false);
        }
    }

    /// Removes the selection, or else the grapheme that `step` passes.
    pub fn delete(&mut self, carets: &Carets, step: Step) {
        if self.selection().is_empty() {
            self.step(carets, step, true);
        }
        self.insert("");
    }
}

#[test]
fn keys_move_over_and_delete_whole_graphemes() {
    let carets = |typing: &Typing| {
        let mut scene = quadink::Scene::default();
        let id = scene.add(quadink::Label::new(typing.text.as_str())).unwrap();
        scene.carets(id).unwrap()
    };
    let mut typing = Typing::new("fie\u{301}x", false);
    typing.step(&carets(&typing), Step::Back, false);
    typing.delete(&carets(&typing), Step::Back);
    assert_eq!((typing.text.as_str(), typing.caret), ("fix", 2));
    typing.step(&carets(&typing), Step::Back, true);
    typing.insert("o");
    typing.delete(&carets(&typing), Step::On);
    assert_eq!(typing.text, "fo");
}
