//! Makes up a person's days from one seed, as the lines of an ordinary scenario.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::people::{PEOPLE, Person};
use crate::sim::client::CLIENTS;
use crate::time::{DAY, HOUR, MINUTE, Seconds};

const ZONES: [&str; 6] = [
    "UTC",
    "Europe/Rome",
    "America/Los_Angeles",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
];
/// Mondays, most of them not long before a change of clocks, or Christmas.
const FIRST_DAYS: [&str; 5] =
    ["2026-03-02", "2026-03-23", "2026-06-01", "2026-10-19", "2026-12-21"];
const SETTINGS: [&str; 17] = [
    "set ASCII=1",
    "set COMPACT=1",
    "set IDLE_THRESHOLD=600",
    "config SHOW_SCORE=1",
    "config MIN_SCORE=30",
    "config REST_HALF_LIFE=900",
    "config NIGHT_MULT=200",
    "config DEAD_ABSOLUTE=1",
    "config ERR_WEIGHT=5",
    "config REP_WEIGHT=1",
    "config DEBT_MAX=12",
    "config TEXTBOOK=1",
    "config WEEK_HOURS=15",
    "config STOP_AT=17:30",
    "config STOP_AT=5am",
    "columns 40",
    "columns 12",
];

pub struct Life {
    pub seed: u64,
    pub days: u32,
    /// An index into `PEOPLE`.
    pub person: usize,
    pub lines: Vec<String>,
    pub faults: u64,
    rng: Pcg32,
    /// The time since the midnight that the life begins at.
    elapsed: Seconds,
    forks: u32,
    /// The corrections that have not been undone.
    corrections: u32,
    /// When the window that was left with turns unread is looked at again.
    unread_until: Option<Seconds>,
    is_pressed: bool,
}

impl Life {
    /// A longer life with the same seed begins in the same way.
    pub fn of(seed: u64, days: u32) -> Self {
        let person = (seed % PEOPLE.len() as u64) as usize;
        let mut life = Self {
            seed,
            days,
            person,
            lines: Vec::new(),
            faults: 0,
            rng: Pcg32::seed_from_u64(seed),
            elapsed: 0,
            forks: 0,
            corrections: 0,
            unread_until: None,
            is_pressed: false,
        };
        let (zone, first_day) = (life.pick(&ZONES), life.pick(&FIRST_DAYS));
        life.lines = vec![
            format!("seed {seed}"),
            format!("zone {zone}"),
            format!("start {first_day} 00:00"),
            "audit".into(),
        ];
        for setting in SETTINGS {
            if life.chance(0.12) {
                life.say(setting);
            }
        }
        (0..days.into()).for_each(|day| life.live(day, &PEOPLE[person]));
        life
    }

    fn live(&mut self, day: Seconds, person: &Person) {
        if !self.chance(person.works[usize::from(day % 7 >= 5)]) {
            return;
        }
        let start = day * DAY + person.starts_at_hour * HOUR + self.rng.random_range(0..2 * HOUR);
        self.wait((start - self.elapsed).max(1));
        // Most days are sound, since only on those can the voice be held to its rules.
        let is_unlucky = self.chance(0.2);
        let hours = if self.chance(0.01) {
            27
        } else {
            self.rng.random_range(person.hours / 2..=person.hours)
        };
        // A deadline lasts a few days, and only then does the bird go over 90.
        let is_pressed = self.is_pressed;
        self.is_pressed = self.chance(if is_pressed { 0.6 } else { 0.04 });
        let (hours, longest_pause, longest_break) =
            if is_pressed { (2, 100, 6 * MINUTE) } else { (hours, 290, 70 * MINUTE) };
        let end = self.elapsed + hours * HOUR;
        while self.elapsed < end {
            if person.is_watched() {
                self.say("present");
            }
            for _ in 0..self.rng.random_range(3..25) {
                self.act_anywhere(person);
                if self.chance(0.05) {
                    self.fault(person, is_unlucky);
                }
                self.wait_between(5, longest_pause);
                self.catch_up();
            }
            if person.is_watched() {
                self.work_elsewhere(person);
            }
            if self.chance(person.other_machines) {
                self.work_on_another_machine(person);
            }
            if self.elapsed % DAY >= 12 * HOUR && self.chance(person.meetings) {
                let minutes = self.pick(&[25, 55, 55, 85]);
                self.elapsed += minutes * MINUTE;
                self.say(&format!("call {minutes}m"));
                self.say("enter");
            }
            if self.chance(0.01) {
                self.say("canary reset");
                self.corrections += 1;
            }
            self.wait_between(4 * MINUTE, longest_break);
            if self.chance(0.06) {
                self.correct();
            }
        }
        if self.chance(person.share_in_claude / 3.0) {
            self.say("ask keep going while I am away");
            for _ in 0..8 {
                self.wait_between(MINUTE, 20 * MINUTE);
                self.say("tool Bash fails make secret-target");
            }
        }
        if self.chance(0.3) {
            self.work_unread();
        }
    }

