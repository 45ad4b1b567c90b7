//! What the `history` and `chrono` files say. Faults and scenarios write to them, so the model
//! starts from what they hold, and each new peak is checked as it is filed.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::path::Path;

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
