//! What happens to the person's desktop: which program is in front, and what the machine does at night.

use super::Life;
use crate::sim::scenario::Activity;
use crate::sim::soak::people::{PEOPLE, Person};
use crate::time::Seconds;

impl Life {
    /// Waits until the morning, with the machine left on, suspended, logged out or switched off.
    pub(super) fn spend_night_until(&mut self, morning: Seconds, person: &Person) {
        if !person.has_watcher {
            self.wait_until(morning);
            return;
        }
        match self.pick(&["suspend", "suspend", "suspend", "reboot", "logout", "stay on"]) {
            "suspend" => {
                let seconds = (morning - self.elapsed).max(1);
                self.elapsed += seconds;
                self.say(&format!("suspend {seconds}s"));
            }
            "stay on" => self.wait_until(morning),
            ending => {
                self.say(ending);
                self.wait_until(morning);
                self.say("login");
            }
        }
    }

    /// Comes back to the screen, and now and then upgrades canary.
    pub(super) fn sit_down(&mut self) {
        self.say("present");
        if self.chance(0.02) {
            self.say("upgrade");
        }
    }

    /// Brings the program for an activity to the front. When the person leaves, the last one stays.
    pub(super) fn bring_to_front(&mut self, activity: Activity) {
        let program = match activity {
            Activity::Terminal => "kitty",
            Activity::Editor => "code",
            Activity::Browser | Activity::Surfing => "firefox",
            Activity::Meeting => "zoom",
            Activity::Film => "mpv",
            Activity::Game => "steam_app_1",
            Activity::Nothing => return,
        };
        if PEOPLE[self.person].has_watcher {
            self.say(&format!("front {program}"));
        }
    }
}
