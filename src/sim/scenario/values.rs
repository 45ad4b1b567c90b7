//! The values in a scenario's lines: zones, times and numbers.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use crate::text::unquoted;
use crate::time::Zone;

pub const DEFAULT_START: &str = "2026-03-09 09:00";

#[derive(Clone, Debug)]
pub struct Place {
    pub name: String,
    pub zone: Zone,
}

impl Place {
    pub fn utc() -> Self {
        Self { name: "UTC".into(), zone: Zone::utc() }
    }
}

pub fn place(text: &str) -> Result<Place> {
    let name = unquoted(text);
    // A TZ value may also be a path, and not every path can be read to its end.
    let is_path = name.starts_with(['/', ':']) || name.contains("..");
    let zone = if is_path { None } else { Zone::named(name) };
    let zone = zone.with_context(|| {
        format!("unknown zone `{name}`; use a name from the tz database, spelt like Europe/Rome")
    })?;
    Ok(Place { name: name.into(), zone })
}

pub fn date_and_time(text: &str) -> Result<NaiveDateTime> {
    let complaint = format!("`{text}` is not a date and time such as {DEFAULT_START}");
    let (date, time) = unquoted(text).split_once([' ', '\t', 'T']).context(complaint.clone())?;
    let date = NaiveDate::from_str(date).ok().context(complaint)?;
    Ok(date.and_time(time_of_day(time.trim())?))
}

pub fn time_of_day(text: &str) -> Result<NaiveTime> {
    unquoted(text).parse().map_err(|_| anyhow!("`{text}` is not a time such as 09:00 or 23:59:30"))
}

pub fn number<T: FromStr>(text: &str) -> Result<T> {
    unquoted(text).parse().map_err(|_| anyhow!("`{text}` is not a whole number in range"))
}
