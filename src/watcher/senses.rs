//! The desktop and the terminals, as events.

use std::time::Duration;

use crate::fatigue::{Event, Kind};
use crate::os::{Clocks, Deadline, World};
use crate::sources::presence::{Answer, Desktop, Terminals, new_input, offers};
use crate::time::{MINUTE, UnixTime, Zone};

const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_secs(60);

pub struct Senses {
    pub last_input: UnixTime,
    desktop: Desktop,
    retry: Deadline,
    answer: Option<Answer>,
    /// When the desktop gave that answer, and when the one before.
    asked: [Option<Clocks>; 2],
    terminals: Terminals,
    /// The minutes of the last `here` and the last touch: one of each says it all.
    reported: [Option<i64>; 2],
}

impl Senses {
    pub fn new(world: &World) -> Self {
        Self {
            last_input: world.now.unix,
            desktop: Desktop::among(offers(world)),
            retry: Deadline::after(Duration::ZERO),
            answer: None,
            asked: [None; 2],
            terminals: Terminals::default(),
            reported: [None; 2],
        }
    }

    pub fn ask_the_desktop(&mut self) {
        if self.retry.has_passed() {
            self.answer = self.desktop.ask(PATIENCE).ok();
            self.asked = [Some(Clocks::now()), self.asked[0]];
            self.retry = Deadline::after(self.answer.map_or(RETRY_AFTER, |_| Duration::ZERO));
        }
    }

    pub fn source(&self) -> Option<String> {
        self.answer.map(|answer| answer.source.into())
    }

    /// What has happened since the last call.
    pub fn events(&mut self, now: UnixTime, zone: &Zone) -> Vec<Event> {
        let idle = self.answer.map(|answer| answer.idle);
        let here =
            idle.zip(self.asked[0]).and_then(|(idle, at)| new_input(idle, self.asked[1], at));
        let on_the_desktop = idle.map(|idle| now.saturating_sub_unsigned(idle.as_secs()));
        let typed = self.terminals.typing(now, on_the_desktop);
        // Under a clock that has been put back, the wait starts over.
        self.last_input = here.max(typed).unwrap_or(self.last_input).min(now);

        let here = here.map(|input| Event::here(input, zone));
        let touch = typed.map(|input| Event::new(zone.stamp(input), Kind::Touch));
        let mut events = Vec::new();
        for (event, reported) in [here, touch].into_iter().zip(&mut self.reported) {
            let minute = |event: &Event| event.at.unix / MINUTE;
            events.extend(event.filter(|it| reported.replace(minute(it)) != Some(minute(it))));
        }
        events
    }
}
