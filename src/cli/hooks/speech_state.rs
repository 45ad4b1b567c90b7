//! What the bird remembers of its speech, and the right to speak.

use crate::state::writer::Writer;
use crate::state::{DeletedBy, StateFile, StateFolder};
use crate::voice::{LastSpeech, ShuffleState};

pub const LAST_SPEECH: StateFile<LastSpeech> = StateFile::single("local/moment", DeletedBy::Forget);
pub const SHUFFLE_STATE: StateFile<ShuffleState> =
    StateFile::single("local/bags", DeletedBy::Purge);

/// The right to speak, which one process has at a time.
pub struct SpeechLock<'a> {
    state: StateFolder<'a>,
    writer: Writer,
}

impl<'a> SpeechLock<'a> {
    /// Takes the right to speak, if it is free.
    ///
    /// Returns `None` if another window has spoken since `seen`, since the chance was then theirs.
    pub fn try_take(state: StateFolder<'a>, seen: Option<&LastSpeech>) -> Option<Self> {
        let writer = state.try_writer()?;
        let is_unchanged = LAST_SPEECH.of(state).read().as_ref() == seen;
        is_unchanged.then_some(Self { state, writer })
    }

    /// Reads which lines have been used. Returns `None` if the file is damaged.
    pub fn shuffle_state(&self) -> Option<ShuffleState> {
        let file = SHUFFLE_STATE.of(self.state);
        if file.exists() { file.read() } else { Some(ShuffleState::default()) }
    }

    pub fn save_shuffle_state(&self, shuffle: &ShuffleState) -> Option<()> {
        SHUFFLE_STATE.of(self.state).save_with(&self.writer, shuffle).ok()
    }

    pub fn save_last_speech(&self, speech: &LastSpeech) -> Option<()> {
        LAST_SPEECH.of(self.state).save_with(&self.writer, speech).ok()
    }
}
