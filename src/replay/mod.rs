//! Runs the journal through the two steps of the core: `hours`, and then `fatigue`.
//!
//! Entries may be added in any order, and any number of times. They are then *read*, which gives
//! the hours, and *scored*. A later event can change earlier hours, so reading runs ahead.

mod entry;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::entry::Entry;
use crate::fatigue::{Fold, Rules, StoredFact};
use crate::hours::{Calendar, Happening, Hours, Moment, SAME_ACTION, Timesheet};
use crate::time::UnixTime;

/// An observer is shown each happening, and has to pass it to `Fold::take`.
pub type Observer<'a> = &'a mut dyn FnMut(&mut Fold, &Happening);

pub struct Replay {
    intake: Intake,
    /// The moments that have been read and not yet scored, in order.
    moments: Vec<Moment>,
    /// The stored facts that have been read and not yet scored, in order.
    facts: Vec<DatedFact>,
    pub outcome: Outcome,
    /// The hours that a resumed outcome was scored by, until they have been checked.
    assumed: Option<Hours>,
}

/// The entries that have been added, and what has been read of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Intake {
    pub timesheet: Timesheet,
    unread_facts: Vec<DatedFact>,
}

/// What has been scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub calendar: Calendar,
    pub fold: Fold,
}

/// A replay that has read and scored up to the same second, and can be resumed from there.
#[derive(Serialize, Deserialize)]
pub struct Paused {
    intake: Intake,
    outcome: Outcome,
    assumed: Hours,
}

/// Later events have changed hours that a resumed replay had already scored.
#[derive(Debug)]
pub struct Recounted;

type DatedFact = (UnixTime, Box<StoredFact>);

impl Replay {
    pub fn new(rules: &Rules) -> Self {
        Self {
            intake: Intake { timesheet: Timesheet::new(&rules.hours), unread_facts: Vec::new() },
            moments: Vec::new(),
            facts: Vec::new(),
            outcome: Outcome { calendar: Calendar::default(), fold: Fold::new(rules.clone()) },
            assumed: None,
        }
    }

    pub fn resume(Paused { intake, outcome, assumed }: Paused) -> Self {
        Self { intake, moments: Vec::new(), facts: Vec::new(), outcome, assumed: Some(assumed) }
    }

    /// Gives the latest time that can be read while entries from `time` on are still to be added.
    pub fn safely_before(time: UnixTime) -> UnixTime {
        time - 1 - SAME_ACTION
    }

    pub fn intake(&self) -> &Intake {
        &self.intake
    }

    /// Adds entries, which have to be dated after all that has been read.
    pub fn add(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            match entry {
                Entry::Event(event) => self.intake.timesheet.add_event(event),
                Entry::Correction(correction) => self.intake.timesheet.add_correction(correction),
                Entry::StoredFact(at, fact) => self.intake.unread_facts.push((at.unix, fact)),
            }
        }
    }

    /// Reads all that is dated up to `time`.
    pub fn read_to(&mut self, time: UnixTime) {
        let Intake { timesheet, unread_facts } = &mut self.intake;
        timesheet.read_to(time, &mut self.moments);
        for (dated, fact) in unread_facts.extract_if(.., |(dated, _)| *dated <= time) {
            let is_struck_out =
                matches!(*fact, StoredFact::Summary(_)) && timesheet.is_struck_out(dated);
            if !is_struck_out {
                let place = self.facts.partition_point(|(other, _)| *other <= dated);
                self.facts.insert(place, (dated, fact));
            }
        }
    }

    /// Scores what has been read up to `time`, by the hours as they are known so far.
    ///
    /// Fails, having shown `observer` nothing, if the replay was resumed from other hours.
    pub fn score_to(&mut self, time: UnixTime, observer: Observer) -> Result<(), Recounted> {
        let Outcome { calendar, fold } = &mut self.outcome;
        let timesheet = &mut self.intake.timesheet;
        if time < calendar.walked_through() {
            return Ok(());
        }
        let hours = timesheet.hours();
        if let Some(assumed) = self.assumed.take()
            && assumed != timesheet.unsettled_part(&hours, calendar.walked_through())
        {
            return Err(Recounted);
        }

        let due_moments = self.moments.partition_point(|moment| moment.at.unix <= time);
        let due_facts = self.facts.partition_point(|(dated, _)| *dated <= time);
        let mut facts = self.facts.drain(..due_facts).peekable();
        calendar.walk_to(time, self.moments.drain(..due_moments), &hours, &mut |happening| {
            while let Some((_, fact)) = facts.next_if(|(dated, _)| *dated <= happening.time()) {
                fold.learn(*fact);
            }
            observer(fold, happening);
        });
        for (_, fact) in facts {
            fold.learn(*fact);
        }
        timesheet.forget_settled(time);
        Ok(())
    }

    /// Scores up to where an earlier copy of the intake had read, and pairs the two.
    pub fn pause_at(
        &mut self,
        mut intake: Intake,
        observer: Observer,
    ) -> Result<Paused, Recounted> {
        let time = intake.timesheet.read_through();
        self.score_to(time, observer)?;
        intake.timesheet.forget_settled(time);
        let timesheet = &self.intake.timesheet;
        let assumed = timesheet.unsettled_part(&timesheet.hours(), time);
        Ok(Paused { intake, outcome: self.outcome.clone(), assumed })
    }
}
