//! Turns an idle time into the time of an input, unless that could be false.

use std::time::Duration;

use crate::os::Clocks;
use crate::time::UnixTime;

/// Beyond this many milliseconds, the machine has slept or its clock has been set.
const MAX_DRIFT: u64 = 5000;

/// Says when input last came, if that was since the desktop was asked `before`.
///
/// Returns `None` across a suspend. An idle time stands still during one, so counting it back would
/// put the evening's input at dawn.
pub fn new_input(idle: Duration, before: Option<Clocks>, now: Clocks) -> Option<UnixTime> {
    let idle = i64::try_from(idle.as_millis()).ok()?;
    let is_new = before.is_none_or(|before| {
        let awake = now.awake - before.awake;
        idle <= awake && awake.abs_diff(now.wall - before.wall) <= MAX_DRIFT
    });
    if !is_new || idle > now.wall {
        return None;
    }
    Some((now.wall - idle) / 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: Clocks = Clocks { wall: 1_000_000_000, awake: 50_000 };

    fn after(wall: i64, awake: i64, idle: u64) -> Option<UnixTime> {
        let now = Clocks { wall: BEFORE.wall + wall * 1000, awake: BEFORE.awake + awake * 1000 };
        new_input(Duration::from_secs(idle), Some(BEFORE), now).map(|time| time - 1_000_000)
    }

    #[test]
    fn input_is_dated_when_it_came_and_told_once() {
        assert_eq!(
            [0, 45, 60, 61].map(|idle| after(60, 60, idle)),
            [Some(60), Some(15), Some(0), None]
        );
    }

    #[test]
    fn nothing_is_dated_across_a_suspend_a_reboot_or_a_jump_of_the_clock() {
        assert_eq!([after(30_000, 10, 4), after(600, -40, 0), after(-3600, 10, 0)], [None; 3]);
        assert_eq!([after(15, 10, 0), after(16, 10, 0)], [Some(15), None]);
    }

    #[test]
    fn a_first_answer_is_believed_unless_it_is_absurd() {
        let first = |seconds| new_input(Duration::from_secs(seconds), None, BEFORE);
        assert_eq!([900, 1_000_001, u64::MAX].map(first), [Some(999_100), None, None]);
    }
}
