//! The `history` and `chrono` files, whose formats are fixed.

use std::path::Path;

use anyhow::Result;

use super::checkpoint::Undo;
use super::writer::{self, Writer};
use super::{Paths, Store};
use crate::fatigue::{BodyClock, DaySummary, History, Past};
use crate::os::files;
use crate::text::meaningful_lines;
use crate::time::Day;

impl Store<'_> {
    pub fn save_body_clock(&self, clock: &BodyClock) -> Result<()> {
        write_body_clock(&self.patient_writer()?, self.paths, clock)
    }
}

pub fn read_history(paths: &Paths) -> Result<History> {
    Ok(parse_history(&files::read_text(&paths.history)?.unwrap_or_default()))
}

pub fn read_body_clock(paths: &Paths) -> Result<BodyClock> {
    Ok(parse_body_clock(&files::read_text(&paths.chrono)?.unwrap_or_default()))
}

pub fn bring_up_to_date(past: &mut Past, undo: Option<&Undo>, closed: &[DaySummary]) {
    if let Some(undo) = undo {
        undo.apply(past);
    }
    closed.iter().for_each(|day| past.close(day));
}

/// Adds closed days to both files. One that cannot be read is never overwritten.
pub fn file_days(
    writer: &Writer,
    paths: &Paths,
    undo: Option<&Undo>,
    closed: &[DaySummary],
) -> Result<()> {
    let updated = |mut past: Past| {
        bring_up_to_date(&mut past, undo, closed);
        past
    };
    let history = read_history(paths).and_then(|old| {
        let new = updated(Past { history: old.clone(), ..Past::default() }).history;
        if new == old { Ok(()) } else { write(writer, &paths.history, &format_history(&new)) }
    });
    let chrono = read_body_clock(paths).and_then(|old| {
        let new = updated(Past { body_clock: old.clone(), ..Past::default() }).body_clock;
        if new == old { Ok(()) } else { write_body_clock(writer, paths, &new) }
    });
    history.and(chrono)
}

fn write_body_clock(writer: &Writer, paths: &Paths, clock: &BodyClock) -> Result<()> {
    write(writer, &paths.chrono, &format_body_clock(clock))
}

fn write(writer: &Writer, path: &Path, text: &str) -> Result<()> {
    writer.replace(path, text.as_bytes()).map_err(|error| writer::unwritable(path, &error))
}

fn parse_history(text: &str) -> History {
    let entry = |line: &str| {
        let (day, peak) = line.split_once(char::is_whitespace)?;
        Some((Day(day.parse().ok()?), peak.trim().parse().ok()?))
    };
    let mut history = History::default();
    for (day, peak) in meaningful_lines(text).filter_map(|(_, line)| entry(line)) {
        history.insert(day, peak);
    }
    history
}

fn format_history(history: &History) -> String {
    history.peaks().map(|(day, peak)| format!("{} {peak}\n", day.0)).collect()
}

fn parse_body_clock(text: &str) -> BodyClock {
    let mut clock = BodyClock::default();
    for (key, value) in meaningful_lines(text).filter_map(|(_, line)| line.split_once('=')) {
        let items = value.split(',').map(str::trim);
        match key.trim() {
            "hours" => {
                let counters: Option<Vec<u32>> = items.map(|it| it.parse().ok()).collect();
                clock.counters = counters.and_then(|it| it.try_into().ok()).unwrap_or_default();
            }
            "day" => clock.decayed_on = value.trim().parse().ok().map(Day),
            "learned" => clock.learned = items.filter_map(|it| it.parse().ok().map(Day)).collect(),
            _ => {}
        }
    }
    clock
}

fn format_body_clock(clock: &BodyClock) -> String {
    fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
    }
    format!(
        "hours={}\nday={}\nlearned={}\n",
        list(clock.counters),
        list(clock.decayed_on.map(|day| day.0)),
        list(clock.learned.iter().map(|day| day.0)),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn history_keeps_its_good_lines_in_any_order_and_the_higher_of_two() {
        let history = parse_history("20002\t55\r\n\njunk\n20001  140\n20002 7\n20003 -4\n20004");
        assert_eq!(format_history(&history), "20001 100\n20002 55\n");
    }

    #[test]
    fn chrono_ignores_unknown_keys_and_a_wrong_number_of_counters() {
        let clock = parse_body_clock("hours=1,2,3\nseen=9\nday = 20000\n");
        assert_eq!(clock, BodyClock { decayed_on: Some(Day(20_000)), ..BodyClock::default() });
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn history_survives_a_round_trip_with_junk_between_its_lines(
            peaks in prop::collection::btree_map(any::<i32>(), 0..=100u32, 0..12), junk in "[a-z#][ -~é]{0,9}"
        ) {
            let text: String = peaks.iter().map(|(day, peak)| format!("{day} {peak}\n")).collect();
            let littered = text.replace('\n', &format!("\r\n{junk}\r\n"));
            prop_assert_eq!(format_history(&parse_history(&littered)), text);
        }

        #[test]
        fn chrono_survives_a_round_trip(counters: [u32; 24], day: Option<i32>, learned: Vec<i32>) {
            let learned = learned.into_iter().map(Day).collect();
            let clock = BodyClock { counters, decayed_on: day.map(Day), learned };
            prop_assert_eq!(parse_body_clock(&format_body_clock(&clock)), clock);
        }
    }
}
