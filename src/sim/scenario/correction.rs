//! The verbs `worked`, `rested` and `forget`.

use anyhow::{Context, Result, bail};
use chrono::NaiveTime;

use super::values::{number, time_of_day};
use crate::time::{Day, Seconds, Stamp, parse_duration};

#[derive(Clone, Debug)]
pub struct Correction {
    pub is_work: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Span {
    EndingNow(Seconds),
    Earlier { from: NaiveTime, to: NaiveTime, day: DaysAgo },
    WholeDays { first: DaysAgo, last: DaysAgo },
}

#[derive(Clone, Copy, Debug)]
pub struct DaysAgo(u16);

impl Correction {
    pub fn parse(is_work: bool, text: &str) -> Result<Self> {
        let text = spelt_out(text).replace('-', " - ").replace("..", " .. ");
        let span = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [from, "-", to, days, "days", "ago"] => Span::Earlier {
                from: time_of_day(from)?,
                to: time_of_day(to)?,
                day: DaysAgo(number(days)?),
            },
            [_, "-", ..] => bail!("expected times and a day, as in `14:00-15:45 2 days ago`"),
            [first, "..", last, "days", "ago"] => {
                Span::WholeDays { first: DaysAgo(number(first)?), last: DaysAgo(number(last)?) }
            }
            [days, "days", "ago"] => {
                let day = DaysAgo(number(days)?);
                Span::WholeDays { first: day, last: day }
            }
            _ => Span::EndingNow(parse_duration(&text)?),
        };
        Ok(Self { is_work, span })
    }

    /// Gives the arguments that the person types for this correction.
    pub fn arguments(&self, now: Stamp) -> Vec<String> {
        let command = if self.is_work { "worked" } else { "rested" }.into();
        match self.span {
            Span::EndingNow(length) => vec![command, format!("{length}s")],
            Span::Earlier { from, to, day } => vec![
                command,
                format!("{}-{}", from.format("%H:%M"), to.format("%H:%M")),
                format!("--day={}", day.date(now)),
            ],
            Span::WholeDays { first, last } => {
                vec![command, format!("--day={}..{}", first.date(now), last.date(now))]
            }
        }
    }
}

impl DaysAgo {
    /// Reads what follows `forget`.
    pub fn parse_before(text: &str) -> Result<Self> {
        let text = spelt_out(text);
        let days = text.strip_prefix("before ").and_then(|text| text.strip_suffix(" days ago"));
        let days = days.context("expected a line like `forget before 3 days ago`")?;
        number(days).map(Self)
    }

    pub fn date(self, now: Stamp) -> Day {
        now.waking_day().plus(-i32::from(self.0))
    }
}

fn spelt_out(text: &str) -> String {
    text.to_lowercase().replace("yesterday", "1 days ago").replace("today", "0 days ago")
}
