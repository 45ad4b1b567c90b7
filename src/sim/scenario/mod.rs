//! A scenario as plain data, and how its text is read.

mod activity;
mod correction;
pub mod desk_verb;
mod expect;
mod parse;
mod shares;
mod step;
mod values;
mod verb;

pub use self::activity::Activity;
pub use self::correction::{Correction, DaysAgo, Span};
pub use self::desk_verb::DeskVerb;
pub use self::step::{FolderFault, MachineStep, Step};
pub use self::values::Place;
pub use self::verb::{Death, Harm, Target, Verb};
use crate::time::UnixTime;

pub struct Scenario {
    /// The file, as messages name it.
    pub name: String,
    pub opening: Opening,
    pub lines: Vec<Line>,
}

pub struct Opening {
    pub seed: u64,
    pub place: Place,
    pub start: UnixTime,
}

pub struct Line {
    pub number: usize,
    pub text: String,
    /// A comment has no step, and nor has a line of the opening.
    pub step: Option<Step>,
}
