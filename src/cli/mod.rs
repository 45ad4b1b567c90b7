//! The command line.

mod commands;
mod correction_report;
mod help;
mod hook_start;
mod hooks;
mod span;
mod stored_files;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::hooks::Request;
use crate::fatigue::Band;
use crate::journal::Journal;
use crate::legacy;
use crate::os::{World, output};
use crate::settings::Settings;
use crate::shells::Shell;

/// A fatigue gauge in the shape of a bird. Work wears it down and rest brings it back.
#[derive(Parser)]
#[command(name = "canary", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show the bird with its band and score (the default)
    Status {
        /// Print the score and its terms as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the score alone, from 0 (fresh) to 100 (dead)
    Score,
    /// Explain the score, and plot the day
    Why(commands::why::Args),
    /// Show when you worked and for how long, by day and by week
    Days(commands::days::Args),
    /// Show your hours week by week, against your limit
    Weeks(commands::weeks::Args),
    /// Bring in your past from the history of your shells and agents
    Import(commands::import::Args),
    /// Share one bird with another machine, over ssh or through a folder
    Sync(commands::sync::Args),
    /// Take a break beside a flock, full screen; any key ends it
    Rest(commands::rest::Args),
    /// Watch all your agent sessions on one screen
    Aviary(commands::aviary::Args),
    /// Add work that the bird could not see, such as a meeting
    Worked(commands::correct::Args),
    /// Strike out time that was not work; with --day alone, those whole days
    Rested(commands::correct::Args),
    /// Take back a worked, rested or reset, or list them
    Undo(commands::undo::Args),
    /// Delete the days before a date, for good
    Forget(commands::forget::Args),
    /// Note when you give input or are in a call, and whether that is work or play
    Watch(commands::watch::Args),
    /// Start today's score over; what earlier days left stays
    Reset,
    /// Show the body clock that has been learned from your hours
    Chrono {
        /// Run `canary import` first
        #[arg(long)]
        bootstrap: bool,
    },
    /// Put the bird in your shell and agents, import your past, and start the watcher
    Setup(commands::setup::Args),
    /// Take canary off this machine, and keep your days, settings and own phrases
    Uninstall {
        /// Delete those too
        #[arg(long)]
        purge: bool,
    },
    /// List, show or change the settings
    Config(commands::config::Args),
    /// The same as setup, for Claude Code alone
    #[command(subcommand)]
    Settings(commands::setup::SettingsAction),
    /// Check the wiring and the signals, and say why the bird is missing
    Doctor(commands::doctor::Args),
    /// Count what an agent's transcript holds; touches no state
    Inspect {
        /// A .jsonl file, as under ~/.claude/projects, ~/.codex/sessions or ~/.copilot/session-state
        transcript: PathBuf,
        /// Print the counts as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show the five bands, in about twenty seconds
    Demo {
        /// Show one band alone, in four seconds
        #[arg(long, value_name = "BAND", ignore_case = true)]
        state: Option<Band>,
    },
    /// Draw one frame, to see how a line looks; touches no state
    Preview(commands::preview::Args),
    /// Check a corpus of the bird's lines
    Lint {
        /// A whole corpus, or a more-phrases folder [default: all the lines in use]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Replay a scripted day in a throwaway home, and print every frame
    Sim(commands::sim::Args),
    /// Serve the score to an assistant, read-only, over MCP
    Mcp {
        /// Serve only the bird, for Codex's footer
        #[arg(long)]
        footer: bool,
    },
    /// Print the hook that draws the bird above a shell's prompt
    Init {
        /// The shell that it is for
        shell: Shell,
    },
    /// Print a completion script
    Completions {
        /// The shell that it is for
        #[arg(value_parser = commands::completions::names())]
        shell: String,
    },
    /// Print the manual page, in roff
    Man,
    /// Print the version
    Version,
    /// Start CANARY_ON_CHANGE, detached
    #[command(hide = true)]
    OnChange,
}

/// Opens the journal, having brought in what version 1 stored. A hook carries on if that fails, and
/// a command that loads the journal says why.
fn open_journal<'a>(world: &'a World, settings: &'a Settings) -> Journal<'a> {
    let mut journal = Journal::open(world, settings);
    let migration = legacy::migrate(&journal, world, &settings.paths);
    journal.known_gap = migration.err().map(|error| format!("{error:#}"));
    journal
}

/// Opens the journal for a command that takes `--dry-run`, which must not even migrate.
fn open_journal_for_run<'a>(
    world: &'a World,
    settings: &'a Settings,
    is_dry_run: bool,
) -> Journal<'a> {
    if is_dry_run {
        Journal::open_for_dry_run(world, settings)
    } else {
        open_journal(world, settings)
    }
}

