//! Opens a DXF file, and says in a line why one cannot be read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use acadrust::CadDocument;
use acadrust::io::dxf::{DxfReader, DxfReaderConfiguration};
use anyhow::{Result, anyhow, bail, ensure};

use super::Progress;

const MAX_FILE: u64 = 2 << 30;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The share of a load that reading takes.
const READING: f64 = 0.6;

/// The reader turns `^ ` into `^`, after which it cannot be told from the start of another caret code. So the space passes
/// through it as this byte, which no code page uses within a character.
const HIDDEN_SPACE: u8 = 0x7f;

/// A text's value as the file has it.
pub fn raw(value: &str) -> String {
    value.replace(char::from(HIDDEN_SPACE), " ")
}

/// The file from where its first group starts, which reports how far it has been read.
struct Body {
    file: File,
    start: u64,
    length: u64,
    progress: Progress,
    /// For an ASCII file, the last byte read.
    last: Option<u8>,
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.set(READING * self.file.stream_position()? as f64 / self.length as f64);
        let count = self.file.read(buffer)?;
        if let Some(last) = &mut self.last {
            for byte in &mut buffer[..count] {
                if [std::mem::replace(last, *byte), *byte] == *b"^ " {
                    *byte = HIDDEN_SPACE;
                }
            }
        }
        Ok(count)
    }
}

impl Seek for Body {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let to = if let SeekFrom::Start(offset) = to { SeekFrom::Start(self.start + offset) } else { to };
        Ok(self.file.seek(to)?.saturating_sub(self.start))
    }
}

/// The document, and a warning for each record that was passed over.
pub fn document(path: &Path, progress: &Progress) -> Result<(CadDocument, Vec<String>)> {
    let about = path.metadata()?;
    ensure!(about.is_file(), "it is not a file");
    ensure!(about.len() <= MAX_FILE, "it is larger than the limit of {} GiB", MAX_FILE >> 30);
    let (mut file, mut head) = (File::open(path)?, Vec::new());
    (&file).take(4096).read_to_end(&mut head)?;
    let start = start_of_groups(&head)?;
    file.seek(SeekFrom::Start(start))?;

    let body = Body {
        file,
        start,
        length: about.len(),
        progress: progress.clone(),
        last: (!head.starts_with(b"AutoCAD")).then_some(0),
    };
    let lenient = DxfReaderConfiguration { failsafe: true, default_encoding: None };
    let outcome = contain_panic(|| DxfReader::from_reader(body)?.with_configuration(lenient).read_with_stats());
    let outcome = outcome.ok_or(anyhow!("it is damaged"))?.map_err(|error| anyhow!("it is damaged: {error}"))?;
    let diagnostics = &outcome.stats.diagnostics;
    if !outcome.stats.stream_completed {
        match diagnostics
            .iter()
            .find(|each| each.message.contains("Invalid DXF code"))
            .and_then(|each| each.source_line)
        {
            Some(line) => bail!("it is damaged: line {line} should be a group code"),
            None => bail!("it is cut short"),
        }
    }
    let warnings = diagnostics.iter().map(|each| {
        format!(
            "{} {:X} was passed over: {}",
            each.record_type.as_deref().unwrap_or("record"),
            each.record_handle.unwrap_or(0),
            each.message
        )
    });
    let warnings = warnings.collect();
    Ok((outcome.document, warnings))
}

/// Past any byte-order mark and blank lines.
fn start_of_groups(head: &[u8]) -> Result<u64> {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head).trim_ascii_start();
    let first_line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default().trim_ascii();
    match first_line {
        b"0" | b"999" | b"AutoCAD Binary DXF" if text.contains(&b'\n') => Ok((head.len() - text.len()) as u64),
        b"0" | b"999" if text.contains(&b'\r') => {
            bail!("its lines end in carriage returns alone; save it with line feeds")
        }
        b"" if text.is_empty() => bail!("it is empty"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => bail!("it is in UTF-16, which DXF never is; save it as UTF-8"),
        [b'A', b'C', b'1', b'0', ..] => bail!("it is a DWG file; save it as DXF"),
        _ => bail!("it is not a DXF file"),
    }
}

/// That of the header, which a drawing in UTF-8 keeps for its SHX fonts.
pub fn code_page(document: &CadDocument) -> Option<u16> {
    document.header.code_page.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()
}

/// Runs a dependency on a stranger's file. `None`, and nothing printed, if it panics.
fn contain_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    std::panic::set_hook(hook);
    result.ok()
}
