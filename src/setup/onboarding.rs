//! What makes a first day's number true: the person's own hours and pace, and the watcher.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::agent::{self, Health};
use super::config_file;
use crate::fatigue::{
    BodyClock, Entry, KnownBodyClock, KnownPace, NoOffsetReason, PaceCounts, StoredFact,
};
use crate::os::World;
use crate::settings::{self, Name, Presence, Settings, Values};
use crate::sources::agents::{AGENTS, Agent};
use crate::sources::bootstrap::gather;
use crate::store::{CurrentState, HistoryFiles, Store};
use crate::text::escaped;
use crate::time::DAY;

pub struct Learned {
    sources: Vec<String>,
    pace: Option<PaceCounts>,
    has_a_body_clock: bool,
}

/// Learns from other programs' history. The body clock changes only if there is enough to go by.
pub fn bootstrap(world: &World, store: &Store, look: &CurrentState) -> Result<Learned> {
    let (mut sources, mut activity, mut actions) = (Vec::new(), Vec::new(), Vec::new());
    let HistoryFiles(histories) = store.note();
    for source in gather(world, histories, world.now.unix - BodyClock::SURVEY_DAYS * DAY + 1) {
        let found = match source.times {
            Ok(times) => {
                let stamps = times.iter().map(|&time| world.zone.stamp(time));
                if source.holds_actions {
                    actions.extend(stamps.clone());
                }
                activity.extend(stamps);
                format!("{} timestamps in the last four weeks", times.len())
            }
            Err(error) => format!("{error:#}"),
        };
        sources.push(escaped(&format!("{}: {found}", source.path.display())));
    }

    let today = look.reading().day;
    let (through, made) = (today.plus(-1), world.now.unix);
    let clock = BodyClock::surveyed(&activity, today);
    let has_a_body_clock = clock.rhythm().offset() != Err(NoOffsetReason::LittleEvidence);
    let pace = (!actions.is_empty()).then(|| PaceCounts::surveyed(&actions));
    let learned = [
        has_a_body_clock.then_some(StoredFact::BodyClock(KnownBodyClock { through, made, clock })),
        pace.map(|counts| StoredFact::Pace(KnownPace { through, made, counts })),
    ];
    // From the start of today, which is then scored anew.
    let since = world.zone.stamp(look.fold.today_began(look.now));
    let entry = |knowledge| Entry::StoredFact(since, Box::new(knowledge));
    store.append(&learned.into_iter().flatten().map(entry).collect::<Vec<_>>())?;
    Ok(Learned { sources, pace, has_a_body_clock })
}

impl Learned {
    pub fn in_full(&self) -> String {
        let doubt = "too little evidence in timestamped shell history, Claude Code's history and \
                     macOS screen time; the body clock is unchanged";
        let doubt = (!self.has_a_body_clock).then_some(doubt.into());
        let rows: Vec<_> =
            self.sources.iter().cloned().chain(self.in_brief()).chain(doubt).collect();
        rows.join("\n")
    }

    pub fn in_brief(&self) -> Option<String> {
        let usual = self.pace.map(|it| it.actions / it.busy_hours)?;
        Some(format!(
            "by the times in your history, your pace is {usual} commands or prompts an hour"
        ))
    }
}

/// Gives what to tell the person; none if they have made their own choice.
pub fn switch_the_watcher_on(
    world: &World,
    settings: &Settings,
    is_an_upgrade: bool,
) -> Result<Option<String>> {
    if settings.presence.is_some() {
        return Ok(None);
    }
    if is_an_upgrade {
        // The last install would have switched it on, so it was declined then or unset since.
        return Ok(Some("the watcher stays off; `canary config presence watch` starts it".into()));
    }
    let path = set_presence(world, "watch")?;
    Ok(Some(format!(
        "a background watcher will note when you give input or use a microphone, never what you type or say; to turn it off, set CANARY_PRESENCE=off in {}",
        path.display()
    )))
}

/// Writes the refusal down, so that it outlasts the next upgrade.
pub fn switch_the_watcher_off(world: &World, store: &Store) -> Result<String> {
    if matches!(settings::load_from_files(world).presence, None | Some(Presence::Watch)) {
        set_presence(world, "on")?;
    }
    store.stop_the_watcher()?;
    Ok(match settings::load(world).presence {
        Some(Presence::Watch) => "the watcher will start again until you unset CANARY_PRESENCE",
        _ => "the watcher is off, and stays off until you run `canary config presence watch`",
    }
    .into())
}

/// Gives the file that now has the setting.
fn set_presence(world: &World, value: &str) -> Result<PathBuf> {
    let path = Values::read(world).file_for(Name::Presence);
    config_file::change(&path, Name::Presence, Some(value)).with_context(|| {
        format!("left {} alone; add CANARY_PRESENCE={value} to it by hand", path.display())
    })?;
    Ok(path)
}

/// The installer wires only the first agent, and names the rest.
pub fn agents_to_wire(world: &World) -> Option<String> {
    let is_wired = |it: &dyn Agent| matches!(agent::health(world, it), Ok(Health::Wired));
    let others = AGENTS[1..].iter().filter(|&&it| agent::is_installed(world, it) && !is_wired(it));
    let names = others.map(|it| it.name()).collect::<Vec<_>>().join(" ");
    (!names.is_empty()).then(|| {
        format!("other agents are installed; to count their work too, run: canary setup {names}")
    })
}
