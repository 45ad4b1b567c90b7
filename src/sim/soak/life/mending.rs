//! What the person does to the record: corrections, imports and forgetting.

use super::Life;
use crate::sim::soak::people::Person;
use crate::time::{DAY, HOUR, Seconds};

impl Life {
    /// Makes a correction: mostly for a meeting or a film, and now and then a mistaken one that
    /// reaches into the night.
    pub(super) fn correct(&mut self) {
        if self.corrections > 0 && self.chance(0.2) {
            self.corrections -= 1;
            self.say("undo");
            return;
        }
        self.corrections += 1;
        let verb = self.pick(&["worked", "rested"]);
        let days_ago = self.pick(&[1, 1, 2, 7, 15]);
        let span = if self.chance(0.5) || !self.remembers(days_ago) {
            self.pick(&["20m", "45m", "45m", "90m", "90m", "12h"]).into()
        } else {
            let times = self.pick(&[
                "10:00-11:30",
                "11:00-15:45",
                "14:00-14:20",
                "23:00-01:00",
                "22:00-06:00",
            ]);
            format!("{times} {days_ago} days ago")
        };
        self.say(&format!("{verb} {span}"));
    }

    /// Ends a day at work, now and then with an import, a holiday struck out, or days forgotten.
    pub(super) fn tidy_up(&mut self, day: Seconds, person: &Person) {
        if self.chance(0.15) {
            self.say("import");
        }
        if self.chance(0.03) && self.remembers(2) {
            self.say("rested 2..0 days ago");
            self.corrections += 1;
        }
        // Another machine may still hold a correction that this one can no longer undo.
        if day >= 5 && person.other_machines == 0.0 && self.chance(0.02) {
            self.say("forget before 4 days ago");
            self.first_kept_day = Some(self.today() - 4);
            self.corrections = 0;
        }
    }

    /// Says whether that day has not been forgotten.
    ///
    /// A day is left to spare, since a night's work can delay the start of the next.
    fn remembers(&self, days_ago: Seconds) -> bool {
        self.first_kept_day.is_none_or(|first| self.today() - days_ago > first + 1)
    }

    fn today(&self) -> Seconds {
        (self.elapsed - 4 * HOUR).div_euclid(DAY)
    }
}
