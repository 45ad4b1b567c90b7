//! The watcher's decisions, as one pure step: from what the sensors said, to the events to record
//! and whether to leave. The real watcher and the simulator both run it.

mod calls;
mod input;
mod last_input;
mod life;

use std::collections::BTreeMap;
use std::time::Duration;

use self::calls::CallRule;
pub use self::calls::{Recording, RecordingLength};
pub use self::input::Front;
use self::input::InputRule;
use self::life::Life;
pub use self::life::{Binary, Leaving, Origin};
use crate::hours::{Event, Kind};
use crate::os::Clocks;
use crate::time::{MINUTE, Seconds, UnixTime, Zone};

/// The time between two steps.
pub const ROUND: Seconds = 10;
/// A desktop has gone once it has been silent for this many milliseconds, not counting a suspend.
/// One that has just woken is often slow to answer.
const DESKTOP_GONE_AFTER: i64 = 10 * MINUTE * 1000;
/// Two desktops that are asked in turn can date one input this far apart.
const SAME_INPUT: Seconds = 3;

/// All that the watcher remembers from one round to the next.
pub struct Watch {
    /// When each desktop last answered, by its key.
    answered: BTreeMap<u64, Clocks>,
    input: InputRule,
    calls: CallRule,
    life: Life,
}

/// What the sensors said in one round.
#[derive(Default)]
pub struct Sensed {
    pub clocks: Clocks,
    /// The desktops that answered.
    pub desktops: Vec<DesktopAnswer>,
    /// The person's latest typing into a terminal since the last round.
    pub typed_at: Option<UnixTime>,
    pub has_terminal: bool,
    /// The sound system's answer, if one has come since the last round.
    pub recording: Option<Recording>,
    /// When the journal last shows the person, in any way.
    pub last_seen: Option<UnixTime>,
    /// The journal's latest event for which `is_independent_sign` holds. It matters only in a round
    /// with new input in a program for work.
    pub last_sign: Option<UnixTime>,
    pub binary: Binary,
}

pub struct DesktopAnswer {
    pub key: u64,
    pub idle: Duration,
    /// This is asked for only if `Watch::new_input` finds some.
    pub front: Front,
}

pub struct Decision {
    pub events: Vec<Event>,
    pub leaving: Option<Leaving>,
}

impl Watch {
    /// Begins a watch. `recordings` are those that were going on when the last one ended.
    pub fn begin(origin: Origin, now: UnixTime, recordings: Vec<RecordingLength>) -> Self {
        Self {
            answered: BTreeMap::new(),
            input: InputRule::default(),
            calls: CallRule::resume(recordings),
            life: Life::begin(origin, now),
        }
    }

    /// Says when input came on a desktop, if that was since it last answered.
    pub fn new_input(&self, key: u64, idle: Duration, clocks: Clocks) -> Option<UnixTime> {
        last_input::new_input(idle, self.answered.get(&key).copied(), clocks)
    }

    pub fn step(&mut self, sensed: &Sensed, zone: &Zone) -> Decision {
        let mut events = Vec::new();
        if let Some(time) = sensed.typed_at {
            events.extend(self.input.note_typing(time, zone));
        }
        if let Some((time, front)) = self.latest_input(sensed) {
            events.extend(self.input.note_input(time, front, sensed.last_sign, zone));
        }
        if let Some(recording) = &sensed.recording {
            events.extend(self.calls.note(recording, self.input.is_play_in_front(), zone));
        }

        for desktop in &sensed.desktops {
            self.answered.insert(desktop.key, sensed.clocks);
        }
        self.answered.retain(|_, then| sensed.clocks.awake - then.awake < DESKTOP_GONE_AFTER);
        let has_desktop = !self.answered.is_empty();
        Decision { events, leaving: self.life.note(sensed, has_desktop) }
    }

    /// Lists how long each recording has gone on, for the next watcher to resume from.
    pub fn recordings(&self) -> Vec<RecordingLength> {
        self.calls.lengths()
    }

    /// Finds the latest new input on any desktop, with what was in front there.
    fn latest_input(&self, sensed: &Sensed) -> Option<(UnixTime, Front)> {
        let inputs = sensed.desktops.iter().filter_map(|desktop| {
            let time = self.new_input(desktop.key, desktop.idle, sensed.clocks)?;
            Some((time, desktop.front))
        });
        // One screen can answer twice, as through X11 and GNOME, and only one of them knows its front.
        inputs.max_by_key(
            |&(time, front)| if front == Front::Unknown { time } else { time + SAME_INPUT },
        )
    }
}

/// Says whether an event shows the person at work, and does not rest on the program in front.
///
/// A touch that does rest on it is dated on the minute. If those counted, a jiggler's touches would
/// vouch for each other, also between two machines that sync.
pub fn is_independent_sign(event: &Event) -> bool {
    match event.kind {
        Kind::Here => false,
        Kind::Touch => event.at.unix % MINUTE != 0,
        kind => kind.is_human(),
    }
}

#[cfg(test)]
mod tests;
