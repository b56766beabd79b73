//! Scripts from the installed fonts, and a variable font whose weight follows the pointer.

use quadink::{Align, Anchor, Font, Fonts, Label, Result, Span};

use super::sheet::{MARGIN, RED, SHEET, Sheet, caption, text};

pub const WORDS: &str = "Any weight at all";

/// A caption, a language, the families that suit it best, and a pangram or a proverb.
const SAMPLES: [(&str, &str, &[&str], &str); 7] = [
    ("Arabic", "ar", &["Amiri", "Noto Naskh Arabic"], "الخَطُّ الحَسَنُ يَزيدُ الحَقَّ وُضوحًا"),
    ("Urdu, in Nastaliq", "ur", &["Noto Nastaliq Urdu"], "قلم تلوار سے زیادہ طاقتور ہے"),
    ("Devanagari", "hi", &["Noto Serif Devanagari"], "अक्षर से शब्द, शब्दों से दृष्टि"),
    ("Thai", "th", &["Noto Serif Thai"], "ลายมือนั้นคือยศ ความรู้คือทรัพย์"),
    ("Chinese", "zh-Hans", &["Noto Serif CJK SC"], "字如其人，落纸云烟。"),
    ("Japanese and Korean", "ja", &["Noto Serif CJK JP"], "いろはにほへと 한글"),
    ("Hebrew beside Latin", "he", &["Noto Serif Hebrew"], "From A to Z: מֵאָלֶף וְעַד תָּו"),
];
const VARIABLE: [&str; 3] = ["Inter", "Inter Variable", "Roboto Flex"];

/// The fonts that the scene found.
pub struct Scripts {
    samples: Vec<Fonts>,
    variable: Option<Font>,
}

impl Scripts {
    /// `own` is the font on show. It is the one to vary if it can be.
    pub fn find(own: &Fonts) -> Self {
        let has_weights = |font: &Font| font.axes().iter().any(|axis| axis.tag == "wght");
        let preferred = VARIABLE.iter().filter_map(|family| Font::installed(family).ok());
        let any = || {
            let faces = Font::list_installed()
                .into_iter()
                .filter(|face| !face.style.italic && face.axes.iter().any(|tag| tag == "wght"));
            faces.filter_map(|face| Font::open_face(face.path?, face.index).ok()).find(|font| font.glyph('A').is_some())
        };
        let with = |families: &[&str]| {
            families
                .iter()
                .filter_map(|family| Font::installed(family).ok())
                .fold(own.clone(), |all, font| all.or(font))
        };
        Self {
            samples: SAMPLES.iter().map(|(_, _, families, _)| with(families)).collect(),
            variable: [own[0].clone()].into_iter().chain(preferred).find(has_weights).or_else(any),
        }
    }

    /// `heaviness` runs from 0 to 1.
    pub fn compose(&self, sheet: &mut Sheet, words: &str, heaviness: f64) -> Result<()> {
        let (measure, column) = (SHEET.x - 2.0 * MARGIN, SHEET.x / 2.0 - MARGIN - 24.0);
        sheet.running_head("SCRIPTS")?;
        let (font, note) = match &self.variable {
            Some(font) => {
                let axis = font.axes().iter().find(|axis| axis.tag == "wght");
                let weight = axis.map_or(400.0, |axis| (axis.min + (axis.max - axis.min) * heaviness as f32).round());
                (font.with_axis("wght", weight)?, format!("{} at weight {weight}: move the pointer", font.name()))
            }
            None => (sheet.kit.roman[0].clone(), "No variable font is installed: drop one on the window".into()),
        };
        sheet.mark(caption(&note, MARGIN, 88.0))?;
        sheet.show_words(measure, text(words, 104.0, MARGIN, 190.0).fonts(font).color(RED))?;
        sheet.rule(MARGIN, SHEET.x - MARGIN, 232.0)?;

        let place =
            |index: usize| (MARGIN + (index % 2) as f64 * (measure - column), 268.0 + (index / 2) as f64 * 120.0);
        for (index, ((name, language, _, sample), fonts)) in SAMPLES.iter().zip(&self.samples).enumerate() {
            let (x, y) = place(index);
            let label = text(sample, 40.0, x, y + 62.0).fonts(fonts.clone()).language(language.parse()?);
            let id = sheet.show_within(column, label)?;
            let lacks =
                if sheet.subject.measure(id)?.missing.is_empty() { "" } else { ": no font for it is installed" };
            sheet.mark(caption(&format!("{name}{lacks}"), x, y))?;
        }
        let (x, y) = place(SAMPLES.len());
        sheet.mark(caption("Spans, justified", x, y))?;
        sheet.show(spans(sheet, x, y + 18.0).wrap(column).align(Align::Justify).anchor(Anchor::TopLeft)).map(drop)
    }
}

fn spans(sheet: &Sheet, x: f64, y: f64) -> Label {
    let prose = "One label can change its font, size and colour, rule a word under or through, and lift a baseline, \
                 as in 12 m2, and it is still drawn in one batch.";
    let span = |word: &str| Span::new(prose.find(word).map_or(0..0, |start| start..start + word.len()));
    let two = span("m2").range;
    text(prose, 21.0, x, y)
        .span(span("font").fonts(sheet.kit.italic.clone()))
        .span(span("size").scale(1.4))
        .span(span("colour").color(RED))
        .span(span("under").underline(true))
        .span(span("through").strike_through(true))
        .span(Span::new(two.start + 1..two.end).scale(0.65).raise(0.35))
}
