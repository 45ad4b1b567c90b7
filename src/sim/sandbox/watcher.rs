//! Runs the watcher's rounds as the clock moves, and hands its events to the binary.

use anyhow::{Result, ensure};

use super::Sandbox;
use crate::hours::{Event, Kind};
use crate::sim::agents::SessionVerb;
use crate::sim::desk::Sensing;
use crate::sim::scenario::{DeskVerb, Verb};
use crate::text::means_off;
use crate::time::{PLAUSIBLE_TIMES, UnixTime};
use crate::watcher::programs::Classes;

impl Sandbox {
    /// Moves the clock, and plays each round that falls due on the way.
    pub fn move_clock_to(&mut self, time: UnixTime) -> Result<()> {
        ensure!(PLAUSIBLE_TIMES.contains(&time), "the clock must stay between 1970 and 9999");
        let sensing = self.sensing();
        while let Some(due) = self.desk.next_round().filter(|&due| due <= time) {
            self.now = due;
            for event in self.desk.play_round(&sensing, &self.place.zone) {
                self.report(event)?;
            }
        }
        self.now = time;
        Ok(())
    }

    pub(super) fn change_desk(&mut self, verb: &DeskVerb) -> Result<()> {
        self.desk.change(verb, self.now)?;
        let asleep = if let DeskVerb::Suspend(seconds) = verb { *seconds } else { 0 };
        self.move_clock_to(self.now + asleep)
    }

    /// Tells the desktop of a verb whose hook shows the person.
    pub(super) fn tell_desk_of(&mut self, verb: &Verb) {
        let is_sign = match verb {
            Verb::Shell { .. } | Verb::Agent { verb: SessionVerb::Ask(_), seen: true } => true,
            Verb::Canary(words) if *words == ["touch"] => true,
            Verb::Enter => false,
            _ => return,
        };
        self.desk.note_hook(self.now, is_sign);
    }

    /// Stores an event, through the hook that writes the same line.
    fn report(&mut self, event: Event) -> Result<()> {
        let hook: &[&str] = match event.kind {
            Kind::Touch => &["touch"],
            Kind::Call => &["here", "--call"],
            _ => &["here"],
        };
        self.query(hook, event.at.unix - self.now, &[])?;
        self.watched.push(event);
        Ok(())
    }

    /// A scenario's person has said yes to setup, so all is sensed that they have not switched off.
    fn sensing(&self) -> Sensing {
        let classes = Classes {
            work: self.setting("CANARY_WORK_PROGRAMS").unwrap_or_default().into(),
            play: self.setting("CANARY_PLAY_PROGRAMS").unwrap_or_default().into(),
        };
        Sensing {
            wants_watcher: !self.is_off("CANARY_PRESENCE"),
            counts_calls: !self.is_off("CANARY_CALLS"),
            classes: if self.is_off("CANARY_PROGRAMS") { None } else { Some(classes) },
        }
    }

    fn is_off(&self, variable: &str) -> bool {
        self.setting(variable).is_some_and(means_off)
    }
}
