//! The histories of zsh, bash and fish.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Sink, Source, files_below, for_each_line, size_of};
use crate::hours::{Kind, Length};
use crate::os::World;
use crate::os::lines::Position;
use crate::shells::zsh_folder;
use crate::time::UnixTime;

/// When times are switched on, a shell gives all its older lines the same one. Nobody types this
/// many commands in a second.
const MOST_IN_A_SECOND: usize = 8;
/// A quick read takes this much from a history's end: about half a million commands.
const QUICK_BYTES: u64 = 16 << 20;
/// zsh writes this before a byte that it has a use for, and flips a bit of that byte.
const ZSH_ESCAPE: u8 = 0x83;

/// Takes two lines in a row, and gives the time and the text of a command that ends with the second.
type ParseEntry = for<'a> fn(&'a [u8], &'a [u8]) -> Option<(UnixTime, &'a [u8])>;

pub struct ShellHistory {
    name: &'static str,
    files: fn(&World) -> Vec<PathBuf>,
    entry: ParseEntry,
    advice: Option<&'static str>,
}

pub const ZSH: ShellHistory = ShellHistory {
    name: "zsh",
    files: |world| {
        let names = [".zsh_history", ".zhistory", ".histfile"];
        [world.home(), zsh_folder(world)]
            .iter()
            .flat_map(|it| names.map(|name| it.join(name)))
            .collect()
    },
    entry: |before, line| {
        let (time, rest) =
            split_at(line.strip_prefix(b": ").filter(|_| !before.ends_with(b"\\"))?, b':')?;
        Some((number(time)?, split_at(rest, b';')?.1))
    },
    advice: Some("to keep them, add this to ~/.zshrc: setopt extended_history"),
};

pub const BASH: ShellHistory = ShellHistory {
    name: "bash",
    files: |world| vec![world.home().join(".bash_history")],
    entry: |before, line| Some((number(before.strip_prefix(b"#")?)?, line)),
    advice: Some("to keep them, add this to ~/.bashrc: HISTTIMEFORMAT='%F %T '"),
};

pub const FISH: ShellHistory = ShellHistory {
    name: "fish",
    // There is a NAME_history for each value of fish's fish_history variable.
    files: |world| {
        files_below(&world.folder("XDG_DATA_HOME", ".local/share").join("fish"), 1, "_history")
    },
    entry: |before, line| {
        let time = number(line.trim_ascii().strip_prefix(b"when:")?.trim_ascii())?;
        Some((time, before.strip_prefix(b"- cmd:")?.trim_ascii()))
    },
    advice: None,
};

pub fn usual_histories(world: &World) -> [PathBuf; 3] {
    [".zsh_history", ".histfile", ".bash_history"].map(|name| world.home().join(name))
}

impl Source for ShellHistory {
    fn name(&self) -> &'static str {
        self.name
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        (self.files)(world)
    }

    fn recognises(&self, start: &str) -> bool {
        let lines = || start.lines().map(str::as_bytes);
        let mut pairs = [&[][..]].into_iter().chain(lines()).zip(lines());
        pairs.any(|(before, line)| (self.entry)(before, line).is_some())
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        self.read_from(path, Position::default(), sink)
    }

    fn read_quickly(&self, path: &Path, world: &World, sink: Sink) -> Result<bool> {
        match size_of(path).saturating_sub(QUICK_BYTES) {
            0 => self.read(path, world, sink).map(|()| true),
            skipped => self.read_from(path, Position::after(skipped), sink).map(|()| false),
        }
    }

    fn advice(&self) -> Option<&'static str> {
        self.advice
    }
}

impl ShellHistory {
    fn read_from(&self, path: &Path, start: Position, sink: Sink) -> Result<()> {
        let mut before = Vec::new();
        let mut second = SameSecond::default();
        for_each_line(path, start, |line| {
            if let Some((time, text)) = (self.entry)(&before, line) {
                if time != second.time {
                    std::mem::replace(&mut second, SameSecond { time, ..SameSecond::default() })
                        .report(sink);
                }
                second.count += 1;
                second.length = self.length_of(text);
            }
            if !line.is_empty() {
                line.clone_into(&mut before);
            }
        })?;
        second.report(sink);
        Ok(())
    }

    fn length_of(&self, text: &[u8]) -> Length {
        let (mut bytes, mut plain) = (text.iter(), Vec::new());
        while let Some(&byte) = bytes.next() {
            let is_escaped = self.name == ZSH.name && byte == ZSH_ESCAPE;
            plain.extend(if is_escaped {
                bytes.next().map(|next| next ^ 0x20)
            } else {
                Some(byte)
            });
        }
        Length::of(String::from_utf8_lossy(&plain).chars().count())
    }
}

/// Entries in a row with one time, which count as one command at most.
#[derive(Default)]
struct SameSecond {
    time: UnixTime,
    count: usize,
    length: Length,
}

impl SameSecond {
    fn report(self, sink: Sink) {
        if (1..=MOST_IN_A_SECOND).contains(&self.count) {
            sink(self.time, Kind::ImportedCommand(self.length));
        }
    }
}

fn split_at(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

fn number(digits: &[u8]) -> Option<UnixTime> {
    str::from_utf8(digits).ok()?.trim_end().parse().ok()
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
                (ZSH, String::new(), format!(": {time}:0;{typed}")),
                (BASH, format!("#{time}"), typed.clone()),
                (FISH, format!("- cmd: {typed}"), format!("  when: {time}")),
            ] {
                prop_assert_eq!((shell.entry)(before.as_bytes(), line.as_bytes()), Some((time, typed.as_bytes())));
            }
        }
    }
}
