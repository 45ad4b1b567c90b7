//! The processes that canary starts if asked to: the watcher, which reports input, and the
//! person's own command for a change of band.

mod badge;
mod on_change;
mod senses;
mod sight;
mod summons;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::badge::{Badge, Build};
pub use self::on_change::announce_a_change;
use self::senses::Senses;
pub use self::sight::Sight;
pub use self::summons::{follow_the_shell, summon};
use crate::fatigue::SLEEP;
use crate::os::World;
use crate::settings::{self, Presence, Settings};
use crate::store::{Post, Store};
use crate::time::Seconds;

/// How often it checks that it is still wanted at its post.
const TICK: Duration = Duration::from_millis(500);
const TICKS_A_LOOK: usize = 20;

pub struct Watcher {
    post: Post,
    badge: Badge,
    senses: Senses,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Farewell {
    Dismissed,
    Replaced,
    SwitchedOff,
    NobodyThere,
}

impl Watcher {
    /// Takes the post, unless a watcher that is as good has it.
    pub fn begin(world: &World, settings: &Settings) -> Result<Self> {
        ensure!(!world.clock_is_fake, "nothing is watched under CANARY_NOW; unset it");
        ensure!(!settings.disabled, "nothing is watched while CANARY_DISABLED is on");
        let (mut senses, store) = (Senses::new(world), Store::open(world, settings));
        senses.ask_the_desktop();
        let badge = Badge::new(world, settings, senses.source())?;
        let post = store.take_post(&badge, |other| badge.rank() > other.rank())?;
        let post = post.context("a watcher is running already; `canary watch --stop` ends it")?;
        Ok(Self { post, badge, senses })
    }

    pub fn sight(&self) -> String {
        self.badge.describe()
    }

    pub fn run(mut self) -> Farewell {
        loop {
            if let Some(farewell) = self.look() {
                return farewell;
            }
            for _ in 0..TICKS_A_LOOK {
                std::thread::sleep(TICK);
                if !self.post.is_still_held() {
                    return Farewell::Dismissed;
                }
            }
            self.senses.ask_the_desktop();
        }
    }

    /// The clock, the zone and the config file may all have changed since the last look.
    fn look(&mut self) -> Option<Farewell> {
        let world = World::observe();
        let (settings, now) = (settings::load(&world), world.now.unix);
        let events = self.senses.events(now, &world.zone);
        let farewell = Circumstances {
            has_its_binary: Build::at(&self.badge.binary) == Some(self.badge.build),
            is_disabled: settings.disabled,
            lost_its_setting: self.badge.follows_the_setting
                && settings.presence != Some(Presence::Watch),
            idle: self.badge.follows_the_setting.then_some(now - self.senses.last_input),
        }
        .farewell();
        if farewell.is_none() && self.post.is_still_held() {
            let store = Store::open(&world, &settings);
            // Doctor tells of a state folder that takes no writes.
            let _ = store.record(events);
            announce_a_change(&world, &settings, &store);
        }

        let gave_up_at = (farewell == Some(Farewell::NobodyThere)).then_some(now);
        let badge = Badge { source: self.senses.source(), gave_up_at, ..self.badge.clone() };
        if (badge != self.badge || !self.post.is_locked) && self.post.say(&badge).is_ok() {
            self.badge = badge;
        }
        farewell
    }
}

struct Circumstances {
    has_its_binary: bool,
    is_disabled: bool,
    lost_its_setting: bool,
    /// None if nothing would start it again.
    idle: Option<Seconds>,
}

impl Circumstances {
    fn farewell(&self) -> Option<Farewell> {
        if !self.has_its_binary {
            Some(Farewell::Replaced)
        } else if self.is_disabled || self.lost_its_setting {
            Some(Farewell::SwitchedOff)
        } else {
            (self.idle >= Some(SLEEP)).then_some(Farewell::NobodyThere)
        }
    }
}

impl Farewell {
    pub fn reason(self) -> &'static str {
        [
            "it was stopped, or a better watcher took over",
            "its binary was replaced or removed",
            "the settings no longer ask for it",
            "there has been no input for three hours",
        ][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_leaves_after_three_hours_without_input_only_if_something_will_start_it_again() {
        let after = |idle| {
            Circumstances {
                has_its_binary: true,
                is_disabled: false,
                lost_its_setting: false,
                idle,
            }
            .farewell()
        };
        assert_eq!(
            [None, Some(10_799), Some(10_800)].map(after),
            [None, None, Some(Farewell::NobodyThere)]
        );
    }
}
