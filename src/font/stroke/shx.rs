//! AutoCAD's compiled shape fonts: an index of numbered shapes, each a name and a program for a pen.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use kurbo::{Affine, BezPath, Point, Vec2};
use rustc_hash::FxHashMap;

use super::pen::{MAX_NESTING, MAX_STEPS, Pen};
use crate::font::code_page;

/// No shape is longer, so the end of its name is not looked for any further.
const LONGEST_TITLE: usize = 2000;
/// The first eight of the sixteen directions of a vector. The rest are their opposites.
const DIRECTIONS: [(f64, f64); 8] =
    [(1.0, 0.0), (1.0, 0.5), (1.0, 1.0), (0.5, 1.0), (0.0, 1.0), (-0.5, 1.0), (-1.0, 1.0), (-1.0, 0.5)];
/// Where fonts that are not Unicode keep the signs of `%%d`, `%%p` and `%%c`: the older ones from 127, the newer from 256.
const SIGNS: [char; 3] = ['°', '±', '⌀'];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Shapes,
    Unifont,
    Bigfont,
}

pub(super) struct Shx {
    pub name: String,
    kind: Kind,
    bytes: Vec<u8>,
    programs: FxHashMap<u16, Range<usize>>,
    /// The height of capitals and, in a big font whose glyphs are made of scaled parts, the width of a character.
    cell: Vec2,
}

/// Little-endian numbers.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    fn signed(&mut self) -> Option<f64> {
        Some(self.byte()?.cast_signed().into())
    }

    fn step(&mut self) -> Option<Vec2> {
        Some(Vec2::new(self.signed()?, self.signed()?))
    }
}

impl Shx {
    /// `None` without the signature.
    pub fn parse(bytes: &[u8]) -> Option<Result<Self, String>> {
        let rest = bytes.strip_prefix(b"AutoCAD-86 ")?;
        let kinds = [("shapes", Kind::Shapes), ("unifont", Kind::Unifont), ("bigfont", Kind::Bigfont)];
        let (_, kind) = kinds.into_iter().find(|(name, _)| rest.starts_with(name.as_bytes()))?;
        Some(Self::read(bytes, kind).ok_or("the file is truncated or damaged".into()))
    }

    fn read(bytes: &[u8], kind: Kind) -> Option<Self> {
        let mut records = index(bytes, kind)?;
        let mut name = String::from("Unnamed");
        for (&number, record) in &mut records {
            let title = bytes
                .get(record.clone())?
                .chunks(LONGEST_TITLE)
                .next()
                .unwrap_or_default()
                .split(|&byte| byte == 0)
                .next()?;
            if number == 0 && !title.is_empty() {
                name = encoding_rs::WINDOWS_1252.decode(title).0.trim().into();
            }
            record.start = (record.start + title.len() + 1).min(record.end);
        }
        // Shape zero describes the font. A file of symbols has none.
        let cell = match records.remove(&0).map(|record| &bytes[record]) {
            Some(&[height @ 1..=255, 0, _, width @ 1..=255, 0]) if kind == Kind::Bigfont => {
                Vec2::new(width.into(), height.into())
            }
            Some(&[above @ 1..=255, ..]) => Vec2::new(above.into(), above.into()),
            _ => Vec2::new(1.0, 1.0),
        };
        Some(Self { name, kind, bytes: bytes.into(), programs: records, cell })
    }

    pub fn takes(&self, code_page: u16) -> bool {
        let is_double_byte = [932, 936, 949, 950, 1361].contains(&code_page);
        self.kind == if is_double_byte { Kind::Bigfont } else { Kind::Shapes }
    }

