//! Times quadink beside other libraries. `scripts/bench` sets up what this needs, and runs it.

mod args;
mod devices;
mod font;
mod frames;
mod layout;
mod prose;
mod renderers;
mod report;

use std::process::ExitCode;

use clap::Parser;

use args::Command;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Frames(args) => frames::run(&args),
        Command::Layout(args) => layout::run(&args),
        Command::Chart { results, output } => frames::redraw_chart(&results, &output),
    };
    outcome.inspect_err(|error| eprintln!("quadink-peers: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
