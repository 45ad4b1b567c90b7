//! `logs.json`, which has only what was typed. A script's prompt, and a hook's, reach BeforeAgent
//! in the same shape as a person's. The log's session ids are no help: `/clear` leaves the old one.

use crate::hash::hash;
use crate::os::files;
use crate::os::lines::fetch;
use crate::sources::agents::json::{Document, Json};
use crate::time::{MINUTE, Seconds, UnixTime};

/// The log only grows, and the prompt in hand is among its last entries.
const TAIL_BYTES: u64 = 16 << 10;
/// An entry is written before its hook runs, and reading the files that it names takes a while.
const LONGEST_DELAY: Seconds = MINUTE;
/// The commands that may be the last thing typed before a script starts.
const SEND_NO_PROMPT: [&str; 3] = ["/clear", "/exit", "/quit"];

pub struct Entry {
    pub time: UnixTime,
    pub id: u64,
}

/// The recent entry that this payload's prompt was made from; none if nobody typed it.
pub fn entry_for(payload: Json) -> Option<Entry> {
    let (prompt, now) = (payload.get("prompt").text()?, payload.get("timestamp").time()?);
    let log = payload.get("transcript_path").path()?.parent()?.with_file_name("logs.json");
    let (file, metadata) = files::open(&log).ok()?;
    let room = TAIL_BYTES + 2 * payload.get("prompt").name().len() as u64;
    let tail = fetch(&file, metadata.len().saturating_sub(room)..metadata.len()).ok()?;
    let tail = String::from_utf8_lossy(&tail);

    // Inside a message, the quote after a brace is escaped.
    let objects = tail.rmatch_indices('{').map(|(at, _)| &tail[at..]);
    let mut entries = objects.filter(|text| text[1..].trim_start().starts_with('"'));
    entries.find_map(|text| {
        let document = Document::first_in(text)?;
        let (message, stamp) = (document.root().get("message"), document.root().get("timestamp"));
        let time = stamp.time().filter(|time| (0..=LONGEST_DELAY).contains(&(now - time)))?;
        let id = hash(&[stamp.name().as_bytes(), message.name().as_bytes()]);
        leads_to(message.text()?.trim(), prompt.trim_start()).then_some(Entry { time, id })
    })
}

/// A custom command becomes any text at all, and from an `@` on the words may be rewritten.
fn leads_to(typed: &str, prompt: &str) -> bool {
    if typed.starts_with('/') {
        return !SEND_NO_PROMPT.contains(&typed);
    }
    prompt.starts_with(typed.split(['@', '\\']).next().unwrap_or_default())
}
