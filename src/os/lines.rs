//! Splits a file of any size into lines, in bounded memory, from any place where it stopped before.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

use crate::os::Deadline;

const MAX_LINE_BYTES: u64 = 16 << 20;
const PAGE_BYTES: u64 = 4096;
const CHUNK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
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
    /// Returns the position of the first line that begins after this byte.
    pub fn after(offset: u64) -> Self {
        Self { offset, inside_long_line: true }
    }

    /// Visits each line. `visit` says whether it could read the line: a last line with no newline
    /// is passed only if so, since it may be half-written.
    pub fn scan(
        &mut self,
        file: &File,
        deadline: Option<Deadline>,
        mut visit: impl FnMut(Line) -> bool,
    ) -> io::Result<Stopped> {
        let began = self.offset;
        // A hook mostly finds a line or two, and a whole chunk would cost it more than they do.
        let unread = file.metadata()?.len().saturating_sub(began);
        let mut chunk = vec![0; unread.clamp(PAGE_BYTES, CHUNK_BYTES as u64) as usize];
        let mut chunk_start = began;
        loop {
            let filled = file.read_at(&mut chunk, chunk_start)?;
            if filled == 0 {
                let bytes = &fetch(file, self.offset..chunk_start)?;
                if bytes.is_empty() {
                    return Ok(Stopped::AtTheEnd);
                }
                let was_readable = visit(Line::Bytes { bytes, offset: self.offset });
                if was_readable {
                    self.offset = chunk_start;
                }
                return Ok(Stopped::AtTheEnd);
            }
            // A crash can leave a run of NULs, and the next entry follows it with no newline.
            for index in memchr::memchr2_iter(b'\n', 0, &chunk[..filled]) {
                let offset = self.offset;
                let end = chunk_start + index as u64;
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

/// Reads a range of a file. The caller checks its length, so that a huge line is never in memory.
pub fn fetch(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact_at(&mut bytes, range.start)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;

    const LIMIT: usize = 16 << 20;

    /// Each line's offset and length, or none for one that is too long.
    type Seen = Vec<Option<(u64, usize)>>;

    fn file_of(text: &[u8]) -> File {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text).unwrap();
        file
    }

    fn scan(
        position: &mut Position,
        file: &File,
        deadline: Option<Deadline>,
        readable: bool,
    ) -> (Seen, Stopped) {
        let mut seen = Seen::new();
        let visit = |line: Line| {
            seen.push(match line {
                Line::Bytes { bytes, offset } => Some((offset, bytes.len())),
                Line::TooLong => None,
            });
            readable
        };
        let stopped = position.scan(file, deadline, visit).unwrap();
        (seen, stopped)
    }

    /// With no time at all, each scan stops as soon as it has got anywhere.
    fn scan_in_pieces(file: &File) -> (Seen, usize) {
        let (mut position, mut all) = (Position::default(), Seen::new());
        let mut goes_on = || {
            let (seen, stopped) =
                scan(&mut position, file, Some(Deadline::after(Duration::ZERO)), true);
            all.extend(seen);
            stopped == Stopped::OutOfTime
        };
        let stops = std::iter::repeat_with(&mut goes_on).take(100).take_while(|&it| it).count();
        (all, stops)
    }

    #[test]
    fn a_line_past_the_limit_is_passed_over_whether_or_not_it_has_an_end() {
        for (length, first) in
            [(LIMIT, Some((2, LIMIT))), (LIMIT + 1, None), (LIMIT + 3 * CHUNK_BYTES, None)]
        {
            let (seen, stops) =
                scan_in_pieces(&file_of(&[b"a\n", &vec![b'x'; length][..], b"\nbc\n"].concat()));
            assert_eq!(seen, [Some((0, 1)), first, Some((length as u64 + 3, 2))]);
            assert!((2..9).contains(&stops));
        }
        for (length, only) in [(LIMIT, Some((0, LIMIT))), (LIMIT + 1, None)] {
            assert_eq!(scan_in_pieces(&file_of(&vec![b'x'; length])).0, [only]);
        }
    }

    #[test]
    fn a_last_line_with_no_end_is_offered_until_it_can_be_read() {
        let (file, mut position) = (file_of(b"a\nbc"), Position::default());
        let offers =
            [false, true, true].map(|readable| scan(&mut position, &file, None, readable).0);
        assert_eq!(offers, [vec![Some((0, 1)), Some((2, 2))], vec![Some((2, 2))], vec![]]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn lines_end_at_newlines_and_nuls_wherever_the_chunks_fall(
            lines in prop::collection::vec((prop_oneof![0..3usize, CHUNK_BYTES - 2..CHUNK_BYTES + 2], any::<bool>()), 0..6)
        ) {
            let (mut text, mut expected) = (Vec::new(), Seen::new());
            for (length, ends_in_nul) in lines {
                expected.push(Some((text.len() as u64, length)));
                text.extend([vec![b'x'; length], vec![if ends_in_nul { 0 } else { b'\n' }]].concat());
            }
            prop_assert_eq!(scan_in_pieces(&file_of(&text)).0, expected);
        }
    }
}
