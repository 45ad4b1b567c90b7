//! The journal's lines for what is known of the past without its events.

use std::fmt::{self, Write};

use super::line::{Keys, list};
use crate::fatigue::{
    BodyClock, Curve, DaySummary, KnownBodyClock, KnownPace, MAX_SCORE, PaceCounts, PaceWeights,
    SLOTS_A_DAY, Scoring, StoredFact,
};
use crate::time::{DAY, Day, Stamp, UTC_OFFSETS};

pub fn write(line: &mut String, fact: &StoredFact) -> fmt::Result {
    match fact {
        StoredFact::Summary(day) => write_summary(line, day),
        StoredFact::Scoring(date, Scoring { pace_weights: weights, offset }) => {
            write!(
                line,
                "scored date={date} shares={},{} clock={offset}",
                weights.actions, weights.errors
            )
        }
        StoredFact::BodyClock(KnownBodyClock { through, made, clock }) => {
            let decayed = clock.decayed_on.unwrap_or(*through);
            let hours = list(clock.counters);
            write!(line, "clock through={through} made={made} decayed={decayed} hours={hours}")
        }
        StoredFact::Pace(KnownPace { through, made, counts }) => {
            let PaceCounts { actions, errors, busy_hours } = counts;
            write!(
                line,
                "pace through={through} made={made} actions={actions} errors={errors} busy={busy_hours}"
            )
        }
    }
}

/// Writes a day's summary, whose line is dated at the day's first event.
fn write_summary(line: &mut String, day: &DaySummary) -> fmt::Result {
    write!(line, "summary date={} peak={}", day.date, day.peak)?;
    let Some([_, last]) = day.first_and_last() else { return Ok(()) };
    let DaySummary { active, longest, breaks, commands, turns, errors, busy_hours, curve, .. } =
        day;
    write!(line, " last={},{} active={active} longest={longest}", last.unix, last.utc_offset)?;
    write!(line, " breaks={breaks} commands={commands} turns={turns} errors={errors}")?;
    let (first_slot, scores) = curve.to_stored();
    write!(line, " busy={busy_hours} curve={first_slot},{}", list(scores))
}

/// Parses a `summary`, `scored`, `clock` or `pace` line. Returns `None` if it is damaged.
pub fn parse(kind: &str, at: Stamp, keys: Keys) -> Option<StoredFact> {
    Some(match kind {
        "summary" => StoredFact::Summary(parse_summary(date_near(at, keys, "date")?, at, keys)?),
        "scored" => StoredFact::Scoring(date_near(at, keys, "date")?, parse_scoring(keys)?),
        "clock" => StoredFact::BodyClock(parse_body_clock(date_near(at, keys, "through")?, keys)?),
        _ => StoredFact::Pace(parse_pace(date_near(at, keys, "through")?, keys)?),
    })
}

/// Reads a date that is near the line's own time. A line that spoke of a far date would be
/// remembered for longer than a replay reads back.
fn date_near(at: Stamp, keys: Keys, key: &str) -> Option<Day> {
    keys.date(key).filter(|date| date.days_since(Day::of(at.unix)).abs() <= 3)
}

fn parse_scoring(keys: Keys) -> Option<Scoring> {
    let [actions, errors] = keys.list::<f64>("shares")?.try_into().ok()?;
    let weights = PaceWeights { actions: actions.clamp(0.0, 1.0), errors: errors.clamp(0.0, 1.0) };
    Some(Scoring { pace_weights: weights, offset: keys.get("clock")? })
}

fn parse_body_clock(through: Day, keys: Keys) -> Option<KnownBodyClock> {
    let counters = keys.list("hours")?.try_into().ok()?;
    let clock = BodyClock { counters, decayed_on: keys.date("decayed") };
    Some(KnownBodyClock { through, made: keys.get("made")?, clock })
}

fn parse_pace(through: Day, keys: Keys) -> Option<KnownPace> {
    let counts = PaceCounts {
        actions: keys.get("actions")?,
        errors: keys.get("errors")?,
        busy_hours: keys.get("busy").filter(|&hours| hours > 0)?,
    };
    Some(KnownPace { through, made: keys.get("made")?, counts })
}

fn parse_summary(date: Day, first: Stamp, keys: Keys) -> Option<DaySummary> {
    let mut day = DaySummary::empty(date);
    day.stored_at = Some(first.unix);
    day.peak = MAX_SCORE.min(keys.get("peak")?);
    let Some(last) = keys.list::<i64>("last") else { return Some(day) };
    let [unix, offset] = last.try_into().ok()?;
    let utc_offset = offset.try_into().ok().filter(|offset| UTC_OFFSETS.contains(offset))?;
    day.include(first);
    day.include(Stamp { unix: unix.clamp(first.unix, first.unix + 2 * DAY), utc_offset });
    day.active = keys.get("active")?;
    day.longest = keys.get("longest")?;
    day.breaks = keys.get("breaks")?;
    day.commands = keys.get("commands")?;
    day.turns = keys.get("turns")?;
    day.errors = keys.get("errors")?;
    day.busy_hours = keys.get("busy")?;
    let curve = keys.list::<i8>("curve")?;
    let (&from, scores) = curve.split_first()?;
    let scores = &scores[..scores.len().min(3 * SLOTS_A_DAY as usize)];
    day.curve = Curve::from_stored(from.into(), scores);
    Some(day)
}
