//! Reads a shell's history, in the formats that the shells' tables give.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::recognition::is_database;
use super::sqlite::Database;
use super::{Reason, Sink, Source, read_if_small, size_of};
use crate::hours::{Kind, Length};
use crate::os::World;
use crate::os::lines::Position;
use crate::os::records::{files_below, for_each_line};
use crate::shells::Shell;
use crate::shells::table::{HistoryDatabase, HistoryEntry, HistoryFiles, HistoryLines};
use crate::time::UnixTime;

/// When times are switched on, a shell gives all its older lines the same one. Nobody types this
/// many commands in a second.
const MOST_IN_A_SECOND: u32 = 8;
const LONGEST_LINE_KEPT: usize = 1024;
/// A quick read takes this much from a history's end: about half a million commands.
const QUICK_BYTES: u64 = 16 << 20;

/// Lists a source for each shell.
pub fn sources() -> impl Iterator<Item = &'static dyn Source> {
    Shell::all().iter().map(|shell| shell as &dyn Source)
}

impl Source for Shell {
    fn name(&self) -> &'static str {
        self.table().name
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        match self.table().history.files {
            HistoryFiles::Listed(list) => list(world),
            HistoryFiles::InFolder { folder, ending } => files_below(&folder(world), 1, ending),
        }
    }

    fn own_column(&self) -> Option<[&'static str; 2]> {
        Some(self.table().history.database.as_ref()?.own_column)
    }

    fn read(&self, path: &Path, _: &World, sink: &mut dyn Sink) -> Result<()> {
        match database_format(*self, path) {
            Some(format) => read_database(path, format, sink),
            None => read_from(path, Position::default(), sink),
        }
    }

    fn read_quickly(&self, path: &Path, world: &World, sink: &mut dyn Sink) -> Result<bool> {
        if database_format(*self, path).is_some() {
            return read_if_small(self, path, world, sink);
        }
        let skipped = size_of(path).saturating_sub(QUICK_BYTES);
        let is_whole = skipped == 0;
        let start = if is_whole { Position::default() } else { Position::after(skipped) };
        read_from(path, start, sink)?;
        Ok(is_whole)
    }

    fn advice(&self) -> Option<&'static str> {
        self.table().history.advice
    }
}

/// Returns the format of the shell's database, if this file is one.
fn database_format(shell: Shell, path: &Path) -> Option<&'static HistoryDatabase> {
    shell.table().history.database.as_ref().filter(|_| is_database(path))
}

fn read_database(path: &Path, format: &HistoryDatabase, sink: &mut dyn Sink) -> Result<()> {
    Database::open(path)?.for_each_row(format.query, &mut |numbers| match *numbers {
        [time, length] => sink.take(time, Kind::ImportedCommand(Length::of(length as usize))),
        _ => sink.leave_out(Reason::Untimed, 1),
    })
}

fn read_from(path: &Path, start: Position, sink: &mut dyn Sink) -> Result<()> {
    let mut reader = Reader { sink, before: Vec::new(), latest: None, untimed_lines: 0 };
    for_each_line(path, start, |line| reader.read(line))?;
    reader.report_latest();
    // A quick read begins among lines that may belong to an earlier entry.
    if start.offset == 0 {
        reader.sink.leave_out(Reason::Untimed, reader.untimed_lines);
    }
    Ok(())
}

struct Reader<'a> {
    sink: &'a mut dyn Sink,
    /// The last line that was not empty.
    before: Vec<u8>,
    latest: Option<SameSecond>,
    /// How many commands had no time.
    untimed_lines: u32,
}

/// Entries in a row with one time, which count as one command at most.
struct SameSecond {
    time: UnixTime,
    count: u32,
    format: &'static HistoryLines,
    /// The first line of the last of them, and its length with the lines that followed.
    first_line: Vec<u8>,
    length: Length,
}

impl Reader<'_> {
    fn read(&mut self, line: &[u8]) {
        // A blank line between a time and its command is an editor's.
        let entry = if line.is_empty() { None } else { Shell::parse_history(&self.before, line) };
        match (entry, &mut self.latest) {
            (Some((_, format, HistoryEntry { time, text })), _) => {
                let first_line = (format.decode)(text);
                // The first entry may have begun on the line before, which was counted.
                if self.latest.is_none() && Shell::parse_history(b"", line).is_none() {
                    self.untimed_lines -= 1;
                }
                self.begin_entry(time, format, first_line);
            }
            (None, Some(latest)) if (latest.format.continues)(&latest.first_line, line) => {
                latest.continue_with(line)
            }
            (None, Some(latest)) => {
                let is_untimed = !line.is_empty() && (latest.format.is_untimed)(&self.before, line);
                self.untimed_lines += u32::from(is_untimed);
            }
            (None, None) => self.untimed_lines += u32::from(!line.is_empty()),
        }
        if !line.is_empty() {
            line.clone_into(&mut self.before);
        }
    }

    fn begin_entry(
        &mut self,
        time: UnixTime,
        format: &'static HistoryLines,
        mut first_line: Vec<u8>,
    ) {
        let count = match &self.latest {
            Some(latest) if latest.time == time => latest.count + 1,
            _ => {
                self.report_latest();
                1
            }
        };
        let length = Length::of(characters_in(&first_line));
        // Each later line is judged by this one, so a huge one must not be gone through each time.
        first_line.truncate(LONGEST_LINE_KEPT);
        self.latest = Some(SameSecond { time, count, format, first_line, length });
    }

    fn report_latest(&mut self) {
        let Some(SameSecond { time, count, length, .. }) = self.latest else { return };
        if count > MOST_IN_A_SECOND {
            self.sink.leave_out(Reason::MadeUp, count);
        } else {
            self.sink.take(time, Kind::ImportedCommand(length));
        }
    }
}

impl SameSecond {
    /// Adds a further line of the command to its length. The hook counts those lines too, and it is
    /// by the length that its record and this one are matched.
    fn continue_with(&mut self, line: &[u8]) {
        self.length = Length::of(usize::from(self.length.characters()) + 1 + characters_in(line));
    }
}

/// Counts a line's characters, apart from the spaces that an editor may add or drop at its end.
fn characters_in(line: &[u8]) -> usize {
    String::from_utf8_lossy(line.trim_ascii_end()).chars().count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn each_format_gives_its_time_and_text_whatever_was_typed(time in 0..9_999_999_999i64, typed in "[!-~é]{0,20}") {
            for (shell, before, line) in [
                (Shell::Zsh, String::new(), format!(": {time}:0;{typed}")),
                (Shell::Bash, format!("#{time}"), typed.clone()),
                (Shell::Fish, format!("- cmd: {typed}"), format!("  when: {time}")),
            ] {
                let format = shell.table().history.lines.as_ref().unwrap();
                let entry = (format.parse)(before.as_bytes(), line.as_bytes()).unwrap();
                prop_assert_eq!((entry.time, entry.text), (time, typed.as_bytes()));
            }
        }
    }
}
