//! Instants, local days and zones. Nothing here reads a clock.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate};
use serde::{Deserialize, Serialize};
use tz::TimeZoneSettings;

use crate::text::unquoted;

pub type Seconds = i64;
/// Seconds since 1970-01-01 00:00 UTC.
pub type UnixTime = i64;

pub const MINUTE: Seconds = 60;
pub const HOUR: Seconds = 60 * MINUTE;
pub const DAY: Seconds = 24 * HOUR;

/// Times from outside are held to 1970..=9999, so that arithmetic on them cannot overflow.
pub const PLAUSIBLE_TIMES: RangeInclusive<UnixTime> = 0..=253_402_000_000;
/// The widest offsets from UTC that RFC 3339 can write.
pub const UTC_OFFSETS: RangeInclusive<i32> = -86_399..=86_399;

const MAX_DURATION: Seconds = 36_500 * DAY;

/// Until this hour, the small hours belong to the evening before.
pub const DAY_TURNS_AT: Seconds = 4 * HOUR;

/// A local date, as days since 1970-01-01.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize)]
pub struct Day(pub i32);

impl Day {
    /// A date, `today`, `yesterday`, or a weekday's name for the latest such day.
    pub fn parse(text: &str, today: Self) -> Result<Self> {
        let days_since = |weekday| today.to_date().weekday().days_since(weekday) as i32;
        let day = match text.trim().to_lowercase().as_str() {
            "today" => Some(today),
            "yesterday" => Some(today.plus(-1)),
            text => {
                text.parse().map_or(Self::from_date(text), |it| Some(today.plus(-days_since(it))))
            }
        };
        day.with_context(|| format!("{text} is not a date such as {today}, yesterday or a weekday"))
    }

    /// From `2026-03-09`.
    pub fn from_date(text: &str) -> Option<Self> {
        let date = Self(text.parse::<NaiveDate>().ok()?.to_epoch_days());
        PLAUSIBLE_TIMES.contains(&date.next().start()).then_some(date)
    }

    /// The date in UTC.
    pub fn of(time: UnixTime) -> Self {
        Self(time.div_euclid(DAY) as i32)
    }

    /// Its first second in UTC.
    pub fn start(self) -> UnixTime {
        UnixTime::from(self.0) * DAY
    }

    /// This date, `last` and those between.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.0..=last.0).map(Self)
    }

    pub fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days))
    }

    pub fn as_text<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }

    pub fn next(self) -> Self {
        self.plus(1)
    }

    pub fn to_date(self) -> NaiveDate {
        NaiveDate::from_epoch_days(self.0).unwrap_or_default()
    }

    /// The Monday on or before it.
    pub fn monday(self) -> Self {
        Self(self.0 - (self.0 + 3).rem_euclid(7))
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        i64::from(self.0) - i64::from(earlier.0)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.to_date().fmt(out)
    }
}

/// An instant, with the offset that the person's wall clock had at the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    pub unix: UnixTime,
    pub utc_offset: i32,
}

impl Stamp {
    pub fn hour(self) -> usize {
        (self.wall_clock().rem_euclid(DAY) / HOUR) as usize
    }

    /// When the wall clock last showed a whole hour.
    pub fn start_of_the_hour(self) -> UnixTime {
        self.unix - self.wall_clock().rem_euclid(HOUR)
    }

    /// The day that someone who woke at this instant would be starting.
    pub fn waking_day(self) -> Day {
        self.date_before(DAY_TURNS_AT)
    }

    /// The date that the wall clock showed this long before.
    pub fn date_before(self, seconds: Seconds) -> Day {
        Day::of(self.wall_clock() - seconds)
    }

    /// By the wall clock, from the hour at which `day` began.
    pub fn since_the_turn_of(self, day: Day) -> Seconds {
        self.wall_clock() - DAY_TURNS_AT - Seconds::from(day.0) * DAY
    }

