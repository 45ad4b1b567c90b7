//! What the journal holds. A replay needs nothing else.

use crate::fatigue::StoredFact;
use crate::hours::{Correction, Event};
use crate::time::Stamp;

/// One line of the journal.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Event(Event),
    Correction(Correction),
    /// The fact is boxed because it is large and rare.
    StoredFact(Stamp, Box<StoredFact>),
}

impl Entry {
    pub fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    pub fn into_correction(self) -> Option<Correction> {
        if let Self::Correction(correction) = self { Some(correction) } else { None }
    }

    pub fn at(&self) -> Stamp {
        match self {
            Self::Event(Event { at, .. })
            | Self::Correction(Correction { at, .. })
            | Self::StoredFact(at, _) => *at,
        }
    }
}
