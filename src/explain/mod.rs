//! The score explained, as data. `why` draws it, and `mcp` hands it on. docs/schema/ has its shape.

mod markdown;
mod page;
mod plot;
mod status;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Serialize;

pub use self::status::Status;
use crate::fatigue::{Band, Cause, Change, Chronicle, Event, Fold, Reading, Sample, Score};
use crate::store::Store;
use crate::time::{Day, Seconds, Stamp};
use crate::world::World;

const DAYS_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Explanation {
    #[serde(serialize_with = "as_text")]
    pub date: Day,
    pub is_today: bool,
    #[serde(flatten)]
    pub status: Status,
    pub anchor: &'static str,
    pub parts: Vec<Part>,
    /// Points that today's work would be worth, had there been no breaks, less what it is worth.
    pub rested_off: Score,
    pub relief: Option<Relief>,
    pub held_by_debt: bool,
    pub changes: Vec<Change>,
    pub days: Vec<Peak>,
    pub plot: Vec<Sample>,
    /// Files that could not be read, and so are left out.
    pub damage: Option<String>,
}

#[derive(Serialize)]
pub struct Part {
    pub name: &'static str,
    pub points: i64,
    pub facts: String,
}

/// When the band will be lower, if the person stops now.
#[derive(Serialize)]
pub struct Relief {
    pub band: Band,
    pub at: Stamp,
    pub seconds: Seconds,
}

#[derive(Serialize)]
pub struct Peak {
    #[serde(serialize_with = "as_text")]
    pub date: Day,
    pub peak: Score,
}

impl Explanation {
    /// Of today, or of an earlier day whose events are still kept.
    pub fn of(world: &World, store: &Store, date: Option<&str>) -> Result<Self> {
        let (start, events, damage) = store.open_day();
        let present = store.look().fold;
        let today = present.reading(world.now).day;
        let wanted = date.map_or(Some(today), |text| Day::parse(text, today));

        let chronicle = if wanted == Some(today) {
            Chronicle::of(today, start, &events, &world.zone, Some(world.now))
        } else {
            let mut events = store.kept_events()?;
            events.retain(|event| event.at.unix <= world.now.unix);
            let blank = Fold::new(start.past, start.rules);
            let told = wanted
                .and_then(|day| Chronicle::of(day, blank.clone(), &events, &world.zone, None));
            Some(
                told.with_context(|| unknown_day(date.unwrap_or_default(), blank, &events, today))?,
            )
        };
        let chronicle = chronicle.context("today cannot be told")?;
        Ok(Self::from_chronicle(
            world,
            chronicle,
            &present,
            damage.map(|error| format!("{error:#}")),
        ))
    }

    fn from_chronicle(
        world: &World,
        chronicle: Chronicle,
        present: &Fold,
        damage: Option<String>,
    ) -> Self {
        let Chronicle { ref fold, ref end, samples, changes } = chronicle;
        let is_today = end.day == present.reading(world.now).day;
        let held_by_debt = end.band > Band::Fresh && Band::of(end.debt) >= end.band;
        let lower = (is_today && end.band > Band::Fresh)
            .then(|| fold.first_time(end.at.unix, &world.zone, |it| it < end.band));
        let relief = lower.flatten().map(|time| world.zone.stamp(time));
        Self {
            date: end.day,
            is_today,
            status: Status::of(fold, end, &world.zone),
            anchor: end.band.anchor(),
            parts: parts(end, fold),
            rested_off: fold.raw_without_rest(end).saturating_sub(end.terms.raw()),
            relief: relief.map(|at| Relief {
                band: fold.reading(at).band,
                at,
                seconds: at.unix - end.at.unix,
            }),
            held_by_debt,
            changes,
            days: peaks(present, end.day),
            plot: samples,
            damage,
        }
    }
}

fn parts(reading: &Reading, fold: &Fold) -> Vec<Part> {
    let today = &reading.today;
    let facts = |cause: Cause| match cause {
        Cause::Time => counted(today.active_minutes(), "active minute"),
        Cause::Actions => {
            format!("{} and {}", counted(today.commands, "command"), counted(today.turns, "turn"))
        }
        Cause::Length => {
            format!("{} a command", counted(today.characters / today.commands.max(1), "character"))
        }
        Cause::Errors => counted(today.errors, "failed tool call"),
        Cause::Reps => format!("{} with no edit between", counted(today.reps, "repeated command")),
        Cause::TimeOfDay => {
            let moved = if fold.offset == 0 {
                String::new()
            } else {
                format!(", body clock {:+} h", fold.offset)
            };
            format!("work counts {}% at {}{moved}", reading.terms.night_percent, reading.at.clock())
        }
        _ if reading.debt == 0 => "nothing carried from earlier days".into(),
        _ => format!("earlier peaks, halved each day, up to {}", fold.rules.debt_max),
    };
    let mut parts: Vec<Part> = reading
        .parts()
        .into_iter()
        .map(|(cause, points)| Part { name: name(cause), points, facts: facts(cause) })
        .collect();
    let excess = parts.iter().map(|part| part.points).sum::<i64>() - i64::from(reading.score);
    parts.extend((excess > 0).then(|| Part {
        name: "cap",
        points: -excess,
        facts: "the score stops at 100".into(),
    }));
    parts
}

/// The last ten days before `date`, oldest first.
fn peaks(present: &Fold, date: Day) -> Vec<Peak> {
    let mut history = present.past.history.clone();
    present.open_peak().into_iter().for_each(|(day, peak)| history.insert(day, peak));
    let earlier: Vec<_> = history
        .peaks()
        .filter(|&(day, _)| day < date)
        .map(|(date, peak)| Peak { date, peak })
        .collect();
    let skipped = earlier.len().saturating_sub(DAYS_SHOWN);
    earlier.into_iter().skip(skipped).collect()
}

fn unknown_day(asked: &str, mut fold: Fold, events: &[Event], today: Day) -> String {
    fold.advance(events);
    let days = fold
        .closings
        .iter()
        .map(|it| it.summary.date)
        .chain(fold.open_peak().map(|it| it.0))
        .chain([today]);
    let kept: Vec<_> = days.collect::<BTreeSet<_>>().iter().map(Day::to_string).collect();
    format!("nothing is kept for {asked}; the days kept are {}", kept.join(", "))
}

fn name(cause: Cause) -> &'static str {
    match cause {
        Cause::Start => "the day's first event",
        Cause::Time => "time",
        Cause::Actions => "actions",
        Cause::Length => "length",
        Cause::Errors => "errors",
        Cause::Reps => "reps",
        Cause::TimeOfDay => "time of day",
        Cause::Debt => "debt",
        Cause::Rest => "rest",
        Cause::Reset => "a reset",
    }
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn as_text<S: serde::Serializer>(day: &Day, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(day)
}
