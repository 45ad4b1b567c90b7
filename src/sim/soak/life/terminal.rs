//! What the person does in a shell or an agent.

use rand::RngExt;

use super::Life;
use crate::sim::agents::TWINS;
use crate::sim::scenario::Activity;
use crate::sim::soak::people::Person;
use crate::time::{DAY, HOUR, MINUTE, Seconds};

impl Life {
    /// Spends an evening in a window whose status line does not run until the next day, or for weeks.
    pub(super) fn work_unread(&mut self, person: &Person) {
        self.doing(Activity::Terminal);
        if person.has_watcher {
            self.say("present");
        }
        self.say("session unread");
        for _ in 0..self.rng.random_range(1..25) {
            self.wait_between(5, 6 * MINUTE);
            let verb = self.session_step();
            self.say(&format!("unseen {verb}"));
        }
        self.say_all(&["session window-0", "away"]);
        self.doing(Activity::Nothing);
        let days = self.pick(&[0, 0, 0, 15]);
        self.unread_until.get_or_insert(self.elapsed + days * DAY);
    }

    pub(super) fn catch_up(&mut self) {
        if self.unread_until.is_some_and(|time| time <= self.elapsed) && self.chance(0.3) {
            self.say_all(&["session unread", "status", "session window-0"]);
            self.unread_until = None;
        }
    }

    /// Acts in a shell or in any agent, and ends back in Claude Code, where the next fault expects
    /// the person to be.
    pub(super) fn act_anywhere(&mut self, person: &Person) {
        if person.share_in_others == 0.0 || !self.chance(person.share_in_others) {
            self.act(person);
            return;
        }
        let agent = self.pick(&TWINS[1..]).name;
        self.say(&format!("session {agent} in {agent}"));
        for _ in 0..self.rng.random_range(1..4) {
            let step = self.session_step();
            self.say(step);
            self.wait_between(1, 60);
        }
        self.say("session window-0");
    }

    fn act(&mut self, person: &Person) {
        if person.windows > 1 && self.chance(0.4 * person.share_in_claude) {
            let window = self.rng.random_range(0..person.windows);
            self.say(&format!("session window-{window}"));
        }
        self.act_in_this_window(person);
    }

    pub(super) fn act_in_this_window(&mut self, person: &Person) {
        if self.chance(person.share_in_claude) {
            let unseen = if self.chance(0.1) { "unseen " } else { "" };
            let verb = self.session_step();
            self.say(&format!("{unseen}{verb}"));
            return;
        }
        let lasting = self.rng.random_range(10..40 * MINUTE);
        match self.rng.random_range(0..40) {
            0 => self.long_command("build", lasting),
            1 => self.long_command("inside", lasting),
            2 | 3 => self.say(&format!("finish {lasting}s make secret-target")),
            4 | 5 => self.say("enter"),
            6..10 => self.say("canary touch"),
            10 => {
                let lasting = self.rng.random_range(HOUR..26 * HOUR);
                self.say(&format!("finish {lasting}s make secret-target"));
            }
            14 => self.say("unseen shell exit the secret shell"),
            11..14 => {
                let arguments = " secret".repeat(self.rng.random_range(0..40));
                self.say(&format!("shell ls{arguments}"));
            }
            _ => self.say("shell git grep secret"),
        }
    }

    pub(super) fn session_step(&mut self) -> &'static str {
        match self.rng.random_range(0..40) {
            0..15 => "ask tell me the secret of this code",
            15 => "nudge carry on with the secret list",
            16..20 => "tool Bash make secret-target",
            20..23 => "tool Bash fails make secret-target",
            23..28 => "tool Edit a.rs",
            28..32 => "answer",
            32..35 => "status",
            _ => self.pick(&[
                "tool Bash approved ls",
                "tool Bash refused ls",
                "interrupt",
                "compact",
                "clear",
            ]),
        }
    }

    fn long_command(&mut self, verb: &str, lasting: Seconds) {
        self.elapsed += lasting;
        self.say(&format!("{verb} {lasting}s make secret-target"));
    }

    /// Works on a dev box that is reached over ssh, or on a desktop that began as a clone and
    /// shares a folder.
    pub(super) fn work_on_another_machine(&mut self, person: &Person) {
        let is_box = self.chance(0.6);
        let has_desktop = self.lines.iter().any(|line| line == "clone desktop");
        let folder =
            self.pick(&["sync folder", "sync folder half-delivered", "sync folder conflicted"]);
        self.wait(1);
        match (is_box, has_desktop) {
            (true, _) => self.say("machine box over ssh"),
            (false, true) => self.say_all(&["sync folder", "machine desktop", folder]),
            (false, false) => self.say("clone desktop"),
        }
        for _ in 0..self.rng.random_range(2..15) {
            self.wait_between(5, 200);
            self.act(person);
        }
        if self.chance(0.2) {
            let correction = self.pick(&["worked 30m", "rested 20m", "canary reset"]);
            self.say(correction);
            self.corrections += 1;
        }
        self.wait(1);
        let sync_with_box = self.pick(&["sync box", "sync box", "sync box cut"]);
        if is_box {
            self.say_all(&["machine first", sync_with_box]);
        } else {
            self.say_all(&["sync folder", "machine first", folder]);
        }
    }
}
