//! Asks the desktops, the terminals and the sound system, for one round.

use super::desktops::Desktops;
use super::files::TERMINALS;
use super::microphone::Microphone;
use super::presence::Terminals;
use super::programs::Class;
use super::step::{Sensed, Watch, is_independent_sign};
use super::wishes::Wishes;
use crate::journal::Journal;
use crate::os::Clocks;
use crate::replay::Entry;
use crate::time::{Day, UnixTime};

#[derive(Default)]
pub struct Sensors {
    pub desktops: Desktops,
    terminals: Terminals,
    microphone: Microphone,
}

impl Sensors {
    /// Asks what the wishes allow. The program in front is asked for only after input.
    pub fn ask(&mut self, journal: &Journal, wishes: &Wishes, watch: &Watch) -> Sensed {
        let desktops = self.desktops.ask_idle(journal.state, wishes.asks_windows);
        let mut sensed = Sensed { clocks: Clocks::now(), desktops, ..Sensed::default() };
        let now = sensed.clocks.wall / 1000;

        for desktop in &mut sensed.desktops {
            let has_input = watch.new_input(desktop.key, desktop.idle, sensed.clocks).is_some();
            if has_input && let Some(classes) = &wishes.classes {
                desktop.front = self.desktops.ask_front(desktop.key, classes);
            }
        }
        if sensed.desktops.iter().any(|desktop| desktop.front.class() == Some(Class::Work)) {
            sensed.last_sign = last_sign(journal, now);
        }

        let idle = sensed.desktops.iter().map(|desktop| desktop.idle).min();
        let desktop_input = idle.map(|idle| now.saturating_sub_unsigned(idle.as_secs()));
        sensed.typed_at = self
            .terminals
            .typing(now, desktop_input, &|key| TERMINALS.with_key(journal.state, key).exists());

        if wishes.counts_calls {
            sensed.recording = match self.desktops.windows() {
                Some(windows) => self.microphone.ask_windows(windows, now, wishes.classes.as_ref()),
                None => self.microphone.poll(now, &wishes.classes),
            };
        }
        sensed
    }
}

/// Finds the latest sign of work from another source, on this date or the one before.
fn last_sign(journal: &Journal, now: UnixTime) -> Option<UnixTime> {
    let today = Day::of(now);
    [today, today.plus(-1)].into_iter().find_map(|date| {
        let entries = journal.entries_on(date).unwrap_or_default();
        let signs = entries.iter().filter_map(|entry| match entry {
            Entry::Event(event) if is_independent_sign(event) => Some(event.at.unix),
            _ => None,
        });
        signs.filter(|&time| time <= now).max()
    })
}
