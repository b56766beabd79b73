//! LibreCAD's fonts: text, with a `[code]` line for each glyph and then a line for each polyline or included glyph.

use std::ops::Range;

use kurbo::{Affine, BezPath, Point, Shape as _};
use rustc_hash::FxHashMap;

use super::pen::{MAX_NESTING, MAX_STEPS, Pen};

pub(super) struct Lff {
    pub name: String,
    text: String,
    bodies: FxHashMap<u32, Range<usize>>,
    letter_spacing: f64,
    word_spacing: f64,
    /// From the font's units to those in which capitals stand on zero and are one high.
    to_capitals: Affine,
}

fn code(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits.trim().trim_start_matches('#'), 16).ok()
}

impl Lff {
    /// `None` unless the first line with anything on it is a comment or a glyph's code.
    pub fn parse(bytes: &[u8]) -> Option<Result<Self, String>> {
        let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]).0;
        start.trim_start().starts_with(['#', '[']).then_some(())?;
        let text = encoding_rs::UTF_8.decode(bytes).0.replace('\r', "\n");
        let (mut bodies, mut header, mut open, mut end) = (FxHashMap::default(), FxHashMap::default(), None, 0);
        for line in text.split_inclusive('\n') {
            end += line.len();
            if let Some((digits, _)) = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                open = code(digits);
                bodies.extend(open.map(|code| (code, end..end)));
            } else if let Some(body) = open.and_then(|code| bodies.get_mut(&code)) {
                body.end = end;
            } else if let Some((key, value)) = line.trim_start_matches(['#', ' ']).split_once(':') {
                header.entry(key.trim().to_lowercase()).or_insert(value.trim().to_owned());
            }
        }
        if bodies.is_empty() {
            return header.get("format").map(|_| Err("it has no glyphs".into()));
        }
        bodies.entry(' '.into()).or_insert(0..0);
        let number = |key: &str, default: f64| header.get(key).and_then(|value| value.parse().ok()).unwrap_or(default);
        let mut font = Self {
            name: header.get("name").cloned().unwrap_or("Unnamed".into()),
            letter_spacing: number("letterspacing", 3.0),
            word_spacing: number("wordspacing", 6.75),
            to_capitals: Affine::IDENTITY,
            text,
            bodies,
        };
        // Capitals are meant to be nine units high, but many fonts leave room in that for a pen.
        let capital = font
            .draw('H'.into())
            .map(|(path, _)| path.bounding_box())
            .filter(|ink| (7.0..12.0).contains(&ink.height()));
        let (baseline, height) = capital.map_or((0.0, 9.0), |ink| (ink.y0, ink.height()));
        font.to_capitals = Affine::scale(1.0 / height) * Affine::translate((0.0, -baseline));
        Some(Ok(font))
    }

    pub fn characters(&self) -> Vec<(char, u32)> {
        self.bodies.keys().filter_map(|&code| Some((char::from_u32(code)?, code))).collect()
    }

    /// The path and the advance, in heights of a capital.
    pub fn draw(&self, code: u32) -> Option<(BezPath, f64)> {
        let mut pen = Pen::default();
        self.trace(code, &mut pen, 0, &mut 0)?;
        let advance = if pen.path.is_empty() {
            self.word_spacing
        } else {
            pen.path.bounding_box().x1.max(0.0) + self.letter_spacing
        };
        Some((self.to_capitals * pen.path, advance * self.to_capitals.as_coeffs()[0]))
    }

    fn trace(&self, glyph: u32, pen: &mut Pen, depth: usize, steps: &mut usize) -> Option<()> {
        for line in self.text[self.bodies.get(&glyph)?.clone()].lines().map(str::trim) {
            *steps += 1 + line.len() / 64;
            (*steps < MAX_STEPS && depth < MAX_NESTING).then_some(())?;
            if let Some(other) = line.strip_prefix(['C', 'c']) {
                self.trace(code(other)?, pen, depth + 1, steps)?;
            } else if !line.starts_with('#') {
                for (index, vertex) in line.split(';').filter(|vertex| !vertex.trim().is_empty()).enumerate() {
                    let mut numbers = vertex
                        .split(',')
                        .map(|number| number.trim().trim_start_matches(['A', 'a']).parse::<f64>().ok());
                    let point = Point::new(numbers.next()??, numbers.next().unwrap_or(Some(0.0))?);
                    if index == 0 {
                        pen.jump(point)
                    } else {
                        pen.bulge(point, numbers.next().unwrap_or(Some(0.0))?)
                    }
                    (!pen.is_overfull()).then_some(())?;
                }
            }
        }
        Some(())
    }
}
