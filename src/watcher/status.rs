//! What the bird can see of the person from here, in words.

use std::collections::BTreeSet;

use super::WatcherInfo;
use super::files::DESKTOPS;
use super::input::TIMEOUT;
use super::lock;
use crate::journal::Journal;
use crate::os::World;
use crate::settings::{Presence, Settings};
use crate::watcher::microphone;
use crate::watcher::presence::{Connection, Desktop, IdleBackend};

const SWITCH_ON: &str = "run `canary config presence watch`";
const BLIND: &str = "work in other windows looks like rest";
const WITHOUT_A_DESKTOP: &str = "an editor's plugin, `canary here` or `canary worked` can tell it";

#[derive(Default)]
pub struct PresenceStatus {
    pub seen: String,
    /// How to let it see more.
    pub remedy: Option<String>,
    /// There is a desktop here, and nothing that is switched on can see it.
    pub misses_a_desktop: bool,
}

impl PresenceStatus {
    pub fn from_here(world: &World, settings: &Settings, journal: &Journal) -> Self {
        let watcher = sensing_watcher(journal);
        let (desktop, presence) = (Desktop::of(world), settings.presence.unwrap_or_default());
        let has_a_desktop = desktop.backends.iter().any(IdleBackend::implies_a_desktop);
        let is_this_one = |key: u64| key == desktop.key() || !has_a_desktop;
        let sees_it = |info: &WatcherInfo| {
            info.desktops.iter().any(|(key, backend)| backend.is_some() && is_this_one(*key))
        };
        let state = watcher.as_ref().map_or(
            if lock::is_watched(journal.state) {
                "the watcher only syncs"
            } else {
                "no watcher is running"
            }
            .into(),
            WatcherInfo::describe,
        );
        if watcher.as_ref().is_some_and(sees_it) {
            return Self { seen: state, ..Self::default() };
        }
        if world.clock_is_fake {
            let seen = "nothing is asked or started under a fake clock".into();
            return Self { seen, ..Self::default() };
        }
        if presence == Presence::Off && watcher.is_none() {
            let seen = format!("CANARY_PRESENCE is off, so {BLIND}");
            return Self { seen, remedy: Some(SWITCH_ON.into()), misses_a_desktop: false };
        }

        let start = if presence == Presence::Watch { "open a new shell here" } else { SWITCH_ON };
        let is_on_its_way = DESKTOPS.with_key(journal.state, desktop.key()).exists()
            && watcher
                .as_ref()
                .is_some_and(|info| info.desktops.iter().all(|(key, _)| *key != desktop.key()));
        let only_the_watchers =
            desktop.backends.iter().find(|it| it.needs_the_watcher()).map(IdleBackend::name);
        let (seen, remedy, misses_a_desktop) =
            match Connection::to(desktop.backends.clone(), TIMEOUT).ask() {
                Ok(_) if is_on_its_way => ("it is about to ask this desktop".into(), None, false),
                Ok(_) if watcher.is_some() => {
                    (format!("it does not see this desktop, so {BLIND}"), Some(start.into()), true)
                }
                Ok(answer) if Some(answer.source) == only_the_watchers => (
                    format!("only it can ask {}, so {BLIND}", answer.source),
                    Some(start.into()),
                    true,
                ),
                Ok(answer) => (
                    format!("{} is asked only while a status line is open", answer.source),
                    Some(start.into()),
                    false,
                ),
                Err(cause) => {
                    let terminals =
                        watcher.is_none().then(|| format!("; for ssh, vim and tmux, {start}"));
                    let remedy = format!("{WITHOUT_A_DESKTOP}{}", terminals.unwrap_or_default());
                    (format!("{cause:#}, so {BLIND}"), Some(remedy), has_a_desktop)
                }
            };
        Self { seen: format!("{state}; {seen}"), remedy, misses_a_desktop }
    }
}

pub fn describe_calls(world: &World, settings: &Settings, journal: &Journal) -> String {
    let is_watched = sensing_watcher(journal).is_some();
    if !settings.counts_calls {
        return "calls are not counted, since CANARY_CALLS is off".into();
    }
    if world.clock_is_fake || !is_watched && settings.presence != Some(Presence::Watch) {
        return "calls cannot be seen without the watcher".into();
    }
    match microphone::is_in_use(world) {
        Ok(true) => "calls can be seen, and a microphone is in use now".into(),
        Ok(false) => "calls can be seen, and no microphone is in use now".into(),
        Err(cause) => format!("calls cannot be seen: {cause:#}"),
    }
}

fn sensing_watcher(journal: &Journal) -> Option<WatcherInfo> {
    lock::is_watched(journal.state)
        .then(|| lock::watcher_info(journal.state))
        .filter(|info: &WatcherInfo| !info.only_syncs)
}

impl WatcherInfo {
    pub(super) fn describe(&self) -> String {
        let backends: BTreeSet<_> =
            self.desktops.iter().filter_map(|(_, name)| name.as_deref()).collect();
        let seen = match Vec::from_iter(backends).join(" and ") {
            _ if self.only_syncs => "nothing, and only syncs".into(),
            none if none.is_empty() => "typing in terminals, and no desktop".into(),
            names => format!("input on the desktop, through {names}, and typing in terminals"),
        };
        format!("the watcher (pid {}) sees {seen}", self.pid)
    }
}
