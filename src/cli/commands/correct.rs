//! `worked`, `rested` and `undo`. Each adds a line to the journal, and says what that changed.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use crate::cli::span::{Span, describe};
use crate::fatigue::{Claim, Correction, DaySummary, Entry};
use crate::os::{World, output};
use crate::store::{CurrentState, Store};
use crate::text::counted;
use crate::time::{self, Day, MINUTE, Seconds, Stamp};

#[derive(clap::Args)]
pub struct Args {
    /// A length that ends now (90m, 1.5h, 1h30m), or times (14:00-15:45, 2pm-3:45pm, 23:00-01:00)
    #[arg(value_parser = Span::parse, allow_hyphen_values = true, required_unless_present = "day")]
    span: Option<Span>,
    /// The day of those times: YYYY-MM-DD, yesterday, or a weekday's name [default: today]
    #[arg(long)]
    day: Option<String>,
}

pub fn worked(world: &World, args: &Args) -> Result<()> {
    ensure!(args.span.is_some(), "say when, as in: canary worked 14:00-15:45 --day yesterday");
    correct(world, args, Claim::Worked)
}

pub fn rested(world: &World, args: &Args) -> Result<()> {
    correct(world, args, Claim::Rested)
}

fn correct(world: &World, args: &Args, claim: fn(Seconds) -> Claim) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let store = Store::open(world, &settings);
    let state = store.load().strict()?;
    let today = state.reading().day;
    let day = args.day.as_deref().map(|text| Day::parse(text, today)).transpose()?;
    let [start, end] = match args.span {
        Some(span) => {
            let span = span.place(day, today, state.now, &state.zone)?;
            check_that_events_are_kept(&store, &state, span)?;
            span
        }
        None => whole_day(&store, &state, day.unwrap_or(today))?,
    };
    ensure!(start.unix >= store.remembered_from(), "that time has been forgotten");
    let correction = store.correction(start, claim(end.unix - start.unix));
    let effect = effect_of(&store, &state, correction.clone(), end)?;
    output::print(format!("{}: {effect}\n", name(&correction, &state)))
}

pub fn undo(world: &World) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let store = Store::open(world, &settings);
    let state = store.load().strict()?;
    let latest =
        store.latest_correction()?.context("there is no worked, rested or reset to undo")?;
    let undoing = Correction { claim: Claim::Undo, made: world.now.unix, ..latest };
    let effect = effect_of(&store, &state, undoing, state.zone.stamp(latest.end()))?;
    output::print(format!("took back \"{}\": {effect}\n", name(&latest, &state)))
}

/// From its first event to its last.
fn whole_day(store: &Store, state: &CurrentState, date: Day) -> Result<[Stamp; 2]> {
    let day = store.days(state, date, date)?.remove(&date);
    let [start, end] =
        day.as_ref().and_then(extent).with_context(|| format!("{date} has no work"))?;
    Ok([start, Stamp { unix: end.unix.max(start.unix + 1), ..end }])
}

/// With the line that stands in for its events, if it has one.
fn extent(day: &DaySummary) -> Option<[Stamp; 2]> {
    let stored = day.stored_at.map(|unix| Stamp { unix, utc_offset: 0 });
    let times = || day.first_and_last().into_iter().flatten().chain(stored);
    Some([times().min_by_key(|at| at.unix)?, times().max_by_key(|at| at.unix)?])
}

fn check_that_events_are_kept(
    store: &Store,
    state: &CurrentState,
    [start, end]: [Stamp; 2],
) -> Result<()> {
    let date = start.waking_day();
    for day in store.days(state, date.plus(-1), date.next())?.values() {
        let overlaps = extent(day)
            .is_some_and(|[first, last]| first.unix <= end.unix && start.unix <= last.unix);
        if day.stored_at.is_some() && (day.date == date || overlaps) {
            bail!(
                "an earlier version kept only the totals of {0}, so no part of it can be changed; `canary rested --day {0}` strikes it out whole",
                day.date
            );
        }
    }
    Ok(())
}

/// Stores a correction whose span lasts until `end`, and says what that has changed.
fn effect_of(
    store: &Store,
    before: &CurrentState,
    correction: Correction,
    end: Stamp,
) -> Result<String> {
    let own_date = correction.at.waking_day();
    let dates = (own_date.plus(-1), end.waking_day().next());
    let old = store.days(before, dates.0, dates.1)?;
    store.append(&[Entry::Correction(correction)])?;
    let after = store.load().strict()?;
    let new = store.days(&after, dates.0, dates.1)?;

    let minutes = |day: Option<&DaySummary>| day.map_or(0, |day| day.active / 60);
    let change = |date: &Day| i64::from(minutes(new.get(date))) - i64::from(minutes(old.get(date)));
    let mut changed: BTreeSet<Day> =
        dates.0.through(dates.1).filter(|date| change(date) != 0).collect();
    let gain: i64 = changed.iter().map(change).sum();
    if changed.is_empty() {
        changed.insert(own_date);
    }
    let total = |date: &Day| {
        let total = time::span(Seconds::from(minutes(new.get(date))) * MINUTE);
        format!("{} has {total}", date.to_date().format("%a %-d %b"))
    };
    let totals = changed.iter().map(total).collect::<Vec<_>>().join(" and ");
    let difference = match gain {
        0 => "no minute gained or lost".into(),
        1.. => format!("{} gained", counted(gain as u32, "minute")),
        _ => format!("{} lost", counted(gain.unsigned_abs() as u32, "minute")),
    };
    let reading = after.reading();
    Ok(format!(
        "{difference}\n{totals} of work. The bird is {} at {}.",
        reading.band.name(),
        reading.score
    ))
}

fn name(correction: &Correction, state: &CurrentState) -> String {
    let span = [correction.at.unix, correction.end()].map(|time| state.zone.stamp(time));
    match correction.claim {
        Claim::Worked(_) => format!("worked {}", describe(span)),
        Claim::Rested(_) => format!("rested {}", describe(span)),
        Claim::Reset(_) | Claim::Undo => {
            format!("reset at {}", span[0].to_datetime().format("%H:%M on %a %-d %b"))
        }
    }
}
