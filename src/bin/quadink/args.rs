//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::{DMat3, DVec2};
use quadink::ink::Material;
use quadink::{Align, Color, DebugView, Features, Language, Technique};

use crate::dxf::DrawingArgs;
use crate::font_args::FontArgs;
use crate::fonts::ListArgs;
use crate::inspect::InspectArgs;
use crate::profiler::ProfileArgs;
use crate::render_ink::InkArgs;
use crate::view::ViewArgs;
use crate::window::WindowArgs;

const EXAMPLES: &str = "\
Examples:
  quadink
  quadink demo --scene anatomy --font MyFont.otf
  quadink render --text '⌀12 ±0.1' --size 64 -o label.png
  quadink render --text-file notes.txt --font 'Noto Serif' --wrap 600 --align justify -o notes.svg
  quadink render --ink brick --text 'WET PAINT' --seed 3 -o wall.png
  quadink view plan.dxf
  quadink render plan.dxf --background black --font-dir ~/shx -o plan.png
  quadink bench --scene page --size 16 --json";

/// The options of `render` that a drawing settles for itself.
const FOR_TEXT_ALONE: [&str; 22] = [
    "markup",
    "size",
    "origin",
    "rotate",
    "transform",
    "wrap",
    "align",
    "line_height",
    "letter_spacing",
    "tab_width",
    "max_lines",
    "features",
    "language",
    "color",
    "font",
    "no_fallback",
    "weight",
    "italic",
    "instance",
    "axis",
    "palette",
    "ink",
];

/// Exact, fast text on Vulkan, drawn from the font's own curves. With no command, opens the demo.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub demo: DemoArgs,
    /// List the Vulkan devices, best first, and exit
    #[arg(long, global = true)]
    pub list_devices: bool,
    /// The device to use: its number in the list, or part of its name
    #[arg(long, global = true, value_name = "NUMBER_OR_NAME")]
    pub device: Option<String>,
    /// Run under the Vulkan validation layer, and fail if it is missing or reports anything
    #[arg(long, global = true)]
    pub validate: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the demo's window
    Demo(DemoArgs),
    /// Draw text or a DXF drawing to a PNG, or write its outlines to an SVG
    Render(Box<RenderArgs>),
    /// Open a DXF drawing in a window
    View(ViewArgs),
    /// Print a drawing's texts, as a JSON object a line
    Inspect(InspectArgs),
    /// List the installed fonts, or describe a font file
    Fonts(ListArgs),
    /// Time frames offscreen, at 1920x1080
    Bench(BenchArgs),
}

impl Command {
    pub fn capture(&self) -> Option<PathBuf> {
        match self {
            Self::Demo(DemoArgs { window, .. }) | Self::View(ViewArgs { window, .. }) => window.profile.capture.clone(),
            Self::Render(args) => args.capture.clone(),
            Self::Bench(args) => args.profile.capture.clone(),
            Self::Inspect(_) | Self::Fonts(_) => None,
        }
    }
}

#[derive(Args, PartialEq)]
pub struct DemoArgs {
    /// The scene to open on [default: specimen]
    #[arg(long, value_enum, ignore_case = true)]
    pub scene: Option<DemoScene>,
    /// The font to show
    #[arg(long, value_name = "FILE_OR_FAMILY")]
    pub font: Option<PathBuf>,
    /// Write the scene to a PNG instead of opening a window
    #[arg(short, long, value_name = "OUT.png", conflicts_with = "frames")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum DemoScene {
    /// A type specimen
    #[default]
    Specimen,
    /// A page to pan, zoom and tilt
    Page,
    /// Many scripts, and a variable font
    Scripts,
    /// A glyph's triangles and control points
    Anatomy,
    /// A machined part with dimensions, to orbit and pick
    Cad,
    /// A site plan with a million labels
    Site,
    /// Felt-tip on a sheet of paper
    Paper,
    /// Paint on a brick wall
    Brick,
    /// A print on burlap
    Burlap,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["drawing", "text", "text_file"]))]
