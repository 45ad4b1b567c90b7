//! Decides whether the use of a microphone is a call.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::hours::{Event, Kind};
use crate::time::{MINUTE, UnixTime, Zone};
use crate::watcher::programs::{Class, Program};

/// A program that records for longer without a gap is an always-on listener.
const LONGEST_CALL_MINUTES: u32 = 3 * 60;
/// At a login, a listener may start this many minutes after the watcher.
const RESUMING_MINUTES: u32 = 5;

/// The programs that were recording at one time.
pub struct Recording {
    pub at: UnixTime,
    pub programs: Vec<Program>,
}

/// How long a recording has gone on. It is stored, and so has a class in place of a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordingLength {
    class: Class,
    minutes: u32,
}

#[derive(Default)]
pub struct CallRule {
    /// For how many minutes each program has recorded.
    minutes: BTreeMap<Program, u32>,
    /// The last watcher's recordings that no program has taken up yet.
    resumable: Vec<RecordingLength>,
    minutes_watched: u32,
    latest_minute: Option<i64>,
    call_minute: Option<i64>,
}

impl CallRule {
    /// Takes over the last watcher's recordings, or a listener would be a call again at each login.
    pub fn resume(mut resumable: Vec<RecordingLength>) -> Self {
        // A sound system lists its oldest stream first, so that one gets the longest.
        resumable.sort_by_key(|length| Reverse(length.minutes));
        Self { resumable, ..Self::default() }
    }

    /// Notes who is recording, and gives a call's event unless that minute has one.
    pub fn note(
        &mut self,
        recording: &Recording,
        is_play_in_front: bool,
        zone: &Zone,
    ) -> Option<Event> {
        let minute = Some(recording.at / MINUTE);
        if self.latest_minute != minute {
            self.latest_minute = minute;
            self.pass_minute();
        }
        self.minutes.retain(|program, _| recording.programs.contains(program));
        for &program in &recording.programs {
            if !self.minutes.contains_key(&program) {
                let minutes = self.take_resumable(program.class) + 1;
                self.minutes.insert(program, minutes);
            }
        }

        let has_call = self.minutes.iter().any(|(program, &minutes)| {
            minutes <= LONGEST_CALL_MINUTES && could_be_call(program.class, is_play_in_front)
        });
        if !has_call || self.call_minute == minute {
            return None;
        }
        self.call_minute = minute;
        Some(Event::in_minute_of(recording.at, Kind::Call, zone))
    }

    /// Lists the recordings. A listener's length stops growing, so that its file is left in peace.
    pub fn lengths(&self) -> Vec<RecordingLength> {
        let going_on = self.minutes.iter().map(|(program, &minutes)| RecordingLength {
            class: program.class,
            minutes: minutes.min(LONGEST_CALL_MINUTES),
        });
        going_on.chain(self.resumable.iter().copied()).collect()
    }

    fn pass_minute(&mut self) {
        for minutes in self.minutes.values_mut() {
            *minutes += 1;
        }
        self.minutes_watched += 1;
        if self.minutes_watched > RESUMING_MINUTES {
            self.resumable.clear();
        }
    }

    /// Gives the minutes of one of the last watcher's recordings of this class, or else none.
    fn take_resumable(&mut self, class: Class) -> u32 {
        let index = self.resumable.iter().position(|length| length.class == class);
        index.map_or(0, |index| self.resumable.remove(index).minutes)
    }
}

/// A game's voice chat often records under a name that says nothing, such as Wine's.
fn could_be_call(class: Class, is_play_in_front: bool) -> bool {
    match class {
        Class::Work => true,
        Class::Neither => !is_play_in_front,
        Class::Play => false,
    }
}
