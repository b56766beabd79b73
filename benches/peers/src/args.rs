//! The command line. The default fonts are where Debian puts them.

use std::path::PathBuf;

use clap::{Args, Parser, value_parser};

const LATIN: &str = "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf";
const ARABIC: &str = "/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf";
const CJK: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

/// Times quadink beside other libraries.
#[derive(Parser)]
pub enum Command {
    /// Creating labels and wrapping prose, beside cosmic-text
    Layout(LayoutArgs),
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct LayoutArgs {
    /// The font of the labels, the Latin prose and the paragraph with no space
    #[arg(long, value_name = "FILE", default_value = LATIN)]
    pub font: PathBuf,
    /// The font of the Arabic prose
    #[arg(long, value_name = "FILE", default_value = ARABIC)]
    pub arabic_font: PathBuf,
    /// The font of the Chinese prose
    #[arg(long, value_name = "FILE", default_value = CJK)]
    pub cjk_font: PathBuf,
    /// The lengths of the prose, in thousands of bytes of UTF-8
    #[arg(long, value_delimiter = ',', default_value = "100,1000,10000")]
    #[arg(value_parser = value_parser!(u32).range(1..=16_000))]
    pub kilobytes: Vec<u32>,
    /// How often each is timed
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Also writes the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}
