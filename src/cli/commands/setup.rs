//! `canary setup` and `canary settings`: put the bird in shells and agents, or take it out.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::os::{Deadline, World, output};
use crate::settings;
use crate::setup::import::Options;
use crate::setup::{Outcome, Setup, agent, onboarding, targets};
use crate::sources::agents::{self, AGENTS, Agent};
use crate::store::Store;

/// The agent that `canary settings` and the plugin are for.
const PLUGIN_HOST: &dyn Agent = AGENTS[0];

/// What would take longer is left to `canary import`.
const IMPORT_TIME: Duration = Duration::from_secs(5);

#[derive(Default, clap::Args)]
pub struct Args {
    /// [default: your shell and each agent that is installed; with --remove, all of them]
    #[arg(value_name = "TARGET", ignore_case = true, value_parser = targets())]
    targets: Vec<String>,
    /// Take out what setup added, and nothing else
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
    /// The installer's last step: import the past, and switch the watcher on
    #[command(hide = true)]
    FirstDay {
        #[arg(long)]
        upgrade: bool,
    },
    /// The installer's --no-watch
    #[command(hide = true)]
    NoWatch,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    // A broken config file is no reason to be stuck with a status line.
    let settings = settings::load(world);
    let store = Store::open(world, &settings);
    let mut setup = Setup::begin(world, &store, args.dry_run)?;
    let has_a_footer = |name: &String| agents::named(name).is_some_and(agent::has_a_footer);
    ensure!(
        !args.footer || args.targets.iter().any(has_a_footer),
        "--footer goes with the target codex"
    );
    setup.wants_the_footer = args.footer;
    let mut outcomes =
        if args.remove { setup.unwire(&args.targets) } else { setup.wire(&args.targets) };
    // The files have been changed by now, so this is no failure of the command.
    if let Err(error) = setup.finish() {
        output::warn(&format!("{error:#}"));
    }
    if outcomes.is_empty() {
        outcomes.push(Ok("canary was in none of their files".into()));
    }
    report(&outcomes)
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
    let claude = Args { targets: vec![PLUGIN_HOST.name().into()], ..Args::default() };
    match action {
        SettingsAction::Install => run(world, &claude),
        SettingsAction::Remove => run(world, &Args { remove: true, ..claude }),
        SettingsAction::FirstDay { upgrade } => onboarding(world, upgrade),
        SettingsAction::NoWatch => {
            let settings = settings::load(world);
            let store = Store::open(world, &settings);
            output::print(output::rows(&onboarding::switch_the_watcher_off(world, &store)?))?;
            Ok(ExitCode::SUCCESS)
        }
        SettingsAction::SessionStart => {
            if let Err(error) = start_session(world) {
                // Plain output would go into the model's context. This goes to the person.
                output::print(json!({"systemMessage": format!("canary: {error:#}")}).to_string())?;
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn onboarding(world: &World, is_an_upgrade: bool) -> Result<ExitCode> {
    let (settings, state) = super::load_state(world)?;
    let say = |text: Option<String>| text.map_or(Ok(()), |it| output::print(output::rows(&it)));
    if state.fold.days.before(state.reading().day).body_clock().rhythm().total == 0 {
        let deadline = Some(Deadline::after(world.timeout(IMPORT_TIME)));
        super::import::import_and_report(world, &Options { deadline, ..Options::default() })?;
    }
    say(onboarding::agents_to_wire(world))?;
    say(onboarding::switch_the_watcher_on(world, &settings, is_an_upgrade)?)?;
    Ok(ExitCode::SUCCESS)
}

fn start_session(world: &World) -> Result<()> {
    let settings = settings::load(world);
    let store = Store::open(world, &settings);
    let mut setup = Setup::begin(world, &store, false)?;
    agent::wire_once(&mut setup, PLUGIN_HOST)?;
    setup.finish()
}
