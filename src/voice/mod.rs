//! When the bird speaks, and what it says. It is pure: the caller brings the corpus, the random
//! numbers and the facts. docs/contributing/voice.md is the guide.

mod context;
mod corpus;
mod language;
mod last_speech;
mod lint;
mod phrase;
mod pool;
mod shuffle;
mod speaker;
mod trigger;

#[cfg(test)]
mod tests;

pub use context::{Direction, SpeechContext};
pub use corpus::Corpus;
pub use last_speech::LastSpeech;
pub use lint::lint;
pub use phrase::{Phrase, Piece, Slots, pieces};
pub use shuffle::ShuffleState;
pub use speaker::{Speaker, may_say_goodbye, rng};
pub use trigger::{LiveTrigger, Trigger};
