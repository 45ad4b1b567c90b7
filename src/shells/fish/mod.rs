//! The table for fish.

use std::path::PathBuf;

use super::table::{
    Completions, CompletionsPlace, History, HistoryEntry, HistoryFiles, HistoryLines, HookPlace,
    Quoting, RcLines, StartUp, Table,
};
use crate::os::World;

pub static TABLE: Table = Table {
    name: "fish",
    mark: None,
    script: include_str!("hook.fish"),
    hook_place: HookPlace::List,
    quoting: Quoting { quote, special_in_double_quotes: "\\\"$", opening_below_home: "\"$HOME/" },
    rc_lines: RcLines {
        hook: "if test -x @CANARY@; @CANARY@ init fish | source; end # canary",
        hook_by_name: "if command -sq canary; canary init fish | source; end # canary",
        path: "contains -- $HOME/.local/bin $PATH; or set -gx PATH $PATH $HOME/.local/bin # canary",
        // fish does not split a variable into words, so this needs no quotes.
        usual_program: "$HOME/.local/bin/canary",
        shared_file: None,
    },
    start_up: StartUp {
        rc_file,
        own_rc_file: None,
        files: start_up_files,
        usual_rc_files: &[".config/fish/config.fish"],
    },
    completions: Completions {
        generate: |grammar| super::completions(clap_complete::Shell::Fish, grammar),
        place: CompletionsPlace::File("fish/vendor_completions.d/canary.fish"),
    },
    history: History {
        // There is a NAME_history for each value of fish's fish_history variable.
        files: HistoryFiles::InFolder { folder: data_folder, ending: "_history" },
        usual_histfiles: &[],
        lines: Some(HistoryLines {
            parse: parse_history,
            continues: |_, _| false,
            is_untimed: |_, _| false,
            decode: <[u8]>::to_vec,
        }),
        database: None,
        advice: None,
    },
};

fn quote(text: &[u8]) -> Vec<u8> {
    let mut word = vec![b'\''];
    for &byte in text {
        if matches!(byte, b'\'' | b'\\') {
            word.push(b'\\');
        }
        word.push(byte);
    }
    word.push(b'\'');
    word
}

fn config_folder(world: &World) -> PathBuf {
    world.folder("XDG_CONFIG_HOME", ".config").join("fish")
}

fn data_folder(world: &World) -> PathBuf {
    world.folder("XDG_DATA_HOME", ".local/share").join("fish")
}

fn rc_file(world: &World) -> PathBuf {
    config_folder(world).join("config.fish")
}

fn start_up_files(world: &World) -> Vec<PathBuf> {
    let mut paths = vec![rc_file(world)];
    paths.extend(super::drop_ins(&config_folder(world).join("conf.d")));
    paths
}

/// Reads `- cmd: COMMAND`, and `when: TIME` on the line after it.
fn parse_history<'a>(before: &'a [u8], line: &'a [u8]) -> Option<HistoryEntry<'a>> {
    let time = line.trim_ascii().strip_prefix(b"when:")?;
    let command = before.strip_prefix(b"- cmd:")?;
    HistoryEntry::new(time.trim_ascii(), command.trim_ascii())
}
