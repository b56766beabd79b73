//! Every test that goes through the public API or the command. One binary links far sooner than many.

mod command;
mod coverage;
mod fonts;
mod layout;
mod outlines;
mod scene;
mod support;
mod whole_fonts;
mod window;
