//! The time that `worked` and `rested` speak of.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use crate::hours::LivedZone;
use crate::text::unquoted;
use crate::time::{
    ClockRange, DAY, DAY_TURNS_AT, Day, MINUTE, Seconds, Stamp, parse_duration, split_range,
};

/// A run of days is a holiday or a leave. A longer one is more likely a slip in the year.
const MOST_DAYS: i64 = 366;

/// What the person typed: a span, some days, or both.
#[derive(Debug, PartialEq)]
pub struct When {
    pub span: Option<Span>,
    pub days: Option<RangeInclusive<Day>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// A length that ends now.
    Length(Seconds),
    Clock(ClockRange),
}

/// A stretch of time, with both its ends.
#[derive(Clone, Copy, Debug)]
pub struct Period {
    pub start: Stamp,
    pub end: Stamp,
}

impl When {
    /// Reads the words of a command, and its `--day`. Without that, the words may name the day too.
    pub fn parse(words: &[String], day: Option<&str>, now: Stamp, today: Day) -> Result<Self> {
        let span = Span::parse(&words.join(" "), now);
        let when = match (day, span) {
            (Some(day), span) => {
                let days = Some(Day::parse_run(day, today)?);
                Self { span: if words.is_empty() { None } else { Some(span?) }, days }
            }
            (None, Ok(span)) => Self { span: Some(span), days: None },
            (None, Err(error)) => Self::with_day_among(words, now, today).ok_or(error)?,
        };
        if let Some(days) = &when.days {
            ensure!(*days.end() <= today.next(), "{} has yet to come", days.end());
            let count = days.end().days_since(*days.start()) + 1;
            ensure!(
                count <= MOST_DAYS,
                "that is {count} days, and {MOST_DAYS} is the most at once"
            );
        }
        Ok(when)
    }

    fn with_day_among(words: &[String], now: Stamp, today: Day) -> Option<Self> {
        if let Ok(days) = Day::parse_run(&words.join(" "), today) {
            return Some(Self { span: None, days: Some(days) });
        }
        let cuts = (1..words.len()).map(|cut| words.split_at(cut));
        cuts.flat_map(|(start, end)| [(start, end), (end, start)]).find_map(|(span, days)| {
            let span = Span::parse(&span.join(" "), now).ok()?;
            let days = Day::parse_run(&days.join(" "), today).ok()?;
            Some(Self { span: Some(span), days: Some(days) })
        })
    }
}

impl Span {
    fn parse(text: &str, now: Stamp) -> Result<Self> {
        let text = unquoted(text.trim()).to_lowercase().replace("now", &now.clock());
        let text = text.strip_prefix("from ").unwrap_or(&text);
        if split_range(text).any(|(start, _)| !start.is_empty()) {
            return ClockRange::parse(text).map(Self::Clock);
        }
        let length = parse_duration(text).ok().with_context(|| {
            format!("`{text}` is neither a length such as 90m nor times such as 14:00-15:45")
        })?;
        ensure!((MINUTE..=DAY).contains(&length), "a length goes from 1m to 24h");
        Ok(Self::Length(length))
    }

    /// Places the span in time. `day` is the one that was named, if any was.
    ///
    /// Fails if the span has not ended by `now`.
    pub fn place(
        self,
        day: Option<Day>,
        today: Day,
        now: Stamp,
        zone: &LivedZone,
    ) -> Result<Period> {
        let range = match self {
            Self::Length(length) => {
                ensure!(
                    day.is_none_or(|day| day == today),
                    "a length ends now; for another day, give times such as 14:00-15:45"
                );
                return Ok(Period { start: zone.stamp((now.unix - length).max(0)), end: now });
            }
            Self::Clock(range) => range,
        };
        // The small hours belong to the evening before, unless they have just gone by.
        let date = day.unwrap_or(today);
        let tonight = Period::on(date.next(), range, zone);
        let is_tonight =
            range.start < DAY_TURNS_AT && (date < today || tonight.end.unix <= now.unix);
        let period = if is_tonight { tonight } else { Period::on(date, range, zone) };
        ensure!(
            period.end.unix <= now.unix,
            "{} has yet to end; for an earlier day, add --day yesterday, or a date or a weekday",
            period.describe()
        );
        ensure!(
            (0..period.end.unix).contains(&period.start.unix),
            "the clocks never showed those times"
        );
        Ok(period)
    }
}

impl Period {
    fn on(date: Day, range: ClockRange, zone: &LivedZone) -> Self {
        Self { start: zone.time_on(date, range.start), end: zone.time_on(date, range.end) }
    }

    pub fn seconds(self) -> Seconds {
        self.end.unix - self.start.unix
    }

    /// Gives `from 14:00 to 15:45 on Mon 9 Mar`, or both dates if the end's is not plain from that.
    pub fn describe(self) -> String {
        const ONE_NIGHT: Seconds = DAY / 2;
        let start = self.start.to_datetime();
        let end = self.end.to_datetime();
        if start.date_naive() == end.date_naive() || self.seconds() <= ONE_NIGHT {
            let date = start.format("%a %-d %b");
            return format!("from {} to {} on {date}", self.start.clock(), self.end.clock());
        }
        format!(
            "from {} to {}",
            start.format("%H:%M on %a %-d %b"),
            end.format("%H:%M on %a %-d %b")
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::time::{HOUR, Zone};

    /// Wednesday, 11 March 2026.
    const TODAY: Day = Day(20_523);

    fn parse(text: &str) -> Result<When> {
        let words: Vec<String> = text.split(' ').map(String::from).collect();
        When::parse(&words, None, Stamp { unix: TODAY.start() + 17 * HOUR, utc_offset: 0 }, TODAY)
    }

    #[test]
    fn the_day_may_stand_before_or_after_the_times() {
        let span = Some(Span::Clock(ClockRange { start: 14 * HOUR, end: 17 * HOUR }));
        let yesterday = TODAY.plus(-1);
        for text in ["2-5 yesterday", "10 Mar 14:00 - 17:00", "tues from 2pm to now"] {
            assert_eq!(parse(text).unwrap(), When { span, days: Some(yesterday..=yesterday) });
        }
    }

    #[test]
    fn what_is_neither_a_span_nor_a_day_is_refused() {
        for text in ["", "90", "-5m", "30s", "25h", "14:60-15", "2-3 soon"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_span_that_is_taken_lies_in_the_past_and_lasts_a_day_at_most(
            text in "[0-9]{1,2}(:[0-5]0)?([ap]m)?-[0-9]{1,2}(:[0-5]0)?([ap]m)?|[0-9.hmé-]{0,5}",
            now in 1_774_600_000..1_774_900_000i64, days_ago in prop::option::of(0..3i32),
        ) {
            let rome = Zone::named("Europe/Rome").unwrap();
            let now = rome.stamp(now);
            let day = days_ago.map(|days| now.waking_day().plus(-days));
            let zone = LivedZone::new(&rome, vec![now]);
            if let Ok(period) = Span::parse(&text, now).and_then(|span| span.place(day, now.waking_day(), now, &zone)) {
                prop_assert!(period.end.unix <= now.unix && (1..=DAY).contains(&period.seconds()));
            }
        }
    }
}
