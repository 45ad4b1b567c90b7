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
const WITHOUT_DESKTOP: &str = "an editor's plugin, `canary here` or `canary worked` can tell it";

#[derive(Default)]
pub struct PresenceStatus {
    pub seen: String,
    /// How to let it see more.
    pub remedy: Option<String>,
    /// There is a desktop here, and nothing that is switched on can see it.
    pub misses_desktop: bool,
}

impl PresenceStatus {
    pub fn from_here(world: &World, settings: &Settings, journal: &Journal) -> Self {
        let watcher = sensing_watcher(journal);
        let desktop = Desktop::of(world);
        let presence = settings.presence.unwrap_or_default();
        let state = match &watcher {
            Some(info) => info.describe(),
            None if lock::is_watched(journal.state) => "the watcher only syncs".into(),
            None => "no watcher is running".into(),
        };
        if watcher.as_ref().is_some_and(|info| info.sees(&desktop)) {
            return Self { seen: state, ..Self::default() };
        }
        if world.clock_is_fake {
            let seen = "nothing is asked or started under a fake clock".into();
            return Self { seen, ..Self::default() };
        }
        if presence == Presence::Off && watcher.is_none() {
            let seen = format!("CANARY_PRESENCE is off, so {BLIND}");
            return Self { seen, remedy: Some(SWITCH_ON.into()), misses_desktop: false };
        }

        let start = if presence == Presence::Watch { "open a new shell here" } else { SWITCH_ON };
        let status = Self::by_asking(&desktop, watcher.as_ref(), journal, start);
        Self { seen: format!("{state}; {}", status.seen), ..status }
    }

    /// Asks a desktop that no watcher sees, to find out why. `start` says how to start a watcher.
    fn by_asking(
        desktop: &Desktop,
        watcher: Option<&WatcherInfo>,
        journal: &Journal,
        start: &str,
    ) -> Self {
        let is_about_to_be_asked = DESKTOPS.with_key(journal.state, desktop.key()).exists()
            && watcher
                .is_some_and(|info| info.desktops.iter().all(|(key, _)| *key != desktop.key()));
        let watchers_backend =
            desktop.backends.iter().find(|backend| backend.needs_watcher()).map(IdleBackend::name);
        match Connection::to(desktop.backends.clone(), TIMEOUT).ask() {
            Ok(_) if is_about_to_be_asked => {
                Self { seen: "it is about to ask this desktop".into(), ..Self::default() }
            }
            Ok(_) if watcher.is_some() => Self {
                seen: format!("it does not see this desktop, so {BLIND}"),
                remedy: Some(start.into()),
                misses_desktop: true,
            },
            Ok(answer) if Some(answer.source) == watchers_backend => Self {
                seen: format!("only it can ask {}, so {BLIND}", answer.source),
                remedy: Some(start.into()),
                misses_desktop: true,
            },
            Ok(answer) => Self {
                seen: format!("{} is asked only while a status line is open", answer.source),
                remedy: Some(start.into()),
                misses_desktop: false,
            },
            Err(cause) => {
                let mut remedy = WITHOUT_DESKTOP.to_owned();
                if watcher.is_none() {
                    remedy += &format!("; for ssh, vim and tmux, {start}");
                }
                Self {
                    seen: format!("{cause:#}, so {BLIND}"),
                    remedy: Some(remedy),
                    misses_desktop: is_real(desktop),
                }
            }
        }
    }
}

/// Says whether the environment points to a desktop, and not just to a session bus.
fn is_real(desktop: &Desktop) -> bool {
    desktop.backends.iter().any(IdleBackend::implies_desktop)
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

/// Reads what the running watcher says of itself. Returns `None` if there is none, or it only syncs.
fn sensing_watcher(journal: &Journal) -> Option<WatcherInfo> {
    if !lock::is_watched(journal.state) {
        return None;
    }
    let info = lock::watcher_info(journal.state);
    if info.only_syncs { None } else { Some(info) }
}

impl WatcherInfo {
    /// Says whether this desktop answers the watcher. From a login with none, any desktop will do.
    fn sees(&self, desktop: &Desktop) -> bool {
        self.desktops
            .iter()
            .any(|(key, backend)| backend.is_some() && (*key == desktop.key() || !is_real(desktop)))
    }

    pub(super) fn describe(&self) -> String {
        let backends: BTreeSet<_> =
            self.desktops.iter().filter_map(|(_, name)| name.as_deref()).collect();
        let seen = if self.only_syncs {
            "nothing, and only syncs".into()
        } else if backends.is_empty() {
            "typing in terminals, and no desktop".into()
        } else {
            let names = Vec::from_iter(backends).join(" and ");
            format!("input on the desktop, through {names}, and typing in terminals")
        };
        format!("the watcher (pid {}) sees {seen}", self.pid)
    }
}
