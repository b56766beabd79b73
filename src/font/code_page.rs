//! Windows code pages, in which SHX fonts number their shapes and old drawings spell their text.

use encoding_rs::Encoding;

/// The character of a code of one byte or two.
pub(crate) fn decode(code_page: u16, code: u16) -> Option<char> {
    let label = match code_page {
        1361 => return johab(code),
        932 => "shift_jis".into(),
        936 => "gbk".into(),
        949 => "euc-kr".into(),
        950 => "big5".into(),
        866 => "ibm866".into(),
        _ => format!("windows-{code_page}"),
    };
    let (bytes, encoding) = (code.to_be_bytes(), Encoding::for_label(label.as_bytes())?);
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[usize::from(code < 0x100)..])?;
    text.parse().ok()
}

/// encoding_rs has no Johab. It packs a syllable's three letters in five bits each, and the rest of KS X 1001 two rows
/// to a lead byte.
fn johab(code: u16) -> Option<char> {
    let [lead, trail] = code.to_be_bytes().map(u16::from);
    let first_row = match lead {
        0x84..=0xd3 => {
            let initial = (code >> 10 & 31).checked_sub(2).filter(|&initial| initial < 19)?;
            let vowel = (3..30).filter(|bits| bits % 8 > 1).position(|bits| bits == code >> 5 & 31)?;
            let last = (1..30).filter(|&bits| bits != 18).position(|bits| bits == code & 31)?;
            return char::from_u32(0xac00 + (u32::from(initial) * 21 + vowel as u32) * 28 + last as u32);
        }
        0xd9..=0xde => 0xa1 + 2 * (lead - 0xd9),
        0xe0..=0xf9 => 0xca + 2 * (lead - 0xe0),
        _ => return None,
    };
    let place = (0x31..=0x7e).chain(0x91..=0xfe).position(|byte| byte == trail)? as u16;
    decode(949, (first_row + place / 94) << 8 | (0xa1 + place % 94))
}
