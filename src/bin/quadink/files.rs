//! Reading text, and writing pictures.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use quadink::Label;

/// The text of a file, or of standard input for `-`, without the line ends that close it.
pub fn text(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(Label::MAX_TEXT as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= Label::MAX_TEXT, "it is longer than the limit of {} MiB", Label::MAX_TEXT >> 20);
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!is_malformed && !text.contains('\0'), "it is not {} text; save it as UTF-8", encoding.name());
        Ok(text.trim_end_matches(['\r', '\n']).to_owned())
    };
    read().with_context(|| format!("cannot read {path:?}"))
}

/// Refuses a name that promises another format, before any work is done.
pub fn check_png_name(path: &Path) -> Result<()> {
    ensure!(
        path.extension().is_none_or(|end| end.eq_ignore_ascii_case("png")),
        "cannot write {path:?}: the output is a PNG"
    );
    Ok(())
}

/// Whether the output is to be an SVG. Any other format but PNG is refused.
pub fn is_svg_name(path: &Path) -> Result<bool> {
    let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    ensure!(is_svg || check_png_name(path).is_ok(), "cannot write {path:?}: the output is a PNG or an SVG");
    Ok(is_svg)
}

/// Writes the whole of a file, or leaves `path` as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        // A pipe or a device must be written to, not replaced.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        if let Ok(old) = path.metadata() {
            // Opening it fails if the user may not write to it, as renaming over it would not.
            File::options().write(true).open(&path)?;
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {path:?}"))
}
