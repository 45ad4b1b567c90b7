//! What the person does outside a terminal, at work and in the evening.

use rand::RngExt;

use super::Life;
use crate::sim::scenario::Activity;
use crate::sim::soak::people::Person;
use crate::time::{DAY, HOUR, MINUTE, Seconds};

impl Life {
    /// Works in an editor or a browser.
    ///
    /// The prompt is glanced at now and then, so that this time is checked and measured too.
    pub(super) fn work_elsewhere(&mut self, person: &Person) {
        for (chance, activity) in
            person.elsewhere.into_iter().zip([Activity::Editor, Activity::Browser])
        {
            if !self.chance(chance) {
                continue;
            }
            self.doing(activity);
            let most_rounds = self.pick(&[20, 20, 20, 70]);
            for round in 1..=self.rng.random_range(3..most_rounds) {
                self.wait_between(MINUTE, 4 * MINUTE);
                if activity == Activity::Editor && person.has_editor_plugin {
                    self.say("touch");
                }
                if activity == Activity::Editor && self.chance(0.1) {
                    self.look_something_up();
                }
                if self.chance(0.02) {
                    self.step_away(activity);
                }
                if round % 4 == 0 {
                    self.say("enter");
                }
            }
        }
        self.say("away");
    }

    pub(super) fn meet(&mut self) {
        let minutes = self.pick(&[25, 55, 55, 85]);
        self.doing(Activity::Meeting);
        self.elapsed += minutes * MINUTE;
        self.say(&format!("call {minutes}m"));
        self.say("enter");
    }

    /// Fills the evening with leisure at the screen, and now and then a stray command.
    pub(super) fn spend_evening(&mut self, day: Seconds, person: &Person) {
        let start = day * DAY + 18 * HOUR + self.rng.random_range(0..2 * HOUR);
        self.wait_until(start);
        while self.elapsed < day * DAY + 23 * HOUR {
            let activity = self.pick(person.evenings);
            self.doing(activity);
            if self.chance(0.3) {
                self.say("shell ls");
            }
            let minutes = 4 * self.rng.random_range(10..30);
            if activity == Activity::Film {
                self.elapsed += minutes * MINUTE;
                self.say(&format!("every 4m for {minutes}m input"));
            } else {
                self.say("present");
                if activity == Activity::Game && self.chance(0.5) {
                    self.elapsed += minutes * MINUTE;
                    self.say(&format!("call {minutes}m in discord"));
                } else {
                    self.wait(minutes * MINUTE);
                }
                self.say("away");
            }
            self.say("enter");
        }
        self.doing(Activity::Nothing);
    }

    /// Leaves the editor for half a minute in a browser.
    fn look_something_up(&mut self) {
        self.doing(Activity::Browser);
        self.wait(30);
        self.doing(Activity::Editor);
    }

    fn step_away(&mut self, from: Activity) {
        self.doing(Activity::Nothing);
        self.say("away");
        self.wait(9 * MINUTE);
        self.say("present");
        self.doing(from);
    }
}
