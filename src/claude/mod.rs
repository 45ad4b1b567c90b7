//! Claude Code: the payload that it sends to a status line, and the transcript that it keeps.

mod cursor;
mod entry;
mod inspection;
mod lines;
mod payload;
mod reader;
mod seen;
mod signal;

pub use cursor::{Cursor, transcript_key};
pub use inspection::Inspection;
pub use payload::Payload;
