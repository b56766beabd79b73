//! The command line. The default fonts are where Debian puts them.

use std::path::PathBuf;

use clap::{Args, Parser, value_parser};

use crate::frames::Task;
use crate::renderers::Kind;

const LATIN: &str = "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf";
const ARABIC: &str = "/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf";
const CJK: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

/// Times quadink beside other libraries.
#[derive(Parser)]
pub enum Command {
    /// Frame times and edge errors, beside hb-gpu, vello, vello_gpu and glyphon
    Frames(FramesArgs),
    /// Creating labels and wrapping prose, beside cosmic-text
    Layout(LayoutArgs),
    /// Draws the chart from what `frames --json` wrote
    Chart {
        results: PathBuf,
        #[arg(short, long, value_name = "FILE.svg")]
        output: PathBuf,
    },
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct FramesArgs {
    /// The font of all but the CJK work. A collection gives its first face
    #[arg(long, value_name = "FILE", default_value = LATIN)]
    pub font: PathBuf,
    /// The font of the CJK page and the cold frame
    #[arg(long, value_name = "FILE", default_value = CJK)]
    pub cjk_font: PathBuf,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "page,turned,perspective,cjk,labels,cold,error")]
    pub work: Vec<Task>,
    /// What to run beside quadink
    #[arg(long, value_delimiter = ',', default_value = "hb-gpu,vello,vello_gpu,glyphon")]
    pub peers: Vec<Kind>,
    /// Pixels an em, for the pages and the errors
    #[arg(long, value_delimiter = ',', default_value = "8,16,32,64,128,512")]
    #[arg(value_parser = value_parser!(u32).range(4..=640))]
    pub sizes: Vec<u32>,
    /// Pixels an em, for the cold frame
    #[arg(long, value_delimiter = ',', default_value = "16,32", value_parser = value_parser!(u32).range(4..=64))]
    pub cold_sizes: Vec<u32>,
    /// Frames timed after the warm-up
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..=300))]
    pub frames: u32,
    /// Cold frames timed, each with a new renderer
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    pub cold_frames: u32,
    /// Part of a Vulkan device's name; by default, a GPU if there is one
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// The folder that holds libharfbuzz-gpu; by default, the system's
    #[arg(long, value_name = "FOLDER", env = "HARFBUZZ_LIB_DIR")]
    pub harfbuzz: Option<PathBuf>,
    /// Turns off the four extra samples that hb-gpu takes under 16 px an em
    #[arg(long)]
    pub hb_one_sample: bool,
    /// Also writes the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also draws the page's times as a chart
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
    /// Writes each renderer's last frame of each work as a PNG
    #[arg(long, value_name = "FOLDER")]
    pub dump: Option<PathBuf>,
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
