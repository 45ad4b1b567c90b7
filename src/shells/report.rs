//! What a hook tells `canary prompt`. No command's text leaves the shell.

use std::ffi::OsString;
use std::str::FromStr;

use crate::hours::{CommandId, Event, InteractiveCommand, Kind, Length};
use crate::time::{UnixTime, Zone};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Report {
    /// Report a command that has just ended, after running this long
    #[arg(long, value_name = "SECONDS")]
    pub ran_for: Option<u32>,
    /// That command's length
    #[arg(long, value_name = "CHARACTERS")]
    pub length: Option<usize>,
    /// Print a line before the frame, by which --late can name that command
    #[arg(long)]
    pub receipt: bool,
    /// Start on a fresh row, should the last output have left the cursor inside one
    #[arg(long)]
    pub fresh_row: bool,
    /// Report the length of an earlier command
    #[arg(long, value_name = "RECEIPT:CHARACTERS")]
    pub late: Option<LateLength>,
    /// What this shell last showed. A line before the frame then gives the next such word and,
    /// after `=`, the bird for CANARY_BIRD
    #[arg(long, value_name = "WORD")]
    pub showed: Option<String>,
    /// The terminal is not ready, as under an instant prompt: give only that line
    #[arg(long = "unseen")]
    pub terminal_not_ready: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LateLength {
    started: UnixTime,
    length: Length,
}

impl Report {
    /// Reads the flags without clap, whose start-up would be a quarter of a prompt's time.
    /// What makes no sense is left out, so that the bird is still drawn.
    pub fn from_flags(flags: &[OsString]) -> Self {
        let mut report = Self::default();
        let mut words =
            flags.iter().filter_map(|flag| flag.to_str()).flat_map(|flag| flag.splitn(2, '='));
        while let Some(word) = words.next() {
            match word {
                "--ran-for" => report.ran_for = words.next().and_then(|value| value.parse().ok()),
                "--length" => report.length = words.next().and_then(|value| value.parse().ok()),
                "--late" => report.late = words.next().and_then(|value| value.parse().ok()),
                "--showed" => report.showed = words.next().map(String::from),
                "--unseen" => report.terminal_not_ready = true,
                "--receipt" => report.receipt = true,
                "--fresh-row" => report.fresh_row = true,
                _ => {}
            }
        }
        report
    }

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
    use clap::{Args, FromArgMatches};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_quick_parser_reads_every_flag_that_the_help_lists_as_clap_would() {
        let flags = "--ran-for 7 --length=12 --receipt --fresh-row --late 1773043200:300 --showed= --unseen";
        let flags: Vec<OsString> = flags.split(' ').map(OsString::from).collect();
        let command = Report::augment_args(clap::Command::new("prompt").no_binary_name(true));
        assert_eq!(command.get_arguments().count(), 7);
        let by_clap = Report::from_arg_matches(&command.get_matches_from(&flags)).unwrap();
        assert_eq!(Report::from_flags(&flags), by_clap);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn junk_before_or_after_the_flags_costs_none_of_them(
            ran_for: u32, length: usize, junk in prop::collection::vec("[-=:0-9aé]{0,6}", 0..4), at in 0..4usize
        ) {
            let mut flags: Vec<OsString> = junk.iter().map(OsString::from).collect();
            let at = at.min(flags.len());
            flags.splice(at..at, [format!("--ran-for={ran_for}"), "--length".into(), length.to_string()].map(OsString::from));
            let expected = Report { ran_for: Some(ran_for), length: Some(length), ..Report::default() };
            prop_assert_eq!(Report::from_flags(&flags), expected);
        }

        #[test]
        fn no_report_dates_an_event_outside_the_past(ran_for: u32, started: i64, now in 0..9_999_999_999i64) {
            let flags = [format!("--ran-for={ran_for}"), format!("--late={started}:9")].map(OsString::from);
            let events = Report::from_flags(&flags).events(7, now, &Zone::utc(), || Some(now));
            prop_assert!(!events.is_empty() && events.iter().all(|it| (0..=now).contains(&it.at.unix)));
        }
    }
}