    pub fn characters(&self, code_page: Option<u16>) -> Vec<(char, u32)> {
        let code_page = code_page.unwrap_or_else(|| self.likely_code_page());
        let has_new_signs = self.programs.contains_key(&256);
        let character = |&number: &u16| match (self.kind, number) {
            (Kind::Unifont, _) => char::from_u32(number.into()),
            (Kind::Shapes, 256..=258) => Some(SIGNS[usize::from(number) - 256]),
            (Kind::Shapes, 127..=129) if !has_new_signs => Some(SIGNS[usize::from(number) - 127]),
            // A big font's short numbers are parts of its characters.
            (Kind::Shapes, 256..) | (Kind::Bigfont, ..256) => None,
            _ => code_page::decode(code_page, number),
        };
        self.programs.keys().filter_map(|number| Some((character(number)?, u32::from(*number)))).collect()
    }

    fn likely_code_page(&self) -> u16 {
        let has = |leads: Range<u8>, trails: Range<u8>| {
            self.programs
                .keys()
                .map(|number| number.to_be_bytes())
                .any(|[lead, trail]| leads.contains(&lead) && trails.contains(&trail))
        };
        match self.kind {
            Kind::Bigfont if has(0x81..0xa0, 0x40..0xfd) && !has(0xa1..0xe0, 0x40..0xff) => 932,
            Kind::Bigfont if has(0xa4..0xa8, 0x40..0x7f) => 950,
            Kind::Bigfont => 936,
            _ => 1252,
        }
    }

    /// The path and the advance, in heights of a capital.
    pub fn draw(&self, number: u16) -> Option<(BezPath, f64)> {
        let mut plotter = Plotter { pen: Pen::default(), is_down: true, scale: 1.0, saved: Vec::new(), steps: 0 };
        plotter.run(self, number, 0)?;
        Some((Affine::scale(1.0 / self.cell.y) * plotter.pen.path, plotter.pen.at.x / self.cell.y))
    }
}

/// Where each shape's record lies.
fn index(bytes: &[u8], kind: Kind) -> Option<FxHashMap<u16, Range<usize>>> {
    let mut reader = Reader(&bytes[bytes.iter().take(32).position(|&byte| byte == 0x1a)? + 1..]);
    let ([first, second, third], mut records) =
        ([reader.word()?, reader.word()?, reader.word()?], FxHashMap::default());
    match kind {
        // The first and last numbers and the count; a number and a length for each; the records.
        Kind::Shapes => {
            let mut start = bytes.len() - reader.0.len() + 4 * usize::from(third);
            for _ in 0..third {
                let (number, end) = (reader.word()?, start + usize::from(reader.word()?));
                records.insert(number, std::mem::replace(&mut start, end)..end);
            }
        }
        // The count; then each number, length and record, from shape zero.
        Kind::Unifont => {
            let (mut number, mut length) = (second, third);
            for left in (0..first).rev() {
                let start = bytes.len() - reader.0.len();
                reader.0.split_off(..length.into())?;
                records.insert(number, start..start + usize::from(length));
                if left > 0 {
                    (number, length) = (reader.word()?, reader.word()?);
                }
            }
        }
        // The size of an entry, their count, and the count of ranges of lead bytes; those; a number, length and offset for each.
        Kind::Bigfont => {
            reader.0.split_off(..4 * usize::from(third))?;
            for _ in 0..second {
                let (number, length) = (reader.word()?, usize::from(reader.word()?));
                let start = usize::from(reader.word()?) | usize::from(reader.word()?) << 16;
                records.extend((length > 0).then_some((number, start..start + length)));
            }
        }
    }
    Some(records)
}

struct Plotter {
    pen: Pen,
    is_down: bool,
    scale: f64,
    saved: Vec<Point>,
    steps: usize,
}

impl Plotter {
    fn run(&mut self, font: &Shx, number: u16, depth: usize) -> Option<()> {
        let mut program = Reader(&font.bytes[font.programs.get(&number).filter(|_| depth < MAX_NESTING)?.clone()]);
        while let Some(code @ 1..) = program.byte() {
            // The command after 14 is only for vertical text, so another plotter reads past it.
            if code == 14 {
                let mut idle =
                    Self { pen: Pen::default(), is_down: false, scale: 1.0, saved: Vec::new(), steps: self.steps };
                idle.obey(program.byte()?, &mut program, font, depth)?;
                self.steps = idle.steps;
            } else {
                self.obey(code, &mut program, font, depth)?;
            }
        }
        Some(())
    }

