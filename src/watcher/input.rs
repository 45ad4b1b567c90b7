//! The desktops and the terminals, as events.

use std::collections::BTreeMap;
use std::time::Duration;

use super::files::{DESKTOPS, TERMINALS};
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{Clocks, World, machine_key};
use crate::time::{MINUTE, UnixTime};
use crate::watcher::presence::{Answer, Connection, Desktop, Terminals, new_input};

pub const TIMEOUT: Duration = Duration::from_secs(2);
const MOST_DESKTOPS: usize = 8;
/// A desktop that does not answer is tried once a minute, and forgotten after ten. The next prompt
/// there leaves word of it again.
const ROUNDS_A_TRY: u32 = 6;
const ROUNDS_TRIED: u32 = 10 * ROUNDS_A_TRY;

#[derive(Default)]
pub struct InputPoller {
    /// The desktops that are being asked, by their keys.
    desktops: BTreeMap<u64, PolledDesktop>,
    terminals: Terminals,
    /// The minute in which each kind was last reported, since one says it all.
    reported: BTreeMap<Kind, i64>,
}

struct PolledDesktop {
    connection: Connection,
    /// The latest answer, and when it was given.
    answer: Option<(Answer, Clocks)>,
    /// Input that came between that answer and the one before.
    new_input: Option<UnixTime>,
    silent_rounds: u32,
}

impl InputPoller {
    /// Asks each desktop that a hook on this machine has left word of.
    pub fn ask_desktops(&mut self, journal: &Journal) {
        let mut known = std::mem::take(&mut self.desktops);
        let own = DESKTOPS
            .latest_first(journal.state)
            .map(|(_, desktop)| desktop)
            .filter(|desktop| desktop.machine == machine_key());
        for desktop in own.take(MOST_DESKTOPS) {
            let key = desktop.key();
            let mut polled = known.remove(&key).unwrap_or_else(|| PolledDesktop::new(desktop));
            polled.ask();
            if polled.silent_rounds > ROUNDS_TRIED {
                DESKTOPS.with_key(journal.state, key).delete();
            } else {
                self.desktops.insert(key, polled);
            }
        }
    }

    /// Lists each desktop's key, with the backend that answers.
    pub fn desktops(&self) -> Vec<(u64, Option<String>)> {
        self.desktops.iter().map(|(&key, polled)| (key, polled.backend())).collect()
    }

    /// Gives the events that have happened since the last call.
    pub fn events(&mut self, world: &World, journal: &Journal) -> Vec<Event> {
        let now = world.now.unix;
        let input = self.desktops.values().filter_map(|polled| polled.new_input).max();
        let idle = self.desktops.values().filter_map(|polled| Some(polled.answer?.0.idle)).min();
        let desktop_input = idle.map(|idle| now.saturating_sub_unsigned(idle.as_secs()));
        let typed = self
            .terminals
            .typing(now, desktop_input, &|key| TERMINALS.with_key(journal.state, key).exists());

        let here = input.map(|time| Event::in_minute_of(time, Kind::Here, &world.zone));
        let touch = typed.map(|time| Event::new(world.zone.stamp(time), Kind::Touch));
        let mut events = Vec::new();
        for event in [here, touch].into_iter().flatten() {
            let minute = event.at.unix / MINUTE;
            let last_reported = self.reported.insert(event.kind, minute);
            if last_reported != Some(minute) {
                events.push(event);
            }
        }
        events
    }
}

impl PolledDesktop {
    fn new(desktop: Desktop) -> Self {
        Self {
            connection: Connection::to(desktop.backends, TIMEOUT),
            answer: None,
            new_input: None,
            silent_rounds: 0,
        }
    }

    fn backend(&self) -> Option<String> {
        self.answer.map(|(answer, _)| answer.source.into())
    }

    fn ask(&mut self) {
        let is_due = self.silent_rounds.is_multiple_of(ROUNDS_A_TRY);
        let answer = if is_due { self.connection.ask().ok() } else { None };
        let before = self.answer.map(|(_, asked)| asked);
        let now = Clocks::now();
        // After a silence, as at the start of a watcher, the first answer is believed.
        self.new_input = answer.and_then(|answer| new_input(answer.idle, before, now));
        self.answer = answer.map(|answer| (answer, now));
        self.silent_rounds = if answer.is_some() { 0 } else { self.silent_rounds + 1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{self, Paths};
    use crate::watcher::presence::IdleBackend;

    #[test]
    fn a_desktop_that_never_answers_is_forgotten_and_another_machines_is_never_asked() {
        let (world, home) = (World::observe(), tempfile::tempdir().unwrap());
        let [folder, history, chrono, socket] =
            ["state", "history", "chrono", "socket"].map(|name| home.path().join(name));
        let mut settings = settings::load(&world);
        settings.paths = Paths { folder, history, chrono };
        let journal = Journal::open(&world, &settings);
        for machine in [machine_key(), 0] {
            let desktop = Desktop {
                machine,
                backends: vec![IdleBackend::Wayland { socket: socket.clone() }],
            };
            DESKTOPS.with_key(journal.state, desktop.key()).try_save(&desktop);
        }
        let mut poller = InputPoller::default();
        let mut after = |rounds| {
            (0..rounds).for_each(|_| poller.ask_desktops(&journal));
            (poller.desktops().len(), DESKTOPS.latest_first(journal.state).count())
        };
        assert_eq!([after(ROUNDS_TRIED), after(1)], [(1, 2), (0, 1)]);
    }
}
