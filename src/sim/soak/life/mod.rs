//! Makes up a person's days from one seed, as the lines of an ordinary scenario.

mod desktop;
mod elsewhere;
mod faults;
mod mending;
mod terminal;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::people::{PEOPLE, Person};
use crate::sim::scenario::Activity;
use crate::time::{DAY, HOUR, MINUTE, Seconds};

const ZONES: [&str; 6] = [
    "UTC",
    "Europe/Rome",
    "America/Los_Angeles",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
];
/// A life begins on one of these Mondays, most of them not long before a change of clocks, or
/// Christmas.
const FIRST_DAYS: [&str; 5] =
    ["2026-03-02", "2026-03-23", "2026-06-01", "2026-10-19", "2026-12-21"];
const SETTINGS: [&str; 18] = [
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
    "config DAY_HOURS=3",
    "config STOP_AT=17:30",
    "config STOP_AT=05:00",
    "columns 40",
    "columns 12",
];
const WORK_HOURS: [&str; 5] = [
    "always",
    "off",
    "mon-fri 09:00-17:30",
    "mon-thu 07:00-12:00, mon-thu 13:00-15:00, sat 10:00-13:00",
    "sun-thu 22:00-06:00",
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
    /// The days before this one have been forgotten.
    first_kept_day: Option<Seconds>,
}

impl Life {
    /// Makes up a life. A longer one with the same seed begins in the same way.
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
            first_kept_day: None,
        };
        let zone = life.pick(&ZONES);
        let first_day = life.pick(&FIRST_DAYS);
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
        if life.chance(0.3) {
            let hours = life.pick(&WORK_HOURS);
            life.say(&format!("config WORK_HOURS={hours}"));
        }
        for day in 0..days.into() {
            life.live(day, &PEOPLE[person]);
        }
        life
    }

    fn live(&mut self, day: Seconds, person: &Person) {
        if self.chance(person.works[usize::from(day % 7 >= 5)]) {
            let start =
                day * DAY + person.starts_at_hour * HOUR + self.rng.random_range(0..2 * HOUR);
            self.spend_night_until(start, person);
            self.work_all_day(person);
            self.leave_agents_at_work(person);
            self.tidy_up(day, person);
        }
        if !person.evenings.is_empty() {
            self.spend_evening(day, person);
        }
    }

    fn work_all_day(&mut self, person: &Person) {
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
        let hours = if is_pressed { 2 } else { hours };
        let longest_pause = if is_pressed { 100 } else { 290 };
        let longest_break = if is_pressed { 6 * MINUTE } else { 70 * MINUTE };
        let end = self.elapsed + hours * HOUR;
        while self.elapsed < end {
            if person.has_watcher {
                self.sit_down();
            }
            if self.chance(person.terminal) {
                self.work_in_terminal(person, longest_pause, is_unlucky);
            }
            if person.has_watcher {
                self.work_elsewhere(person);
            }
            if self.chance(person.other_machines) {
                self.work_on_another_machine(person);
            }
            if self.elapsed % DAY >= 10 * HOUR && self.chance(person.meetings) {
                self.meet();
            }
            self.doing(Activity::Nothing);
            if self.chance(0.01) {
                self.say("canary reset");
                self.corrections += 1;
            }
            self.wait_between(4 * MINUTE, longest_break);
            if self.chance(0.06) {
                self.correct();
            }
        }
    }

    fn work_in_terminal(&mut self, person: &Person, longest_pause: Seconds, is_unlucky: bool) {
        self.doing(Activity::Terminal);
        for _ in 0..self.rng.random_range(person.steps_in_a_row.clone()) {
            self.act_anywhere(person);
            if self.chance(0.05) {
                self.fault(person, is_unlucky);
            }
            self.wait_between(5, longest_pause);
            self.catch_up();
        }
    }

    fn leave_agents_at_work(&mut self, person: &Person) {
        if self.chance(person.share_in_claude / 3.0) {
            self.say("ask keep going while I am away");
            for _ in 0..8 {
                self.wait_between(MINUTE, 20 * MINUTE);
                self.say("tool Bash fails make secret-target");
            }
        }
        if self.chance(person.share_in_claude) {
            self.work_unread(person);
        }
    }

    fn doing(&mut self, activity: Activity) {
        self.say(&format!("doing {}", activity.name()));
        self.bring_to_front(activity);
    }

    fn wait_until(&mut self, time: Seconds) {
        self.wait((time - self.elapsed).max(1));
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
        for line in lines {
            self.say(line);
        }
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
    use crate::sim::scenario::Scenario;

    #[test]
    fn every_life_is_a_valid_scenario_and_between_them_they_meet_every_kind_of_fault() {
        let lives: Vec<String> = (0..48).map(|seed| Life::of(seed, 20).lines.join("\n")).collect();
        assert!(lives.iter().all(|life| Scenario::parse("soak", life).is_ok()));
        let kinds = "resume,replace,cut,fork,killed,damage,truncate,delete,block,clock,build,inside,\
                     finish,canary touch,canary reset,session unread,present,touch,call,front,suspend,reboot,logout,login,upgrade,clone,sync box cut,worked,rested,undo,restore,session pi,nudge,\
                     import,forget,unseen shell,doing editor,doing browser,doing meeting,doing film,doing game,doing surfing";
        for verb in kinds.split(',') {
            assert!(lives.iter().any(|life| life.contains(&format!("\n{verb}"))), "{verb}");
        }
        assert!(lives[3].starts_with(&Life::of(3, 9).lines.join("\n")));
    }
}