fn grammar() -> clap::Command {
    help::with_common_commands(Cli::command().subcommands(hooks::clap_commands()))
}

pub fn run(world: &World) -> ExitCode {
    // Hooks are picked out ahead of clap, which is slower and would complain of bad flags.
    let outcome = match Request::read(&world.args) {
        Some(Request::Run(hook)) => {
            if hook.was_typed() {
                warn_of_bad_argument(world);
            }
            hook.run(world);
            Ok(ExitCode::SUCCESS)
        }
        Some(Request::Help { hook_name }) => print_hook_help(hook_name),
        None => run_command(world),
    };
    outcome.unwrap_or_else(|error| output::fail(&error))
}

/// Prints a hook's help. clap is not shown the other arguments, since it would stop at a bad one.
fn print_hook_help(hook_name: &str) -> Result<ExitCode> {
    let help = grammar()
        .try_get_matches_from(["canary", hook_name, "--help"])
        .expect_err("clap gives its help as an error");
    output::print(help.to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn warn_of_bad_argument(world: &World) {
    // Only `hook` needs an argument, so the others are spared clap when they have none.
    let could_be_bad = world.args.len() > 2 || world.args[1] == "hook";
    if could_be_bad && let Err(error) = grammar().try_get_matches_from(&world.args) {
        let complaint = error.to_string();
        output::warn(complaint.trim_start_matches("error: ").lines().next().unwrap_or_default());
    }
}

fn run_command(world: &World) -> Result<ExitCode> {
    // The watcher would keep all the memory that clap had touched.
    if let [_, name, flags @ ..] = &world.args[..]
        && name == "watch"
        && (flags.is_empty() || flags == ["--detached"])
    {
        return commands::watch::keep_watch(world, !flags.is_empty()).map(|()| ExitCode::SUCCESS);
    }
    // clap's own `help` command takes no flags.
    if let [_, name, flag] = &world.args[..]
        && (name == "help" || name == "--help")
        && flag == "--all"
    {
        return output::print(help::of_all_commands(grammar())).map(|()| ExitCode::SUCCESS);
    }
    let cli = Cli::from_arg_matches(&grammar().get_matches_from(&world.args))?;
    match cli.command.unwrap_or(Command::Status { json: false }) {
        Command::Status { json } => commands::status::run(world, json),
        Command::Score => commands::score::run(world),
        Command::Why(args) => commands::why::run(world, &args),
        Command::Days(args) => commands::days::run(world, &args),
        Command::Weeks(args) => commands::weeks::run(world, &args),
        Command::Import(args) => return commands::import::run(world, args),
        Command::Sync(args) => return commands::sync::run(world, &args),
        Command::Config(args) => commands::config::run(world, &args),
        Command::OnChange => commands::on_change::run(world),
        Command::Man => output::print(help::man_page(grammar())),
        Command::Mcp { footer } => commands::mcp::run(footer),
        Command::Rest(args) => commands::rest::run(world, &args),
        Command::Aviary(args) => commands::aviary::run(world, &args),
        Command::Worked(args) => commands::correct::worked(world, &args),
        Command::Rested(args) => commands::correct::rested(world, &args),
        Command::Undo(args) => commands::undo::run(world, &args),
        Command::Forget(args) => commands::forget::run(world, &args),
        Command::Watch(args) => commands::watch::run(world, &args),
        Command::Reset => commands::reset::run(world),
        Command::Chrono { bootstrap } => commands::chrono::run(world, bootstrap),
        Command::Setup(args) => return commands::setup::run(world, &args),
        Command::Uninstall { purge } => return commands::uninstall::run(world, purge),
        Command::Settings(action) => return commands::setup::run_settings(world, action),
        Command::Doctor(args) => return commands::doctor::run(world, &args),
        Command::Inspect { transcript, json } => commands::inspect::run(&transcript, json),
        Command::Demo { state } => commands::demo::run(world, state),
        Command::Preview(args) => commands::preview::run(world, &args),
        Command::Lint { folder } => return commands::lint::run(world, folder),
        Command::Sim(args) => commands::sim::run(world, &args),
        Command::Init { shell } => commands::init::run(world, shell),
        Command::Completions { shell } => commands::completions::run(&shell),
        Command::Version => output::print(concat!("canary ", env!("CARGO_PKG_VERSION"), "\n")),
    }?;
    Ok(ExitCode::SUCCESS)
}
