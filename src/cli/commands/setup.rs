//! `canary setup` and `canary settings`: put the bird in shells and agents, or take it out.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::completions::script;
use crate::agents::{self, AGENTS, Agent};
use crate::cli::{grammar, help, hook_start, open_journal, open_journal_for_run};
use crate::frame::{Frame, Surface};
use crate::hours::WorkHours;
use crate::import::{AfterHookStart, Options, import};
use crate::journal::Journal;
use crate::os::{World, output};
use crate::settings::{self, NAMING_HOURS};
use crate::setup::install_record::InstallRecord;
use crate::setup::watcher::Consent;
use crate::setup::{HelpFiles, Outcome, Setup, agent, rc, targets};
use crate::time::UnixTime;
use crate::views::days::Days;
use crate::watcher::autostart;

/// The agent that `canary settings`, `--claude-only` and the plugin are for.
const CLAUDE_CODE: &dyn Agent = AGENTS[0];
const DAYS_SHOWN: u32 = 14;
const NO_PAST: &str = "found no past with times to import";

#[derive(Default, clap::Args)]
pub struct Args {
    /// Add the bird to these alone, and do nothing else [default: your shell and each agent that is installed]
    #[arg(value_name = "TARGET", ignore_case = true, value_parser = targets())]
    targets: Vec<String>,
    /// Keep the background watcher off, now and at later upgrades
    #[arg(long, conflicts_with = "remove")]
    no_watch: bool,
    /// Leave your shells' and agents' history unread, now and at later upgrades
    #[arg(long, conflicts_with = "remove")]
    no_import: bool,
    /// Set everything up, but leave your shell and the other agents alone
    #[arg(long, conflicts_with_all = ["remove", "targets"])]
    claude_only: bool,
    /// Take out what setup added, from the targets or from everywhere
    #[arg(long)]
    remove: bool,
    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
    /// With codex: draw the bird in the place of its footer, through an experimental flag
    #[arg(long)]
    footer: bool,
}

#[derive(Clone, Copy, clap::Subcommand)]
pub enum SettingsAction {
    /// The same as `canary setup claude`
    Install,
    /// The same as `canary setup --remove claude`
    Remove,
    /// The plugin's SessionStart hook: install, unless that has ever been done
    #[command(hide = true)]
    SessionStart,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    // A broken config file is no reason to be stuck with a status line.
    let settings = settings::load(world);
    let journal = open_journal_for_run(world, &settings, args.dry_run);
    let mut setup = Setup::begin(world, &journal, args.dry_run)?;
    ensure!(
        !args.footer || names_agent_with_footer(&args.targets),
        "--footer goes with the target codex"
    );
    setup.wants_footer = args.footer;
    let is_whole = args.targets.is_empty() && !args.remove;
    let consent = if is_whole && !args.no_watch { setup.ask_consent() } else { Consent::default() };
    setup.clear_drafts();
    journal.make_private();
    // This run's own start must not cut off the last second of its import.
    let earlier_start = hook_start::read(&journal);
    if !args.remove && !args.dry_run && includes_shell(args) {
        hook_start::note(&journal, world.now.unix);
    }
    let mut wiring = if args.remove {
        setup.unwire(&args.targets)
    } else if args.claude_only {
        setup.wire(&[CLAUDE_CODE.name().into()])
    } else {
        setup.wire(&args.targets)
    };
    if wiring.is_empty() {
        wiring.push(Ok("canary was in none of their files".into()));
    }

    let mut extras = Vec::new();
    if is_whole {
        extras.push(setup.install_help_files(&help_files()));
    }
    if args.no_watch {
        extras.extend(setup.switch_watcher_off());
    } else if is_whole {
        extras.extend(setup.switch_watcher_on(consent));
    }
    if args.no_import {
        setup.refuse_import();
    }
    let wants_import = is_whole && !setup.has_refused_import();
    // The record is saved before anything is printed, since a closed pipe ends the command.
    let record = setup.finish();

    // Only the wiring decides the status: the bird is drawn without the rest.
    let status = report(&wiring)?;
    report(&extras)?;
    warn_if_failed(record);
    if wants_import {
        warn_if_failed(
            earlier_start.and_then(|start| import_past(world, &journal, start, args.dry_run)),
        );
    } else if is_whole {
        output::print("your history stays unread, as you chose; `canary import` reads it\n")?;
    }
    if is_whole && settings.rules.hours.work_hours == WorkHours::Auto {
        output::print(format!("to name your working hours: {NAMING_HOURS}\n"))?;
    }
    if is_whole && !args.dry_run {
        warn_if_failed(start_and_show(world));
    }
    Ok(status)
}

