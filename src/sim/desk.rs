//! A made-up desktop, which answers the watcher's real step in place of its sensors.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::hours::Event;
use crate::os::Clocks;
use crate::sim::scenario::DeskVerb;
use crate::time::{Seconds, UnixTime, Zone};
use crate::watcher::programs::{Classes, Program};
use crate::watcher::step::{
    self, Binary, DesktopAnswer, Front, Leaving, Origin, ROUND, Recording, RecordingLength, Sensed,
    Watch,
};

/// A machine has one desktop, with this key.
const KEY: u64 = 0;

#[derive(Default)]
pub struct Desk {
    login: Login,
    watch: Option<Watch>,
    /// What the last watcher stored for the next.
    recordings: Vec<RecordingLength>,
    binary: Binary,
    next_round: UnixTime,
    /// The wall clock is this far ahead of the one that stops during a suspend.
    asleep: Seconds,
    is_present: bool,
    /// When input last came, by the clock that stops.
    last_input: Option<Seconds>,
    front: Option<String>,
    recorders: BTreeSet<String>,
    last_seen: Option<UnixTime>,
    last_sign: Option<UnixTime>,
    /// The first time at which the person was at this desktop, and no watcher was.
    pub unwatched_at: Option<UnixTime>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Login {
    /// The scenario has not used the desktop. Its first use logs in.
    #[default]
    NotYet,
    In,
    Out,
}

/// What the scenario's settings let the watcher sense.
pub struct Sensing {
    pub wants_watcher: bool,
    pub counts_calls: bool,
    pub classes: Option<Classes>,
}

impl Desk {
    /// Makes a change at the desktop. A round is then due at once, so that nothing is dated late.
    ///
    /// Fails if the verb needs a desktop, and the person has logged out.
    pub fn change(&mut self, verb: &DeskVerb, now: UnixTime) -> Result<()> {
        if self.is_present {
            self.last_input = Some(now - self.asleep);
        }
        self.next_round = now;
        match verb {
            DeskVerb::Present(true) => {
                self.sit_down(now)?;
                self.is_present = true;
            }
            DeskVerb::Present(false) => self.is_present = false,
            DeskVerb::Input => {
                self.sit_down(now)?;
                self.last_input = Some(now - self.asleep);
            }
            DeskVerb::Front(program) => self.front = Some(program.clone()),
            DeskVerb::Recording { program, is_on: true } => {
                self.sit_down(now)?;
                self.recorders.insert(program.clone());
            }
            DeskVerb::Recording { program, is_on: false } => {
                self.recorders.remove(program);
            }
            DeskVerb::Suspend(seconds) => self.sleep(*seconds),
            DeskVerb::Reboot => {
                self.log_out();
                self.end_watcher();
            }
            DeskVerb::LogIn => self.log_in(now),
            DeskVerb::LogOut => self.log_out(),
            DeskVerb::Upgrade => self.binary = Binary::Replaced,
            DeskVerb::Crash => self.end_watcher(),
        }
        Ok(())
    }

    /// Lets the wall clock move on while the machine is suspended, and nobody is at it.
    pub fn sleep(&mut self, seconds: Seconds) {
        self.is_present = false;
        self.step_clock(seconds);
    }

    pub fn step_clock(&mut self, seconds: Seconds) {
        self.asleep += seconds;
        self.next_round += seconds;
    }

    /// Notes a hook that shows the person, and so starts a missing watcher.
    pub fn note_hook(&mut self, now: UnixTime, is_sign: bool) {
        self.last_seen = Some(now);
        if is_sign {
            self.last_sign = Some(now);
        }
        if self.login == Login::In {
            self.start_watcher(now);
        }
    }

    /// Says when the next round is due, unless nothing could come of one.
    pub fn next_round(&self) -> Option<UnixTime> {
        if self.watch.is_some() || self.login == Login::In { Some(self.next_round) } else { None }
    }

    /// Plays the round that is due, and gives the events that the watcher records.
    pub fn play_round(&mut self, sensing: &Sensing, zone: &Zone) -> Vec<Event> {
        let now = self.next_round;
        self.next_round = now - now % ROUND + ROUND;
        if self.is_present {
            self.last_input = Some(now - self.asleep);
        }
        if !sensing.wants_watcher {
            self.end_watcher();
            return Vec::new();
        }
        let sensed = self.sense(now, sensing);
        let Some(watch) = &mut self.watch else {
            if self.has_input_at(now) || !self.recorders.is_empty() {
                self.unwatched_at.get_or_insert(now);
            }
            return Vec::new();
        };
        let decision = watch.step(&sensed, zone);
        for event in &decision.events {
            self.last_seen = Some(event.at.unix);
            if step::is_independent_sign(event) {
                self.last_sign = Some(event.at.unix);
            }
        }
        if let Some(leaving) = decision.leaving {
            self.end_watcher();
            if leaving == Leaving::Upgraded {
                self.start_watcher(now);
            }
        }
        decision.events
    }

    fn sense(&self, now: UnixTime, sensing: &Sensing) -> Sensed {
        let awake = now - self.asleep;
        let mut sensed = Sensed {
            clocks: Clocks { wall: now * 1000, awake: awake * 1000 },
            last_seen: self.last_seen,
            last_sign: self.last_sign,
            binary: self.binary,
            ..Sensed::default()
        };
        if self.login == Login::In {
            let idle = self.last_input.map_or(u64::MAX, |then| awake.abs_diff(then));
            let idle = Duration::from_secs(idle);
            let front = match (&self.front, &sensing.classes) {
                (Some(name), Some(classes)) if self.has_new_input(idle, sensed.clocks) => {
                    Front::Program(classes.reduce(name))
                }
                _ => Front::Unknown,
            };
            sensed.desktops.push(DesktopAnswer { key: KEY, idle, front });
        }
        if sensing.counts_calls {
            let programs = self.recorders.iter().map(|name| {
                sensing.classes.as_ref().map_or(Program::UNNAMED, |classes| classes.reduce(name))
            });
            sensed.recording = Some(Recording { at: now, programs: programs.collect() });
        }
        sensed
    }

    fn has_new_input(&self, idle: Duration, clocks: Clocks) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.new_input(KEY, idle, clocks).is_some())
    }

    fn has_input_at(&self, now: UnixTime) -> bool {
        self.last_input == Some(now - self.asleep)
    }

    fn sit_down(&mut self, now: UnixTime) -> Result<()> {
        ensure!(self.login != Login::Out, "nobody is logged in to the desktop; say `login` first");
        if self.login == Login::NotYet {
            self.log_in(now);
        }
        Ok(())
    }

    fn log_in(&mut self, now: UnixTime) {
        self.login = Login::In;
        self.start_watcher(now);
    }

    fn log_out(&mut self) {
        self.login = Login::Out;
        self.is_present = false;
        self.last_input = None;
        self.front = None;
        self.recorders.clear();
    }

    fn start_watcher(&mut self, now: UnixTime) {
        if self.watch.is_none() {
            self.binary = Binary::Same;
            self.watch = Some(Watch::begin(Origin::Local, now, self.recordings.clone()));
        }
    }

    fn end_watcher(&mut self) {
        if let Some(watch) = self.watch.take() {
            self.recordings = watch.recordings();
        }
    }
}
