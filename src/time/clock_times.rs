//! Times of day as people write them, and which half of the day they mean.

use anyhow::{Context, Result, bail, ensure};

use super::{DAY, HOUR, MINUTE, Seconds, split_range};

const HALF_A_DAY: Seconds = DAY / 2;
/// Before this hour it is night, which an hour has to be marked as.
const NIGHT_ENDS: Seconds = 6 * HOUR;

/// A time of day, in seconds from midnight, by the way in which it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockTime {
    /// With am or pm, or as noon or midnight.
    Named(Seconds),
    /// With a leading zero, or an hour that only the 24-hour clock has.
    TwentyFourHour(Seconds),
    /// From 1:00 to 12:59, with nothing to say which half of the day it is in.
    Bare(Seconds),
}

/// From one time of day to a later one. A night's end is beyond 24 hours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockRange {
    pub start: Seconds,
    pub end: Seconds,
}

impl ClockTime {
    /// Reads `14:00`, `14.00`, `1400`, `14h`, `9h30`, `9`, `2pm`, `3:45 p.m.`, `noon` or `midnight`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        match text.as_str() {
            "noon" | "midday" => return Some(Self::Named(HALF_A_DAY)),
            "midnight" => return Some(Self::Named(0)),
            _ => {}
        }
        let digits_end = text.rfind(|character: char| character.is_ascii_digit())? + 1;
        let (digits, suffix) = text.split_at(digits_end);
        let time = hours_and_minutes(digits)?;
        let is_on_either_clock = (HOUR..HALF_A_DAY + HOUR).contains(&time);
        match suffix.replace(['.', ' '], "").as_str() {
            "am" | "a" if is_on_either_clock => Some(Self::Named(time % HALF_A_DAY)),
            "pm" | "p" if is_on_either_clock => Some(Self::Named(time % HALF_A_DAY + HALF_A_DAY)),
            "" | "h" if is_on_either_clock && !digits.starts_with('0') => Some(Self::Bare(time)),
            "" | "h" => Some(Self::TwentyFourHour(time)),
            _ => None,
        }
    }

    /// Gives the time when there is nothing else to go by. A bare hour is never one of the night.
    pub fn by_daylight(self) -> Seconds {
        match self {
            Self::Bare(time) if time < NIGHT_ENDS => time + HALF_A_DAY,
            Self::Named(time) | Self::TwentyFourHour(time) | Self::Bare(time) => time % DAY,
        }
    }
}

fn hours_and_minutes(digits: &str) -> Option<Seconds> {
    let (hour, minute) = match digits.split_once([':', '.', 'h']) {
        Some(parts) => parts,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "00"),
    };
    if minute.len() != 2 {
        return None;
    }
    let hour = Seconds::from(hour.parse::<u8>().ok()?);
    let minute = Seconds::from(minute.parse::<u8>().ok().filter(|&minute| minute < 60)?);
    Some(hour * HOUR + minute * MINUTE).filter(|&time| time <= DAY)
}

impl ClockRange {
    /// Reads two times, such as `14:00-15:45`, `9 to 5` or `2-3pm`. One end says which half of the
    /// day the other is in.
    ///
    /// Fails if they are the same, or if one could mean the afternoon as well as the night.
    pub fn parse(text: &str) -> Result<Self> {
        let (from, to) = split_range(text)
            .find_map(|(from, to)| ClockTime::parse(from).zip(ClockTime::parse(to)))
            .with_context(|| format!("`{text}` is not two times such as 14:00-15:45"))?;
        ensure!(from != to, "`{text}` ends when it starts");
        let Some((start, end)) = halves_of_day(from, to) else {
            bail!("`{text}` could mean the afternoon or the night; add am or pm");
        };
        let length = if end - start == DAY { DAY } else { (end - start).rem_euclid(DAY) };
        ensure!(length > 0, "`{text}` ends when it starts");
        Ok(Self { start: start % DAY, end: start % DAY + length })
    }
}

