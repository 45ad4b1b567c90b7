//! The last moment, and the bags that lines are dealt from.

use super::writer::Writer;
use super::{Store, checksummed};
use crate::voice::{LastSpeech, ShuffleState};

const MOMENT: &str = "moment";
const BAGS: &str = "bags";

/// The right to speak, which one process has at a time.
pub struct SpeechLock<'a> {
    store: &'a Store<'a>,
    writer: Writer,
}

impl Store<'_> {
    pub fn last_speech(&self) -> Option<LastSpeech> {
        checksummed::value(&self.own_file(MOMENT))
    }

    /// None if another window has got there since `seen`: the moment is then theirs.
    pub fn try_speech_lock(&self, seen: Option<&LastSpeech>) -> Option<SpeechLock<'_>> {
        let writer = self.try_writer()?;
        (self.last_speech().as_ref() == seen).then_some(SpeechLock { store: self, writer })
    }
}

impl SpeechLock<'_> {
    /// None if they are damaged.
    pub fn shuffle_state(&self) -> Option<ShuffleState> {
        let path = self.store.own_file(BAGS);
        checksummed::value(&path).or_else(|| (!path.exists()).then(ShuffleState::default))
    }

    pub fn save_shuffle_state(&self, state: &ShuffleState) -> Option<()> {
        checksummed::write(&self.writer, &self.store.own_file(BAGS), state).ok()
    }

    pub fn save_last_speech(&self, speech: &LastSpeech) -> Option<()> {
        checksummed::write(&self.writer, &self.store.own_file(MOMENT), speech).ok()
    }
}
