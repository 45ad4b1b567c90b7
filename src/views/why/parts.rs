//! Each part of the score, with the facts behind it in plain words.

use serde::Serialize;

use crate::fatigue::{Carried, Fold, Part, Reading, Rules};
use crate::text::counted;
use crate::time::span;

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
    let Reading { today, shares, .. } = reading;
    match part {
        Part::Time => {
            let active = counted(today.active_minutes(), "active minute");
            match today.unworked_seconds / 60 {
                0 => active,
                more => format!("{active}; {more} more came over 30 min after any work"),
            }
        }
        Part::Actions => {
            let pace = match reading.usual {
                _ if fold.rules.textbook => ", in full, by the textbook".into(),
                None => "; your pace is not learned yet".into(),
                Some(_) => at_your_pace(shares.actions),
            };
            format!(
                "{} and {}{pace}",
                counted(today.commands, "command"),
                counted(today.turns, "turn")
            )
        }
        Part::Length => {
            format!("{} a command", counted(today.characters / today.commands.max(1), "character"))
        }
        Part::Errors => {
            let pace =
                if shares.errors < 1.0 { at_your_pace(shares.errors) } else { String::new() };
            counted(today.errors, "failed tool call") + &pace
        }
        Part::Reps => format!("{} with no edit between", counted(today.reps, "repeated command")),
        Part::TimeOfDay => {
            let moved = match fold.scoring_on(reading.day).offset {
                0 => String::new(),
                offset => format!(", body clock {offset:+} h"),
            };
            format!("work counts {}% at {}{moved}", reading.terms.night_percent, reading.at.clock())
        }
        Part::Debt => debt(reading.carried, &fold.rules),
    }
}

fn at_your_pace(share: f64) -> String {
    format!(", counted at {}% for your pace", (share * 100.0).round().max(1.0))
}

fn debt(carried: Option<Carried>, rules: &Rules) -> String {
    let Some(it) = carried.filter(|it| it.points() > 0 || it.relief() > 0) else {
        return "nothing carried from earlier days".into();
    };
    let night = match it.time_off {
        Some(off) => format!("less {} for {} off", it.relief(), span(off)),
        None if rules.textbook => "no relief by the textbook".into(),
        None => "its night unknown".into(),
    };
    let rest = match (it.points(), it.days_ago) {
        (points, _) if points > rules.debt_max => format!(", halved, {} at most", rules.debt_max),
        _ if it.relief() == it.peak => String::new(),
        (_, 1) => ", halved".into(),
        (_, days) => format!(", halved {days} times"),
    };
    format!("peak {}, {night}{rest}", it.peak)
}
