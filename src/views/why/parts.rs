//! Each part of the score, with the facts behind it in plain words.

use serde::Serialize;

use crate::fatigue::{CarriedPeak, Fold, MAX_UNSCALED_ACTIONS, Part, Reading, Score};
use crate::text::counted;
use crate::time::{HOUR, Seconds, span};

/// Longer time off between two days is not worth a mention.
const SHORT_OF_A_NIGHT: Seconds = 9 * HOUR;

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    pub points: i64,
    pub facts: String,
}

pub fn parts(reading: &Reading, fold: &Fold) -> Vec<Row> {
    let row = |part: Part| Row {
        name: part.name(),
        label: part.label(),
        points: reading.points_of(part),
        facts: facts(part, reading, fold),
    };
    let mut parts = Vec::from(Part::ALL.map(row));
    let excess = parts.iter().map(|part| part.points).sum::<i64>() - i64::from(reading.score);
    if excess > 0 {
        parts.push(Row {
            name: "cap",
            label: "cap",
            points: -excess,
            facts: "the score stops at 100".into(),
        });
    }
    parts
}

fn facts(part: Part, reading: &Reading, fold: &Fold) -> String {
    let Reading { today, shares, terms, .. } = reading;
    let scoring = fold.scoring_on(reading.day);
    let scaled = |share: f64| if share < 1.0 { " (less, at your usual pace)" } else { "" };
    match part {
        Part::Time => {
            let calls = match today.minutes_in_calls() {
                0 => String::new(),
                minutes => format!(" ({} in calls)", span(i64::from(minutes) * 60)),
            };
            let has_faded = fold.raw_without_rest(reading) > terms.raw();
            let rest = if has_faded { ", less for rest" } else { "" };
            format!("{} of work{calls}{rest}", span(today.active_seconds.into()))
        }
        Part::Actions => {
            let is_capped = scoring.is_pace_awaited && terms.actions == MAX_UNSCALED_ACTIONS;
            let pace =
                if is_capped { " (30 until it knows your pace)" } else { scaled(shares.actions) };
            let counts = [(today.counts.commands, "command"), (today.counts.turns, "agent prompt")];
            let counts = counts
                .iter()
                .filter(|it| it.0 > 0 || today.counts.commands + today.counts.turns == 0);
            counts.map(|&(count, name)| counted(count, name)).collect::<Vec<_>>().join(", ") + pace
        }
        Part::Length => {
            let average = today.counts.characters / today.counts.commands.max(1);
            format!("your commands average {}", counted(average, "character"))
        }
        Part::Errors => {
            format!("{}{}", counted(today.counts.errors, "failed tool call"), scaled(shares.errors))
        }
        Part::Reps => {
            format!(
                "agents ran {} again with no edit between",
                counted(today.counts.reps, "command")
            )
        }
        Part::TimeOfDay => {
            let moved = match scoring.offset {
                0 => String::new(),
                1.. => format!(" (body clock {} h late)", scoring.offset),
                _ => format!(" (body clock {} h early)", scoring.offset.unsigned_abs()),
            };
            format!(
                "at {} the points count {}% extra{moved}",
                reading.at.clock(),
                terms.night_percent - 100
            )
        }
        Part::Debt => debt(reading),
    }
}

fn debt(Reading { debt, weeks, carried, .. }: &Reading) -> String {
    let carried = carried.filter(|it| it.points() > weeks.points());
    let capped =
        |points: Score| if points > *debt { format!(" ({debt} at most)") } else { String::new() };
    match carried {
        _ if *debt == 0 => "nothing is left from earlier days".into(),
        None => {
            let (hours, limit, capped) = (weeks.hours, weeks.limit, capped(weeks.points()));
            format!("{hours} h a week lately: 1 for each hour over {limit}{capped}")
        }
        Some(it @ CarriedPeak { days_ago: 1, peak, time_off, .. }) => {
            let is_short = |&off: &i64| off < SHORT_OF_A_NIGHT && it.points() <= *debt;
            let night =
                time_off.filter(is_short).map(|off| format!(" and a night of {}", span(off)));
            format!(
                "left from yesterday's peak of {peak}{}{}",
                night.unwrap_or_default(),
                capped(it.points())
            )
        }
        Some(CarriedPeak { days_ago, peak, .. }) => {
            format!("left from a peak of {peak}, {days_ago} days ago")
        }
    }
}
