//! A made-up day, scored by the real model, for showing each band.

use super::{Band, Fold, Reading, Rules};
use crate::hours::{Actions, Counts, Step, WakingDay};
use crate::time::{HOUR, MINUTE, Seconds, Stamp};

const BETWEEN_PROMPTS: Seconds = 2 * MINUTE;

/// Someone sends a prompt every two minutes from 08:00, until the middle of `band`, and then
/// stops. The reading is taken `idle` seconds later.
pub fn example_day(band: Band, idle: Seconds) -> Reading {
    let middle = band.scores().start().midpoint(*band.scores().end());
    let at = Stamp { unix: 8 * HOUR + BETWEEN_PROMPTS, utc_offset: 0 };
    let counts = Counts { turns: 1, ..Counts::default() };
    let actions = Actions { counts, is_human: true, ..Actions::default() };
    let mut step = Step { at, day: WakingDay::first(at), worked_seconds: 0, actions };
    let mut fold = Fold::new(Rules::default());
    while fold.add_step(&step).score < middle {
        step.at.unix += BETWEEN_PROMPTS;
        step.day.last_active = step.at.unix;
        step.worked_seconds = BETWEEN_PROMPTS as u32;
    }
    fold.reading(Stamp { unix: step.at.unix + idle, ..at })
}
