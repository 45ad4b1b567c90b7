//! A hook's part: leaves word of its desktop and terminal, and starts a watcher if none runs.

use std::path::{Path, absolute};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;

use super::{WatcherInfo, is_wanted, ssh_agent};
use crate::os::{Deadline, World};
use crate::settings::{Name, Presence, Settings};
use crate::sources::presence::{Desktop, own_terminal_key};
use crate::store::{SessionFile, Store};
use crate::time::{MINUTE, UnixTime};

const STARTING_TIME: Duration = Duration::from_secs(3);
const RETRY_EVERY: Duration = Duration::from_millis(20);

/// An exported setting is one that the watcher and the agents may never see, so a shell's refusal
/// is written down, and holds until a prompt asks for the watcher again.
pub fn at_a_prompt(world: &World, settings: &Settings, store: &Store) {
    if world.clock_is_fake {
        return;
    }
    if settings.presence != Some(Presence::Off) {
        leave_word(world, store);
    }
    if settings.presence == Some(Presence::Watch) {
        store.delete_session_file(SessionFile::WatcherRefused);
        // An exported refusal reaches only a watcher that this shell starts.
        if !settings.counts_calls && store.watcher_info::<WatcherInfo>().counts_calls {
            store.ask_the_watcher_to_leave();
        }
    } else if world.variable(Name::Presence.variable()).is_some()
        && store.is_watched()
        && let WatcherInfo { follows_the_setting: true, only_syncs: false, .. } =
            store.watcher_info()
    {
        store.save_session_file(SessionFile::WatcherRefused, &world.now.unix);
        store.ask_the_watcher_to_leave();
    }
    // A new login has a new ssh agent, and the watcher cannot reach its peers with the old one.
    if !settings.peers.is_empty() && ssh_agent(world).is_some() {
        let old = store.watcher_info::<WatcherInfo>().ssh_agent;
        if old.is_none_or(|socket| !Path::new(&socket).exists()) {
            store.ask_the_watcher_to_leave();
        }
    }
    if is_wanted(settings) {
        start_if_needed(world, settings, store);
    }
}

/// An agent runs with nobody there, and must not bring back a watcher that has left for that very
/// reason.
pub fn without_a_prompt(world: &World, settings: &Settings, store: &Store, is_anybody_there: bool) {
    if !is_wanted(settings) || world.clock_is_fake {
        return;
    }
    leave_word_of_the_desktop(world, store);
    let is_refused = store.written_at(SessionFile::WatcherRefused).is_some();
    if !is_refused && (is_anybody_there || !store.watcher_info::<WatcherInfo>().gave_up) {
        start_if_needed(world, settings, store);
    }
}

/// Waits until it runs, so that the next command finds it.
pub fn after_setup(world: &World, settings: &Settings, store: &Store) {
    if !is_wanted(settings) || settings.disabled || world.clock_is_fake {
        return;
    }
    at_a_prompt(world, settings, store);
    let deadline = Deadline::after(STARTING_TIME);
    while !store.is_watched() && !deadline.has_passed() {
        std::thread::sleep(RETRY_EVERY);
    }
}

pub(super) fn leave_word(world: &World, store: &Store) {
    leave_word_of_the_desktop(world, store);
    let terminal = own_terminal_key().map(SessionFile::Terminal);
    if let Some(file) = terminal.filter(|&file| store.written_at(file).is_none()) {
        store.save_session_file(file, &());
    }
}

fn leave_word_of_the_desktop(world: &World, store: &Store) {
    let desktop = Desktop::of(world);
    let file = SessionFile::Desktop(desktop.key());
    if !desktop.backends.is_empty() && store.written_at(file).is_none() {
        store.save_session_file(file, &desktop);
    }
}

fn start_if_needed(world: &World, settings: &Settings, store: &Store) {
    if store.is_watched() {
        return;
    }
    // One that could not start is not tried again at once.
    let (file, now) = (SessionFile::WatcherStarted, world.now.unix);
    let tried: Option<UnixTime> = store.session_file(file);
    if tried.is_none_or(|then| !(0..MINUTE).contains(&(now - then)))
        && store.claim(file, tried, &now)
    {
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