    fn obey(&mut self, code: u8, program: &mut Reader, font: &Shx, depth: usize) -> Option<()> {
        self.count()?;
        match code {
            0 | 14 | 15 => {}
            1 | 2 => self.is_down = code == 1,
            3 => self.scale /= f64::from(program.byte()?.max(1)),
            4 => self.scale *= f64::from(program.byte()?.max(1)),
            5 => self.saved.push(self.pen.at),
            6 => self.pen.jump(self.saved.pop().unwrap_or(self.pen.at)),
            7 => self.subshape(program, font, depth + 1)?,
            8 => self.go(program.step()?, 0.0),
            12 => self.go(program.step()?, program.signed()? / 127.0),
            9 | 13 => {
                while let step = program.step()?
                    && step != Vec2::ZERO
                {
                    self.go(step, if code == 13 { program.signed()? / 127.0 } else { 0.0 });
                    self.count()?;
                }
            }
            10 => self.arc([0, 0], program.byte()?.into(), program.byte()?),
            11 => self.arc([program.byte()?, program.byte()?], program.word()?.swap_bytes(), program.byte()?),
            _ => {
                let length = f64::from(code >> 4) * if code & 8 == 0 { 1.0 } else { -1.0 };
                self.go(Vec2::from(DIRECTIONS[usize::from(code & 7)]) * length, 0.0);
            }
        }
        Some(())
    }

    fn count(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps < MAX_STEPS && !self.pen.is_overfull()).then_some(())
    }

    fn go(&mut self, step: Vec2, bulge: f64) {
        let to = self.pen.at + step * self.scale;
        if self.is_down { self.pen.bulge(to, bulge) } else { self.pen.jump(to) }
    }

    /// `octants` has a sign bit for clockwise, the octant that the arc starts in, and how many it touches. The offsets are
    /// 256ths of an octant into the first and the last.
    fn arc(&mut self, [into_first, into_last]: [u8; 2], radius: u16, octants: u8) {
        let way = if octants & 0x80 == 0 { FRAC_PI_4 } else { -FRAC_PI_4 };
        let (before, after) = (f64::from(into_first) / 256.0, f64::from(into_last.wrapping_neg()) / 256.0);
        let start = f64::from(octants >> 4 & 7) * FRAC_PI_4 + before * way;
        let sweep = (f64::from(octants.wrapping_sub(1) & 7) + 1.0 - before - after) * way;
        let radial = |angle: f64| Vec2::from_angle(angle) * f64::from(radius) * self.scale;
        if self.is_down {
            self.pen.arc(radial(start), sweep)
        } else {
            self.pen.jump(self.pen.at - radial(start) + radial(start + sweep))
        }
    }

    fn subshape(&mut self, program: &mut Reader, font: &Shx, depth: usize) -> Option<()> {
        match (font.kind, program.byte()?) {
            (Kind::Unifont, high) => self.run(font, u16::from_be_bytes([high, program.byte()?]), depth),
            // A part of a character, fitted to a box.
            (Kind::Bigfont, 0) => {
                let (number, corner) = (program.word()?.swap_bytes(), program.step()?);
                let size = [program.byte()?, program.byte()?].map(f64::from);
                let fit =
                    Affine::scale_non_uniform(size[0] / font.cell.x, size[1] / font.cell.y).then_translate(corner);
                let mut part =
                    Self { pen: Pen::default(), is_down: true, scale: 1.0, saved: Vec::new(), steps: self.steps };
                part.run(font, number, depth)?;
                self.pen.add(fit.then_scale(self.scale).then_translate(self.pen.at.to_vec2()) * part.pen.path);
                self.steps = part.steps;
                Some(())
            }
            (_, number) => self.run(font, number.into(), depth),
        }
    }
}
