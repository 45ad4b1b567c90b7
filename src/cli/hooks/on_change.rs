//! Runs the person's own command once for each change of band, whichever process sees it first.

use std::process::{Command, Stdio};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::fatigue::{Band, Reading, Rules};
use crate::journal::Journal;
use crate::os::World;
use crate::settings::{self, Name, Settings};
use crate::state::{DeletedBy, StateFile};
use crate::time::{Day, MINUTE, Stamp, UnixTime};

pub const ANNOUNCED: StateFile<Announced> = StateFile::keyed("local/announced", DeletedBy::Forget);

/// The last change, and the rules that every window is to judge the next one by. Windows may
/// export different settings, and would otherwise announce their bands in turn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Announced {
    band: Band,
    came_from: Option<Band>,
    at: UnixTime,
    rules: Rules,
    /// The rules are those of the first window to look on this day, and under this config.
    day: Day,
    configured: Rules,
}

pub fn announce_change(world: &World, settings: &Settings, journal: &Journal) {
    if settings.on_change.is_none() {
        return;
    }
    // This is read before the score is. Otherwise a change that another process announces in
    // between would be announced again, backwards.
    let file = ANNOUNCED.named(journal.state, "band");
    let last = file.read();
    let now = world.now.unix;
    let configured = settings::load_from_files(world).rules;
    // A process with a later clock has already announced, so this one is out of date.
    if last.as_ref().is_some_and(|last| (1..MINUTE).contains(&(last.at - now))) {
        return;
    }
    let (rules, reading) = shared_reading(last.as_ref(), &configured, world, settings)
        .unwrap_or_else(|| (&settings.rules, reading_under(&settings.rules, world, settings)));

    let first = Announced {
        band: reading.band,
        came_from: None,
        at: now,
        rules: rules.clone(),
        day: reading.day,
        configured,
    };
    let Announced { band: was, came_from, at, .. } = *last.as_ref().unwrap_or(&first);
    let is_news = was.is_left_for_good(came_from, reading.band, reading.score);
    let next = if is_news {
        Announced { came_from: Some(was), ..first }
    } else {
        Announced { band: was, came_from, at, ..first }
    };
    if last.as_ref() == Some(&next) {
        return;
    }
    let is_first_to_see = file.claim(last, &next);
    if is_first_to_see && is_news {
        // There is nobody to tell of a failure.
        let _ = launch(world, &reading, was);
    }
}

/// Gives the rules of the last announcement, and the reading under them.
///
/// Returns `None` if the config or the day has changed since.
fn shared_reading<'a>(
    last: Option<&'a Announced>,
    configured: &Rules,
    world: &World,
    settings: &Settings,
) -> Option<(&'a Rules, Reading)> {
    let last = last.filter(|last| last.configured == *configured)?;
    let reading = reading_under(&last.rules, world, settings);
    if reading.day == last.day { Some((&last.rules, reading)) } else { None }
}

/// Gives the reading in the zone of the latest event, because that is the same for every window.
fn reading_under(rules: &Rules, world: &World, settings: &Settings) -> Reading {
    let fold = Journal::open(world, settings).with_rules(rules.clone()).load_for_hook().fold;
    fold.reading(Stamp { unix: world.now.unix, ..fold.last_active().unwrap_or_default() })
}

/// Starts the command through `canary on-change`, which exits at once. The command is then not the
/// hook's child, and holds none of its pipes open.
fn launch(world: &World, reading: &Reading, was: Band) -> Result<()> {
    let mut launcher = Command::new(world.executable()?);
    launcher.arg("on-change").env("CANARY_BAND", reading.band.name()).env("CANARY_WAS", was.name());
    launcher.env("CANARY_SCORE", reading.score.to_string());
    // A watcher may have the command from a prompt's exports, and not in its own environment.
    if let Some(command) = world.variable(Name::OnChange.variable()) {
        launcher.env(Name::OnChange.variable(), command);
    }
    launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    Ok(())
}
