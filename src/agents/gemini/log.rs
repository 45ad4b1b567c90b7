//! Reads Gemini's `logs.json`, which holds only typed prompts, to tell them from those of scripts
//! and hooks. Prompts are matched by text and time, since `/clear` leaves the old session id there.

use crate::agents::json::{Document, Json};
use crate::hash::hash;
use crate::os::files;
use crate::os::lines::fetch;
use crate::text::first_word;
use crate::time::{MINUTE, Seconds, UnixTime};

/// The log only grows, and the prompt in hand is among its last entries.
const TAIL_BYTES: u64 = 16 << 10;
/// An entry is written before its hook runs, and reading the files that it names takes a while.
const LONGEST_DELAY: Seconds = MINUTE;
/// Several sessions may share the log, so the newest entry need not be this one's.
const ENTRIES_TRIED: usize = 16;
/// The built-in commands, which send no prompt.
const BUILT_IN: &str = "about agents auth background bg bug bug-memory chat clear commands compact \
    compress copy corgi dir directory docs editor exit export-session extensions footer gemma help \
    hooks ide mcp memory model new permissions plan policies privacy quit restore resume rewind \
    settings setup-github shells shortcuts skills stats statusline summarize tasks terminal-setup \
    theme tools upgrade usage vim voice ?";

pub struct Entry {
    pub time: UnixTime,
    pub id: u64,
}

/// Finds the recent entry that this payload's prompt was made from.
///
/// Returns `None` if nobody typed the prompt.
pub fn entry_for(payload: Json) -> Option<Entry> {
    let prompt = payload.get("prompt").text()?;
    let now = payload.get("timestamp").time()?;
    let prompt = prompt.trim_start();
    let log = payload.get("transcript_path").path()?.parent()?.with_file_name("logs.json");
    let (file, metadata) = files::open(&log).ok()?;
    let room = TAIL_BYTES + 2 * payload.get("prompt").name().len() as u64;
    let tail = fetch(&file, metadata.len().saturating_sub(room)..metadata.len()).ok()?;
    let tail = String::from_utf8_lossy(&tail);

    // Inside a message, the quote after a brace is escaped.
    let objects = tail.rmatch_indices('{').map(|(at, _)| &tail[at..]);
    let entries =
        objects.filter(|text| text[1..].trim_start().starts_with('"')).take(ENTRIES_TRIED);
    for (newer_entries, document) in entries.filter_map(Document::first_in).enumerate() {
        let message = document.root().get("message");
        let stamp = document.root().get("timestamp");
        if let Some(time) = stamp.time()
            && (0..=LONGEST_DELAY).contains(&(now - time))
            && message.text().is_some_and(|typed| is_made_from(prompt, &typed, newer_entries == 0))
        {
            let id = hash(&[stamp.name().as_bytes(), message.name().as_bytes()]);
            return Some(Entry { time, id });
        }
    }
    None
}

/// Returns whether Gemini could have made this prompt from what was typed.
fn is_made_from(prompt: &str, typed: &str, is_newest: bool) -> bool {
    let typed = typed.trim();
    if typed.starts_with('/') {
        // A custom command becomes any text at all.
        return is_newest && !is_built_in(typed);
    }
    // From an `@` on, the words may be rewritten.
    let unchanged = typed.find(['@', '\\']).unwrap_or(typed.len());
    prompt.starts_with(&typed[..unchanged])
}

/// Returns whether what was typed is a command that sends no prompt.
pub fn is_built_in(typed: &str) -> bool {
    let command = typed.trim().strip_prefix('/').map(|rest| first_word(rest).0);
    BUILT_IN.split(' ').any(|name| Some(name) == command)
}
