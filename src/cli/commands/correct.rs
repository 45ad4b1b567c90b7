//! `canary worked` and `canary rested`. Each adds to the journal, and says what that changed.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use crate::cli::correction_report;
use crate::cli::open_journal;
use crate::cli::span::{Period, When};
use crate::hours::{Claim, LONGEST_SPAN};
use crate::journal::{CurrentState, KnownDays};
use crate::os::{World, output};
use crate::time::{Day, Seconds, UnixTime};

#[derive(clap::Args)]
pub struct Args {
    /// A length that ends now (90m, 1h30, 2 hours), or times (14:00-15:45, 2-3:45pm, 23:00-01:00)
    #[arg(value_name = "SPAN", required_unless_present = "day")]
    words: Vec<String>,
    /// The day: a date, yesterday or a weekday; or a run of days, as FIRST..LAST [default: today]
    #[arg(long)]
    day: Option<String>,
}

pub fn worked(world: &World, args: &Args) -> Result<()> {
    correct(world, args, Claim::Worked)
}

pub fn rested(world: &World, args: &Args) -> Result<()> {
    correct(world, args, Claim::Rested)
}

fn correct(world: &World, args: &Args, claim: fn(Seconds) -> Claim) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    let state = journal.load().strict()?;
    let today = state.reading().day;
    let when = When::parse(&args.words, args.day.as_deref(), state.now, today)?;
    let dates = when.days.clone().unwrap_or(today..=today);
    // The days on either side show where these begin and end, and in which zone.
    let known = journal.days(&state, dates.start().plus(-1), dates.end().next())?;

    let mut periods = Vec::new();
    if let Some(span) = when.span {
        let zone = known.lived_zone(&state);
        for date in dates.start().through(*dates.end()) {
            let named_day = if when.days.is_some() { Some(date) } else { None };
            let period = span.place(named_day, today, state.now, &zone)?;
            check_events_are_kept(period, &known)?;
            periods.push(period);
        }
    } else {
        ensure!(
            matches!(claim(0), Claim::Rested(_)),
            "say when, as in: canary worked 14:00-15:45 --day yesterday"
        );
        periods = whole_days(&dates, &known, &state, journal.remembered_from())?;
    }
    let is_remembered =
        periods.first().is_some_and(|first| first.start.unix >= journal.remembered_from());
    ensure!(is_remembered, "that time has been forgotten");

    let claims =
        periods.iter().map(|period| (period.start, claim(period.seconds().min(LONGEST_SPAN))));
    let lines = journal.new_correction(claims.collect());
    let effect = correction_report::store_and_describe(&journal, &state, &lines, &lines)?;
    output::print(format!("{}: {effect}\n", correction_report::name(&lines, &state.zone)))
}

/// Gives each day from its beginning to the next one's, or to now.
fn whole_days(
    dates: &RangeInclusive<Day>,
    known: &KnownDays,
    state: &CurrentState,
    remembered_from: UnixTime,
) -> Result<Vec<Period>> {
    let first = *dates.start();
    let last = *dates.end();
    if known.summaries.range(dates.clone()).next().is_none() {
        ensure!(first == last, "the days from {first} to {last} have no work");
        bail!("{first} has no work");
    }
    let zone = known.lived_zone(state);
    let mut periods = Vec::new();
    for date in first.through(last) {
        let start = known.beginning_of(date, state).unix.max(remembered_from);
        let mut end = known.beginning_of(date.next(), state).unix;
        // A rest takes the events at both its ends, and the next day may have one in that second.
        if known.extent_of(date.next()).is_some_and(|next| date == last && *next.start() == end) {
            end -= 1;
        }
        if start <= state.now.unix && start < end {
            let end = end.min(state.now.unix.max(start + 1));
            periods.push(Period { start: zone.stamp(start), end: zone.stamp(end) });
        }
    }
    Ok(periods)
}

/// Fails if the period touches a day that is known only by its totals.
fn check_events_are_kept(period: Period, known: &KnownDays) -> Result<()> {
    for day in known.summaries.values().filter(|day| day.stored_at.is_some()) {
        let overlaps = known.extent_of(day.date).is_some_and(|extent| {
            *extent.start() <= period.end.unix && period.start.unix <= *extent.end()
        });
        ensure!(
            !overlaps && day.date != period.start.waking_day(),
            "an earlier version kept only the totals of {0}, so no part of it can be changed; `canary rested --day {0}` strikes it out whole",
            day.date
        );
    }
    Ok(())
}
