//! Instants, local days and zones. Nothing here reads a clock.

mod clock_times;
mod day_names;
mod lengths;

use std::fmt;
use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};
use tz::TimeZoneSettings;

pub use self::clock_times::{ClockRange, ClockTime};
pub use self::day_names::weekday_named;
pub use self::lengths::parse_duration;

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

/// Until this hour, the small hours belong to the evening before.
pub const DAY_TURNS_AT: Seconds = 4 * HOUR;

/// A local date, as days since 1970-01-01.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize)]
pub struct Day(pub i32);

impl Day {
    /// Reads a date such as `2026-03-09`.
    pub fn from_date(text: &str) -> Option<Self> {
        Some(Self::from(text.parse::<NaiveDate>().ok()?)).filter(|day| day.is_plausible())
    }

    fn is_plausible(self) -> bool {
        PLAUSIBLE_TIMES.contains(&self.next().start())
    }

    /// Gives the date in UTC.
    pub fn of(time: UnixTime) -> Self {
        Self(time.div_euclid(DAY) as i32)
    }

    /// Gives the date's first second in UTC.
    pub fn start(self) -> UnixTime {
        UnixTime::from(self.0) * DAY
    }

    /// Lists this date, `last` and those between.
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

    /// Writes the date by a `strftime` pattern.
    pub fn format(self, pattern: &str) -> String {
        self.to_date().format(pattern).to_string()
    }

    pub fn is_weekend(self) -> bool {
        matches!(self.weekday(), Weekday::Sat | Weekday::Sun)
    }

    pub fn weekday(self) -> Weekday {
        self.to_date().weekday()
    }

    /// Gives the Monday on or before this date.
    pub fn monday(self) -> Self {
        Self(self.0 - (self.0 + 3).rem_euclid(7))
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        i64::from(self.0) - i64::from(earlier.0)
    }
}

impl From<NaiveDate> for Day {
    fn from(date: NaiveDate) -> Self {
        Self(date.to_epoch_days())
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

/// The form of a stamp in a snapshot, for `#[serde(with)]`. Its own form is text, for people.
pub mod stamp_as_numbers {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Stamp;

    pub fn serialize<S: Serializer>(stamp: &Stamp, serializer: S) -> Result<S::Ok, S::Error> {
        (stamp.unix, stamp.utc_offset).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stamp, D::Error> {
        let (unix, utc_offset) = Deserialize::deserialize(deserializer)?;
        Ok(Stamp { unix, utc_offset })
    }
}

impl Stamp {
    pub fn hour(self) -> usize {
        (self.wall_clock().rem_euclid(DAY) / HOUR) as usize
    }

    /// Says when the wall clock last showed a whole hour.
    pub fn start_of_hour(self) -> UnixTime {
        self.unix - self.wall_clock().rem_euclid(HOUR)
    }

    /// Gives the day that someone who woke at this instant would be starting.
    pub fn waking_day(self) -> Day {
        self.date_before(DAY_TURNS_AT)
    }

    /// Gives the date that the wall clock showed this long before.
    pub fn date_before(self, seconds: Seconds) -> Day {
        Day::of(self.wall_clock() - seconds)
    }

    /// Gives the time by the wall clock since the hour at which `day` began.
    pub fn since_turn_of(self, day: Day) -> Seconds {
        self.wall_clock() - DAY_TURNS_AT - Seconds::from(day.0) * DAY
    }

    pub fn to_datetime(self) -> DateTime<FixedOffset> {
        let offset = FixedOffset::east_opt(self.utc_offset).expect("a zone checks its offsets");
        let utc = DateTime::from_timestamp(self.unix, 0).expect("times are checked on entry");
        utc.with_timezone(&offset)
    }

    /// Writes the time of day, as `09:00`.
    pub fn clock(self) -> String {
        self.to_datetime().format("%H:%M").to_string()
    }

    /// Writes the time of day as part of `date`: `23:00`, or `01:00+1` after its midnight.
    pub fn clock_on(self, date: Day) -> String {
        self.clock() + &days_later_mark(self.days_after(date))
    }

    /// Counts the midnights that the wall clock has passed since `date`.
    pub fn days_after(self, date: Day) -> i64 {
        self.date_before(0).days_since(date)
    }

    /// Gives the seconds since 1970 that the wall clock showed.
    pub fn wall_clock(self) -> Seconds {
        self.unix + Seconds::from(self.utc_offset)
    }
}

impl Serialize for Stamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_datetime().to_rfc3339())
    }
}

/// Lists the ways to cut a range such as `9-5`, `mon..fri` or `2pm to 3pm` in two. There can be
/// several, since a date has dashes of its own.
pub fn split_range(text: &str) -> impl Iterator<Item = (&str, &str)> {
    const SEPARATORS: [&str; 7] = ["..", " to ", " until ", " till ", "–", "—", "-"];
    let cuts = SEPARATORS.into_iter().flat_map(|separator| text.match_indices(separator));
    cuts.map(|(index, separator)| (&text[..index], &text[index + separator.len()..]))
}

