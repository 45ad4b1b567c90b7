//! When the bird was disabled, so that this time is not read from a transcript afterwards.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::state::{Declaration, DeletedBy, StateFile, StateFolder};
use crate::time::{MINUTE, Seconds, UnixTime};

/// `forget` only cuts these short, or a transcript would bring in the disabled time of the days
/// that are kept.
const SPANS: StateFile<DisabledSpans> = StateFile::single("local/disabled", DeletedBy::Purge);
pub const FILES: &[Declaration] = &[SPANS.declaration];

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

impl DisabledSpans {
    pub fn read(state: StateFolder) -> Self {
        SPANS.of(state).read().unwrap_or_default()
    }

    /// Says whether the bird was disabled at `time` in any session.
    pub fn ever_covered(&self, time: UnixTime) -> bool {
        self.0.iter().any(|span| (span.from..span.until).contains(&time))
    }

    /// Says whether an entry from `time`, in a session first seen at `first_seen`, is to be left out.
    /// One session's span also holds for those that came after it, which may be its copies.
    pub fn cover(&self, time: UnixTime, session: u64, first_seen: UnixTime) -> bool {
        self.0.iter().any(|span| {
            let applies = span.session.is_none_or(|own| own == session) || first_seen >= span.until;
            applies && (span.from..span.until).contains(&time)
        })
    }
}

/// Notes that the bird is disabled: in one session, or with none, everywhere.
pub fn note_disabled(state: StateFolder, session: Option<u64>, now: UnixTime) {
    SPANS.of(state).try_update(|DisabledSpans(spans)| {
        let from = if session.is_some() { now - HOOK_DELAY } else { now };
        let until = if session.is_some() { now + STEP } else { UnixTime::MAX };
        match spans.iter_mut().find(|span| span.is_open && span.session == session) {
            Some(span) if span.until <= now => span.until = until,
            Some(_) => {}
            None => spans.push(Span { from, until, is_open: true, session }),
        }
        spans.drain(..spans.len().saturating_sub(SPANS_KEPT));
    });
}

/// Notes that the bird is enabled, in this session too if one is given, and returns the spans.
pub fn note_enabled(state: StateFolder, session: Option<u64>, now: UnixTime) -> DisabledSpans {
    SPANS.of(state).try_update(|DisabledSpans(spans)| {
        for span in spans.iter_mut().filter(|span| span.is_open) {
            if span.session.is_none() || span.session == session {
                span.until = span.until.min(now);
                span.is_open = false;
            }
        }
    })
}

/// Drops the part of each span that is before `time`, which tells of the forgotten days.
///
/// Fails if the file cannot be written.
pub fn forget_before(state: StateFolder, time: UnixTime) -> Result<()> {
    let DisabledSpans(mut spans) = DisabledSpans::read(state);
    // An open span goes on from its session's next hook, and has to cover the time until then.
    spans.retain(|span| span.is_open || span.until > time);
    for span in &mut spans {
        span.from = span.from.max(time);
        span.until = span.until.max(time);
    }
    SPANS.of(state).save_if_changed(&DisabledSpans(spans))
}
