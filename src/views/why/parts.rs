//! Each part of the score, with the facts behind it in plain words.

use serde::Serialize;

use crate::fatigue::{CarriedPeak, Fold, Part, Reading, Score};
use crate::text::counted;
use crate::time::{HOUR, MINUTE, Seconds, span};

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

/// Lists every part that adds to the score, and each limit that takes something off it.
pub fn parts(reading: &Reading, fold: &Fold) -> Vec<Row> {
    let mut rows = Vec::new();
    for part in Part::ALL {
        let points = reading.points_of(part);
        if points != 0 || !matches!(part, Part::Cap | Part::UsualDay) {
            let facts = facts(part, reading, fold);
            rows.push(Row { name: part.name(), label: part.label(), points, facts });
        }
    }
    rows
}

fn facts(part: Part, reading: &Reading, fold: &Fold) -> String {
    let counts = &reading.today.counts;
    match part {
        Part::Time => time(reading, fold),
        Part::Actions => actions(reading) + allowance(fold),
        Part::Length => {
            let average = counts.characters / counts.commands.max(1);
            format!("your commands average {}", counted(average, "character"))
        }
        Part::Errors => counted(counts.errors, "failed tool call") + allowance(fold),
        Part::Reps => {
            format!("agents ran {} again with no edit between", counted(counts.reps, "command"))
        }
        Part::LongDay => long_day(reading, fold),
        Part::TimeOfDay => time_of_day(reading, fold),
        Part::Debt => debt(reading),
        Part::Cap => "the score stops at 100".into(),
        Part::UsualDay => "held at 90, as today is no harder than is usual for you".into(),
    }
}

fn time(reading: &Reading, fold: &Fold) -> String {
    let mut facts = span(reading.today.active_seconds.into()) + " of work";
    let calls = Seconds::from(reading.today.minutes_in_calls()) * MINUTE;
    if calls > 0 {
        facts += &format!(" ({} in calls)", span(calls));
    }
    if fold.terms_without_rest(reading).time > reading.terms.time {
        facts += ", less for rest";
    }
    facts
}

fn actions(reading: &Reading) -> String {
    let commands = counted(reading.today.counts.commands, "command");
    let turns = counted(reading.today.counts.turns, "agent prompt");
    match (reading.today.counts.commands, reading.today.counts.turns) {
        (1.., 0) => commands,
        (0, 1..) => turns,
        _ => format!("{commands}, {turns}"),
    }
}

fn allowance(fold: &Fold) -> &'static str {
    if fold.rules.textbook { "" } else { ", less an allowance for the usual pace" }
}

fn long_day(reading: &Reading, fold: &Fold) -> String {
    let worked = span(reading.seconds_since_sleep);
    match fold.rules.day_limit_hours() {
        Some(limit) => format!("{worked} since sleep: 4 for each hour over {limit}"),
        None => format!("{worked} since sleep, with no limit set"),
    }
}

fn time_of_day(reading: &Reading, fold: &Fold) -> String {
    let offset = fold.scoring_on(reading.day).offset;
    let moved = match offset {
        0 => String::new(),
        1.. => format!(" (body clock {offset} h late)"),
        _ => format!(" (body clock {} h early)", offset.unsigned_abs()),
    };
    let extra = reading.terms.night_percent - 100;
    format!("at {} the points count {extra}% extra{moved}", reading.at.clock())
}

fn debt(Reading { debt, weeks, carried, .. }: &Reading) -> String {
    if *debt == 0 {
        return "nothing is left from earlier days".into();
    }
    match carried.filter(|day| day.points() > weeks.points()) {
        Some(day) => hard_day(day, *debt),
        None => format!(
            "{} h a week lately: 1 for each hour over {}{}",
            weeks.hours,
            weeks.limit,
            limit_note(weeks.points(), *debt)
        ),
    }
}

fn hard_day(day: CarriedPeak, debt: Score) -> String {
    if day.days_ago > 1 {
        return format!("left from a hard day, {} days ago", day.days_ago);
    }
    let night = match day.time_off {
        Some(time_off) if time_off < SHORT_OF_A_NIGHT => {
            format!(", after only {} off", span(time_off))
        }
        _ => String::new(),
    };
    format!("left from yesterday{night}{}", limit_note(day.points(), debt))
}

fn limit_note(points: Score, debt: Score) -> String {
    if points > debt { format!(" ({debt} at most)") } else { String::new() }
}
