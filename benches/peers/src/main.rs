//! Times quadink beside other libraries. `scripts/bench` sets up what this needs, and runs it.

mod args;
mod font;
mod layout;
mod prose;
mod report;

use std::process::ExitCode;

use clap::Parser;

use args::Command;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Layout(args) => layout::run(&args),
    };
    outcome.inspect_err(|error| eprintln!("quadink-peers: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
