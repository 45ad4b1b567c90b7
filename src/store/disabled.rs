//! When the bird was disabled, so that this time is not read from a transcript afterwards.

use serde::{Deserialize, Serialize};

use super::Store;
use super::notes::Note;
use crate::time::{MINUTE, Seconds, UnixTime};

const SPANS_KEPT: usize = 256;
/// A session's span is pushed on by this much at a time, so that few of its hooks write.
const STEP: Seconds = MINUTE;
/// A hook runs a moment after the prompt that set it off.
const HOOK_DELAY: Seconds = 5;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DisabledSpans(Vec<Span>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Span {
    from: UnixTime,
    until: UnixTime,
    is_open: bool,
    /// The session that had the setting in its environment; none if a config file had it.
    session: Option<u64>,
}

impl Note for DisabledSpans {
    const FILE: &str = "disabled";
}

impl DisabledSpans {
    /// In any session.
    pub(super) fn ever_covered(&self, time: UnixTime) -> bool {
        self.0.iter().any(|span| (span.from..span.until).contains(&time))
    }

    /// Whether an entry from `time`, in a session first seen at `first_seen`, is to be left out.
    /// One session's span also holds for those that came after it, which may be its copies.
    pub fn cover(&self, time: UnixTime, session: u64, first_seen: UnixTime) -> bool {
        self.0.iter().any(|span| {
            let applies = span.session.is_none_or(|own| own == session) || first_seen >= span.until;
            applies && (span.from..span.until).contains(&time)
        })
    }
}

impl Store<'_> {
    /// The bird is disabled now: in one session, or with none, everywhere.
    pub fn note_disabled(&self, session: Option<u64>) {
        self.update_note(|DisabledSpans(spans)| {
            let (from, until) = match session {
                Some(_) => (self.now - HOOK_DELAY, self.now + STEP),
                None => (self.now, UnixTime::MAX),
            };
            match spans.iter_mut().find(|span| span.is_open && span.session == session) {
                Some(span) if span.until <= self.now => span.until = until,
                Some(_) => {}
                None => spans.push(Span { from, until, is_open: true, session }),
            }
            spans.drain(..spans.len().saturating_sub(SPANS_KEPT));
        });
    }

    /// The bird is enabled now, in this session too if one is given.
    pub fn note_enabled(&self, session: Option<u64>) -> DisabledSpans {
        self.update_note(|DisabledSpans(spans)| {
            for span in spans.iter_mut().filter(|span| span.is_open) {
                if span.session.is_none() || span.session == session {
                    span.until = span.until.min(self.now);
                    span.is_open = false;
                }
            }
        })
    }
}
