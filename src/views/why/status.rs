//! What `canary status --json` prints.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::fatigue::{Band, Fold, PaceWeights, Reading, Score, Terms, ThisWeek, Trend, Weeks};
use crate::time::{Seconds, Stamp, Zone};

#[derive(Serialize)]
pub struct Status {
    pub as_of: Stamp,
    pub band: Band,
    pub kss: u8,
    pub score: Score,
    pub nights: u32,
    pub trend: Trend,
    pub resting: bool,
    pub idle_seconds: Seconds,
    terms: TermsAndDebt,
    pub today: Today,
    /// Today's commands or turns, by where they came from.
    pub sources: BTreeMap<String, u32>,
    pace: PaceWeights,
    pub weeks: Weeks,
    this_week: ThisWeek,
    /// When the band will next change if nothing happens, or `None` if it never will.
    valid_until: Option<Stamp>,
    /// Hooks record nothing, so the score takes this time for rest.
    pub disabled: bool,
}

#[derive(Serialize)]
struct TermsAndDebt {
    #[serde(flatten)]
    terms: Terms,
    debt: Score,
}

#[derive(Serialize)]
pub struct Today {
    active_minutes: u32,
    call_minutes: u32,
    commands: u32,
    turns: u32,
    errors: u32,
    reps: u32,
    peak: Score,
    highest: Score,
}

impl Status {
    pub fn of(fold: &Fold, reading: &Reading, zone: &Zone, disabled: bool) -> Self {
        let next_change = fold.first_time(reading.at.unix, zone, |band| band != reading.band);
        let mut sources = reading.turns_by_agent.clone();
        sources.insert("shell".into(), reading.today.counts.commands);
        Self {
            as_of: reading.at,
            band: reading.band,
            kss: reading.band.kss(),
            score: reading.score,
            nights: reading.nights,
            trend: reading.trend,
            resting: reading.resting,
            idle_seconds: reading.idle_seconds,
            terms: TermsAndDebt { terms: reading.terms, debt: reading.debt },
            today: Today {
                active_minutes: reading.today.active_minutes(),
                call_minutes: reading.today.minutes_in_calls(),
                commands: reading.today.counts.commands,
                turns: reading.today.counts.turns,
                errors: reading.today.counts.errors,
                reps: reading.today.counts.reps,
                peak: reading.peak,
                highest: reading.highest,
            },
            sources,
            pace: PaceWeights {
                actions: to_four_places(reading.pace_weights.actions),
                errors: to_four_places(reading.pace_weights.errors),
            },
            weeks: reading.weeks,
            this_week: reading.this_week,
            valid_until: next_change.map(|time| zone.stamp(time)),
            disabled,
        }
    }
}

fn to_four_places(weight: f64) -> f64 {
    (weight * 10_000.0).round() / 10_000.0
}
