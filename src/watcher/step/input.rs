//! Decides whether input is a sign of work, time at the screen, or nothing.

use crate::hours::{Event, Kind};
use crate::time::{HOUR, MINUTE, Seconds, UnixTime, Zone};
use crate::watcher::programs::{Class, Program};

/// Input is steady if there was also some in one of this many minutes before. A nudged mouse's is not.
const STEADY_MINUTES: i64 = 5;
/// A jiggler never changes programs or runs a command, and a person does so within this time.
const PERSON_BELIEVED_FOR: Seconds = 2 * HOUR;

/// What is in front on a desktop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Front {
    /// The desktop was not asked, or cannot say.
    #[default]
    Unknown,
    LockScreen,
    Program(Program),
}

impl Front {
    /// Gives the class of the program in front, if it is known to be one.
    pub fn class(self) -> Option<Class> {
        match self {
            Self::Program(program) => Some(program.class),
            Self::Unknown | Self::LockScreen => None,
        }
    }
}

#[derive(Default)]
pub struct InputRule {
    /// What was in front at the latest input.
    front: Front,
    /// The latest front that was known. An answer that fails now and then is no change of program.
    known_front: Front,
    /// When the program in front last changed, or a terminal was typed into.
    person_shown_at: Option<UnixTime>,
    /// The latest minute with input, and the one with input before that.
    input_minute: Option<i64>,
    earlier_input_minute: Option<i64>,
    /// The minutes of the latest touch and the latest `here`, since one of each says it all.
    touch_minute: Option<i64>,
    here_minute: Option<i64>,
}

impl InputRule {
    /// Notes typing into a terminal, and gives its touch unless that minute has one.
    pub fn note_typing(&mut self, time: UnixTime, zone: &Zone) -> Option<Event> {
        self.person_shown_at = Some(time);
        let minute = Some(time / MINUTE);
        if self.touch_minute == minute {
            return None;
        }
        self.touch_minute = minute;
        Some(Event::new(zone.stamp(time), Kind::Touch))
    }

    /// Notes input on a desktop, and gives its event if it has one that this minute lacks.
    pub fn note_input(
        &mut self,
        time: UnixTime,
        front: Front,
        last_sign: Option<UnixTime>,
        zone: &Zone,
    ) -> Option<Event> {
        self.note_front(time, front);
        let class = match front {
            Front::LockScreen => return None,
            Front::Unknown => Class::Neither,
            Front::Program(program) => program.class,
        };
        let minute = Some(time / MINUTE);
        if self.input_minute != minute {
            self.earlier_input_minute = self.input_minute;
            self.input_minute = minute;
        }
        if class == Class::Play || self.touch_minute == minute {
            return None;
        }
        if class == Class::Work && self.is_steady(time) && self.is_person(time, last_sign) {
            self.touch_minute = minute;
            return Some(Event::in_minute_of(time, Kind::Touch, zone));
        }
        if self.here_minute == minute {
            return None;
        }
        self.here_minute = minute;
        Some(Event::in_minute_of(time, Kind::Here, zone))
    }

    pub fn is_play_in_front(&self) -> bool {
        self.front.class() == Some(Class::Play)
    }

    fn note_front(&mut self, time: UnixTime, front: Front) {
        self.front = front;
        if front == Front::Unknown {
            return;
        }
        if self.known_front != Front::Unknown && self.known_front != front {
            self.person_shown_at = Some(time);
        }
        self.known_front = front;
    }

    fn is_steady(&self, time: UnixTime) -> bool {
        self.earlier_input_minute
            .is_some_and(|earlier| (1..=STEADY_MINUTES).contains(&(time / MINUTE - earlier)))
    }

    fn is_person(&self, time: UnixTime, last_sign: Option<UnixTime>) -> bool {
        let mut proofs = [self.person_shown_at, last_sign].into_iter().flatten();
        proofs.any(|then| (time - then).abs() <= PERSON_BELIEVED_FOR)
    }
}
