//! The `quadink` command. It uses only the library's public API, as any host would.

mod args;
mod bench;
mod capture;
mod demo;
mod dxf;
mod files;
mod font_args;
mod fonts;
mod hud;
mod inspect;
mod look;
mod memory;
mod orbit;
mod per_device;
mod picture;
mod profiler;
mod render;
mod render_ink;
mod session;
mod site_plan;
mod surface;
mod svg;
mod view;
mod window;

// The command draws its own models as the example does.
#[path = "../../../examples/host/pipeline.rs"]
mod pipeline;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use args::{Cli, Command};
use session::Session;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => return finish(help.print().context("cannot write the help")),
        Err(error) => {
            // The first paragraph names the cause; the rest is usage.
            let message = error.to_string();
            let cause: Vec<&str> = message.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            say(cause.join(" "));
            return ExitCode::from(2);
        }
    };
    finish(run(cli))
}

fn finish(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if cli.list_devices {
        return session::list_devices();
    }
    let is_bare = cli.demo == Cli::parse_from(["quadink"]).demo;
    anyhow::ensure!(is_bare || cli.command.is_none(), "give the command first, and then its options");
    let command = cli.command.unwrap_or(Command::Demo(cli.demo));
    let session = Session::new(cli.device, cli.validate, command.capture());
    match command {
        Command::Demo(args) => demo::run(&args, &session),
        Command::Render(args) => match &args.drawing {
            Some(path) => view::render(path, &args, &session),
            None => render::run(&args, &session),
        },
        Command::View(args) => view::view(args, &session),
        Command::Inspect(args) => inspect::run(&args),
        Command::Fonts(args) => fonts::list(&args),
        Command::Bench(args) => bench::run(&args, &session),
    }
}

/// Writes one line to standard error, which may be closed.
fn say(message: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "quadink: {}", printable(message.as_ref()));
}

/// Names come from strangers' files, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
