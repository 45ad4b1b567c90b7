//! A hook's part: leaves word of its desktop and terminal, and starts a watcher if none runs.

use std::path::{Path, absolute};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;

use super::files::{DESKTOPS, STARTS, TERMINALS};
use super::presence::{Desktop, own_terminal_key};
use super::shell_sockets::{SSH_AGENT, WSL_INTEROP};
use super::wishes::Wishes;
use super::{exports, lock};
use crate::journal::Journal;
use crate::os::{Deadline, World, machine};
use crate::settings::{Name, Settings};
use crate::state::StateFolder;
use crate::time::{MINUTE, UnixTime};

/// The arguments that start a watcher in the background.
pub const ARGUMENTS: [&str; 2] = ["watch", "--detached"];

const STARTING_TIME: Duration = Duration::from_secs(3);
const RETRY_EVERY: Duration = Duration::from_millis(20);

/// Tells the watcher of this shell, and starts one if that is wanted.
pub fn at_prompt(world: &World, settings: &Settings, journal: &Journal) {
    if world.clock_is_fake {
        return;
    }
    exports::note(world, settings);
    if !settings.peers.is_empty() {
        SSH_AGENT.note(world, journal.state);
    }
    if settings.sensing.asks_windows {
        WSL_INTEROP.note(world, journal.state);
    }
    // A watcher may have been started by hand.
    if settings.sensing.wants_watcher || lock::is_watched(journal.state) {
        leave_word_of_terminal(journal.state);
    }
    without_prompt(world, settings, journal, true);
}

/// Starts a missing watcher from any hook.
///
/// An agent may run with nobody there, and must not bring back a watcher that has left for that
/// very reason.
pub fn without_prompt(
    world: &World,
    settings: &Settings,
    journal: &Journal,
    is_anybody_there: bool,
) {
    if world.clock_is_fake {
        return;
    }
    let state = journal.state;
    if settings.sensing.wants_watcher {
        leave_word_of_desktop(world, state);
    } else if settings.peers.is_empty() {
        return;
    }
    if lock::is_watched(state) || !is_wanted() {
        return;
    }
    if is_anybody_there || !lock::watcher_info(state).gave_up {
        start(world, settings);
    }
}

/// Starts the watcher and waits until it runs, so that the next command finds it.
pub fn after_setup(world: &World, settings: &Settings, journal: &Journal) {
    if settings.disabled || world.clock_is_fake {
        return;
    }
    at_prompt(world, settings, journal);
    if !is_wanted() {
        return;
    }
    let deadline = Deadline::after(STARTING_TIME);
    while !lock::is_watched(journal.state) && !deadline.has_passed() {
        std::thread::sleep(RETRY_EVERY);
    }
}

/// Says whether a watcher would stay, which also depends on what the latest prompt exported.
fn is_wanted() -> bool {
    let (_, settings) = exports::observe();
    Wishes::of(&settings).want_watcher()
}

pub(super) fn leave_word_of_terminal(state: StateFolder) {
    let Some(key) = own_terminal_key() else { return };
    let file = TERMINALS.with_key(state, key);
    if !file.exists() {
        file.try_save(&());
    }
}

fn leave_word_of_desktop(world: &World, state: StateFolder) {
    let desktop = Desktop::of(world);
    let file = DESKTOPS.with_key(state, desktop.key());
    if !desktop.backends.is_empty() && !file.exists() {
        file.try_save(&desktop);
    }
}

fn start(world: &World, settings: &Settings) {
    let file = STARTS.with_key(settings.state_folder(), machine::key());
    let now = world.now.unix;
    let tried: Option<UnixTime> = file.read();
    // A watcher that could not start is not tried again at once.
    if tried.is_some_and(|then| (0..MINUTE).contains(&(now - then))) {
        return;
    }
    // The path that leads here is kept, since after an upgrade it leads to the successor.
    if file.claim(tried, &now)
        && let Ok(binary) = world.invoked_path()
    {
        // Doctor tells of a watcher that is missing.
        let _ = spawn(&binary, world, settings);
    }
}

pub(super) fn spawn(binary: &Path, world: &World, settings: &Settings) -> Result<()> {
    let mut watcher = Command::new(binary);
    watcher.args(ARGUMENTS).current_dir("/");
    if settings.paths.folder.is_relative() {
        watcher.env(Name::Home.variable(), absolute(&settings.paths.folder)?);
    }
    // It reads these from their file, so that a later prompt can change them.
    for (variable, value) in exports::read(settings.state_folder()) {
        if world.variable(&variable) == Some(value.as_ref()) {
            watcher.env_remove(variable);
        }
    }
    watcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
