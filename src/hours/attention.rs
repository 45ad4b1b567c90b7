//! Which agents the person is watching. An agent's events are signs of work only while they are.

use serde::{Deserialize, Serialize};

use super::{Event, Kind, SessionId};
use crate::time::{MINUTE, Seconds, UnixTime};

pub const ATTENTION_SPAN: Seconds = 15 * MINUTE;

/// The person's latest event in each session that may still have their attention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attention(Vec<(SessionId, UnixTime)>);

impl Attention {
    pub fn note(&mut self, event: &Event) {
        if let Kind::Session { session, .. } = event.kind
            && event.kind.is_human()
        {
            let now = event.at.unix;
            self.0.retain(|&(other, since)| other != session && now - since <= ATTENTION_SPAN);
            self.0.push((session, now));
        }
    }

    pub fn is_on(&self, session: SessionId, now: UnixTime) -> bool {
        self.0.iter().any(|&(other, since)| other == session && now - since <= ATTENTION_SPAN)
    }
}
