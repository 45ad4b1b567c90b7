//! What the simulated person really did. It shares no code with the program that it checks.

use std::collections::BTreeMap;

use crate::sim::scenario::{Deed, Ending};
use crate::time::{DAY, HOUR, MINUTE, Seconds, Stamp, UnixTime};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Command { typed_into_for: Seconds },
    Turn,
    Touch,
    Work,
    Error,
    Rep,
}

#[derive(Clone, Copy)]
pub struct Fact {
    pub at: Stamp,
    pub what: What,
    serial: u64,
}

#[derive(Clone, Default)]
struct Session {
    /// Less whatever the agent did on its own.
    unreported: Vec<Fact>,
    /// What it did on its own in the latest second, which still counts if someone turns up in it.
    unwatched: Vec<Fact>,
    last_human: Option<UnixTime>,
    last_command: Option<String>,
}

#[derive(Default)]
pub struct Ledger {
    /// By time and serial, so that a fact reported through two sessions is there once.
    reported: BTreeMap<(UnixTime, u64), Fact>,
    sessions: BTreeMap<String, Session>,
    /// Times at which a fault may have cost events.
    doubts: Vec<UnixTime>,
    serial: u64,
}

/// The day as it should stand.
pub struct Today {
    pub facts: Vec<Fact>,
    /// Differs from one day to the next.
    pub date: i32,
    /// No fault can have touched it.
    pub is_certain: bool,
}

impl What {
    pub fn is_human(self) -> bool {
        matches!(self, Self::Command { .. } | Self::Turn | Self::Touch)
    }
}

impl Fact {
    /// When the person was last known to be busy with it.
    pub fn busy_until(&self) -> UnixTime {
        self.at.unix
            + if let What::Command { typed_into_for } = self.what { typed_into_for } else { 0 }
    }
}

impl Ledger {
    pub fn doubt(&mut self, time: UnixTime) {
        self.doubts.push(time);
    }

    pub fn command(&mut self, at: Stamp, typed_into_for: Seconds, now: UnixTime) {
        let fact = self.fact(at, What::Command { typed_into_for });
        self.report(fact, now);
    }

    pub fn fork(&mut self, from: &str, to: &str) {
        self.sessions.insert(to.into(), self.sessions.get(from).cloned().unwrap_or_default());
    }

    pub fn deed(&mut self, name: &str, deed: &Deed, at: Stamp) {
        let mut session =
            self.sessions.remove(name).filter(|_| !matches!(deed, Deed::Clear)).unwrap_or_default();
        let mut whats = match deed {
            Deed::Nothing | Deed::Compact | Deed::Resume | Deed::Replace => vec![],
            Deed::Ask(_) | Deed::Clear => vec![What::Turn],
            Deed::Answer | Deed::Tool { ending: Ending::Succeeds, .. } => vec![What::Work],
            Deed::Tool { ending: Ending::Fails, .. } => vec![What::Error],
            Deed::Interrupt | Deed::Tool { .. } => vec![What::Touch],
        };
        if let Deed::Tool { name, argument, .. } = deed {
            if name == "Bash"
                && session.last_command.replace(argument.clone()).as_ref() == Some(argument)
            {
                whats.push(What::Rep);
            } else if name.ends_with("Edit") || name == "Write" {
                session.last_command = None;
            }
        }
        if whats.iter().any(|what| what.is_human()) {
            session.last_human = Some(at.unix);
        }
        session.unwatched.retain(|fact| fact.at == at);
        session.unwatched.extend(whats.into_iter().map(|what| self.fact(at, what)));
        if session.last_human.is_some_and(|human| at.unix - human <= 15 * MINUTE) {
            session.unreported.append(&mut session.unwatched);
        }
        self.sessions.insert(name.into(), session);
    }

    pub fn refresh(&mut self, name: &str, now: UnixTime) {
        let facts = self.sessions.get_mut(name).map(|it| std::mem::take(&mut it.unreported));
        facts.into_iter().flatten().for_each(|fact| self.report(fact, now));
    }

    pub fn has_facts_after(&self, time: UnixTime, within: Seconds) -> bool {
        self.reported.range((time + 1, 0)..(time + within + 1, 0)).next().is_some()
    }

    pub fn latest(&self, now: UnixTime) -> impl Iterator<Item = &Fact> {
        self.reported.range(..(now + 1, 0)).rev().map(|(_, fact)| fact)
    }

    pub fn today(&self, now: Stamp) -> Today {
        let date_at =
            |at: Stamp| (at.unix + i64::from(at.utc_offset) - 4 * HOUR).div_euclid(DAY) as i32;
        let mut today = Today { facts: Vec::new(), date: i32::MIN, is_certain: true };
        let mut woke = i64::MIN;
        let facts =
            self.reported.range((now.unix - 4 * DAY, 0)..(now.unix + 1, 0)).map(|it| Some(*it.1));
        for fact in facts.chain([None]) {
            let at = fact.map_or(now, |fact| fact.at);
            let slept =
                today.facts.last().is_none_or(|last| at.unix - last.busy_until() >= 3 * HOUR);
            let has_run_out =
                today.facts.first().is_some_and(|first| at.unix - first.at.unix >= DAY);
            if slept && (has_run_out || date_at(at) > today.date) {
                (today.date, woke) = (today.date.max(date_at(at)), at.unix);
                today.facts.clear();
            } else if has_run_out {
                today.date = date_at(at).max(today.date + 1);
                today.facts.clear();
            }
            today.facts.extend(fact);
        }
        // A fault is forgotten once a night lies between it and the day.
        let is_past = |&time: &UnixTime| {
            woke - time >= 3 * HOUR && date_at(Stamp { unix: time, ..now }) < today.date
        };
        today.is_certain = self.doubts.iter().all(|time| is_past(time) || *time > now.unix);
        today
    }

    fn fact(&mut self, at: Stamp, what: What) -> Fact {
        self.serial += 1;
        Fact { at, what, serial: self.serial }
    }

    fn report(&mut self, fact: Fact, now: UnixTime) {
        if now - fact.at.unix <= DAY {
            self.reported.insert((fact.at.unix, fact.serial), fact);
        }
    }
}