/// Says whether setup is for a shell too, as it is unless only agents are named.
fn includes_shell(Args { targets, claude_only, .. }: &Args) -> bool {
    if *claude_only {
        return false;
    }
    targets.is_empty() || targets.iter().any(|name| agents::named(name).is_none())
}

fn names_agent_with_footer(targets: &[String]) -> bool {
    targets.iter().any(|name| agents::named(name).is_some_and(agent::has_footer))
}

fn help_files() -> HelpFiles {
    HelpFiles { manual: help::man_page(grammar()).into(), completions: script }
}

/// Imports what is quick to read, and prints a line for each source, or one if all were empty.
fn import_past(
    world: &World,
    journal: &Journal,
    hook_start: Option<UnixTime>,
    is_dry_run: bool,
) -> Result<()> {
    let options = Options {
        hook_start,
        after_hook_start: AfterHookStart::Nothing,
        is_dry_run,
        is_quick: true,
        ..Options::default()
    };
    let mut outcomes = Vec::new();
    import(world, journal, &options, &mut |outcome| {
        outcomes.push(outcome);
        Ok(())
    })?;
    if outcomes.iter().all(|outcome| outcome.is_empty()) {
        return output::print(no_past(world));
    }
    let verb = if is_dry_run { "would import" } else { "importing" };
    output::print(format!("{verb} the times in your history, and none of its text:\n"))?;
    outcomes.iter().try_for_each(|outcome| output::print(output::rows(&outcome.describe(world))))
}

fn no_past(world: &World) -> String {
    if rc::shells_in_use(world).is_empty() {
        return format!("{NO_PAST}\n");
    }
    // The hook tells canary where the history is.
    format!(
        "{NO_PAST}; if your history is in an unusual place, run `canary import` in a new shell\n"
    )
}

/// Starts the watcher, and shows the bird below the recent days, if there are any. It reads the
/// settings again, since setup may have changed them.
fn start_and_show(world: &World) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    autostart::after_setup(world, &settings, &journal);
    let days = Days::load(&journal, DAYS_SHOWN)?;
    if days.has_anything_to_draw() {
        output::print(format!("\n{}", days.strips(settings.style.ascii, world.columns())))?;
    }
    let bird = Frame::silent(days.reading(), settings.style, Surface::Report).draw();
    output::print(format!("\n{bird}"))
}

fn warn_if_failed(step: Result<()>) {
    if let Err(error) = step {
        output::fail(&error);
    }
}

/// Prints each outcome, and fails if any is an error.
pub fn report(outcomes: &[Outcome]) -> Result<ExitCode> {
    for outcome in outcomes {
        match outcome {
            Ok(said) => output::print(output::rows(said))?,
            Err(error) => output::warn_in_rows(&format!("{error:#}")),
        }
    }
    Ok(if outcomes.iter().all(Result::is_ok) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn run_settings(world: &World, action: SettingsAction) -> Result<ExitCode> {
    let claude = Args { targets: vec![CLAUDE_CODE.name().into()], ..Args::default() };
    match action {
        SettingsAction::Install => run(world, &claude),
        SettingsAction::Remove => run(world, &Args { remove: true, ..claude }),
        SettingsAction::SessionStart => {
            let message = start_session(world).unwrap_or_else(|error| Some(format!("{error:#}")));
            if let Some(message) = message {
                // Plain output would go into the model's context. This goes to the person.
                output::print(json!({"systemMessage": format!("canary: {message}")}).to_string())?;
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Wires Claude Code unless that has ever been done, and returns what to tell the person.
///
/// A plugin has no business in rc files or in other programs' history, so at the first session the
/// message names the command that does the rest.
fn start_session(world: &World) -> Result<Option<String>> {
    let settings = settings::load(world);
    let journal = open_journal(world, &settings);
    let before = InstallRecord::read(journal.state).wired_at;
    let mut setup = Setup::begin(world, &journal, false)?;
    agent::wire_once(&mut setup, CLAUDE_CODE)?;
    setup.finish()?;
    if before.is_some() || InstallRecord::read(journal.state).wired_at.is_none() {
        return Ok(None);
    }
    let rest =
        "to count your shell, your meetings and your past too, run: ~/.local/bin/canary setup";
    Ok(Some(format!("the bird is in your status line; {rest}")))
}
