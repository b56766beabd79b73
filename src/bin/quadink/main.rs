//! The `quadink` command. It uses only the library's public API, as any host would.

mod args;
mod bench;
mod demo;
mod files;
mod font_args;
mod look;
mod orbit;
mod picture;
mod render;
mod render_ink;
mod session;
mod site_plan;
mod svg;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use session::Session;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            // The first paragraph names the cause; the rest is usage.
            let message = error.to_string();
            let cause: Vec<&str> = message.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            say(cause.join(" "));
            return ExitCode::from(2);
        }
    };
    match run(cli) {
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
    let session = Session::new(cli.device, cli.validate);
    match cli.command.unwrap_or(Command::Demo(cli.demo)) {
        Command::Demo(args) => demo::run(&args, &session),
        Command::Render(args) => render::run(&args, &session),
        Command::Fonts(args) => font_args::list(&args),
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
