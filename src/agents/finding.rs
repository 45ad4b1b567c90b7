//! What the reader finds in an entry, and the event that the journal stores for it.

use super::transcript_entry::Signal;
use crate::hash::hash;
use crate::hours::{AgentEventKind, AgentName, EventId, Kind, SessionId};
use crate::time::{Seconds, UnixTime};

/// Only the earliest work in each slot of this length is kept, so that the journal stays small.
const WORK_SLOT: Seconds = 20;

/// A signal that counts, with its time and where in the transcript it came from.
pub struct Finding {
    pub time: UnixTime,
    pub signal: Signal,
    pub entry_id: Option<u64>,
    /// Its entry has lost the id under which its event may have been stored.
    pub is_rewritten: bool,
    pub block: usize,
    pub origin: Origin,
}

/// Who started the run that a finding belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Person,
    Script,
}

impl Finding {
    /// Makes the journal's event for this finding. `last_work` is the time of the last work that
    /// survived thinning, and is kept up to date.
    ///
    /// Returns `None` if the signal is no event, is work that is thinned out, or is a script's.
    pub fn event(
        &self,
        session: SessionId,
        agent: AgentName,
        last_work: &mut Option<UnixTime>,
    ) -> Option<Kind> {
        let Signal::Event(act) = self.signal else { return None };
        // A script's work takes its slot too, so that which work is stored does not depend on how
        // the run before it was judged.
        if act == AgentEventKind::Work {
            if last_work.is_some_and(|last| self.shares_slot_after(last)) {
                return None;
            }
            *last_work = Some(self.time);
        }
        if self.origin == Origin::Script {
            return None;
        }
        let id = if act == AgentEventKind::Work { None } else { self.event_id(act) };
        Some(Kind::Session { act, session, id, agent })
    }

    fn shares_slot_after(&self, earlier: UnixTime) -> bool {
        earlier <= self.time && earlier / WORK_SLOT == self.time / WORK_SLOT
    }

    /// Makes an id that is the same in every copy of the entry, so that the event counts only once.
    fn event_id(&self, act: AgentEventKind) -> Option<EventId> {
        if self.is_rewritten {
            return rewritten_event_id(self.time, act);
        }
        let block = (self.block as u64).to_le_bytes();
        let id = hash(&[&self.entry_id?.to_le_bytes(), &block, &[act as u8]]);
        EventId::new(id.max(1))
    }
}

/// Makes the id of an event whose entry was rewritten. An import can tell such an id from any other,
/// and then matches the event by its time.
pub fn rewritten_event_id(time: UnixTime, act: AgentEventKind) -> Option<EventId> {
    EventId::new(hash(&[&time.to_le_bytes(), &[act as u8]]).max(1))
}
