//! Lengths of time as people write them.

use anyhow::{Context, Result};

use super::{DAY, HOUR, MINUTE, Seconds};
use crate::text::unquoted;

const MAX_DURATION: Seconds = 36_500 * DAY;

/// Reads a length such as `90s`, `1h30m`, `1h30`, `1.5 hours` or `2 days`.
///
/// Fails on a number with no unit, and on more than a hundred years.
pub fn parse_duration(text: &str) -> Result<Seconds> {
    total_of(&unquoted(text).to_lowercase())
        .with_context(|| format!("`{text}` is not a duration such as 90s, 5m, 1h30m or 2d"))
}

fn total_of(text: &str) -> Option<Seconds> {
    let mut rest = text.trim();
    let mut total = 0.0;
    let mut last_unit = None;
    loop {
        let (number, after) = split_while(rest, |character| "0123456789.,".contains(character));
        let (word, after) = split_while(after, char::is_alphabetic);
        let unit = match word {
            // The minutes of 1h30 need no name.
            "" if last_unit == Some(HOUR) && number.len() == 2 => MINUTE,
            _ => unit_named(word)?,
        };
        total += number.replace(',', ".").parse::<f64>().ok()? * unit as f64;
        last_unit = Some(unit);
        rest = after.trim_start_matches(',').trim_start().trim_start_matches("and ");
        if rest.is_empty() {
            return Some(total.round() as Seconds).filter(|&total| total <= MAX_DURATION);
        }
    }
}

/// Splits off the characters at the start that pass the test, and the spaces after them.
fn split_while(text: &str, test: fn(char) -> bool) -> (&str, &str) {
    let (start, rest) =
        text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()));
    (start, rest.trim_start())
}

fn unit_named(word: &str) -> Option<Seconds> {
    match word {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1),
        "m" | "mn" | "min" | "mins" | "minute" | "minutes" => Some(MINUTE),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(HOUR),
        "d" | "day" | "days" => Some(DAY),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_usual_spelling_of_ninety_minutes_is_read() {
        for text in [
            "90m",
            "90min",
            "90 Minutes",
            "1h30",
            "1h30m",
            "1 h 30 min",
            "1 hour and 30 minutes",
            "1 hr, 30 mins",
            "1.5h",
            "1,5 hours",
            "5400s",
        ] {
            assert_eq!(parse_duration(text).unwrap(), 90 * MINUTE, "{text}");
        }
    }

    #[test]
    fn what_is_no_length_is_refused() {
        for text in
            ["", "5", "m", "-5m", "1.5.h", "5é", "99999d", "1h3", "5m30", "1:30", "2 months"]
        {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_duration_is_the_sum_of_its_pieces_however_it_is_spaced_or_cased(
            pieces in prop::collection::vec((0..999i64, 0..8usize, " ?"), 1..5)
        ) {
            let text: String = pieces.iter().map(|(n, unit, gap)| format!("{gap}{n}{}", &"smhdSMHD"[*unit..=*unit])).collect();
            let total: Seconds = pieces.iter().map(|(n, unit, _)| n * [1, MINUTE, HOUR, DAY][unit % 4]).sum();
            prop_assert_eq!(parse_duration(&text).unwrap(), total);
        }

        #[test]
        fn any_other_text_is_refused_or_within_the_limit(text in "[0-9 dhé',.-]{0,14}") {
            prop_assert!((0..=MAX_DURATION).contains(&parse_duration(&text).unwrap_or(0)));
        }
    }
}
