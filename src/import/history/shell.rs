//! Reads a shell's history, in the format that the shell's table gives.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Sink, Source, files_below, for_each_line, size_of};
use crate::hours::{Kind, Length};
use crate::os::World;
use crate::os::lines::Position;
use crate::shells::Shell;
use crate::shells::table::{History, HistoryFiles};
use crate::time::UnixTime;

/// When times are switched on, a shell gives all its older lines the same one. Nobody types this
/// many commands in a second.
const MOST_IN_A_SECOND: usize = 8;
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

    fn recognises(&self, start: &str) -> bool {
        let mut before = "";
        for line in start.lines() {
            if (self.table().history.parse)(before.as_bytes(), line.as_bytes()).is_some() {
                return true;
            }
            before = line;
        }
        false
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        read_from(&self.table().history, path, Position::default(), sink)
    }

    fn read_quickly(&self, path: &Path, _: &World, sink: Sink) -> Result<bool> {
        let skipped = size_of(path).saturating_sub(QUICK_BYTES);
        let is_whole = skipped == 0;
        let start = if is_whole { Position::default() } else { Position::after(skipped) };
        read_from(&self.table().history, path, start, sink)?;
        Ok(is_whole)
    }

    fn advice(&self) -> Option<&'static str> {
        self.table().history.advice
    }
}

fn read_from(history: &History, path: &Path, start: Position, sink: Sink) -> Result<()> {
    let mut before = Vec::new();
    let mut same_second = SameSecond::default();
    for_each_line(path, start, |line| {
        if let Some(entry) = (history.parse)(&before, line) {
            if entry.time != same_second.time {
                same_second.report(sink);
                same_second = SameSecond { time: entry.time, ..SameSecond::default() };
            }
            let typed = (history.decode)(entry.text);
            same_second.count += 1;
            same_second.length = Length::of(String::from_utf8_lossy(&typed).chars().count());
        }
        if !line.is_empty() {
            line.clone_into(&mut before);
        }
    })?;
    same_second.report(sink);
    Ok(())
}

/// Entries in a row with one time, which count as one command at most.
#[derive(Default)]
struct SameSecond {
    time: UnixTime,
    count: usize,
    length: Length,
}

impl SameSecond {
    fn report(&self, sink: Sink) {
        if (1..=MOST_IN_A_SECOND).contains(&self.count) {
            sink(self.time, Kind::ImportedCommand(self.length));
        }
    }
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
                let entry = (shell.table().history.parse)(before.as_bytes(), line.as_bytes()).unwrap();
                prop_assert_eq!((entry.time, entry.text), (time, typed.as_bytes()));
            }
        }
    }
}
