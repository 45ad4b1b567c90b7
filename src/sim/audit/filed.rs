//! What the `history`, `chrono` and `pace` files say. Faults and scenarios write to them,
//! so the model starts from what they hold, and each new day is checked as it is filed.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::path::Path;

use serde_json::Value;

use super::model::Record;

pub fn peaks(state: &Path) -> BTreeMap<i64, i64> {
    let mut peaks: BTreeMap<i64, i64> = BTreeMap::new();
    for line in text_of(&state.join("history")).lines() {
        let numbers: Option<Vec<i64>> = line.split_whitespace().map(|it| it.parse().ok()).collect();
        if let Some(&[date, peak]) = numbers.as_deref() {
            let known = peaks.entry(date).or_default();
            *known = peak.min(100).max(*known);
        }
    }
    peaks
}

pub fn records(state: &Path) -> BTreeMap<i64, Record> {
    let text = text_of(&state.join("v1/pace"));
    let file: Value =
        serde_json::from_str(text.lines().nth(1).unwrap_or_default()).unwrap_or_default();
    let record = |(date, day): (&String, &Value)| {
        let count = |name: &str| day["counts"][name].as_i64();
        let share = |name: &str| day["shares"][name].as_f64().unwrap_or(1.0);
        let record = Record {
            actions: count("actions")?,
            errors: count("errors")?,
            busy_hours: count("busy_hours")?,
            shares: [share("actions"), share("errors")],
            seconds_off: day["time_off"].as_i64().unwrap_or(0),
        };
        Some((date.parse().ok()?, record))
    };
    file["days"].as_object().into_iter().flatten().filter_map(record).collect()
}

/// In whole hours.
pub fn body_clock_offset(state: &Path) -> i64 {
    let text = text_of(&state.join("chrono"));
    let hours = text.lines().find_map(|line| line.strip_prefix("hours=")).unwrap_or_default();
    let counters: Option<Vec<f64>> = hours.split(',').map(|it| it.parse().ok()).collect();
    let counters = counters.filter(|it| it.len() == 24).unwrap_or_default();

    let along = |axis: fn(f64) -> f64| -> f64 {
        let angles = (0..24).map(|hour| f64::from(hour) * TAU / 24.0);
        counters.iter().zip(angles).map(|(count, angle)| count * axis(angle)).sum()
    };
    let (x, y, total) = (along(libm::cos), along(libm::sin), counters.iter().sum::<f64>());
    if total < 640.0 || !(0.15..=0.9).contains(&(libm::hypot(x, y) / total)) {
        return 0;
    }
    let centre_minute = (libm::round(libm::atan2(y, x) / TAU * 1440.0) as i64).rem_euclid(1440);
    let minutes_late = centre_minute - (14 * 60 + 30);
    minutes_late.signum() * ((minutes_late.abs() + 29) / 60)
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into()
}
