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
    pub fn last_shown(&self) -> Option<LastShown<'_>> {
        let (band, at) = self.showed.as_ref()?.split_once(':')?;
        Some(LastShown { band, at: at.parse().ok()? })
    }
}

impl Reply<'_> {
    pub fn to(&self, report: &Report) -> String {
        let mut text = String::new();
        if report.receipt {
            text += &format!("{}\n", report.started(self.now).unwrap_or_default());
        }
        if let Some(before) = &report.showed {
            let now_showing = format!("{}:{}", self.band.name(), self.now);
            text += if self.frame.is_empty() { before } else { &now_showing };
            text.extend(self.variable.map(|row| format!("={row}")));
            text.push('\n');
        }
        if report.fresh_row && !self.frame.is_empty() {
            text.extend(fresh_row());
        }
        text + self.frame
    }
}

/// Text that moves to a new row only if the cursor is inside one, since only then does a full row
/// of spaces wrap. The width comes from the terminal, because bash's COLUMNS can be out of date and
/// too few spaces would erase the last output.
fn fresh_row() -> Option<String> {
    let columns = rustix::termios::tcgetwinsize(stdin()).ok()?.ws_col;
    (columns > 0).then(|| " ".repeat(columns.into()) + "\r\x1b[K")
}
