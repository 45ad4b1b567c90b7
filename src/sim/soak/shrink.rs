//! Cuts a failing scenario down to one that still fails in the same way.

use std::ops::Range;

/// A life opens with its seed, its zone, its start and `audit`, which are never dropped.
const OPENING_LINES: usize = 4;
const MAX_LINES_TRIED: usize = 30_000;

/// Drops ever smaller runs of lines, for as long as `fails` holds. Waits are kept at first, so
/// that what remains happens when it did.
pub fn shrink(mut lines: Vec<String>, mut fails: impl FnMut(&[String]) -> bool) -> Vec<String> {
    // Most failures owe nothing to earlier days, and a short tail is much the quickest to try.
    let tails = std::iter::successors(Some(8), |length| Some(length * 2))
        .take_while(|&length| length < lines.len());
    let mut candidates = tails
        .map(|tail| with_waits_joined(without(&lines, OPENING_LINES..lines.len() - tail, true)));
    lines = candidates.find(|candidate| fails(candidate)).unwrap_or(lines.clone());

    let mut lines_tried = 0;
    for keep_waits in [true, false] {
        let mut size = lines.len();
        while size > 0 {
            let length = lines.len();
            let mut end = length;
            while end > OPENING_LINES {
                let dropped = end.saturating_sub(size).max(OPENING_LINES)..end;
                let candidate = without(&lines, dropped.clone(), keep_waits);
                // A failure that needs weeks to set up is reported long, rather than never.
                if candidate.len() < lines.len() && lines_tried < MAX_LINES_TRIED {
                    lines_tried += candidate.len();
                    if fails(&candidate) {
                        lines = candidate;
                    }
                }
                end = dropped.start;
            }
            lines = with_waits_joined(lines);
            // At the smallest size, one removal can make another possible.
            size = if size == 1 && lines.len() < length { 1 } else { size.min(lines.len()) / 2 };
        }
    }
    lines
}

fn without(lines: &[String], dropped: Range<usize>, keep_waits: bool) -> Vec<String> {
    let mut kept = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if !dropped.contains(&index) || keep_waits && wait(line).is_some() {
            kept.push(line.clone());
        }
    }
    kept
}

fn with_waits_joined(mut lines: Vec<String>) -> Vec<String> {
    lines.dedup_by(|later, earlier| {
        let Some((first, second)) = wait(earlier).zip(wait(later)) else { return false };
        *earlier = format!("wait {}s", first + second);
        true
    });
    lines
}

/// Reads the seconds of a `wait` line. Returns `None` for any other line.
fn wait(line: &str) -> Option<i64> {
    line.strip_prefix("wait ")?.strip_suffix('s')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_culprits_and_the_time_between_them_are_left() {
        let steps = (0..200).flat_map(|n| [format!("shell {n}"), "wait 10s".into()]);
        let lines = ["a", "b", "c", "d"].map(String::from).into_iter().chain(steps).collect();
        let fails = |lines: &[String]| {
            let between =
                lines.iter().skip_while(|it| *it != "shell 17").take_while(|it| *it != "shell 150");
            lines.contains(&"shell 150".into())
                && between.filter_map(|it| wait(it)).sum::<i64>() == 1330
        };
        assert_eq!(
            shrink(lines, fails),
            ["a", "b", "c", "d", "shell 17", "wait 1330s", "shell 150"]
        );
    }
}
