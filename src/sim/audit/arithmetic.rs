//! Holds the binary's numbers to the model's.

use anyhow::Result;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::model::{DayRecord, Days, Model};
use super::{Status, check};
use crate::sim::sandbox::Sandbox;
use crate::time::{Day, Seconds, parse_rfc3339};

const INVARIANT: &str = "the arithmetic is the manual's";
const DAYS_LISTED: i64 = 30;

pub fn check_the_status(status: &Status, model: &Model, days: &Days) -> Result<()> {
    check_counts(status, days)?;
    check_terms(status, model, days)?;
    let (today, raw) = (&days.today, model.terms_now(days).raw());
    agree("today's peak", &status.today["peak"], today.peak)?;
    let verdict = model.verdict(&days.records, today.date, today.peak, raw, days.now.unix);
    agree("the hours a week", &status.weeks["hours"], verdict.hours_a_week)?;
    agree("the debt", &status.terms["debt"], verdict.debt)?;
    agree("the score", &status.score.into(), verdict.score)?;
    agree("the count of nights", &status.nights.into(), verdict.nights)?;
    let trend = model.trend(days).unwrap_or(&status.trend);
    check(status.trend == trend, INVARIANT, || {
        format!("the trend should be {trend}, but it is {}", status.trend)
    })?;
    agree("the band's KSS", &status.kss.into(), verdict.kss)
}

/// The checks that need another call of the binary, or another pass of the model.
pub fn probe(sandbox: &Sandbox, ledger: &Ledger, model: &Model, days: &Days) -> Result<()> {
    // No life is awake at every hour, so its body clock is turned to each in turn.
    let now = sandbox.stamp();
    let offset = now.unix / 60 % 24 - 11;
    let status = Status::of(sandbox, 0, &[("CANARY_CHRONO_OFFSET", &offset.to_string())])?;
    let mut turned = model.clone();
    turned.body_clock_offset = Some(offset);
    check_terms(&status, &turned, &turned.days(ledger, now))?;

    let listed = sandbox.json(&["days", &DAYS_LISTED.to_string(), "--json"], &[])?;
    let name = |date: i64| Day(date as i32).to_string();
    let row = |date: i64| {
        let mut rows = listed["days"].as_array().into_iter().flatten();
        rows.find(|row| row["date"] == name(date)).unwrap_or(&Value::Null)
    };
    for date in days.today.date + 1 - DAYS_LISTED..=days.today.date {
        let record = days.records.get(&date).cloned().unwrap_or_default();
        // The list begins with the first day that has work, and a stored peak has no minutes.
        let has_minutes = !row(date).is_null() && !ledger.peaks.contains_key(&date);
        let uncounted = days.uncounted.get(&date).filter(|_| has_minutes);
        check_the_row(&name(date), row(date), &record, uncounted.copied().unwrap_or(0))?;
        if has_minutes {
            let highest = json!(row(date)["highest"].as_i64().unwrap_or(0));
            agree(&format!("`highest` of {}", name(date)), &highest, model.highest(days, date))?;
        }
    }
    let can_be_told = |date: i64| date < days.today.date && !ledger.peaks.contains_key(&date);
    let Some(day) = days.earlier.iter().rfind(|day| can_be_told(day.date)) else { return Ok(()) };
    let why = sandbox.json(&["why", "--day", &name(day.date), "--json"], &[])?;
    let is_listed = days.today.date - day.date < DAYS_LISTED;
    let agrees = why["today"]["peak"] == day.peak && (why["day"] == *row(day.date) || !is_listed);
    check(agrees, "status, why and days agree", || {
        format!("why gives {} and {}, but days gives {}", why["today"], why["day"], row(day.date))
    })
}

/// Checks one row of `canary days`. A day with no work may have zeros or nulls.
fn check_the_row(date: &str, row: &Value, record: &DayRecord, uncounted: Seconds) -> Result<()> {
    let is_imported = json!(i64::from(row["imported"] == true));
    agree(&format!("`imported` of {date}"), &is_imported, record.is_estimate().into())?;
    for (name, expected) in [
        ("first", record.first.unwrap_or(0)),
        ("last", record.last.unwrap_or(0)),
        ("active_minutes", record.active / 60),
        ("call_minutes", record.call_minutes.min(record.active / 60)),
        ("late_minutes", record.late / 60),
        ("longest_stretch_minutes", record.longest / 60),
        ("breaks", record.breaks),
        ("commands", record.commands),
        ("turns", record.turns),
        ("errors", record.errors),
        ("peak", record.peak),
        ("uncounted_minutes", uncounted / 60),
    ] {
        let figure = row[name].as_i64().or_else(|| parse_rfc3339(row[name].as_str()?));
        agree(&format!("`{name}` of {date}"), &json!(figure.unwrap_or(0)), expected)?;
    }
    Ok(())
}

fn check_counts(status: &Status, days: &Days) -> Result<()> {
    check(status.idle_seconds >= days.idle_seconds, "an agent left alone ages nobody", || {
        format!(
            "nobody has been there for {} s, but the bird says {} s",
            days.idle_seconds, status.idle_seconds
        )
    })?;
    let counts = &days.today.counts;
    for (name, done) in [
        ("commands", counts.commands),
        ("turns", counts.turns),
        ("errors", counts.errors),
        ("reps", counts.reps),
    ] {
        check(status.today[name] == done as i64, "no event is lost or counted twice", || {
            format!("today had {done} {name}, but the bird counts {}", status.today[name])
        })?;
    }
    agree("the idle time", &status.idle_seconds.into(), days.idle_seconds)?;
    agree("the active time", &status.today["active_minutes"], counts.seconds as i64 / 60)
}

fn check_terms(status: &Status, model: &Model, days: &Days) -> Result<()> {
    let terms = model.terms_now(days);
    for (name, expected) in [
        ("time", terms.time),
        ("actions", terms.actions),
        ("length", terms.length),
        ("errors", terms.errors),
        ("reps", terms.reps),
        ("long_day", terms.long_day),
        ("night_percent", terms.night_percent),
    ] {
        agree(&format!("the term `{name}`"), &status.terms[name], expected)?;
    }
    Ok(())
}

fn agree(what: &str, birds: &Value, models: i64) -> Result<()> {
    check(*birds == models, INVARIANT, || {
        format!("{what} should be {models}, but the bird says {birds}")
    })
}
