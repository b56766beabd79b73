//! The codes that every kind of CAD text shares: `%%`, `\U+`, `\M+` and the caret.

use crate::font::code_page;

pub(super) enum Code {
    Character(char),
    /// Turns the underline, the overline or the strike-through on or off, by that order.
    Rule(usize),
}

/// Takes a code, or else a character, from the front of `text`.
pub(super) fn next(text: &mut &str) -> Option<Code> {
    let first = text.chars().next()?;
    let found = match first {
        '%' => text.strip_prefix("%%").and_then(percent).map(|(code, length)| (code, 2 + length)),
        '\\' => escape(text).map(|(character, length)| (Code::Character(character), length)),
        '^' => caret(&text[1..]).map(|character| (Code::Character(character), 2)),
        _ => None,
    };
    let (code, length) = found.unwrap_or((Code::Character(first), first.len_utf8()));
    *text = &text[length..];
    Some(code)
}

fn percent(rest: &str) -> Option<(Code, usize)> {
    let digits = rest.bytes().take(3).take_while(u8::is_ascii_digit).count();
    if digits > 0 {
        let number = rest[..digits].parse().ok().filter(|&number| number >= 32)?;
        let character = if number < 256 { code_page::decode(1252, number) } else { char::from_u32(number.into()) };
        return Some((Code::Character(character?), digits));
    }
    let code = match rest.chars().next()?.to_ascii_lowercase() {
        'c' => Code::Character('⌀'),
        'd' => Code::Character('°'),
        'p' => Code::Character('±'),
        '%' => Code::Character('%'),
        letter => Code::Rule("uok".find(letter)?),
    };
    Some((code, 1))
}

fn hex(text: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(text.get(at..at + 4).filter(|digits| !digits.starts_with('+'))?, 16).ok()
}

/// The character that `\U+XXXX` or `\M+nXXXX` stands for, and the length of that code.
pub(super) fn escape(text: &str) -> Option<(char, usize)> {
    let starts = |at: usize, prefix: &str| text.get(at..at + 3).is_some_and(|own| own.eq_ignore_ascii_case(prefix));
    if starts(0, "\\M+") {
        let page = [932, 950, 949, 1361, 936].get(usize::from(text.as_bytes().get(3)?.checked_sub(b'1')?))?;
        return Some((code_page::decode(*page, hex(text, 4)?)?, 8));
    }
    // A character beyond the first plane is two codes.
    let units = [0, 7].into_iter().map_while(|at| starts(at, "\\U+").then(|| hex(text, at + 3))?);
    let character = char::decode_utf16(units).next()?.ok()?;
    Some((character, 7 * character.len_utf16()))
}

/// A caret takes 64 from the next character's code. Control characters but tabs and line ends show as spaces.
fn caret(rest: &str) -> Option<char> {
    match rest.bytes().next()? {
        b' ' => Some('^'),
        next @ (b'I' | b'J' | b'M' | b'`'..=b'~') => Some((next - 64).into()),
        b'@'..=b'_' => Some(' '),
        _ => None,
    }
}
