//! MTEXT's inline codes.

use super::codes::{self, Code};
use super::writer::{Format, Writer};
use super::{Colors, FontMap, MText};
use crate::{Align, Color, Enclosure, Error, FaceStyle, Result, Seat, TabStop};

/// No font's name, stack or list of tab stops is this long, so a code whose semicolon is further off is unclosed.
const LONGEST_ARGUMENT: usize = 1024;
/// Each paragraph has its own copy of the tab stops. Past these, the regular ones apply.
const MOST_TABS: usize = 64;
/// How far a diagonal fraction lifts its numerator, in heights of that.
const NUMERATOR_RAISE: f64 = 0.6;

pub(super) struct Markup<'a> {
    pub writer: &'a mut Writer,
    pub fonts: &'a mut FontMap,
    pub colors: Colors,
    /// That of the entity, to which absolute heights are compared.
    pub height: f64,
    /// The formats that the open groups return to.
    pub groups: Vec<Format>,
}

impl Markup<'_> {
    pub fn read(&mut self, mut text: &str) -> Result<()> {
        while let Some(first) = text.chars().next() {
            let rest = &text[first.len_utf8()..];
            let after = match first {
                '{' if self.groups.len() == MText::MAX_GROUPS => {
                    return Err(Error::Invalid(format!("MTEXT's groups nest at most {} deep", MText::MAX_GROUPS)));
                }
                '{' => {
                    self.groups.push(self.writer.format.clone());
                    Some(rest)
                }
                '}' => self.groups.pop().map(|format| self.writer.format = format).map(|()| rest),
                '\\' if codes::escape(text).is_none() => self.command(rest),
                _ => None,
            };
            match after {
                Some(after) => text = after,
                None => codes::next(&mut text).into_iter().for_each(|code| self.writer.code(code)),
            }
        }
        Ok(())
    }

    /// Obeys what follows a backslash, and returns the rest. `None`, with nothing changed, if it makes no sense.
    fn command<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        let letter = text.chars().next()?;
        let rest = &text[letter.len_utf8()..];
        match letter {
            'P' | 'X' => self.writer.push('\n'),
            'N' => self.writer.push('\u{c}'),
            '~' => self.writer.push('\u{a0}'),
            '\\' | '{' | '}' => self.writer.push(letter),
            'L' | 'l' | 'O' | 'o' | 'K' | 'k' => {
                self.writer.format.rules["lok".find(letter.to_ascii_lowercase())?] = letter.is_ascii_uppercase();
            }
            'H' | 'W' | 'Q' | 'T' | 'A' | 'C' | 'c' => return self.number(letter, rest),
            'f' | 'F' | 'p' | 'S' => {
                let mut characters = rest.char_indices().take(LONGEST_ARGUMENT);
                let end = loop {
                    match characters.next()? {
                        (at, ';') => break at,
                        (_, '\\') if letter == 'S' => _ = characters.next(),
                        _ => {}
                    }
                };
                match letter {
                    'p' => self.paragraph(&rest[..end])?,
                    'S' => self.stack(&rest[..end]),
                    _ => self.font(&rest[..end], letter == 'F'),
                }
                return Some(&rest[end + 1..]);
            }
            _ => return None,
        }
        Some(rest)
    }

    fn number<'t>(&mut self, letter: char, text: &'t str) -> Option<&'t str> {
        let (value, rest) = number(text, "ACc".contains(letter))?;
        let relative = rest.strip_prefix(['x', 'X']).filter(|_| "HWT".contains(letter));
        let (is_relative, rest) = (relative.is_some(), relative.unwrap_or(rest));
        // Some programs leave the semicolon out.
        let (rest, format) = (rest.strip_prefix(';').unwrap_or(rest), &mut self.writer.format);
        let factor = |own: f64, unit: f64| {
            if value == 0.0 { own } else { (value.abs() * if is_relative { own } else { unit }).clamp(1e-6, 1e4) }
        };
        match letter {
            'H' => format.scale = factor(format.scale, 1.0 / self.height),
            'W' => format.width_factor = factor(format.width_factor, 1.0),
            'T' => format.tracking = factor(format.tracking, 1.0).clamp(0.5, 4.0),
            'Q' => format.oblique = value.to_radians(),
            'A' => format.seat = *[Seat::Baseline, Seat::Middle, Seat::Top].get(value as usize)?,
            'C' => format.color = Some(self.colors.numbered(value as u32)),
            _ => format.color = Some(Color::hex((value as i64 as u32).swap_bytes() >> 8)),
        }
        Some(rest)
    }

    /// A name, and then options such as `|b1` for bold and `|i1` for italic. A file may be followed by its big font.
    fn font(&mut self, argument: &str, is_file: bool) {
        let mut parts = argument.split('|');
        let names = parts.next().unwrap_or_default();
        let has = |option: &str| parts.clone().any(|part| part.eq_ignore_ascii_case(option));
        let face = FaceStyle { italic: has("i1"), ..if has("b1") { FaceStyle::BOLD } else { FaceStyle::REGULAR } };
        let (name, big_font) = names.split_once(',').unwrap_or((names, ""));
        if !name.trim().is_empty() {
            let font = if is_file {
                self.fonts.choose(name, "", face, big_font)
            } else {
                self.fonts.choose("", name, face, big_font)
            };
            (self.writer.format.is_symbolic, self.writer.format.font) = (font.is_symbolic, font);
        }
    }

    /// Such as `xi-2,l2,qj,t4,c8,r12`, in heights of the entity's capitals. A star resets a value.
    fn paragraph(&mut self, mut rest: &str) -> Option<()> {
        let (unit, mut format, mut is_in_tabs) =
            (self.writer.cap_height(), self.writer.format.paragraph.clone(), false);
        while let Some(first) = rest.chars().next() {
            let key = if first.is_ascii_alphabetic() || first == ',' { first } else { 'l' };
            rest = rest.strip_prefix(key).unwrap_or(rest);
            let mut length = || {
                let (value, after) =
                    rest.strip_prefix('*').map(|after| (0.0, after)).or_else(|| number(rest, false))?;
                rest = after;
                (value.abs() < 1e6).then_some(value * unit)
            };
            match key {
                'x' | 'z' | ',' => {}
                't' => (is_in_tabs, format.tabs) = (true, Vec::new()),
                'l' if is_in_tabs => format.tabs.push(TabStop { at: length()?, align: Align::Left }),
                'c' if is_in_tabs => format.tabs.push(TabStop { at: length()?, align: Align::Center }),
                'r' | 'D' if is_in_tabs => format.tabs.push(TabStop { at: length()?, align: Align::Right }),
                'i' => format.first_indent = length()?,
                'l' => format.left_indent = length()?,
                'r' => format.right_indent = length()?,
                'q' => {
                    let aligns = [Align::Left, Align::Center, Align::Right, Align::Justify, Align::Distribute];
                    format.align = aligns.get("lcrjd*".find(rest.chars().next()?)?).copied();
                    rest = &rest[1..];
                }
                // The room before, after and within paragraphs is not applied.
                'a' | 'b' | 's' | 'm' | 'e' => _ = length(),
                _ => return None,
            }
        }
        format.tabs.truncate(MOST_TABS);
        format.tabs.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.writer.format.paragraph = format;
        Some(())
    }

    fn stack(&mut self, mut text: &str) {
        let (mut parts, mut separator) = ([Vec::new(), Vec::new()], None);
        while let Some(first) = text.chars().next() {
            let part = &mut parts[usize::from(separator.is_some())];
            if separator.is_none() && "/#^".contains(first) {
                (separator, text) = (Some(first), text.strip_prefix("^ ").unwrap_or(&text[1..]));
            } else if let Some(escaped) =
                text.strip_prefix('\\').filter(|_| codes::escape(text).is_none()).and_then(|rest| rest.chars().next())
            {
                part.push(Code::Character(escaped));
                text = &text[1 + escaped.len_utf8()..];
            } else {
                part.extend(codes::next(&mut text));
            }
        }
        let ([upper, lower], writer) = (parts, &mut *self.writer);
        let (start, raise) = (writer.end(), writer.format.raise);
        writer.format.raise += if separator == Some('#') { NUMERATOR_RAISE * writer.format.scale } else { 0.0 };
        upper.into_iter().for_each(|code| writer.code(code));
        let (Some(separator), between) = (separator, writer.end()) else { return };
        writer.format.raise -= 0.5 * (writer.format.raise - raise);
        writer.push(if separator == '^' { ' ' } else { '/' });
        writer.format.raise = raise;
        lower.into_iter().for_each(|code| writer.code(code));
        match separator {
            '/' => writer.enclose(start, Enclosure::Fraction(between)),
            '^' => writer.enclose(start, Enclosure::Stack(between)),
            _ => {}
        }
    }
}

/// The longest number at the start of `text`, and what follows it.
fn number(text: &str, is_whole: bool) -> Option<(f64, &str)> {
    let signs = if is_whole { "-" } else { "+-.eE" };
    let longest = text.chars().take(40).take_while(|&c| c.is_ascii_digit() || signs.contains(c)).count();
    (1..=longest)
        .rev()
        .find_map(|end| Some((text[..end].parse().ok().filter(|value: &f64| value.is_finite())?, &text[end..])))
}
