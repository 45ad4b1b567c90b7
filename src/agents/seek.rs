//! Finds where the recent part of a long transcript begins, so that a resumed one is not read whole.

use std::fs::File;
use std::ops::Range;
use std::time::Duration;

use super::reader::parse;
use super::transcript_entry::{Parsed, TranscriptEntry};
use super::{ParserState, Transcripts};
use crate::os::Deadline;
use crate::os::lines::Position;
use crate::time::UnixTime;

/// Fewer bytes than this are quicker to read than to search.
pub const LONG: u64 = 4 << 20;

/// Finds an offset within `unread`, before which every line is older than `time`.
pub fn start_of(time: UnixTime, format: Transcripts, file: &File, mut unread: Range<u64>) -> u64 {
    while unread.end.saturating_sub(unread.start) > LONG / 4 {
        let middle = unread.start.midpoint(unread.end);
        if first_time_after(middle, format, file).is_some_and(|first| first < time) {
            unread.start = middle;
        } else {
            unread.end = middle;
        }
    }
    unread.start
}

fn first_time_after(offset: u64, format: Transcripts, file: &File) -> Option<UnixTime> {
    let mut first = None;
    // The deadline has already passed, so the scan stops after its first chunk.
    let deadline = Some(Deadline::after(Duration::ZERO));
    let outcome = Position::after(offset).scan(file, deadline, |line| {
        if first.is_none()
            && let Parsed::Entry(TranscriptEntry { time, .. }) =
                parse(format.parse_entry, line, &mut ParserState::default())
        {
            first = time;
        }
        true
    });
    outcome.ok()?;
    first
}