    pub fn to_datetime(self) -> DateTime<FixedOffset> {
        let offset = FixedOffset::east_opt(self.utc_offset).expect("a zone checks its offsets");
        let utc = DateTime::from_timestamp(self.unix, 0).expect("times are checked on entry");
        utc.with_timezone(&offset)
    }

    /// As `09:00`.
    pub fn clock(self) -> String {
        self.to_datetime().format("%H:%M").to_string()
    }

    fn wall_clock(self) -> Seconds {
        self.unix + Seconds::from(self.utc_offset)
    }
}

impl Serialize for Stamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_datetime().to_rfc3339())
    }
}

pub fn parse_duration(text: &str) -> Result<Seconds> {
    let piece = |piece: &str| {
        let (count, unit) = piece.split_at_checked(piece.len() - 1)?;
        let units = [("s", 1), ("m", MINUTE), ("h", HOUR), ("d", DAY)];
        let (_, seconds) = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
        let count: f64 = count.trim().parse().ok().filter(|&count| count >= 0.0)?;
        Some((count * seconds as f64).round() as Seconds)
    };
    let pieces = unquoted(text).split_inclusive(char::is_alphabetic).map(piece);
    match pieces.reduce(|total, it| total?.checked_add(it?)) {
        Some(Some(total @ ..=MAX_DURATION)) => Ok(total),
        _ => bail!("`{text}` is not a duration such as 90s, 5m, 1h30m or 2d"),
    }
}

