//! What a hook tells `canary prompt`. No command's text leaves the shell.

use std::str::FromStr;

use crate::hours::{CommandId, Event, InteractiveCommand, Kind, Length};
use crate::time::{UnixTime, Zone};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Report a command that has just ended, after running this long
    pub ran_for: Option<u32>,
    /// That command's length
    pub length: Option<usize>,
    /// Print a line before the frame, by which --late can name that command
    pub receipt: bool,
    /// Start on a fresh row, should the last output have left the cursor inside one
    pub fresh_row: bool,
    /// Report the length of an earlier command
    pub late: Option<LateLength>,
    /// What this shell last showed. A line before the frame then gives the next such word and,
    /// after `=`, the bird for CANARY_BIRD
    pub showed: Option<String>,
    /// The terminal is not ready, as under an instant prompt: give the line of `showed`, and no frame
    pub terminal_not_ready: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LateLength {
    started: UnixTime,
    length: Length,
}

impl Report {
    /// Works out when Enter was pressed. Returns `None` if no command is reported.
    pub fn started(&self, now: UnixTime) -> Option<UnixTime> {
        Some((now - UnixTime::from(self.ran_for?)).max(0))
    }

    /// Turns the report into events, and leaves out any with an impossible time.
    ///
    /// `last_input` tells when the terminal was last read from.
    pub fn events(
        &self,
        id: CommandId,
        now: UnixTime,
        zone: &Zone,
        last_input: impl FnOnce() -> Option<UnixTime>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if let Some(LateLength { started, length }) = self.late
            && (0..=now).contains(&started)
        {
            events.push(Event::new(zone.stamp(started), Kind::LateLength { id, length }));
        }
        if let Some(started) = self.started(now)
            && started <= now
        {
            let interactive =
                last_input().and_then(|at| InteractiveCommand::observed(started, now, at));
            let length = Length::of(self.length.unwrap_or(0));
            events.push(Event::new(zone.stamp(started), Kind::Command { id, length, interactive }));
        }
        events
    }
}

impl FromStr for LateLength {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (started, characters) = text.split_once(':').unwrap_or_default();
        Ok(Self { started: started.parse()?, length: Length::of(characters.parse()?) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn no_report_dates_an_event_outside_the_past(ran_for: u32, started: i64, now in 0..9_999_999_999i64) {
            let late = format!("{started}:9").parse().ok();
            let events = Report { ran_for: Some(ran_for), late, ..Report::default() }.events(7, now, &Zone::utc(), || Some(now));
            prop_assert!(!events.is_empty() && events.iter().all(|it| (0..=now).contains(&it.at.unix)));
        }
    }
}
