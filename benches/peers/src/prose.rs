//! Made-up prose, the same on every run. Words recur as in a real language, which matters to any cache.

use fastrand::Rng;

const SEED: u64 = 1;
const VOCABULARY: usize = 30_000;

pub struct Language {
    words: Vec<String>,
    space: &'static str,
    comma: char,
    stop: char,
}

impl Language {
    pub fn latin() -> Self {
        let [consonants, vowels] = ["tnsrhldcmfpgwbyvkxjqz", "eaoiuéü"].map(|set| Vec::from_iter(set.chars()));
        let words = vocabulary(|rng, rank| {
            let (start, length) = (rng.usize(..2), word_length(rng, rank));
            (start..start + length).map(|i| *skewed(rng, if i % 2 == 0 { &consonants } else { &vowels })).collect()
        });
        Self { words, space: " ", comma: ',', stop: '.' }
    }

    pub fn arabic() -> Self {
        let letters = Vec::from_iter("اليمونرتبعهدفقسكحجشصخطزضذثغظ".chars());
        let words = vocabulary(|rng, rank| {
            let article = if rng.usize(..4) == 0 { "ال" } else { "" };
            let length = word_length(rng, rank).min(7);
            article.chars().chain((0..length).map(|_| *skewed(rng, &letters))).collect()
        });
        Self { words, space: " ", comma: '،', stop: '.' }
    }

    pub fn chinese(mut ideographs: Vec<char>) -> Self {
        Rng::with_seed(SEED).shuffle(&mut ideographs);
        let words = vocabulary(|rng, _| (0..rng.usize(1..=3)).map(|_| *skewed(rng, &ideographs)).collect());
        Self { words, space: "", comma: '，', stop: '。' }
    }

    /// Paragraphs of two to nine sentences, cut off at `bytes`.
    pub fn prose(&self, bytes: usize) -> String {
        let (mut rng, mut text) = (Rng::with_seed(SEED), String::new());
        while text.len() < bytes {
            let sentences: Vec<String> = (0..rng.usize(2..10)).map(|_| self.sentence(&mut rng)).collect();
            text += &(sentences.join(self.space) + "\n");
        }
        text.truncate(text.floor_char_boundary(bytes));
        text
    }

    /// Words run together, with nothing between them.
    pub fn unbroken(&self, characters: usize) -> String {
        let mut rng = Rng::with_seed(SEED);
        std::iter::repeat_with(|| skewed(&mut rng, &self.words).chars()).flatten().take(characters).collect()
    }

    fn sentence(&self, rng: &mut Rng) -> String {
        let mut first = skewed(rng, &self.words).chars();
        let mut sentence: String = first.next().into_iter().flat_map(char::to_uppercase).chain(first).collect();
        for _ in 0..rng.usize(4..28) {
            sentence.extend((rng.usize(..9) == 0).then_some(self.comma));
            sentence.extend([self.space, skewed(rng, &self.words).as_str()]);
        }
        sentence.push(self.stop);
        sentence
    }
}

fn vocabulary(mut word: impl FnMut(&mut Rng, usize) -> String) -> Vec<String> {
    let mut rng = Rng::with_seed(SEED);
    (0..VOCABULARY).map(|rank| word(&mut rng, rank)).collect()
}

/// Common words are short.
fn word_length(rng: &mut Rng, rank: usize) -> usize {
    2 + rng.usize(..=(rank + 2).ilog2() as usize * 5 / 6)
}

/// An item whose chance falls as one over its rank: Zipf's law.
fn skewed<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    let rank = ((items.len() + 1) as f64).powf(rng.f64()) as usize;
    &items[rank.min(items.len()) - 1]
}
