//! The verbs `worked` and `rested`.

use anyhow::{Result, bail};
use chrono::{NaiveTime, Timelike};

use super::parse::{number, time_of_day};
use crate::time::{DAY, Day, HOUR, Seconds, Stamp, Zone, parse_duration};

#[derive(Clone, Debug)]
pub struct Correction {
    pub is_work: bool,
    span: Span,
}

#[derive(Clone, Debug)]
enum Span {
    EndingNow(Seconds),
    Earlier { from: NaiveTime, to: NaiveTime, days_ago: u16 },
}

impl Correction {
    pub fn parse(is_work: bool, text: &str) -> Result<Self> {
        let text = text.to_lowercase().replace("yesterday", "1 days ago").replace('-', " - ");
        let span = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [from, "-", to, days, "days", "ago"] => Span::Earlier {
                from: time_of_day(from)?,
                to: time_of_day(to)?,
                days_ago: number(days)?,
            },
            [_, "-", ..] => bail!("expected times and a day, as in `14:00-15:45 2 days ago`"),
            _ => Span::EndingNow(parse_duration(&text)?),
        };
        Ok(Self { is_work, span })
    }

    /// The arguments that the person types for this correction.
    pub fn arguments(&self, now: Stamp) -> Vec<String> {
        let command = if self.is_work { "worked" } else { "rested" }.into();
        match self.span {
            Span::EndingNow(length) => vec![command, format!("{length}s")],
            Span::Earlier { from, to, days_ago } => vec![
                command,
                format!("{}-{}", from.format("%H:%M"), to.format("%H:%M")),
                format!("--day={}", date(now, days_ago)),
            ],
        }
    }

    /// The start and the end of the time that the person means.
    pub fn span(&self, now: Stamp, zone: &Zone) -> [Stamp; 2] {
        match self.span {
            Span::EndingNow(length) => [zone.stamp(now.unix - length), now],
            Span::Earlier { from, to, days_ago } => {
                let [from, to] = [from, to].map(|it| Seconds::from(it.num_seconds_from_midnight()));
                let date = date(now, days_ago).plus(i32::from(from < 4 * HOUR));
                [from, from + (to - from).rem_euclid(DAY)].map(|it| zone.time_on(date, it))
            }
        }
    }
}

fn date(now: Stamp, days_ago: u16) -> Day {
    now.waking_day().plus(-i32::from(days_ago))
}
