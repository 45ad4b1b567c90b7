//! Says what a correction is, and what storing it has changed.

use anyhow::Result;

use super::span::Period;
use crate::hours::{Claim, Correction, LivedZone};
use crate::journal::{CurrentState, Journal, KnownDays};
use crate::text::counted;
use crate::time::{self, Day, MINUTE, Seconds, Zone};

/// When more days than this have changed, they are counted and not listed.
const DAYS_LISTED: usize = 2;

/// Names a correction by its lines, in the zone that it was placed in.
pub fn name(lines: &[Correction], machine_zone: &Zone) -> String {
    let first = &lines[0];
    let last = &lines[lines.len() - 1];
    let verb = match first.claim {
        Claim::Worked(_) => "worked",
        Claim::Rested(_) => "rested",
        Claim::Reset(_) | Claim::Undo => {
            return format!("reset at {}", first.at.to_datetime().format("%H:%M on %a %-d %b"));
        }
    };
    let zone = LivedZone::new(machine_zone, lines.iter().map(|line| line.at).collect());
    let end = zone.stamp(last.end());
    if lines.windows(2).all(|pair| pair[0].end() >= pair[1].at.unix) {
        return format!("{verb} {}", Period { start: first.at, end }.describe());
    }
    let times = format!("from {} to {}", last.at.clock(), end.clock());
    let dates = [first, last].map(|line| short_date(line.at.date_before(0))).join(" to ");
    format!("{verb} {times} on each day from {dates}")
}

/// Stores `lines`, and says what they have changed in the days around those of `concerned`.
pub fn store_and_describe(
    journal: &Journal,
    before: &CurrentState,
    lines: &[Correction],
    concerned: &[Correction],
) -> Result<String> {
    let own_date = concerned[0].at.waking_day();
    let first = own_date.plus(-1);
    let last = Day::of(concerned[concerned.len() - 1].end()).plus(2);
    let old = journal.days(before, first, last)?;
    journal.append_correction(lines)?;
    let after = journal.load().strict()?;
    let new = journal.days(&after, first, last)?;

    let mut changed: Vec<Day> =
        first.through(last).filter(|&date| minutes(&new, date) != minutes(&old, date)).collect();
    let gain: i64 = changed.iter().map(|&date| minutes(&new, date) - minutes(&old, date)).sum();
    let difference = match gain {
        0 => "no minute gained or lost".into(),
        1.. => format!("{} gained", amount(gain)),
        _ => format!("{} lost", amount(-gain)),
    };
    if changed.is_empty() {
        changed.push(own_date);
    }
    let reading = after.reading();
    Ok(format!(
        "{difference}\n{} of work. The bird is {} at {}.",
        totals(&changed, &new),
        reading.band.name(),
        reading.score
    ))
}

fn amount(minutes: i64) -> String {
    if minutes < 60 { counted(minutes as u32, "minute") } else { time::length(minutes as u32) }
}

fn totals(dates: &[Day], days: &KnownDays) -> String {
    if dates.len() > DAYS_LISTED {
        let total: Seconds = dates.iter().map(|&date| minutes(days, date) * MINUTE).sum();
        return format!("The {} days that changed have {}", dates.len(), time::span(total));
    }
    let totals = dates.iter().map(|&date| {
        format!("{} has {}", short_date(date), time::span(minutes(days, date) * MINUTE))
    });
    totals.collect::<Vec<_>>().join(" and ")
}

fn minutes(days: &KnownDays, date: Day) -> i64 {
    days.summaries.get(&date).map_or(0, |day| i64::from(day.active / 60))
}

fn short_date(date: Day) -> String {
    date.to_date().format("%a %-d %b").to_string()
}
