//! Writes a scenario's corrections in the ledger, at the times that the manual gives them.

use anyhow::Result;
use chrono::{NaiveTime, Timelike};

use super::claims::ClaimKind;
use super::ledger::Ledger;
use super::model::{Days, Model};
use crate::sim::correction::{Correction, DaysAgo, Span};
use crate::sim::sandbox::Sandbox;
use crate::time::{DAY, Day, HOUR, Seconds, Stamp, UnixTime};

pub fn note_correction(
    ledger: &mut Ledger,
    correction: &Correction,
    sandbox: &Sandbox,
) -> Result<()> {
    let now = sandbox.stamp();
    let spans = match correction.span {
        Span::EndingNow(length) => vec![(lived(now.unix - length, ledger, sandbox), now.unix)],
        Span::Earlier { from, to, day } => {
            let from = seconds_of(from);
            let to = from + (seconds_of(to) - from).rem_euclid(DAY);
            let date = day.date(now).plus(i32::from(from < 4 * HOUR));
            let start = clock_time_on(date, from, ledger, sandbox);
            vec![(start, clock_time_on(date, to, ledger, sandbox).unix)]
        }
        Span::WholeDays { first, last } => {
            whole_days(first.date(now), last.date(now), ledger, sandbox)?
        }
    };
    let what = if correction.is_work { ClaimKind::Worked } else { ClaimKind::Rested };
    ledger.claim(&spans, what, now.unix);
    Ok(())
}

pub fn note_forgetting(ledger: &mut Ledger, first_kept: DaysAgo, sandbox: &Sandbox) -> Result<()> {
    let now = sandbox.stamp();
    let days = Model::of(sandbox)?.days(ledger, now);
    ledger.forget_before(beginning_of(first_kept.date(now), &days, ledger, sandbox).min(now.unix));
    Ok(())
}

fn whole_days(
    first: Day,
    last: Day,
    ledger: &Ledger,
    sandbox: &Sandbox,
) -> Result<Vec<(Stamp, UnixTime)>> {
    let now = sandbox.stamp();
    let days = Model::of(sandbox)?.days(ledger, now);
    let next_work = days.records.get(&last.next().0.into()).and_then(|record| record.first);
    let next_work = peak_line_time(last.next(), ledger).or(next_work);
    let spans = first.through(last).map(|date| {
        let start = beginning_of(date, &days, ledger, sandbox).max(ledger.first_kept);
        let end = beginning_of(date.next(), &days, ledger, sandbox);
        let end = if next_work == Some(end) { end - 1 } else { end };
        (lived(start, ledger, sandbox), end.min(now.unix))
    });
    Ok(spans.collect())
}

fn beginning_of(date: Day, days: &Days, ledger: &Ledger, sandbox: &Sandbox) -> UnixTime {
    let turn = clock_time_on(date, 4 * HOUR, ledger, sandbox).unix;
    let beginning = days.beginning_of(date.0.into(), turn);
    peak_line_time(date, ledger).map_or(beginning, |time| time.min(beginning))
}

/// Gives the time of the line that stands for a day of which only the peak is known.
fn peak_line_time(date: Day, ledger: &Ledger) -> Option<UnixTime> {
    let date = i64::from(date.0);
    ledger.peaks.contains_key(&date).then_some(date * DAY)
}

fn clock_time_on(date: Day, time_of_day: Seconds, ledger: &Ledger, sandbox: &Sandbox) -> Stamp {
    let roughly = sandbox.zone().time_on(date, time_of_day).unix;
    ledger.zone_lived_at(roughly, sandbox.zone()).time_on(date, time_of_day)
}

fn lived(time: UnixTime, ledger: &Ledger, sandbox: &Sandbox) -> Stamp {
    ledger.zone_lived_at(time, sandbox.zone()).stamp(time)
}

fn seconds_of(time: NaiveTime) -> Seconds {
    time.num_seconds_from_midnight().into()
}
