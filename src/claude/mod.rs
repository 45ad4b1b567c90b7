//! Claude Code: the payload that it sends to a status line, and the transcript that it keeps.

mod activity;
mod cursor;
mod entry;
mod habits;
mod inspection;
mod payload;
mod reader;
mod seen;
mod signal;
mod test_detection;

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use crate::world::World;

pub use activity::{Activity, Doing, Window};
pub use cursor::{Cursor, session_of, transcript_key};
pub use habits::Habits;
pub use inspection::Inspection;
pub use payload::Payload;

/// Where it keeps its settings and its transcripts.
pub fn folder(world: &World) -> PathBuf {
    world.folder("CLAUDE_CONFIG_DIR", ".claude")
}
