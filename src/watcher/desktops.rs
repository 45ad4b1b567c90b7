//! Asks each desktop that a hook or a login on this machine has left word of.

use std::collections::BTreeMap;

use super::files::DESKTOPS;
use super::presence::{Answer, Connection, Desktop, InFront};
use super::programs::Classes;
use super::step::{DesktopAnswer, Front};
use crate::os::machine;
use crate::state::StateFolder;

const MOST_DESKTOPS: usize = 8;
/// A desktop that has been silent for a minute is tried once a minute, and forgotten after ten. The
/// next hook there leaves word of it again.
const ROUNDS_A_TRY: u32 = 6;
const ROUNDS_TRIED: u32 = 10 * ROUNDS_A_TRY;

/// The desktops that are being asked, by their keys.
#[derive(Default)]
pub struct Desktops(BTreeMap<u64, PolledDesktop>);

struct PolledDesktop {
    connection: Connection,
    is_windows: bool,
    answer: Option<Answer>,
    silent_rounds: u32,
}

/// Says whether a hook or a login has run on a desktop, which tells a laptop from a server.
pub fn knows_desktop(state: StateFolder) -> bool {
    DESKTOPS.latest_first(state).any(|(_, desktop)| desktop.is_real())
}

impl Desktops {
    /// Asks each desktop for its idle time, and gives the answers that came.
    pub fn ask_idle(&mut self, state: StateFolder, asks_windows: bool) -> Vec<DesktopAnswer> {
        let mut known = std::mem::take(&mut self.0);
        let mut answers = Vec::new();
        let own = DESKTOPS
            .latest_first(state)
            .map(|(_, desktop)| desktop)
            .filter(|desktop| desktop.machine == machine::key())
            .filter(|desktop| asks_windows || !desktop.is_windows());
        for desktop in own.take(MOST_DESKTOPS) {
            let key = desktop.key();
            let mut polled = known.remove(&key).unwrap_or_else(|| PolledDesktop::new(desktop));
            polled.ask();
            answers.extend(polled.answer_as(key));
            if polled.silent_rounds > ROUNDS_TRIED {
                DESKTOPS.with_key(state, key).delete();
            } else {
                self.0.insert(key, polled);
            }
        }
        answers
    }

    /// Asks a desktop which program is in front. The name goes no further than this.
    pub fn ask_front(&mut self, key: u64, classes: &Classes) -> Front {
        match self.0.get_mut(&key).map(|polled| polled.connection.ask_front()) {
            Some(Ok(InFront::Program(name))) => Front::Program(classes.reduce(&name)),
            Some(Ok(InFront::LockScreen)) => Front::LockScreen,
            Some(Err(_)) | None => Front::Unknown,
        }
    }

    /// Gives the connection to Windows, if there is one. It is asked about the microphone too.
    pub fn windows(&mut self) -> Option<&mut Connection> {
        let polled = self.0.values_mut().find(|polled| polled.is_windows)?;
        Some(&mut polled.connection)
    }

    /// Lists each desktop's key, with the backend that answers.
    pub fn backends(&self) -> Vec<(u64, Option<String>)> {
        self.0.iter().map(|(&key, polled)| (key, polled.backend())).collect()
    }
}

impl PolledDesktop {
    fn new(desktop: Desktop) -> Self {
        Self {
            is_windows: desktop.is_windows(),
            connection: Connection::to(desktop.backends),
            answer: None,
            silent_rounds: 0,
        }
    }

    fn answer_as(&self, key: u64) -> Option<DesktopAnswer> {
        let Answer { idle, .. } = self.answer?;
        Some(DesktopAnswer { key, idle, front: Front::Unknown })
    }

    fn backend(&self) -> Option<String> {
        self.answer.map(|answer| answer.source.into())
    }

    fn ask(&mut self) {
        let is_due =
            self.silent_rounds < ROUNDS_A_TRY || self.silent_rounds.is_multiple_of(ROUNDS_A_TRY);
        self.answer = if is_due { self.connection.ask_idle().ok() } else { None };
        self.silent_rounds = if self.answer.is_some() { 0 } else { self.silent_rounds + 1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::watcher::presence::IdleBackend;

    #[test]
    fn a_desktop_that_never_answers_is_forgotten_and_another_machines_is_never_asked() {
        let home = tempfile::tempdir().unwrap();
        let state = StateFolder { path: home.path() };
        for machine in [machine::key(), 0] {
            let backends = vec![IdleBackend::Wayland { socket: home.path().join("socket") }];
            let desktop = Desktop { machine, backends };
            DESKTOPS.with_key(state, desktop.key()).try_save(&desktop);
        }
        let mut desktops = Desktops::default();
        let mut after = |rounds| {
            assert!((0..rounds).all(|_| desktops.ask_idle(state, false).is_empty()));
            (desktops.backends().len(), DESKTOPS.latest_first(state).count())
        };
        assert_eq!([after(ROUNDS_TRIED), after(1)], [(1, 2), (0, 1)]);
    }
}
