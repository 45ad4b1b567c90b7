//! The time that `worked` and `rested` speak of.

use anyhow::{Context, Result, ensure};

use crate::text::unquoted;
use crate::time::{
    DAY, DAY_TURNS_AT, Day, HOUR, MINUTE, Seconds, Stamp, Zone, parse_duration, time_of_day,
};

const HALF_A_DAY: Seconds = DAY / 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// It ends now.
    Length(Seconds),
    /// From one time of day to another.
    Clock(Seconds, Seconds),
}

impl Span {
    pub fn parse(text: &str) -> Result<Self> {
        let text = unquoted(text.trim()).to_lowercase();
        let wrong =
            || format!("`{text}` is neither a length such as 90m nor times such as 14:00-15:45");
        let Some((from, to)) = text.split_once(['-', '–', '—']) else {
            let length = parse_duration(&text).ok().with_context(wrong)?;
            ensure!((MINUTE..=DAY).contains(&length), "a length goes from 1m to 24h");
            return Ok(Self::Length(length));
        };
        let (start, end) = time_of_day(from).zip(time_of_day(to)).with_context(wrong)?;
        // One am or pm serves both: the other time is the nearer of the two that it could be.
        let is_far = (end - start).rem_euclid(DAY) > HALF_A_DAY;
        let could_be_pm = |text: &str, time: Seconds| {
            !text.ends_with('m') && !text.starts_with('0') && time < HALF_A_DAY + HOUR
        };
        let other_half = |time: Seconds| (time + HALF_A_DAY) % DAY;
        let (from, to) = (from.trim(), to.trim());
        let (start, end) = match (could_be_pm(from, start), could_be_pm(to, end)) {
            (true, _) if is_far && to.ends_with('m') => (other_half(start), end),
            (_, true) if is_far && from.ends_with('m') => (start, other_half(end)),
            _ => (start, end),
        };
        let is_ambiguous =
            !text.contains('m') && could_be_pm(to, end) && end < start && start < HALF_A_DAY + HOUR;
        ensure!(!is_ambiguous, "`{text}` could end in the afternoon or at night; add am or pm");
        ensure!(start % DAY != end % DAY, "`{text}` ends when it starts");
        Ok(Self::Clock(start, end))
    }

    /// Its start and its end. `day` is the one that was named, if any was.
    pub fn place(
        self,
        day: Option<Day>,
        today: Day,
        now: Stamp,
        zone: &Zone,
    ) -> Result<[Stamp; 2]> {
        let (start, end) = match self {
            Self::Length(length) => {
                ensure!(
                    day.is_none(),
                    "a length ends now; with --day, give times such as 14:00-15:45"
                );
                return Ok([zone.stamp((now.unix - length).max(0)), now]);
            }
            Self::Clock(start, end) => (start, if end < start { end + DAY } else { end }),
        };
        let on = |date: Day| [start, end].map(|time| zone.time_on(date, time));
        // The small hours belong to the evening before, unless they have just gone by.
        let date = day.unwrap_or(today);
        let tonight = on(date.next());
        let is_tonight =
            start < DAY_TURNS_AT && (day.is_some() && date < today || tonight[1] <= now);
        let span = if is_tonight { tonight } else { on(date) };
        ensure!(
            span[1].unix <= now.unix,
            "{} has yet to end; for an earlier day, add --day yesterday, or a date or a weekday",
            describe(span)
        );
        ensure!((0..span[1].unix).contains(&span[0].unix), "the clocks never showed those times");
        Ok(span)
    }
}

/// As `from 14:00 to 15:45 on Mon 9 Mar`.
pub fn describe([start, end]: [Stamp; 2]) -> String {
    format!(
        "from {} to {} on {}",
        start.clock(),
        end.clock(),
        start.to_datetime().format("%a %-d %b")
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_way_of_writing_a_span_gives_its_minutes() {
        let minutes = |text| match Span::parse(text).unwrap() {
            Span::Length(length) => [0, length / MINUTE],
            Span::Clock(start, end) => [start / MINUTE, end / MINUTE],
        };
        assert_eq!(["90m", "1.5H", "1h30m"].map(minutes), [[0, 90]; 3]);
        let afternoon = ["14:00-15:45", "2pm-3:45pm", "2 PM – 3.45 PM", "2-3:45pm", "'14-15:45'"];
        assert_eq!(afternoon.map(minutes), [[840, 945]; 5]);
        assert_eq!(
            ["11-1pm", "12am-12pm", "23:00-01:00"].map(minutes),
            [[660, 780], [0, 720], [1380, 60]]
        );
        assert_eq!(
            ["9am-5", "2pm-4", "10-2am", "11pm-1", "9:00-05:00"].map(minutes),
            [[540, 1020], [840, 960], [1320, 120], [1380, 60], [540, 300]]
        );
    }

    #[test]
    fn what_could_mean_two_things_or_nothing_is_refused() {
        for text in [
            "",
            "90",
            "-5m",
            "30s",
            "25h",
            "9-5",
            "9:30-5:00",
            "14:00-14:00",
            "14:60-15",
            "25-26",
            "0pm-1pm",
            "1.5-2",
        ] {
            assert!(Span::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_span_that_is_taken_lies_in_the_past_and_lasts_a_day_at_most(
            text in "[0-9]{1,2}(:[0-5]0)?([ap]m)?-[0-9]{1,2}(:[0-5]0)?([ap]m)?|[0-9.hmé-]{0,5}",
            now in 1_774_600_000..1_774_900_000i64, days_ago in prop::option::of(0..3i32),
        ) {
            let zone = Zone::named("Europe/Rome").unwrap();
            let now = zone.stamp(now);
            let day = days_ago.map(|days| now.waking_day().plus(-days));
            if let Ok([start, end]) = Span::parse(&text).and_then(|it| it.place(day, now.waking_day(), now, &zone)) {
                prop_assert!(end.unix <= now.unix && (1..=DAY).contains(&(end.unix - start.unix)));
            }
        }
    }
}
