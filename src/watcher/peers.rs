//! Keeps the journal in step with each peer. Each has a thread, so a hung one holds up nothing else.

use std::collections::BTreeMap;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::shell_sockets::SSH_AGENT;
use super::{exports, knows_desktop};
use crate::journal::{CurrentState, Journal};
use crate::os::World;
use crate::settings::Settings;
use crate::sync::{Background, Peer, PeerStatus, Starter, ThisMachine};
use crate::time::{MINUTE, Seconds, UnixTime};

const TICK: Duration = Duration::from_secs(5);
const USUAL_WAIT: Seconds = MINUTE - 5;
/// For this long after their last event on either side, the person is active.
const ACTIVE_FOR: Seconds = 10 * MINUTE;
/// The wait doubles with each failure in a row, up to this many.
const MOST_DOUBLINGS: u32 = 4;

/// The threads that sync, by their peers' names.
#[derive(Default)]
pub struct PeerThreads(BTreeMap<String, JoinHandle<()>>);

impl PeerThreads {
    /// Starts the threads that are missing. Each ends by itself once its peer is no longer set.
    pub fn follow(&mut self, settings: &Settings) {
        self.0.retain(|_, thread| !thread.is_finished());
        for name in &settings.peers {
            let own = name.clone();
            self.0.entry(name.clone()).or_insert_with(|| thread::spawn(move || keep_in_step(&own)));
        }
    }
}

fn keep_in_step(name: &str) {
    let began = World::observe();
    let mut peer = Peer::named(name, &began);
    let mut last_try = 0;
    let mut failures = 0;
    loop {
        let (world, settings) = exports::observe();
        if !settings.peers.contains(&peer.name) {
            return;
        }
        let journal = Journal::open(&world, &settings);
        let now = world.now.unix;
        let last_active = last_active(&journal.load_for_hook(), &settings).max(began.now.unix);
        // A folder has no machine to keep awake.
        let idle = if peer.is_folder() { 0 } else { now - last_active };
        let socket = SSH_AGENT.latest(&world, journal.state);
        let ssh_agent = socket.as_deref();
        let is_due = (now - last_try).abs() >= wait(idle, failures);
        if is_due && !PeerStatus::of(journal.state, name).is_on_hold(ssh_agent, now) {
            last_try = now;
            let machine = ThisMachine {
                world: &world,
                settings: &settings,
                journal: &journal,
                has_desktop: knows_desktop,
            };
            let outcome = peer.sync(machine, Starter::Watcher(Background { ssh_agent }));
            failures = if outcome.is_ok() { 0 } else { failures + 1 };
        }
        peer.stay_connected(idle <= ACTIVE_FOR);
        thread::sleep(TICK);
    }
}

/// Says when the person was last at work. Time at the screen counts only in their working hours, or
/// the times of the syncs would tell the other side of their evenings.
fn last_active(state: &CurrentState, settings: &Settings) -> UnixTime {
    let work = state.fold.last_active().map(|at| at.unix);
    let work_hours = &settings.rules.hours.work_hours;
    let input = state.calendar.last_input();
    let input = input.filter(|&time| work_hours.dates_holding(state.zone.stamp(time)).count() > 0);
    work.max(input).unwrap_or(0)
}

/// Says how long to wait between two syncs. Once the person has left, each wait is twice the last,
/// so that a machine which sleeps when idle can.
fn wait(idle: Seconds, failures: u32) -> Seconds {
    let while_idle = if idle > ACTIVE_FOR { idle / 2 } else { 0 };
    while_idle.max(USUAL_WAIT << failures.min(MOST_DOUBLINGS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hours::{Event, HoursRules, Kind};
    use crate::time::{Day, HOUR};

    #[test]
    fn time_at_the_screen_keeps_a_sync_going_only_in_working_hours() {
        let world = World::observe();
        let home = tempfile::tempdir().unwrap();
        let mut settings = crate::settings::load(&world);
        settings.paths.folder = home.path().into();
        settings.rules.hours = HoursRules::default();
        let monday = Day(20_521);
        for (hour, counts) in [(10, true), (21, false)] {
            let at = world.zone.time_on(monday, hour * HOUR);
            let journal = Journal::open_at(&world, &settings, at.unix);
            let state = journal.report(vec![Event::new(at, Kind::Here)]);
            assert_eq!(last_active(&state, &settings) == at.unix, counts);
        }
    }

    #[test]
    fn the_wait_grows_with_idleness_and_with_failures() {
        assert_eq!([0, 600, 601, 7200].map(|idle| wait(idle, 0)), [55, 55, 300, 3600]);
        assert_eq!([1, 2, 4, 99].map(|failures| wait(0, failures)), [110, 220, 880, 880]);
    }
}
