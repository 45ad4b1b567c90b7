//! Holds the binary's numbers to the model's.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use super::ledger::Ledger;
use super::model::{Day, Days, Model, Record, date_at};
use super::{Status, check, filed, number};
use crate::sim::stage::Stage;
use crate::text::means_off;
use crate::time::{HOUR, Stamp, UnixTime};

const INVARIANT: &str = "the arithmetic is the manual's";

/// The times at which something happened that the model cannot follow.
#[derive(Default)]
pub struct Doubts(Vec<UnixTime>);

#[derive(Default)]
pub struct Arithmetic {
    /// A fault may have cost events.
    pub of_events: Doubts,
    /// A filed peak may have been lost, or worked out under other settings.
    pub of_the_past: Doubts,
    /// The checkpoint is harmed, so until the next report the bird knows more than its files do.
    pub is_unfiled: bool,
    offsets_seen: BTreeSet<i64>,
}

impl Doubts {
    pub fn add(&mut self, time: UnixTime) {
        self.0.push(time);
    }

    /// A doubt is forgotten once a night lies between it and the day.
    pub fn spare(&self, day: &Day, now: Stamp) -> bool {
        let is_past = |time: UnixTime| {
            day.woke - time >= 3 * HOUR && date_at(Stamp { unix: time, ..now }) < day.date
        };
        self.0.iter().all(|&time| is_past(time) || time > now.unix)
    }
}

pub fn model_for(stage: &Stage) -> Model {
    let setting =
        |name: &str, default: i64| number(stage, &format!("CANARY_{name}")).unwrap_or(default);
    let is_on = |name: &str| stage.setting(name).is_some_and(|it| !means_off(it));
    Model {
        idle_threshold: setting("IDLE_THRESHOLD", 300),
        half_life: setting("REST_HALF_LIFE", 1800),
        night_multiplier: setting("NIGHT_MULT", 150),
        error_weight: setting("ERR_WEIGHT", 3),
        rep_weight: setting("REP_WEIGHT", 2),
        debt_max: setting("DEBT_MAX", 30),
        dead_absolute: is_on("CANARY_DEAD_ABSOLUTE"),
        textbook: is_on("CANARY_TEXTBOOK"),
        records: filed::records(&stage.state()),
        body_clock_offset: setting("CHRONO_OFFSET", filed::body_clock_offset(&stage.state())),
    }
}

impl Arithmetic {
    /// For a day that no fault has touched.
    pub fn check(
        &mut self,
        stage: &Stage,
        status: &Status,
        model: &Model,
        days: &Days,
    ) -> Result<()> {
        check_counts(status, days)?;
        if self.is_unfiled {
            return Ok(());
        }
        let (now, today) = (stage.stamp(), &days.today);
        let (mut model, mut peaks) = (model.clone(), filed::peaks(&stage.state()));
        // A day that has ended is filed only by the next one's first event.
        if let ([.., unfiled], []) = (&days.earlier[..], &today.facts[..]) {
            if !self.of_events.spare(unfiled, now) {
                return Ok(());
            }
            let known = peaks.entry(unfiled.date).or_default();
            *known = unfiled.peak.max(*known);
            model.records.insert(unfiled.date, model.record_of(unfiled, now.unix));
        }
        let terms = model.terms_now(days, now);
        check_terms(status, &model, days, now)?;
        agree("today's peak", &status.today["peak"], today.peak)?;
        self.offsets_seen.insert(model.body_clock_offset);
        let verdict = model.verdict(today, terms.raw(), &peaks);
        agree("the debt", &status.terms["debt"], verdict.debt)?;
        agree("the score", &status.score.into(), verdict.score)?;
        agree("the count of nights", &status.nights.into(), verdict.nights)?;
        agree("the band's KSS", &status.kss.into(), verdict.kss)
    }

    /// The checks that take another call or another walk.
    pub fn probe(&self, stage: &Stage, ledger: &Ledger, model: &Model, days: &Days) -> Result<()> {
        if self.is_unfiled || days.today.facts.is_empty() {
            return Ok(());
        }
        let now = stage.stamp();
        let days_under = |body_clock_offset: i64| {
            let model = Model { body_clock_offset, ..model.clone() };
            let days = model.days(ledger.seconds_until(now.unix), now);
            (model, days)
        };
        // No life is awake at every hour, so its body clock is turned to each in turn.
        let offset = now.unix / 60 % 24 - 11;
        let status = Status::under(stage, &[("CANARY_CHRONO_OFFSET", &offset.to_string())])?;
        let (turned, turned_days) = days_under(offset);
        check_terms(&status, &turned, &turned_days, now)?;

        let Some(closed) = days.earlier.last() else { return Ok(()) };
        if !self.of_events.spare(closed, now) || !self.of_the_past.spare(closed, now) {
            return Ok(());
        }
        let (filed, lived) =
            (model.records.get(&closed.date), model.record_of(closed, days.today.began));
        // The same sum, done in another order, may differ in its last bit.
        let rough =
            |it: &Record| Record { shares: it.shares.map(|it| f64::from(it as f32)), ..*it };
        check(filed.map(rough) == Some(rough(&lived)), INVARIANT, || {
            format!("the last day was {lived:?}, but pace has {filed:?}")
        })?;
        // Closing it may have moved the body clock that it was lived under.
        let peak_under = |&offset: &i64| {
            let (_, Days { earlier, .. }) = days_under(offset);
            earlier.iter().filter(|it| it.date == closed.date).map(|it| it.peak).max()
        };
        let filed = filed::peaks(&stage.state()).get(&closed.date).copied();
        check(self.offsets_seen.iter().map(peak_under).any(|peak| peak == filed), INVARIANT, || {
            format!("the last day peaked at {}, but history has {filed:?}", closed.peak)
        })
    }
}

pub fn check_counts(status: &Status, days: &Days) -> Result<()> {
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

fn check_terms(status: &Status, model: &Model, days: &Days, now: Stamp) -> Result<()> {
    let terms = model.terms_now(days, now);
    [
        ("time", terms.time),
        ("actions", terms.actions),
        ("length", terms.length),
        ("errors", terms.errors),
        ("reps", terms.reps),
        ("night_percent", terms.night_percent),
    ]
    .into_iter()
    .try_for_each(|(name, expected)| {
        agree(&format!("the term `{name}`"), &status.terms[name], expected)
    })
}

fn agree(what: &str, birds: &Value, models: i64) -> Result<()> {
    check(*birds == models, INVARIANT, || {
        format!("{what} should be {models}, but the bird says {birds}")
    })
}
