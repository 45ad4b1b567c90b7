//! When the bird was disabled, so that this time is not read from a transcript afterwards.

use serde::{Deserialize, Serialize};

use crate::state::{Dated, Declaration, DeletedBy, StateFile, StateFolder};
use crate::time::{MINUTE, Seconds, UnixTime};

/// `forget` only cuts these short, or a transcript would bring in the disabled time of the days
/// that are kept.
const SPANS: StateFile<DisabledSpans> =
    StateFile::single("local/disabled", DeletedBy::forget_in_part::<DisabledSpans>());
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
    /// That session's agent. A span that an earlier release stored has none, and may be any agent's.
    agent: Option<String>,
}

/// An agent's session that has the setting in its environment.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub key: u64,
    pub agent: &'a str,
}

impl Span {
    fn contains(&self, time: UnixTime) -> bool {
        (self.from..self.until).contains(&time)
    }
}

impl DisabledSpans {
    pub fn read(state: StateFolder) -> Self {
        SPANS.of(state).read().unwrap_or_default()
    }

    /// Says whether the whole bird was disabled at `time`, and not only one session.
    pub fn cover_whole_bird(&self, time: UnixTime) -> bool {
        self.0.iter().any(|span| span.session.is_none() && span.contains(time))
    }

    /// Says whether one of this agent's sessions was disabled at `time`.
    pub fn cover_session_of(&self, agent: &str, time: UnixTime) -> bool {
        self.0.iter().any(|span| {
            let is_this_agents = span.agent.as_ref().is_none_or(|own| own == agent);
            span.session.is_some() && is_this_agents && span.contains(time)
        })
    }

    /// Says whether an entry from `time`, in a session first seen at `first_seen`, is to be left out.
    /// One session's span also holds for those that came after it, which may be its copies.
    pub fn cover(&self, time: UnixTime, session: u64, first_seen: UnixTime) -> bool {
        self.0.iter().any(|span| {
            let applies = span.session.is_none_or(|own| own == session) || first_seen >= span.until;
            applies && span.contains(time)
        })
    }
}

/// Notes that the bird is disabled: in one session, or with none, everywhere.
pub fn note_disabled(state: StateFolder, session: Option<Session>, now: UnixTime) {
    let agent = session.map(|session| session.agent.to_owned());
    let session = session.map(|session| session.key);
    SPANS.of(state).try_update(|DisabledSpans(spans)| {
        let from = if session.is_some() { now - HOOK_DELAY } else { now };
        let until = if session.is_some() { now + STEP } else { UnixTime::MAX };
        match spans.iter_mut().find(|span| span.is_open && span.session == session) {
            Some(span) if span.until <= now => span.until = until,
            Some(_) => {}
            None => spans.push(Span { from, until, is_open: true, session, agent: agent.clone() }),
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

impl Dated for DisabledSpans {
    fn since(mut self, time: UnixTime) -> Option<Self> {
        // An open span goes on from its session's next hook, and has to cover the time until then.
        self.0.retain(|span| span.is_open || span.until > time);
        for span in &mut self.0 {
            span.from = span.from.max(time);
            span.until = span.until.max(time);
        }
        Some(self)
    }
}
