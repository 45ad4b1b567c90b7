//! The journal as sets of lines, and which lines may pass between machines at all.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::hash::hash;
use crate::journal::line::{self, REMOTE_MARK};
use crate::time::{Day, PLAUSIBLE_TIMES, Stamp, UnixTime};

const MAX_LINE_BYTES: usize = 2048;

/// The lines of one date, without their ends.
pub type Lines = BTreeSet<String>;

/// The journal is exchanged in two layers, since the first decides how much of the second travels.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// Every line but `here`.
    Work,
    /// The `here` lines.
    Input,
}

impl Layer {
    pub const IN_ORDER: [Self; 2] = [Self::Work, Self::Input];

    pub fn of(line: &str) -> Self {
        if line.split(' ').nth(2) == Some("here") { Self::Input } else { Self::Work }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Input => "input",
        }
    }
}

/// Hashes some lines. Returns `None` if there are none.
pub fn digest<'a>(lines: impl IntoIterator<Item = &'a String>) -> Option<u64> {
    let lines: Vec<&[u8]> = lines.into_iter().map(String::as_bytes).collect();
    if lines.is_empty() { None } else { Some(hash(&lines)) }
}

/// Picks the lines of one date in this text that may pass between machines.
pub fn shareable_on(date: Day, text: &[u8], since: UnixTime) -> Lines {
    let lines = shareable(text, since).filter(|(day, _)| *day == date);
    lines.map(|(_, line)| line.into_owned()).collect()
}

/// Picks the whole lines in this text that may pass between machines, each with its date. That takes
/// in kinds from later versions, and nothing that could be a path or an escape.
pub fn shareable(text: &[u8], since: UnixTime) -> impl Iterator<Item = (Day, Cow<'_, str>)> {
    line::lines(text).map(mended).filter_map(move |line| {
        let at = stamp_of(&line).filter(|at| at.unix >= since && is_plain(&line))?;
        Some((Day::of(at.unix), line))
    })
}

/// Gives a line's time. Returns `None` unless it begins as an entry does.
pub fn stamp_of(line: &str) -> Option<Stamp> {
    let mut words = line.split(' ');
    let unix = words.next()?.parse().ok().filter(|time| PLAUSIBLE_TIMES.contains(time))?;
    let utc_offset = words.next()?.parse().ok()?;
    let has_kind = words.next()?.starts_with(|letter: char| letter.is_ascii_lowercase());
    has_kind.then_some(Stamp { unix, utc_offset })
}

pub fn marked_copy(line: &str) -> String {
    format!("{line}{REMOTE_MARK}")
}

/// Says whether a line only adds the mark to one of these.
pub fn is_marked_copy(line: &str, lines: &Lines) -> bool {
    line.strip_suffix(REMOTE_MARK).is_some_and(|original| lines.contains(original))
}

fn is_plain(line: &str) -> bool {
    line.len() <= MAX_LINE_BYTES
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" =,._+-".contains(&byte))
}

/// Drops a torn line that a whole one has been joined to. Any other line is returned as it is.
fn mended(line: &str) -> Cow<'_, str> {
    if line::parse_line(line).is_none()
        && let Some(entry) = line::after_torn_line(line)
    {
        return line::format(&entry).trim_end().to_owned().into();
    }
    line.into()
}
