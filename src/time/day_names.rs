//! Days as people name them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use chrono::{Datelike, Month, NaiveDate, Weekday};

use super::{Day, split_range};
use crate::text::unquoted;

impl Day {
    /// Reads a date, `today`, `yesterday`, `3 days ago` or a weekday. A weekday, or a date with no
    /// year, is the latest one up to `today`.
    ///
    /// Fails on a date such as `03/02/2026`, which is two different days in two countries.
    pub fn parse(text: &str, today: Self) -> Result<Self> {
        parse_up_to(text, today, today)
    }

    /// Reads one day, or a run such as `mon..fri` or `3 aug to 14 aug`.
    pub fn parse_run(text: &str, today: Self) -> Result<RangeInclusive<Self>> {
        let one_day = Self::parse(text, today);
        if one_day.is_err() {
            for (first, last) in split_range(unquoted(text.trim())) {
                if let Ok(last) = Self::parse(last, today)
                    && let Ok(first) = parse_up_to(first, today, last)
                {
                    ensure!(first <= last, "{text} ends before it starts");
                    return Ok(first..=last);
                }
            }
        }
        one_day.map(|day| day..=day)
    }
}

/// Takes any start of a weekday's name, from three letters on.
pub fn weekday_named(word: &str) -> Option<Weekday> {
    const NAMES: [&str; 7] =
        ["mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"];
    let word = word.trim().trim_end_matches('.');
    if word == "weds" {
        return Some(Weekday::Wed);
    }
    let index = NAMES.iter().position(|name| word.len() >= 3 && name.starts_with(word))?;
    Weekday::try_from(index as u8).ok()
}

/// Reads the name of a day. `latest` is the last day that a weekday, or a date with no year, can
/// be.
fn parse_up_to(text: &str, today: Day, latest: Day) -> Result<Day> {
    let lower_case = unquoted(text.trim()).to_lowercase();
    let words: Vec<&str> =
        lower_case.split([' ', ',', '-', '/', '.']).filter(|word| !word.is_empty()).collect();
    let day = match words[..] {
        ["today"] => Some(today),
        ["yesterday"] => Some(today.plus(-1)),
        [count, "day" | "days", "ago"] => {
            count.parse::<u16>().ok().map(|count| today.plus(-i32::from(count)))
        }
        ["last", name] => latest_weekday(name, latest.min(today.plus(-1))),
        [digits] if digits.len() == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            date_of(&digits[..4], &digits[4..6], &digits[6..], latest)
        }
        [name] => latest_weekday(name, latest),
        // canary's own messages name a day as Mon 9 Mar.
        [name, _, _, ..] if weekday_named(name).is_some() => {
            date_in(&words[1..], latest)?.filter(|day| Some(day.weekday()) == weekday_named(name))
        }
        _ => date_in(&words, latest)?,
    };
    day.filter(|day| day.is_plausible())
        .with_context(|| format!("{text} is not a date such as {today}, yesterday or a weekday"))
}

fn latest_weekday(name: &str, latest: Day) -> Option<Day> {
    let days_since = latest.weekday().days_since(weekday_named(name)?);
    Some(latest.plus(-(days_since as i32)))
}

fn date_in(words: &[&str], latest: Day) -> Result<Option<Day>> {
    let (first, second, year) = match *words {
        [year, month, day] if year.len() == 4 && year.parse::<u16>().is_ok() => {
            return Ok(date_of(year, month, day, latest));
        }
        [first, second, year] if year.len() == 4 => (first, second, year),
        // Two numbers alone could as well be two hours.
        [first, second] if words.concat().contains(char::is_alphabetic) => (first, second, ""),
        _ => return Ok(None),
    };
    match (date_of(year, second, first, latest), date_of(year, first, second, latest)) {
        (Some(one), Some(other)) if one != other => {
            bail!("that could be {one} or {other}; write one of those")
        }
        (one, other) => Ok(one.or(other)),
    }
}

/// Reads a date from its parts. An empty year stands for the latest one that has this date.
fn date_of(year: &str, month: &str, day: &str, latest: Day) -> Option<Day> {
    let month = match month.parse::<Month>() {
        Ok(named) => named.number_from_month(),
        Err(_) if month == "sept" => Month::September.number_from_month(),
        Err(_) => month.parse().ok()?,
    };
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending));
    let day = digits.unwrap_or(day).parse().ok()?;
    if !year.is_empty() {
        return NaiveDate::from_ymd_opt(year.parse().ok()?, month, day).map(Day::from);
    }
    let this_year = latest.to_date().year();
    let dates =
        (this_year - 4..=this_year).filter_map(|year| NaiveDate::from_ymd_opt(year, month, day));
    dates.map(Day::from).rfind(|&date| date <= latest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Wednesday, 11 March 2026.
    const TODAY: Day = Day(20_523);

    fn run(text: &str) -> String {
        let run = Day::parse_run(text, TODAY).unwrap();
        format!("{} {}", run.start(), run.end())
    }

    #[test]
    fn each_usual_name_of_a_day_is_read() {
        for text in [
            "2026-03-10",
            "2026/03/10",
            "2026.3.10",
            "20260310",
            "10 Mar",
            "March 10th, 2026",
            "Tue 10 Mar",
            "Yesterday",
            "1 day ago",
            "tue",
            "tues",
            "'last Tuesday'",
        ] {
            assert_eq!(Day::parse(text, TODAY).unwrap(), TODAY.plus(-1), "{text}");
        }
    }

    #[test]
    fn a_name_with_no_year_is_the_latest_such_day() {
        let names = ["weds", "last wed", "thurs", "25 dec", "9 sept", "1 september", "29 feb"];
        assert_eq!(
            names.map(|text| Day::parse(text, TODAY).unwrap().to_string()).join(" "),
            "2026-03-11 2026-03-04 2026-03-05 2025-12-25 2025-09-09 2025-09-01 2024-02-29"
        );
    }

    #[test]
    fn a_date_that_two_countries_read_differently_is_refused() {
        let error = Day::parse("03/02/2026", TODAY).unwrap_err().to_string();
        assert!(error.contains("2026-02-03 or 2026-03-02"), "{error}");
    }

    #[test]
    fn what_names_no_day_is_refused() {
        for text in ["", "soon", "mo", "2026-02-30", "10/3/26", "2-15", "Mon 10 Mar", "1900-01-01"]
        {
            assert!(Day::parse_run(text, TODAY).is_err(), "{text}");
        }
    }

    #[test]
    fn a_run_begins_on_the_latest_such_day_before_its_end() {
        for text in ["mon..fri", "mon-fri", "2 mar to 6 mar", "2026-03-02..2026-03-06"] {
            assert_eq!(run(text), "2026-03-02 2026-03-06", "{text}");
        }
        assert_eq!(run("24 dec..2 jan"), "2025-12-24 2026-01-02");
    }

    #[test]
    fn a_run_that_goes_backwards_is_refused() {
        let error = Day::parse_run("today..yesterday", TODAY).unwrap_err();
        assert!(error.to_string().contains("ends before it starts"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_date_survives_a_round_trip(day in 0..2_900_000) {
            prop_assert_eq!(Day::parse(&format!(" {} ", Day(day)), Day(0)).unwrap(), Day(day));
        }

        #[test]
        fn any_run_that_is_taken_goes_forwards(text in "([0-9é]{0,4}|mar|fri|ago)([ ./-]{1,2}([0-9]{1,4}|mar|fri|days)){0,5}") {
            prop_assert!(Day::parse_run(&text, TODAY).iter().all(|run| run.start() <= run.end()));
        }
    }
}
