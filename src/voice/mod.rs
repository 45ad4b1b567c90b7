//! When the bird speaks, and what it says. Pure: the caller brings the corpus, the dice and the
//! facts. docs/voice.md is the guide.

mod bags;
mod corpus;
mod language;
mod lint;
mod moment;
mod occasion;
mod phrase;
mod pool;
mod speaker;
mod trigger;

#[cfg(test)]
mod tests;

pub use bags::Bags;
pub use corpus::Corpus;
pub use lint::lint;
pub use moment::Moment;
pub use occasion::{Direction, Occasion};
pub use phrase::{Phrase, Piece, Slots, pieces};
pub use speaker::{Speaker, dice, may_say_goodbye};
pub use trigger::{LiveTrigger, Trigger};
