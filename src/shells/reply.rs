//! What `canary prompt` gives back to a hook: the lines that it asked for, and then the frame.

use std::io::stdin;

use super::Report;
use crate::fatigue::Band;
use crate::time::UnixTime;

const BEFORE_FOLDER: char = '@';

/// The band that a shell last drew, and when. The shell keeps it, as one word.
pub struct LastShown<'a> {
    pub band: &'a str,
    pub at: UnixTime,
}

pub struct Reply<'a> {
    pub now: UnixTime,
    pub band: Band,
    /// A key for the state folder, if that holds anything.
    pub folder: Option<u32>,
    /// The text to print, which may be empty.
    pub frame: &'a str,
    /// The value for `CANARY_BIRD`.
    pub variable: Option<&'a str>,
}

impl Report {
    /// Reads what the word of `--showed` says was drawn. Returns `None` if nothing has been yet.
    pub fn last_shown(&self) -> Option<LastShown<'_>> {
        let (band, at) = self.shown().split_once(':')?;
        Some(LastShown { band, at: at.parse().ok()? })
    }

    /// Reads the key of the state folder from that word. Returns `None` if the shell has used none.
    pub fn folder_used(&self) -> Option<u32> {
        let (_, key) = self.showed.as_ref()?.split_once(BEFORE_FOLDER)?;
        u32::from_str_radix(key, 16).ok()
    }

    fn shown(&self) -> &str {
        let word = self.showed.as_deref().unwrap_or_default();
        word.split_once(BEFORE_FOLDER).map_or(word, |(shown, _)| shown)
    }
}

impl Reply<'_> {
    /// Writes the reply, with only the lines that the report asked for.
    pub fn to(&self, report: &Report) -> String {
        let mut text = String::new();
        if report.receipt {
            text += &format!("{}\n", report.started(self.now).unwrap_or_default());
        }
        if report.showed.is_some() {
            let now_showing = format!("{}:{}", self.band.name(), self.now);
            let shown = if self.frame.is_empty() { report.shown() } else { &now_showing };
            text += &word(shown, self.folder);
            if let Some(row) = self.variable {
                text += &format!("={row}");
            }
            text.push('\n');
        }
        if report.fresh_row && !self.frame.is_empty() {
            text += &fresh_row(terminal_columns());
        }
        text + self.frame
    }

    /// Writes the reply of a hook that records and draws nothing, so that the shell keeps its word.
    pub fn nothing_new(report: &Report, folder: Option<u32>) -> String {
        if report.showed.is_none() {
            return String::new();
        }
        // The receipt is for no command, so a length that comes late is dropped.
        let receipt = if report.receipt { "-1\n" } else { "" };
        format!("{receipt}{}\n", word(report.shown(), folder))
    }
}

fn word(shown: &str, folder: Option<u32>) -> String {
    match folder {
        Some(key) => format!("{shown}{BEFORE_FOLDER}{key:x}"),
        None => shown.into(),
    }
}

/// Makes text that moves to a new row only if the cursor is inside one, since only then does a full
/// row of spaces wrap.
fn fresh_row(columns: u16) -> String {
    if columns == 0 {
        return String::new();
    }
    " ".repeat(columns.into()) + "\r\x1b[K"
}

/// Asks the terminal for its width, because bash's COLUMNS can be out of date and too few spaces
/// would erase the last output. Returns 0 if the width is unknown.
fn terminal_columns() -> u16 {
    rustix::termios::tcgetwinsize(stdin()).map_or(0, |size| size.ws_col)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fresh_row_takes_a_known_width() {
        assert_eq!(fresh_row(3), "   \r\x1b[K");
        assert_eq!(fresh_row(0), "");
    }
}