    /// A dev box is reached over ssh, and a desktop that began as a clone shares a folder.
    fn work_on_another_machine(&mut self, person: &Person) {
        let is_the_box = self.chance(0.6);
        let has_a_desktop = self.lines.iter().any(|line| line == "clone desktop");
        let folder =
            self.pick(&["sync folder", "sync folder half-delivered", "sync folder conflicted"]);
        self.wait(1);
        match (is_the_box, has_a_desktop) {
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
        let with_the_box = self.pick(&["sync box", "sync box", "sync box cut"]);
        if is_the_box {
            self.say_all(&["machine first", with_the_box]);
        } else {
            self.say_all(&["sync folder", "machine first", folder]);
        }
    }

    /// Makes a correction: mostly for a meeting or a film, and now and then a mistaken one that
    /// reaches into the night.
    fn correct(&mut self) {
        if self.corrections > 0 && self.chance(0.2) {
            self.corrections -= 1;
            return self.say("undo");
        }
        self.corrections += 1;
        let verb = self.pick(&["worked", "rested"]);
        let span = if self.chance(0.5) {
            self.pick(&["20m", "45m", "45m", "90m", "90m", "12h"]).into()
        } else {
            let times = self.pick(&["10:00-11:30", "11:00-15:45", "14:00-14:20", "23:00-01:00"]);
            format!("{times} {} days ago", self.pick(&[1, 1, 2, 7, 15]))
        };
        self.say(&format!("{verb} {span}"));
    }

    /// The prompt is glanced at now and then, so that this time is checked and measured too.
    fn work_elsewhere(&mut self, Person { elsewhere, .. }: &Person) {
        for (chance, sign) in elsewhere.iter().zip(["touch", "here"]) {
            // Now and then it is too long to be work.
            let most_rounds = self.pick(&[20, 20, 20, 70]);
            let rounds =
                if self.chance(*chance) { self.rng.random_range(3..most_rounds) } else { 0 };
            for round in 1..=rounds {
                self.wait_between(MINUTE, 4 * MINUTE);
                self.say(sign);
                if self.chance(0.02) {
                    self.say_all(&["away", "wait 9m", "present"]);
                    self.elapsed += 9 * MINUTE;
                }
                if round % 4 == 0 {
                    self.say("enter");
                }
            }
        }
        self.say("away");
    }

    /// An evening in a window whose status line does not run until the next day, or for weeks.
    fn work_unread(&mut self) {
        self.say("session unread");
        for _ in 0..self.rng.random_range(1..25) {
            self.wait_between(5, 6 * MINUTE);
            let verb = self.session_step();
            self.say(&format!("unseen {verb}"));
        }
        self.say("session window-0");
        let days = self.pick(&[0, 0, 0, 15]);
        self.unread_until.get_or_insert(self.elapsed + days * DAY);
    }

    fn catch_up(&mut self) {
        if self.unread_until.is_some_and(|it| it <= self.elapsed) && self.chance(0.3) {
            self.say_all(&["session unread", "status", "session window-0"]);
            self.unread_until = None;
        }
    }

    /// Faults come between these steps, and so find the person in Claude Code again.
    fn act_anywhere(&mut self, person: &Person) {
        if person.share_in_others == 0.0 || !self.chance(person.share_in_others) {
            return self.act(person);
        }
        let agent = self.pick(&CLIENTS[1..]).name();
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

    fn act_in_this_window(&mut self, person: &Person) {
        if self.chance(person.share_in_claude) {
            let unseen = if self.chance(0.1) { "unseen " } else { "" };
            let verb = self.session_step();
            return self.say(&format!("{unseen}{verb}"));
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
            11..14 => {
                let arguments = " secret".repeat(self.rng.random_range(0..40));
                self.say(&format!("shell ls{arguments}"));
            }
            _ => self.say("shell git grep secret"),
        }
    }

    fn session_step(&mut self) -> &'static str {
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

    /// Causes a fault. The first kinds can lose no event. The rest can, and so happen only on an
    /// unlucky day.
    fn fault(&mut self, person: &Person, is_unlucky: bool) {
        self.faults += 1;
        let (harm, verb) = (self.pick(&["damage", "truncate", "delete"]), self.session_step());
        match self.rng.random_range(0..if is_unlucky { 14 } else { 8 }) {
            0 => self.say("resume"),
            1 => self.say("replace"),
            2 => self.say(&format!("cut {verb}")),
            3 => {
                self.forks += 1;
                self.say(&format!("fork fork-{}", self.forks));
                self.say("status");
            }
            4 | 5 => {
                let (when, victim) =
                    (self.pick(&["killed", "killed early"]), self.pick(&[verb, "shell ls"]));
                self.say(&format!("{when} {victim}"));
            }
            6..10 => {
                let target = self.pick(&["bags", "cache", "cache", "cursors", "moment"]);
                self.say(&format!("{harm} {target}"));
            }
            10 => self.for_a_while(person, &format!("{harm} journal"), "restore"),
            11 => self.for_a_while(person, "block", "unblock"),
            _ => {
                let amount = self.pick(&["90s", "1h", "13h", "1d", "3d", "400d"]);
                let (there, back) = self.pick(&[("+", "-"), ("-", "+")]);
                let [there, back] = [there, back].map(|sign| format!("clock {sign}{amount}"));
                // A transcript's times should not run backwards.
                self.say(&format!("session clock-{}", self.faults));
                self.for_a_while(person, &there, &back);
                self.say("session window-0");
            }
        }
    }

    fn for_a_while(&mut self, person: &Person, begin: &str, end: &str) {
        self.say(begin);
        for _ in 0..3 {
            self.act_in_this_window(person);
            self.wait_between(5, 200);
        }
        self.say(end);
    }

    fn long_command(&mut self, verb: &str, lasting: Seconds) {
        self.elapsed += lasting;
        self.say(&format!("{verb} {lasting}s make secret-target"));
    }

    fn wait_between(&mut self, least: Seconds, most: Seconds) {
        let seconds = self.rng.random_range(least..most);
        self.wait(seconds);
    }

    fn wait(&mut self, seconds: Seconds) {
        self.elapsed += seconds;
        self.say(&format!("wait {seconds}s"));
    }

    fn say(&mut self, line: &str) {
        self.lines.push(line.into());
    }

    fn say_all(&mut self, lines: &[&str]) {
        lines.iter().for_each(|line| self.say(line));
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).expect("there is always a choice")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Scenario;

    #[test]
    fn every_life_is_a_valid_scenario_and_between_them_they_meet_every_kind_of_fault() {
        let lives: Vec<String> = (0..48).map(|seed| Life::of(seed, 20).lines.join("\n")).collect();
        assert!(lives.iter().all(|life| Scenario::parse("soak", life).is_ok()));
        let kinds = "resume,replace,cut,fork,killed,damage,truncate,delete,block,clock,build,inside,\
                     finish,canary touch,canary reset,session unread,present,here,call,clone,sync box cut,worked,rested,undo,restore,session pi,nudge";
        assert!(
            kinds.split(',').all(|verb| lives.iter().any(|it| it.contains(&format!("\n{verb}"))))
        );
        assert!(lives[3].starts_with(&Life::of(3, 9).lines.join("\n")));
    }
}
