//! Claude Code: the payload that it sends to a status line, and the transcript that it keeps.

mod abridge;
mod activity;
mod cursor;
mod entry;
mod habits;
mod inspection;
mod payload;
mod reader;
mod seen;
mod signal;
mod testing;

pub use activity::{Activity, Doing, Window};
pub use cursor::{Cursor, session_of, transcript_key};
pub use habits::Habits;
pub use inspection::Inspection;
pub use payload::Payload;
