//! Every test that goes through the public API or the command. One binary links far sooner than many.

#![allow(clippy::undocumented_unsafe_blocks, reason = "the validation layer checks every call")]

mod cad;
mod carets;
mod command;
mod coverage;
mod declutter;
mod drawings;
mod faults;
mod font_choice;
mod fonts;
mod frames;
mod fuzz;
mod hosts;
mod ink;
mod layout;
mod limits;
mod manual;
mod outlines;
#[path = "../examples/host/part.rs"]
mod part;
mod paths;
#[path = "../examples/host/pipeline.rs"]
mod pipeline;
mod placement;
mod profiling;
mod scene;
mod spans;
mod stroke_fonts;
mod styles;
mod support;
mod wayland;
mod whole_fonts;
mod window;
