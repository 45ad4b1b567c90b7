//! The JSON that Claude Code pipes to a status line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::lenient;
use crate::world::Deadline;

const MAX_BYTES: usize = 1 << 20;
/// For a host that leaves the pipe open.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Payload {
    pub transcript: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    transcript_path: Option<&'a RawValue>,
}

impl Payload {
    /// None for a terminal, for junk, and for more than the limit.
    pub fn from_stdin() -> Option<Self> {
        Self::parse(&read_stdin()?)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // serde would also take an array for a struct.
        let object = Some(text.trim_start()).filter(|text| text.starts_with('{'))?;
        let fields: Fields = serde_json::from_str(object).ok()?;
        Some(Self { transcript: lenient(fields.transcript_path) })
    }
}

fn read_stdin() -> Option<Vec<u8>> {
    let stdin = std::io::stdin();
    if stdin.is_terminal() {
        return None;
    }
    let deadline = Deadline::after(PATIENCE);
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BYTES {
        let timeout = Timespec::try_from(deadline.remaining()).ok()?;
        let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout)).ok()?;
        bytes.reserve(4096);
        if ready == 0
            || rustix::io::read(&stdin, rustix::buffer::spare_capacity(&mut bytes)).ok()? == 0
        {
            return Some(bytes);
        }
    }
    None
}
