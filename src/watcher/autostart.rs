//! A hook's part: leaves word of its desktop and terminal, and starts a watcher if none runs.

use std::path::{Path, absolute};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;

use super::files::{DESKTOPS, STARTS, TERMINALS, refusal};
use super::lock;
use super::{WatcherInfo, is_wanted, ssh_agent};
use crate::journal::Journal;
use crate::os::{Deadline, World, machine_key};
use crate::settings::{Name, Presence, Settings};
use crate::time::{MINUTE, UnixTime};
use crate::watcher::presence::{Desktop, own_terminal_key};

const STARTING_TIME: Duration = Duration::from_secs(3);
const RETRY_EVERY: Duration = Duration::from_millis(20);

/// Starts or dismisses the watcher, as this shell's settings ask.
///
/// An exported setting is one that the watcher and the agents may never see, so a shell's refusal
/// is written down, and holds until a prompt asks for the watcher again.
pub fn at_prompt(world: &World, settings: &Settings, journal: &Journal) {
    if world.clock_is_fake {
        return;
    }
    if settings.presence != Some(Presence::Off) {
        leave_word(world, journal);
    }
    if settings.presence == Some(Presence::Watch) {
        refusal(journal.state).delete();
        // An exported refusal reaches only a watcher that this shell starts.
        if !settings.counts_calls && lock::watcher_info(journal.state).counts_calls {
            lock::ask_watcher_to_leave(journal.state);
        }
    } else if world.variable(Name::Presence.variable()).is_some()
        && lock::is_watched(journal.state)
        && let WatcherInfo { follows_the_setting: true, only_syncs: false, .. } =
            lock::watcher_info(journal.state)
    {
        refusal(journal.state).try_save(&());
        lock::ask_watcher_to_leave(journal.state);
    }
    // A new login has a new ssh agent, and the watcher cannot reach its peers with the old one.
    if !settings.peers.is_empty() && ssh_agent(world).is_some() {
        let old = lock::watcher_info(journal.state).ssh_agent;
        if old.is_none_or(|socket| !Path::new(&socket).exists()) {
            lock::ask_watcher_to_leave(journal.state);
        }
    }
    if is_wanted(settings) {
        start_if_needed(world, settings, journal);
    }
}

/// Starts the watcher from an agent's hook. An agent may run with nobody there, and must not bring
/// back a watcher that has left for that very reason.
pub fn without_prompt(
    world: &World,
    settings: &Settings,
    journal: &Journal,
    is_anybody_there: bool,
) {
    if !is_wanted(settings) || world.clock_is_fake {
        return;
    }
    leave_word_of_desktop(world, journal);
    let is_refused = refusal(journal.state).exists();
    if !is_refused && (is_anybody_there || !lock::watcher_info(journal.state).gave_up) {
        start_if_needed(world, settings, journal);
    }
}

/// Starts the watcher and waits until it runs, so that the next command finds it.
pub fn after_setup(world: &World, settings: &Settings, journal: &Journal) {
    if !is_wanted(settings) || settings.disabled || world.clock_is_fake {
        return;
    }
    at_prompt(world, settings, journal);
    let deadline = Deadline::after(STARTING_TIME);
    while !lock::is_watched(journal.state) && !deadline.has_passed() {
        std::thread::sleep(RETRY_EVERY);
    }
}

pub(super) fn leave_word(world: &World, journal: &Journal) {
    leave_word_of_desktop(world, journal);
    let Some(key) = own_terminal_key() else { return };
    let file = TERMINALS.with_key(journal.state, key);
    if !file.exists() {
        file.try_save(&());
    }
}

fn leave_word_of_desktop(world: &World, journal: &Journal) {
    let desktop = Desktop::of(world);
    let file = DESKTOPS.with_key(journal.state, desktop.key());
    if !desktop.backends.is_empty() && !file.exists() {
        file.try_save(&desktop);
    }
}

fn start_if_needed(world: &World, settings: &Settings, journal: &Journal) {
    if lock::is_watched(journal.state) {
        return;
    }
    let file = STARTS.with_key(journal.state, machine_key());
    let now = world.now.unix;
    let tried: Option<UnixTime> = file.read();
    // A watcher that could not start is not tried again at once.
    if tried.is_some_and(|then| (0..MINUTE).contains(&(now - then))) {
        return;
    }
    if file.claim(tried, &now) {
        // Doctor tells of a watcher that is missing.
        let _ = spawn(world, settings);
    }
}

fn spawn(world: &World, Settings { paths, .. }: &Settings) -> Result<()> {
    let mut watcher = Command::new(world.executable()?);
    watcher.args(["watch", "--detached"]).current_dir("/");
    if paths.folder.is_relative() {
        watcher.env(Name::Home.variable(), absolute(&paths.folder)?);
    }
    watcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
