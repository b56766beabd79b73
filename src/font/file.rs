//! From a font's file to its bare tables: WOFF is unpacked, and what is cut short or too large is refused.

use std::path::Path;

use harfrust::font::Blob;
use ttf_parser::RawFace;

use super::Font;

const TRUNCATED: &str = "the file is truncated";

pub(super) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let about = path.metadata().map_err(|error| error.to_string())?;
    // Reading a device or a pipe might never end.
    if !about.is_file() {
        return Err("not a file".into());
    }
    check_size(about.len())?;
    std::fs::read(path).map_err(|error| error.to_string())
}

pub(super) fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > Font::MAX_FILE {
        Err(format!("it is larger than the limit of {} MiB", Font::MAX_FILE >> 20))
    } else {
        Ok(())
    }
}

pub(super) fn unpack(data: Blob) -> Result<Blob, String> {
    let word = |at: usize| Some(u32::from_be_bytes(*data.get(at..)?.first_chunk()?));
    let unpacked = match data.first_chunk() {
        Some(b"wOFF" | b"wOF2") if word(8).is_none_or(|length| length as usize > data.len()) => {
            return Err(TRUNCATED.into());
        }
        Some(b"wOFF") => {
            // wuff allocates what each entry of the directory claims. For WOFF2 it has a limit of its own.
            let claimed = |entry: usize| word(52 + 20 * entry).max(word(56 + 20 * entry));
            let entries = (0..word(12).unwrap_or(0) as usize >> 16).map_while(claimed);
            check_size(entries.map(u64::from).sum())?;
            wuff::decompress_woff1(&data)
        }
        Some(b"wOF2") => wuff::decompress_woff2(&data),
        _ => return Ok(data),
    };
    unpacked
        .map(Blob::from)
        .map_err(|_| "the WOFF file is damaged, or unpacks past the limit of 128 MiB or 100 times its size".into())
}

/// Parsers treat a table that runs past the end of the file as absent, which would lose glyphs silently.
pub(super) fn check_whole(data: &[u8], index: u32) -> Result<(), String> {
    let faces = ttf_parser::fonts_in_collection(data).unwrap_or(1);
    let problem = match RawFace::parse(data, index) {
        _ if index >= faces => {
            return Err(format!("it has no face {index}: they are numbered from 0, and it has {faces}"));
        }
        Ok(face) => {
            let mut ends =
                face.table_records.into_iter().map(|table| u64::from(table.offset) + u64::from(table.length));
            if ends.all(|end| end <= data.len() as u64) {
                return Ok(());
            }
            TRUNCATED
        }
        Err(_) if data.is_empty() => "the file is empty",
        Err(ttf_parser::FaceParsingError::UnknownMagic) => "not a TrueType, OpenType, WOFF, SHX or LFF font",
        Err(_) => TRUNCATED,
    };
    Err(problem.into())
}