/// Decides which half of the day each end is in, and gives both as times of day.
///
/// Returns `None` if an hour of the night would make as good sense as one of the afternoon.
fn halves_of_day(from: ClockTime, to: ClockTime) -> Option<(Seconds, Seconds)> {
    use ClockTime::{Bare, Named, TwentyFourHour};
    match (from, to) {
        (Bare(start), Named(end)) => Some((end - dial_distance(start, end), end)),
        (Bare(start), TwentyFourHour(end)) => {
            let could_be_afternoon = start < NIGHT_ENDS && start + HALF_A_DAY < end;
            if could_be_afternoon { None } else { Some((start, end)) }
        }
        (TwentyFourHour(start), Bare(end)) if start > HALF_A_DAY => {
            let could_be_afternoon = end < NIGHT_ENDS && start < end + HALF_A_DAY;
            if could_be_afternoon { None } else { Some((start, end)) }
        }
        (_, Bare(end)) => {
            let start = from.by_daylight();
            Some((start, start + dial_distance(start, end)))
        }
        (Named(start) | TwentyFourHour(start), Named(end) | TwentyFourHour(end)) => {
            Some((start, end))
        }
    }
    .map(|(start, end)| (start.rem_euclid(DAY), end))
}

/// Gives the time from one position of a clock's hands to the next time that they show another.
fn dial_distance(from: Seconds, to: Seconds) -> Seconds {
    (to - from - 1).rem_euclid(HALF_A_DAY) + 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::time::clock;

    #[track_caller]
    fn assert_means(meaning: &str, spellings: &[&str]) {
        for text in spellings {
            let range = ClockRange::parse(text).unwrap();
            assert_eq!(format!("{}-{}", clock(range.start), clock(range.end)), meaning, "{text}");
        }
    }

    #[test]
    fn each_usual_spelling_of_an_afternoon_is_read() {
        assert_means(
            "14:00-15:45",
            &[
                "14:00-15:45",
                "14:00 - 15:45",
                "14.00–15.45",
                "1400-1545",
                "14h-15h45",
                "14-15:45",
                "2pm-3:45pm",
                "2 P.M. to 3.45 p.m.",
                "2p until 3:45p",
                "2-3:45pm",
                "2pm-3:45",
            ],
        );
    }

    #[test]
    fn a_bare_hour_is_taken_by_daylight() {
        assert_means("14:00-15:00", &["2-3", "2:00-3:00", "2h-3h"]);
        assert_means("09:00-17:00", &["9-5", "09:00-5", "9am-5", "9-17"]);
        assert_means("12:00-13:00", &["12-1", "noon-1"]);
        assert_means("06:00-08:00", &["6-8"]);
    }

    #[test]
    fn a_leading_zero_means_the_24_hour_clock() {
        assert_means("02:00-03:00", &["02:00-03:00", "02-3", "2-03", "0200-0300"]);
        assert_means("09:00-29:00", &["9:00-05:00"]);
    }

    #[test]
    fn the_other_end_can_show_that_the_night_is_meant() {
        assert_means("22:00-26:00", &["10-2am", "10pm-2", "22-2"]);
        assert_means("23:00-24:00", &["11-midnight", "23-24"]);
        assert_means("05:00-13:00", &["5-13"]);
        assert_means("19:00-32:00", &["19:00-8:00"]);
        assert_means("00:00-24:00", &["0-24"]);
    }

    #[test]
    fn what_could_be_afternoon_or_night_is_refused() {
        for text in ["2-15", "14-3", "1:30-17:00"] {
            assert!(ClockRange::parse(text).unwrap_err().to_string().contains("add am or pm"));
        }
    }

    #[test]
    fn what_is_no_range_is_refused() {
        let texts =
            ["", "9", "9-9", "2pm-14", "14:60-15", "25-26", "0pm-1pm", "13pm-2", "1.5-2", "9x-10"];
        for text in texts {
            assert!(ClockRange::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_range_starts_within_its_day_and_lasts_a_day_at_most(
            text in "[0-9]{1,2}(:[0-5]0)?([ap]m)?-[0-9]{1,2}(:[0-5]0)?([ap]m)?|[0-9.hé -]{0,7}"
        ) {
            if let Ok(ClockRange { start, end }) = ClockRange::parse(&text) {
                prop_assert!((0..DAY).contains(&start) && (1..=DAY).contains(&(end - start)));
            }
        }
    }
}