/// As `5 min` or `1 h 30 min`.
pub fn span(seconds: Seconds) -> String {
    match (seconds / HOUR, seconds % HOUR / MINUTE) {
        (0, minutes) => format!("{minutes} min"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// Rounded up, so that a forecast has come true by then.
pub fn span_at_most(seconds: Seconds) -> String {
    span(seconds + MINUTE - 1)
}

/// From `14:00`, `9`, `2pm` or `3:45 pm`, in lower case.
pub fn time_of_day(text: &str) -> Option<Seconds> {
    let text = text.trim();
    let half = [("am", 0), ("pm", 12)].into_iter().find(|(name, _)| text.ends_with(name));
    let digits = if half.is_some() { text[..text.len() - 2].trim_end() } else { text };
    let (hour, minute) = digits.split_once([':', '.']).unwrap_or((digits, "00"));
    let hour = Seconds::from(hour.parse::<u8>().ok()?);
    let minute = minute.parse::<u8>().ok().filter(|&it| it < 60 && minute.len() == 2)?;
    let hour = match half {
        Some((_, base)) => (1..=12).contains(&hour).then_some(hour % 12 + base)?,
        None => hour,
    };
    Some(hour * HOUR + Seconds::from(minute) * MINUTE).filter(|&time| time <= DAY)
}

/// A time of day, as `09:00`.
pub fn clock(time_of_day: Seconds) -> String {
    format!("{:02}:{:02}", time_of_day / HOUR, time_of_day % HOUR / MINUTE)
}

pub fn parse_rfc3339(text: &str) -> Option<UnixTime> {
    let time = DateTime::parse_from_rfc3339(text).ok()?.timestamp();
    PLAUSIBLE_TIMES.contains(&time).then_some(time)
}

#[derive(Clone, Debug)]
pub struct Zone(tz::TimeZone);

impl Zone {
    pub fn utc() -> Self {
        Self(tz::TimeZone::utc())
    }

    /// One that never changes its clocks.
    pub fn fixed(utc_offset: i32) -> Self {
        tz::TimeZone::fixed(utc_offset).map_or(Self::utc(), Self)
    }

    /// Loads a zone by any name that `TZ` may hold.
    pub fn named(name: &str) -> Option<Self> {
        Self::named_in(name, None)
    }

    /// `folder` is what `TZDIR` names.
    pub fn named_in(name: &str, folder: Option<&str>) -> Option<Self> {
        let folders =
            folder.as_ref().map_or(TimeZoneSettings::DEFAULT_DIRECTORIES, std::slice::from_ref);
        let settings = TimeZoneSettings::new(folders, TimeZoneSettings::DEFAULT_READ_FILE_FN);
        let name = name.strip_prefix(':').unwrap_or(name);
        // Summer time with no dates, as in CET-1CEST, takes those of the United States.
        let with_usual_dates = |_| settings.parse_posix_tz(&format!("{name},M3.2.0,M11.1.0"));
        settings.parse_posix_tz(name).or_else(with_usual_dates).ok().map(Self)
    }

    pub fn stamp(&self, unix: UnixTime) -> Stamp {
        let zone = self.0.as_ref();
        // A file with no rule for the future, such as those under right/, stays as it ends.
        let last =
            || zone.local_time_types().get(zone.transitions().last()?.local_time_type_index());
        let offset = zone.find_local_time_type(unix).ok().or_else(last).map(|it| it.ut_offset());
        Stamp { unix, utc_offset: offset.filter(|it| UTC_OFFSETS.contains(it)).unwrap_or(0) }
    }

    /// When the wall clock shows this time of day, on that date; an hour on if the zone skips it.
    pub fn time_on(&self, date: Day, time_of_day: Seconds) -> Stamp {
        let wall_clock = date.start() + time_of_day;
        let before = wall_clock - Seconds::from(self.stamp(wall_clock - DAY).utc_offset);
        let exact =
            DateTime::from_timestamp(wall_clock, 0).and_then(|it| self.instant_of(it.naive_utc()));
        self.stamp(exact.unwrap_or(before))
    }

    /// The first instant at which the wall clock shows this time; none if the zone skips it.
    pub fn instant_of(&self, wall_clock: chrono::NaiveDateTime) -> Option<UnixTime> {
        let wall_clock = wall_clock.and_utc().timestamp();
        [-DAY, DAY]
            .into_iter()
            .map(|side| wall_clock - Seconds::from(self.stamp(wall_clock + side).utc_offset))
            .find(|&unix| self.stamp(unix).wall_clock() == wall_clock)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn in_rome(wall_clock: &str) -> Option<String> {
        let rome = Zone::named("Europe/Rome").unwrap();
        let unix = rome.instant_of(wall_clock.parse().unwrap())?;
        Some(rome.stamp(unix).to_datetime().to_rfc3339())
    }

    #[test]
    fn durations_add_their_pieces() {
        let parsed =
            ["90s", "5M", "1h30m", "2d 1h", "0s", "1.5h"].map(|it| parse_duration(it).unwrap());
        assert_eq!(parsed, [90, 300, 5400, 49 * HOUR, 0, 5400]);
        let junk = ["", "5", "m", "-5m", "1.5.h", "5é", "99999d"];
        assert!(junk.iter().all(|it| parse_duration(it).is_err()));
    }

    #[test]
    fn the_small_hours_belong_to_the_evening_before() {
        let day_at = |unix| Stamp { unix, utc_offset: 3600 }.waking_day();
        assert_eq!(day_at(10 * DAY + 3 * HOUR - 1), Day(9));
        assert_eq!(day_at(10 * DAY + 3 * HOUR), Day(10));
    }

    #[test]
    fn a_skipped_wall_clock_time_has_no_instant_and_a_repeated_one_takes_the_first() {
        assert_eq!(in_rome("2026-03-29T02:30:00"), None);
        assert_eq!(in_rome("2026-03-29T03:00:00").unwrap(), "2026-03-29T03:00:00+02:00");
        assert_eq!(in_rome("2026-10-25T02:30:00").unwrap(), "2026-10-25T02:30:00+02:00");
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
        fn any_other_text_is_refused_or_within_the_limit(text in "[0-9 dhé'-]{0,14}") {
            prop_assert!((0..=MAX_DURATION).contains(&parse_duration(&text).unwrap_or(0)));
        }

        #[test]
        fn a_date_survives_a_round_trip(day in 0..2_900_000) {
            prop_assert_eq!(Day::parse(&format!(" {} ", Day(day)), Day(0)).unwrap(), Day(day));
        }
    }
}
