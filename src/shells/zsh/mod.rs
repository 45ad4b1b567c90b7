//! The table for zsh.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::table::{
    Completions, CompletionsPlace, History, HistoryEntry, HistoryFiles, HistoryLines, HookPlace,
    RcLines, StartUp, Table,
};
use super::{posix, variables};
use crate::os::World;
use crate::os::process::output_briefly;

/// In its history, zsh writes this before a byte that it has a use for, and flips a bit of that byte.
const ESCAPE: u8 = 0x83;
const FLIPPED_BIT: u8 = 0x20;

const ADVICE: &str = if cfg!(target_os = "macos") {
    "a Mac's zsh keeps only 1,000 lines, without times, unless ~/.zshrc raises SAVEHIST and \
     HISTSIZE and has: setopt extended_history"
} else {
    "to keep them, add this to ~/.zshrc: setopt extended_history"
};

pub static TABLE: Table = Table {
    name: "zsh",
    mark: None,
    script: include_str!("hook.zsh"),
    hook_place: HookPlace::List,
    quoting: posix::QUOTING,
    rc_lines: RcLines {
        hook: r#"if [ -x @CANARY@ ]; then eval "$(@CANARY@ init zsh)"; fi # canary"#,
        hook_by_name: r#"if command -v canary >/dev/null; then eval "$(canary init zsh)"; fi # canary"#,
        path: posix::PATH_LINE,
        usual_program: posix::USUAL_PROGRAM,
        shared_file: None,
    },
    start_up: StartUp {
        rc_file,
        own_rc_file: None,
        files: start_up_files,
        usual_rc_files: &[".zshrc"],
    },
    completions: Completions {
        generate: |grammar| super::completions(clap_complete::Shell::Zsh, grammar),
        place: CompletionsPlace::FetchedByScript,
    },
    history: History {
        files: HistoryFiles::Listed(history_files),
        usual_histfiles: &[".zsh_history", ".histfile"],
        lines: Some(HistoryLines {
            parse: parse_history,
            continues: |_, _| false,
            is_untimed: |before, _| !before.trim_ascii_end().ends_with(b"\\"),
            decode: unescape,
        }),
        database: None,
        advice: Some(ADVICE),
    },
};

/// Asks zsh for ZDOTDIR, since `.zshenv` may set it without exporting it.
fn folder(world: &World) -> PathBuf {
    let answer = output_briefly(
        Command::new("zsh").args(["-c", "print; print -r -- $ZDOTDIR"]),
        world.timeout(Duration::from_secs(5)),
    );
    match answer.unwrap_or_default().lines().last() {
        None | Some("") => world.folder("ZDOTDIR", ""),
        Some(folder) => PathBuf::from(folder),
    }
}

fn rc_file(world: &World) -> PathBuf {
    folder(world).join(".zshrc")
}

fn start_up_files(world: &World) -> Vec<PathBuf> {
    let folder = folder(world);
    let mut paths =
        [".zshrc", ".zprofile", ".zlogin", ".zshenv"].map(|name| folder.join(name)).to_vec();
    paths.extend(super::drop_ins(&folder.join(".zshrc.d")));
    paths
}

fn history_files(world: &World) -> Vec<PathBuf> {
    let dotfiles = folder(world);
    // The one in the home is read first, and may be what names the others' folder.
    let mut scripts = vec![world.home().join(".zshenv")];
    scripts.extend([".zshenv", ".zprofile", ".zshrc", ".zlogin"].map(|name| dotfiles.join(name)));
    let mut paths = variables::assigned_histfiles(world, &scripts);
    for folder in [world.home(), dotfiles] {
        paths.extend([".zsh_history", ".zhistory", ".histfile"].map(|name| folder.join(name)));
    }
    paths
}

/// Reads `: TIME:SECONDS;COMMAND`.
fn parse_history<'a>(before: &'a [u8], line: &'a [u8]) -> Option<HistoryEntry<'a>> {
    // After a backslash, the line is more of the last command, whatever it looks like.
    let entry = if before.ends_with(b"\\") { None } else { line.strip_prefix(b": ") };
    let (time, rest) = split_once(entry?, b':')?;
    let (_seconds, command) = split_once(rest, b';')?;
    HistoryEntry::new(time, command)
}

fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr(separator, text)?;
    Some((&text[..at], &text[at + 1..]))
}

fn unescape(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    let mut bytes = text.iter();
    while let Some(&byte) = bytes.next() {
        if byte != ESCAPE {
            plain.push(byte);
        } else if let Some(escaped) = bytes.next() {
            plain.push(escaped ^ FLIPPED_BIT);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_byte_is_restored() {
        assert_eq!(unescape(b"a\xc4\x83\xa3"), "aă".as_bytes());
    }
}