/// Writes a length of time for a column or a status line, as `5m` or `1h30`.
pub fn length(minutes: u32) -> String {
    match minutes / 60 {
        0 => format!("{minutes}m"),
        hours => format!("{hours}h{:02}", minutes % 60),
    }
}

/// Writes a length of time for a sentence, as `5 min` or `1h30`.
pub fn span(seconds: Seconds) -> String {
    let minutes = seconds / MINUTE;
    if seconds < HOUR { format!("{minutes} min") } else { length(minutes as u32) }
}

/// Writes a length of time that is rounded up, so that a forecast has come true by then.
pub fn span_at_most(seconds: Seconds) -> String {
    span(seconds + MINUTE - 1)
}

/// Writes a time of day, as `09:00`.
pub fn clock(time_of_day: Seconds) -> String {
    format!("{:02}:{:02}", time_of_day / HOUR, time_of_day % HOUR / MINUTE)
}

/// Writes what follows a time that is so many dates later than its day, as `+1`, or else nothing.
pub fn days_later_mark(days: i64) -> String {
    if days == 0 { String::new() } else { format!("{days:+}") }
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

    /// Makes a zone that never changes its clocks.
    pub fn fixed(utc_offset: i32) -> Self {
        tz::TimeZone::fixed(utc_offset).map_or(Self::utc(), Self)
    }

    /// Loads a zone by any name that `TZ` may hold.
    pub fn named(name: &str) -> Option<Self> {
        Self::named_in(name, None)
    }

    /// Loads a zone from `folder`, which is what `TZDIR` names, or else from the usual folders.
    pub fn named_in(name: &str, folder: Option<&str>) -> Option<Self> {
        let folders =
            folder.as_ref().map_or(TimeZoneSettings::DEFAULT_DIRECTORIES, std::slice::from_ref);
        let settings = TimeZoneSettings::new(folders, TimeZoneSettings::DEFAULT_READ_FILE_FN);
        let name = name.strip_prefix(':').unwrap_or(name);
        let zone = settings.parse_posix_tz(name).or_else(|_| {
            // Summer time with no dates, as in CET-1CEST, takes those of the United States.
            settings.parse_posix_tz(&format!("{name},M3.2.0,M11.1.0"))
        });
        zone.ok().map(Self)
    }

    pub fn stamp(&self, unix: UnixTime) -> Stamp {
        let zone = self.0.as_ref();
        let local_time_type = zone.find_local_time_type(unix).ok().or_else(|| {
            // A file with no rule for the future, such as those under right/, stays as it ends.
            let last_transition = zone.transitions().last()?;
            zone.local_time_types().get(last_transition.local_time_type_index())
        });
        let offset = local_time_type.map(tz::LocalTimeType::ut_offset);
        Stamp {
            unix,
            utc_offset: offset.filter(|offset| UTC_OFFSETS.contains(offset)).unwrap_or(0),
        }
    }

    /// Finds when the wall clock shows this time of day on that date, or an hour on if the zone
    /// skips it.
    pub fn time_on(&self, date: Day, time_of_day: Seconds) -> Stamp {
        let wall_clock = date.start() + time_of_day;
        let before = wall_clock - Seconds::from(self.stamp(wall_clock - DAY).utc_offset);
        let exact = DateTime::from_timestamp(wall_clock, 0)
            .and_then(|time| self.instant_of(time.naive_utc()));
        self.stamp(exact.unwrap_or(before))
    }

    /// Finds the first instant at which the wall clock shows this time.
    ///
    /// Returns `None` if the zone skips it.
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
    use super::*;

    fn in_rome(wall_clock: &str) -> Option<String> {
        let rome = Zone::named("Europe/Rome").unwrap();
        let unix = rome.instant_of(wall_clock.parse().unwrap())?;
        Some(rome.stamp(unix).to_datetime().to_rfc3339())
    }

    #[test]
    fn the_small_hours_belong_to_the_evening_before() {
        let day_at = |unix| Stamp { unix, utc_offset: 3600 }.waking_day();
        assert_eq!(day_at(10 * DAY + 3 * HOUR - 1), Day(9));
        assert_eq!(day_at(10 * DAY + 3 * HOUR), Day(10));
    }

    #[test]
    fn from_an_hour_up_a_length_is_in_hours() {
        assert_eq!([59, 60, 390].map(length), ["59m", "1h00", "6h30"]);
        assert_eq!([HOUR - 1, HOUR].map(span), ["59 min", "1h00"]);
    }

    #[test]
    fn a_skipped_wall_clock_time_has_no_instant_and_a_repeated_one_takes_the_first() {
        assert_eq!(in_rome("2026-03-29T02:30:00"), None);
        assert_eq!(in_rome("2026-03-29T03:00:00").unwrap(), "2026-03-29T03:00:00+02:00");
        assert_eq!(in_rome("2026-10-25T02:30:00").unwrap(), "2026-10-25T02:30:00+02:00");
    }
}
