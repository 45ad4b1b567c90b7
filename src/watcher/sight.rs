//! What the bird can see of the person from here, in words.

use std::time::Duration;

use super::badge::Badge;
use crate::os::World;
use crate::settings::{Presence, Settings};
use crate::sources::presence::{Desktop, offers};
use crate::store::Store;

const PATIENCE: Duration = Duration::from_secs(2);
const SWITCH_ON: &str = "set CANARY_PRESENCE=watch, with: canary config presence watch";
const BLIND: &str = "work in other windows looks like rest";
const WITHOUT_A_DESKTOP: &str = "an editor's plugin, `canary here` or `canary worked` can tell it";

pub struct Sight {
    pub seen: String,
    /// How to let it see more.
    pub remedy: Option<String>,
    /// There is a desktop here, and nothing that is switched on can see it.
    pub misses_a_desktop: bool,
}

impl Sight {
    pub fn from_here(world: &World, settings: &Settings, store: &Store) -> Self {
        let sight = |seen: String, remedy: Option<&str>, misses_a_desktop: bool| Self {
            seen,
            remedy: remedy.map(String::from),
            misses_a_desktop,
        };
        let (watcher, is_running) = store.watcher::<Badge>();
        if is_running && watcher.source.is_some() {
            return sight(watcher.describe(), None, false);
        }
        let presence = settings.presence.unwrap_or_default();
        if world.clock_is_fake {
            return sight("nothing is asked or started under a fake clock".into(), None, false);
        }
        if presence == Presence::Off && !is_running {
            return sight(format!("CANARY_PRESENCE is off, so {BLIND}"), Some(SWITCH_ON), false);
        }

        let offers = offers(world);
        let has_a_desktop = offers.iter().any(|offer| offer.shows_a_desktop);
        let only_the_watchers = offers.iter().find(|it| it.needs_the_watcher).map(|it| it.name);
        let start = if presence == Presence::Watch { "open a new shell here" } else { SWITCH_ON };
        let state = if is_running { watcher.describe() } else { "no watcher is running".into() };
        match Desktop::among(offers).ask(PATIENCE).map(|answer| answer.source) {
            Ok(source) if Some(source) == only_the_watchers => {
                sight(format!("{state}; only it can ask {source}, so {BLIND}"), Some(start), true)
            }
            Ok(source) => {
                let seen = format!("{state}; {source} is asked only while a status line is open");
                sight(seen, Some(start), false)
            }
            Err(cause) => {
                let terminals = if is_running {
                    String::new()
                } else {
                    format!("; for ssh, vim and tmux, {start}")
                };
                let remedy = format!("{WITHOUT_A_DESKTOP}{terminals}");
                sight(format!("{state}; {cause:#}, so {BLIND}"), Some(&remedy), has_a_desktop)
            }
        }
    }
}
