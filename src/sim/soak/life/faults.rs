//! The faults that befall a life.

use rand::RngExt;

use super::Life;
use crate::sim::soak::people::Person;

impl Life {
    /// Causes a fault. The first kinds can lose no event. The rest can, and so happen only on an
    /// unlucky day.
    pub(super) fn fault(&mut self, person: &Person, is_unlucky: bool) {
        self.faults += 1;
        let harm = self.pick(&["damage", "truncate", "delete"]);
        let verb = self.session_step();
        // What is recorded under a clock that shows a forgotten time is kept, against the model.
        let kinds = match (is_unlucky, self.first_kept_day) {
            (false, _) => 8,
            (true, Some(_)) => 12,
            (true, None) => 14,
        };
        match self.rng.random_range(0..kinds) {
            0 => self.say("resume"),
            1 => self.say("replace"),
            2 => self.say(&format!("cut {verb}")),
            3 => {
                self.forks += 1;
                self.say(&format!("fork fork-{}", self.forks));
                self.say("status");
            }
            4 | 5 => {
                let when = self.pick(&["killed", "killed early"]);
                let victim = self.pick(&[verb, "shell ls"]);
                self.say(&format!("{when} {victim}"));
            }
            6..10 => {
                let target = self.pick(&["bags", "cache", "cache", "cursors", "moment"]);
                self.say(&format!("{harm} {target}"));
            }
            10 => self.act_between(person, &format!("{harm} journal"), "restore"),
            11 => self.act_between(person, "block", "unblock"),
            _ => {
                let amount = self.pick(&["90s", "1h", "13h", "1d", "3d", "400d"]);
                let (there, back) = self.pick(&[("+", "-"), ("-", "+")]);
                let [there, back] = [there, back].map(|sign| format!("clock {sign}{amount}"));
                // A transcript's times should not run backwards.
                self.say(&format!("session clock-{}", self.faults));
                self.act_between(person, &there, &back);
                self.say("session window-0");
            }
        }
    }

    fn act_between(&mut self, person: &Person, begin: &str, end: &str) {
        self.say(begin);
        for _ in 0..3 {
            self.act_in_this_window(person);
            self.wait_between(5, 200);
        }
        self.say(end);
    }
}