pub struct RenderArgs {
    /// A drawing, to draw to its extents
    #[arg(value_name = "DRAWING.dxf", conflicts_with_all = FOR_TEXT_ALONE)]
    pub drawing: Option<PathBuf>,
    /// The text to draw
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// A file of text to draw, in UTF-8 or with a byte-order mark; - reads standard input
    #[arg(long, value_name = "FILE")]
    pub text_file: Option<PathBuf>,
    /// The codes that the text is in
    #[arg(long, value_enum, default_value = "plain", ignore_case = true)]
    pub markup: Markup,
    /// The PNG or SVG to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// Pixels to the em [default: 48, or 160 for ink]
    #[arg(long, value_name = "PX", value_parser = positive, allow_hyphen_values = true)]
    pub size: Option<f64>,
    /// The picture's size in pixels [default: fitted to the text]
    #[arg(long, value_name = "WxH", value_parser = canvas, allow_hyphen_values = true)]
    pub canvas: Option<[u32; 2]>,
    /// The left end of the first baseline, in pixels from the top left corner
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub origin: Option<DVec2>,
    /// Turn the text anticlockwise about the origin
    #[arg(long, value_name = "DEGREES", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    pub rotate: f64,
    /// A row-major 3x3 projective map from pixels to pixels, applied last
    #[arg(long, value_name = "a,b,c,d,e,f,g,h,i", value_parser = matrix, allow_hyphen_values = true)]
    pub transform: Option<DMat3>,
    /// Wrap lines to this width
    #[arg(long, value_name = "PX", value_parser = positive, allow_hyphen_values = true)]
    pub wrap: Option<f64>,
    /// How lines line up
    #[arg(long, value_enum, default_value = "start", ignore_case = true)]
    pub align: AlignArg,
    /// The distance between baselines [default: the font's own]
    #[arg(long, value_name = "EMS", value_parser = positive, allow_hyphen_values = true)]
    pub line_height: Option<f64>,
    /// Room to add between letters
    #[arg(long, value_name = "EMS", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    pub letter_spacing: f64,
    /// The distance between tab stops [default: 2, or four heights in MTEXT]
    #[arg(long, value_name = "EMS", value_parser = positive, allow_hyphen_values = true)]
    pub tab_width: Option<f64>,
    /// Show only so many lines, and end the last with an ellipsis
    #[arg(long, value_name = "N")]
    pub max_lines: Option<std::num::NonZeroUsize>,
    /// OpenType features, such as tnum,frac,-liga
    #[arg(long, value_name = "TAGS", allow_hyphen_values = true)]
    pub features: Option<Features>,
    /// The language of the text, such as tr or zh-Hant
    #[arg(long, value_name = "TAG")]
    pub language: Option<Language>,
    /// The colour of the text, as in CSS [default: black]
    #[arg(long)]
    pub color: Option<Color>,
    /// The colour behind it, which may be transparent
    #[arg(long, value_name = "COLOR", default_value = "white")]
    pub background: Color,
    /// Force one way to draw, and warn of each glyph that could not take it
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub technique: TechniqueArg,
    /// Colour glyphs by their technique, or show overdraw
    #[arg(long, value_enum, default_value = "off", ignore_case = true)]
    pub debug_view: DebugViewArg,
    /// Also write a RenderDoc capture of the frame
    #[arg(long, value_name = "FILE.rdc")]
    pub capture: Option<PathBuf>,
    #[command(flatten)]
    pub fonts: FontArgs,
    #[command(flatten)]
    pub drawing_fonts: DrawingArgs,
    #[command(flatten)]
    pub ink: InkArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Markup {
    /// None
    Plain,
    /// The inline codes of MTEXT. An absolute height is that of capitals, in pixels
    Mtext,
}

#[derive(Args)]
pub struct BenchArgs {
    /// The work to time
    #[arg(long, value_enum, ignore_case = true)]
    pub scene: BenchScene,
    /// How many labels there are
    #[arg(long, value_name = "N", default_value = "100000", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub count: u32,
    /// About how many of them are in view
    #[arg(long, value_name = "V", default_value = "2000", value_parser = clap::value_parser!(u32).range(1..))]
    pub visible: u32,
    /// Size the labels in pixels, and declutter them
    #[arg(long)]
    pub declutter: bool,
    /// Zoom in on the labels two hundredfold over the run, instead of panning
    #[arg(long)]
    pub sweep: bool,
    /// Write the labels in 3,000 different Chinese characters; give a --font that has them
    #[arg(long, requires = "font")]
    pub cjk: bool,
    /// Pixels to the em, on the page
    #[arg(long, value_name = "PX", default_value = "16", value_parser = positive, allow_hyphen_values = true)]
    pub size: f64,
    /// The font of the page or the labels [default: the bundled font]
    #[arg(long, value_name = "FILE_OR_FAMILY")]
    pub font: Option<PathBuf>,
    /// Force one way to draw them
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub technique: TechniqueArg,
    /// Turn the page anticlockwise
    #[arg(long, value_name = "DEGREES", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    pub rotate: f64,
    /// How many frames to time, after the warm-up
    #[arg(long, value_name = "N", default_value = "40", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: u32,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub profile: ProfileArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BenchScene {
    /// The frame filled with text, zooming in 0.3% a frame
    Page,
    /// Labels on a site plan: the camera pans, and ten change their text each frame
    Labels,
    /// The ink scene on brick, orbiting, beside the same with no ink and as a plain textured quad
    Ink,
}

/// The library does not depend on clap, so its choices are mirrored here.
macro_rules! mirror {
    ($mirror:ident, $library:ident: $($variant:ident),*) => {
        #[derive(Clone, Copy, ValueEnum)]
        pub enum $mirror { $($variant),* }

        impl From<$mirror> for $library {
            fn from(choice: $mirror) -> Self {
                match choice { $($mirror::$variant => Self::$variant),* }
            }
        }
    };
}

mirror!(TechniqueArg, Technique: Auto, Mesh, Cells, Table);
mirror!(DebugViewArg, DebugView: Off, Technique, Overdraw);
mirror!(MaterialArg, Material: Paper, Brick, Burlap);
mirror!(AlignArg, Align: Start, Left, Center, Right, Justify, Distribute);

pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("expected a positive number")
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(finite).collect();
    numbers.ok().and_then(|all| all.try_into().ok()).ok_or(format!("expected {N} numbers with commas between"))
}

pub fn point(text: &str) -> Result<DVec2, String> {
    numbers(text).map(DVec2::from)
}

fn matrix(text: &str) -> Result<DMat3, String> {
    let matrix = DMat3::from_cols_array(&numbers(text)?).transpose();
    if matrix.inverse().is_finite() { Ok(matrix) } else { Err("the map flattens everything onto a line".into()) }
}

fn canvas(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height of at least one pixel, such as 800x600")
}
