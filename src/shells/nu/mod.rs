//! The table for nushell.

use std::path::{Path, PathBuf};

use super::table::{
    Completions, CompletionsPlace, History, HistoryDatabase, HistoryFiles, HookPlace, Quoting,
    RcLines, StartUp, Table,
};
use crate::os::World;

/// Where nushell keeps its files on macOS, unless the XDG variables are set.
const ON_MACOS: &str = "Library/Application Support";

/// nushell has no `eval`, but it runs a hook that is given as text. The condition holds only once,
/// so a script that some version of nushell refuses is not an error at every prompt.
macro_rules! hook_line {
    ($program:literal) => {
        concat!(
            "try { $env.config.hooks.pre_prompt ++= [{code: (^",
            $program,
            " init nu err> /dev/null), condition: {|| ",
            "if $env.__canary? == null { $env.__canary = {}; true } else { false } }}] } # canary"
        )
    };
}

pub static TABLE: Table = Table {
    name: "nu",
    mark: Some("NU_VERSION"),
    script: include_str!("hook.nu"),
    hook_place: HookPlace::List,
    // nushell expands a tilde only outside quotes.
    quoting: Quoting { quote, special_in_double_quotes: "\\\"", opening_below_home: "~/\"" },
    rc_lines: RcLines {
        hook: hook_line!("@CANARY@"),
        hook_by_name: hook_line!("canary"),
        path: r#"if $"($env.HOME)/.local/bin" not-in $env.PATH { $env.PATH = $env.PATH | append $"($env.HOME)/.local/bin" } # canary"#,
        usual_program: "~/.local/bin/canary",
        shared_file: None,
    },
    start_up: StartUp {
        rc_file,
        own_rc_file: Some(|world| config_folder(world).join("config.nu")),
        files: start_up_files,
        usual_rc_files: &[
            ".local/share/nushell/vendor/autoload/canary.nu",
            "Library/Application Support/nushell/vendor/autoload/canary.nu",
        ],
    },
    completions: Completions { generate: completions, place: CompletionsPlace::AfterScript },
    history: History {
        files: HistoryFiles::Listed(history_files),
        usual_histfiles: &[],
        // Its history of plain text has no times.
        lines: None,
        database: Some(HistoryDatabase {
            own_column: ["history", "command_line"],
            query: "SELECT start_timestamp / 1000, length(command_line) FROM history",
        }),
        advice: Some(
            "to keep them, add this to config.nu: $env.config.history.file_format = 'sqlite'",
        ),
    },
};

/// Makes a raw string, whose fence is longer than any run of `#` within it.
fn quote(text: &[u8]) -> Vec<u8> {
    let fence = b"#".repeat(1 + text.iter().filter(|&&byte| byte == b'#').count());
    [b"r", &fence[..], b"'", text, b"'", &fence].concat()
}

/// Leaves out `--help`, which nushell would answer itself in place of running canary.
fn completions(grammar: clap::Command) -> Vec<u8> {
    super::completions(clap_complete_nushell::Nushell, grammar.disable_help_flag(true))
}

fn config_folder(world: &World) -> PathBuf {
    let usual = if cfg!(target_os = "macos") { ON_MACOS } else { ".config" };
    world.folder("XDG_CONFIG_HOME", usual).join("nushell")
}

/// Finds the folder in which other programs put their scripts. nushell reads those after the
/// person's own config, which therefore cannot displace the hook.
fn vendor_folder(world: &World) -> PathBuf {
    let usual = if cfg!(target_os = "macos") { ON_MACOS } else { ".local/share" };
    world.folder("XDG_DATA_HOME", usual).join("nushell/vendor/autoload")
}

fn rc_file(world: &World) -> PathBuf {
    vendor_folder(world).join("canary.nu")
}

fn start_up_files(world: &World) -> Vec<PathBuf> {
    let config = config_folder(world);
    let mut paths = ["env.nu", "config.nu", "login.nu"].map(|name| config.join(name)).to_vec();
    paths.extend(scripts_in(&vendor_folder(world)));
    paths.extend(scripts_in(&config.join("autoload")));
    paths
}

fn scripts_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    super::drop_ins(folder).filter(|path| path.extension().is_some_and(|ending| ending == "nu"))
}

fn history_files(world: &World) -> Vec<PathBuf> {
    ["history.sqlite3", "history.txt"].map(|name| config_folder(world).join(name)).to_vec()
}
