//! The score explained, as data. `why` draws it, and `mcp` hands it on. docs/schema/ has its shape.

mod markdown;
mod outlook;
mod page;
mod parts;
mod plot;
mod status;
mod stretch_rows;
mod stretches;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use self::parts::{Row, parts};
pub use self::status::Status;
use self::stretches::{Stretch, stretches};
use crate::fatigue::{
    Band, Change, DaySummary, Fold, Reading, Sample, Score, Timeline, TimelineBuilder,
};
use crate::hours::{Calendar, MEMORY_DAYS, WorkHours};
use crate::journal::{CurrentState, Journal, KnownDays};
use crate::replay::Outcome;
use crate::settings::Settings;
use crate::time::{DAY, Day, Seconds, Stamp, Zone};
use crate::views::days;

#[derive(Serialize)]
pub struct Explanation {
    #[serde(serialize_with = "Day::as_text")]
    pub date: Day,
    pub is_today: bool,
    #[serde(flatten)]
    pub status: Status,
    pub anchor: &'static str,
    pub parts: Vec<Row>,
    pub seen: Seen,
    /// Points that today's work would be worth, had there been no breaks, less what it is worth.
    pub rested_off: Score,
    pub recovery: Recovery,
    pub relief: Option<NextLowerBand>,
    pub held_by_debt: bool,
    pub changes: Vec<Change>,
    pub stretches: Vec<Stretch>,
    pub day: days::Row,
    pub days: Vec<days::Row>,
    pub plot: Vec<Sample>,
    /// Files that could not be read, and so are left out.
    pub damage: Option<String>,
    #[serde(skip)]
    reading: Reading,
    #[serde(skip)]
    score_without_rest: Score,
    #[serde(skip)]
    has_named_hours: bool,
    /// The journal goes further back than the earlier days that the score remembers.
    #[serde(skip)]
    has_older_record: bool,
}

/// The score, split by what it takes to be rid of each part.
#[derive(Serialize)]
pub struct Recovery {
    pub by_a_break: Score,
    pub by_sleep: Score,
    pub by_days_off: Score,
}

/// What the bird saw of the person, besides commands and turns.
#[derive(Serialize)]
pub struct Seen {
    /// Minutes with input somewhere on this machine.
    pub input_minutes: u32,
    /// Time at the screen that was too far from any sign of work to count.
    pub unworked_minutes: u32,
    pub touches: u32,
    /// It has seen no input in other windows on this day, nor in the 24 hours up to its end.
    pub is_blind: bool,
}

/// When the band will be lower, if the person stops now.
#[derive(Serialize)]
pub struct NextLowerBand {
    pub band: Band,
    pub at: Stamp,
    pub seconds: Seconds,
}

impl Explanation {
    /// Explains today, or an earlier day as of its last event.
    ///
    /// Fails if `date` cannot be read, or names a day whose events are not known.
    pub fn load(journal: &Journal, settings: &Settings, date: Option<&str>) -> Result<Self> {
        let state = journal.load();
        let today = state.reading().day;
        let date = date.map_or(Ok(today), |text| Day::parse(text, today))?;
        let known = journal.days(&state, date, date)?;
        let rules = &settings.rules.hours;
        let stretches = stretches(journal, date, rules, &known.lived_zone(&state), state.now.unix);
        let (timeline, Outcome { ref calendar, ref fold }) =
            replay(journal, date, ends(&state, date, &known, &stretches)?);
        let Timeline { ref end, samples, changes } = timeline;
        let is_today = end.day == today;
        let zone = &if is_today { state.zone.clone() } else { Zone::fixed(end.at.utc_offset) };
        // Time at the screen goes on after a day's last work, so these notes are not the replay's.
        let notes = known.notes_on(end.day);
        let had_input_lately = calendar.last_input().is_some_and(|time| end.at.unix - time <= DAY);
        let held_by_debt = end.band > Band::Fresh && Band::of(end.debt) >= end.band;
        let relief = if is_today { fold.next_lower_band(end, zone) } else { None };
        let after_break = end.score.min(end.score_until_sleep);
        let after_sleep = after_break.min(end.debt);
        Ok(Self {
            date: end.day,
            is_today,
            status: Status::of(fold, end, zone, settings.disabled),
            anchor: end.band.label(),
            parts: parts(end, fold),
            seen: Seen {
                input_minutes: notes.input_minutes,
                unworked_minutes: notes.far_from_work_seconds / 60,
                touches: end.today.counts.touches,
                is_blind: notes.input_minutes == 0 && !had_input_lately,
            },
            rested_off: fold.terms_without_rest(end).raw().saturating_sub(end.terms.raw()),
            score_without_rest: fold.score_without_rest(end),
            recovery: Recovery {
                by_a_break: end.score - after_break,
                by_sleep: after_break - after_sleep,
                by_days_off: after_sleep,
            },
            relief: relief.map(|(band, at)| NextLowerBand {
                band,
                at,
                seconds: at.unix - end.at.unix,
            }),
            held_by_debt,
            changes,
            stretches,
            day: days::Row::of(end.day, fold.days.on(end.day).as_deref(), notes, is_today),
            days: earlier_days(fold, calendar, end.day),
            plot: samples,
            damage: state.problem.as_ref().map(|error| format!("{error:#}")),
            reading: end.clone(),
            has_named_hours: settings.rules.hours.work_hours != WorkHours::Auto,
            has_older_record: journal
                .dates()
                .is_ok_and(|dates| dates.iter().any(|&old| old < date.plus(-MEMORY_DAYS))),
        })
    }
}

/// Finds the first and the last instant to explain. Today's last is now.
///
/// Fails if an earlier day has nothing to show, or if its events are gone.
fn ends(
    state: &CurrentState,
    date: Day,
    known: &KnownDays,
    stretches: &[Stretch],
) -> Result<[Stamp; 2]> {
    let day = known.summaries.get(&date);
    let span = day.and_then(DaySummary::first_and_last);
    if date == state.reading().day {
        return Ok([span.map_or(state.now, |[first, _]| first), state.now]);
    }
    let Some(day) = day else {
        // Its time at the screen may have been work, which the person can then say.
        let last = stretches
            .last()
            .with_context(|| format!("{date} has no work; `canary days` lists the days"))?;
        return Ok([last.until; 2]);
    };
    let (Some(span), None) = (span, day.stored_at) else {
        bail!("an earlier version kept only the totals of {date}, which `canary days` shows");
    };
    Ok(span)
}

/// Scores the day again, and watches it to make its timeline.
fn replay(journal: &Journal, date: Day, [first, end]: [Stamp; 2]) -> (Timeline, Outcome) {
    let mut builder = TimelineBuilder::of(date);
    let outcome =
        journal.observe(first.unix, end.unix, &mut |fold, happening| builder.take(fold, happening));
    (builder.finish(&outcome.fold, end), outcome)
}

/// Lists the last ten days before `date` that have a peak, oldest first.
fn earlier_days(fold: &Fold, calendar: &Calendar, date: Day) -> Vec<days::Row> {
    let earlier = fold.days.before(date);
    let mut rows: Vec<_> = earlier
        .last_ten()
        .map(|day| days::Row::of(day.date, Some(day), calendar.notes_on(day.date), false))
        .collect();
    rows.reverse();
    rows
}
