//! `layout`: shaping and line breaking, beside cosmic-text.

mod labels;
mod wrapping;

use anyhow::Result;
use serde::Serialize;

use crate::args::LayoutArgs;
use crate::font::FontFile;
use crate::prose::Language;
use crate::report::{self, figure, median, ratio};

const IDEOGRAPHS: usize = 3000;
const UNBROKEN: usize = 100_000;

#[derive(Serialize)]
struct Row {
    work: String,
    font: String,
    bytes: usize,
    quadink_ms: f64,
    cosmic_text_ms: f64,
}

type Side<'a> = &'a dyn Fn() -> Result<f64>;

pub fn run(args: &LayoutArgs) -> Result<()> {
    let (latin, arabic) = (FontFile::open(&args.font)?, FontFile::open(&args.arabic_font)?);
    let cjk = FontFile::open(&args.cjk_font)?;
    let languages = [
        ("Latin", &latin, Language::latin()),
        ("Arabic", &arabic, Language::arabic()),
        ("Chinese", &cjk, Language::chinese(cjk.ideographs(IDEOGRAPHS)?)),
    ];
    let compare = |work: String, font: &FontFile, text: &str, ours: Side, theirs: Side| -> Result<Row> {
        eprintln!("{work}, {} bytes", text.len());
        font.check_covers(text)?;
        let rounds = (0..args.rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
        let (quadink_ms, cosmic_text_ms) = (median(rounds.0), median(rounds.1));
        Ok(Row { work, font: font.name.clone(), bytes: text.len(), quadink_ms, cosmic_text_ms })
    };
    let wrap = |work: String, font: &FontFile, text: &str| {
        compare(work, font, text, &|| wrapping::ours(font, text), &|| wrapping::theirs(font, text))
    };

    let (mut rows, texts) = (Vec::new(), labels::texts());
    for (threads, name) in [(1, "one thread"), (2, "two threads")] {
        let (ours, theirs) = (|| labels::ours(&latin, &texts, threads), || labels::theirs(&latin, &texts, threads));
        rows.push(compare(format!("{} labels, {name}", texts.len()), &latin, &texts.concat(), &ours, &theirs)?);
    }
    for (name, font, language) in &languages {
        for &kilobytes in &args.kilobytes {
            rows.push(wrap(format!("{name} prose"), font, &language.prose(kilobytes as usize * 1000))?);
        }
    }
    rows.push(wrap(format!("{UNBROKEN} letters, no space"), &latin, &Language::latin().unbroken(UNBROKEN))?);

    println!("Medians of {} rounds, in {}, {} and {}.\n", args.rounds, latin.name, arabic.name, cjk.name);
    print(&rows);
    args.json.as_deref().map_or(Ok(()), |path| report::write_json(path, &rows))
}

fn print(rows: &[Row]) {
    let heading = ["Work", "kB", "quadink, ms", "cosmic-text, ms", "Our speed over its", "quadink, ms a MB"];
    let cells = |row: &Row| {
        vec![
            row.work.clone(),
            format!("{:.0}", row.bytes as f64 / 1e3),
            figure(row.quadink_ms),
            figure(row.cosmic_text_ms),
            ratio(row.cosmic_text_ms / row.quadink_ms),
            figure(row.quadink_ms / (row.bytes as f64 / 1e6)),
        ]
    };
    report::print_table(&Vec::from_iter([heading.map(String::from).into()].into_iter().chain(rows.iter().map(cells))));
}
