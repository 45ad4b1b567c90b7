//! Splits a file of any size into lines, in bounded memory, from any place where it stopped before.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

use crate::world::Deadline;

const MAX_LINE_BYTES: u64 = 16 << 20;
const CHUNK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    inside_long_line: bool,
}

pub enum Line<'a> {
    Bytes { bytes: &'a [u8], offset: u64 },
    TooLong,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stopped {
    AtTheEnd,
    OutOfTime,
}

impl Position {
    /// Visits each line. `visit` says whether it could read the line: a last line with no newline
    /// is passed only if so, since it may be half-written.
    pub fn scan(
        &mut self,
        file: &File,
        deadline: Option<Deadline>,
        mut visit: impl FnMut(Line) -> bool,
    ) -> io::Result<Stopped> {
        let began = self.offset;
        let mut chunk = vec![0; CHUNK_BYTES];
        let mut chunk_start = began;
        loop {
            let filled = file.read_at(&mut chunk, chunk_start)?;
            if filled == 0 {
                let bytes = &fetch(file, self.offset..chunk_start)?;
                if !bytes.is_empty() && visit(Line::Bytes { bytes, offset: self.offset }) {
                    self.offset = chunk_start;
                }
                return Ok(Stopped::AtTheEnd);
            }
            // A crash can leave a run of NULs, and the next entry follows it with no newline.
            for index in memchr::memchr2_iter(b'\n', 0, &chunk[..filled]) {
                let (offset, end) = (self.offset, chunk_start + index as u64);
                if self.inside_long_line {
                    self.inside_long_line = false;
                } else if let Some(start) = offset.checked_sub(chunk_start) {
                    visit(Line::Bytes { bytes: &chunk[start as usize..index], offset });
                } else if end - offset <= MAX_LINE_BYTES {
                    visit(Line::Bytes { bytes: &fetch(file, offset..end)?, offset });
                } else {
                    visit(Line::TooLong);
                }
                self.offset = end + 1;
            }
            chunk_start += filled as u64;
            if !self.inside_long_line && chunk_start - self.offset > MAX_LINE_BYTES {
                visit(Line::TooLong);
                self.inside_long_line = true;
            }
            if self.inside_long_line {
                self.offset = chunk_start;
            }
            if self.offset > began && deadline.is_some_and(Deadline::has_passed) {
                return Ok(Stopped::OutOfTime);
            }
        }
    }
}

/// A line is measured before it is fetched, so one past the limit is never held in memory.
pub fn fetch(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact_at(&mut bytes, range.start)?;
    Ok(bytes)
}
