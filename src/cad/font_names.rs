//! What is known of the fonts that drawings name.

use crate::FaceStyle;

/// The stem of a Windows font's file, its family, and the families that take its place. The first of those have the same
/// widths, but for the last four rows.
const FAMILIES: [(&str, &str, &[&str]); 14] = [
    ("arialn", "Arial Narrow", &["Liberation Sans Narrow", "Nimbus Sans Narrow", "DejaVu Sans Condensed"]),
    ("arial", "Arial", SANS),
    ("helvetica", "Helvetica", SANS),
    ("swiss", "Swis721 BT", SANS),
    ("times", "Times New Roman", &["Liberation Serif", "Tinos", "Nimbus Roman", "serif"]),
    ("cour", "Courier New", &["Liberation Mono", "Cousine", "Nimbus Mono PS", "monospace"]),
    ("calibri", "Calibri", &["Carlito"]),
    ("cambria", "Cambria", &["Caladea", "serif"]),
    ("georgia", "Georgia", &["Gelasio", "serif"]),
    ("segoeui", "Segoe UI", &["Selawik"]),
    ("verdana", "Verdana", &["DejaVu Sans"]),
    ("consola", "Consolas", &["Inconsolata", "monospace"]),
    ("isocpeur", "ISOCPEUR", &["osifont"]),
    ("simsun", "SimSun", &["Noto Serif CJK SC"]),
];

/// What takes the place of any other outline font.
pub(super) const SANS: &[&str] = &["Liberation Sans", "Arimo", "Arial", "Helvetica", "Nimbus Sans", "sans-serif"];

/// The family and face of a Windows font's file, such as `arialbi`. Stems are in lower case.
pub(super) fn family_of_file(stem: &str) -> Option<(&'static str, FaceStyle)> {
    FAMILIES.iter().find_map(|&(own, family, _)| {
        let (is_bold, italic) = match stem.strip_prefix(own)? {
            "" => (false, false),
            "b" | "bd" => (true, false),
            "i" => (false, true),
            "bi" | "z" => (true, true),
            _ => return None,
        };
        Some((family, FaceStyle { italic, ..if is_bold { FaceStyle::BOLD } else { FaceStyle::REGULAR } }))
    })
}

pub(super) fn twins(family: &str) -> &'static [&'static str] {
    FAMILIES.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(family)).map_or(&[], |&(.., twins)| twins)
}

/// The height of a family's capitals in ems, where that differs from its twin's. Text is sized by that height, so the twin
/// has the same widths only if it is stretched by the ratio.
pub(super) fn cap_height(family: &str) -> Option<f64> {
    let heights = [
        ("Arial", 0.716),
        ("Arial Narrow", 0.716),
        ("Helvetica", 0.717),
        ("Times New Roman", 0.662),
        ("Courier New", 0.571),
    ];
    heights.iter().find(|(own, _)| own.eq_ignore_ascii_case(family)).map(|&(_, height)| height)
}

/// Whether this is one of AutoCAD's stroke fonts, or the family that draws one as outlines.
pub(super) fn is_stroke_family(stem: &str) -> bool {
    let name = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    [
        "txt", "monotxt", "simplex", "complex", "italic", "italicc", "italict", "romans", "romand", "romanc", "romant",
        "isocp", "isoct", "iso", "standard", "gbenor", "gbeitc",
    ]
    .contains(&name)
}

/// Whether the font's letters are the signs of tolerancing.
pub(super) fn is_symbolic(stem: &str) -> bool {
    ["gdt", "amgdt", "aigdt"].contains(&stem.trim_end_matches('_'))
}

/// The code page of a big font that comes with AutoCAD.
pub(super) fn code_page(stem: &str) -> Option<u16> {
    match stem {
        "gbcbig" => Some(936),
        "chineset" => Some(950),
        "bigfont" | "extfont" | "extfont2" => Some(932),
        "whgtxt" | "whgdtxt" | "whtgtxt" | "whtmtxt" => Some(949),
        _ => None,
    }
}
