//! The page that `canary chrono` prints.

use super::glyphs::Glyphs;
use crate::fatigue::{BodyClock, NoOffsetReason, Rhythm, TROUGH_HOURS};

const AXIS: &str = "0     6     12    18";

/// Draws the hours of activity, and the offset that follows from them. `set_offset` is the value of
/// `CANARY_CHRONO_OFFSET`.
pub fn draw_body_clock(clock: &BodyClock, set_offset: Option<i32>, ascii: bool) -> String {
    let rhythm = clock.rhythm();
    let mut rows = vec![sparkline(&clock.counters, Glyphs::of(ascii)), AXIS.into(), String::new()];
    // A centre means nothing when the hours cancel out.
    if rhythm.r >= 0.005 {
        let minute = rhythm.centre_minute;
        rows.push(format!("centre  {:02}:{:02}", minute / 60, minute % 60));
    }
    if rhythm.total > 0 {
        rows.push(format!("R       {:.2}", rhythm.r));
    }
    let (offset, source) = match (set_offset, rhythm.offset()) {
        (Some(offset), _) => (offset, "set by CANARY_CHRONO_OFFSET".into()),
        (None, Ok(offset)) => (offset, "learned".into()),
        (None, Err(reason)) => (0, missing_evidence(reason, &rhythm)),
    };
    let [from, to] = TROUGH_HOURS.map(|hour| (hour + i64::from(offset)).rem_euclid(24));
    rows.push(format!("offset  {offset:+} h, {source}"));
    rows.push(format!("trough  {from:02}:00-{to:02}:00\n"));
    rows.join("\n")
}

fn sparkline(counters: &[u32; 24], glyphs: &Glyphs) -> String {
    let tallest = counters.iter().copied().fold(1, u32::max);
    let mut line = String::new();
    for &counter in counters {
        let height = (u64::from(counter) * 8).div_ceil(tallest.into());
        line.push(glyphs.bars[height as usize]);
    }
    line
}

fn missing_evidence(reason: NoOffsetReason, rhythm: &Rhythm) -> String {
    match reason {
        NoOffsetReason::LittleEvidence => format!(
            "not enough evidence yet: {} of {}, about a working week",
            rhythm.total,
            Rhythm::MIN_TOTAL
        ),
        NoOffsetReason::Scattered => {
            format!("the hours are too scattered: R is under {}", Rhythm::MIN_R)
        }
        NoOffsetReason::Narrow => {
            format!("the hours are too few to be a day: R is over {}", Rhythm::MAX_R)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(hours: std::ops::Range<usize>, counter: u32, set_offset: Option<i32>) -> String {
        let mut clock = BodyClock::default();
        clock.counters[hours].fill(counter);
        draw_body_clock(&clock, set_offset, true)
    }

    #[test]
    fn a_learned_clock_shows_its_centre_and_its_moved_trough() {
        let figures = "centre  19:30\nR       0.83\noffset  +5 h, learned\ntrough  07:00-09:00\n";
        assert_eq!(
            page(16..24, 80, None),
            format!("................########\n{AXIS}\n\n{figures}")
        );
        assert!(page(16..24, 80, Some(-3)).ends_with("OFFSET\ntrough  23:00-01:00\n"));
    }

    #[test]
    fn a_doubtful_clock_says_what_is_missing_and_shows_no_figure_that_means_nothing() {
        assert!(
            page(0..0, 0, None).contains("\n\noffset  +0 h, not enough evidence yet: 0 of 640")
        );
        assert!(
            page(0..24, 99, None)
                .contains("\n\nR       0.00\noffset  +0 h, the hours are too scattered")
        );
        assert!(page(9..10, 999, None).contains("too few to be a day"));
    }
}
