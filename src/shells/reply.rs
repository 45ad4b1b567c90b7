//! What `canary prompt` gives back to a hook: the lines that it asked for, and then the frame.

use std::io::stdin;

use super::Report;
use crate::fatigue::Band;
use crate::time::UnixTime;

/// The band that a shell last drew, and when. The shell keeps it, as one word.
pub struct LastShown<'a> {
    pub band: &'a str,
    pub at: UnixTime,
}

pub struct Reply<'a> {
    pub now: UnixTime,
    pub band: Band,
    /// The text to print, which may be empty.
    pub frame: &'a str,
    /// The value for `CANARY_BIRD`.
    pub variable: Option<&'a str>,
}

impl Report {
    /// Reads the word given to `--showed`. Returns `None` if the shell has shown nothing yet.
    pub fn last_shown(&self) -> Option<LastShown<'_>> {
        let (band, at) = self.showed.as_ref()?.split_once(':')?;
        Some(LastShown { band, at: at.parse().ok()? })
    }
}

impl Reply<'_> {
    /// Writes the reply, with only the lines that the report asked for.
    pub fn to(&self, report: &Report) -> String {
        let mut text = String::new();
        if report.receipt {
            text += &format!("{}\n", report.started(self.now).unwrap_or_default());
        }
        if let Some(before) = &report.showed {
            let now_showing = format!("{}:{}", self.band.name(), self.now);
            text += if self.frame.is_empty() { before } else { &now_showing };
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
