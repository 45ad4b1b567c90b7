//! The table for bash.

use std::path::{Path, PathBuf};

use super::table::{
    Completions, CompletionsPlace, History, HistoryEntry, HistoryFiles, HistoryLines, HookPlace,
    RcLines, SharedFile, StartUp, Table,
};
use super::{posix, variables};
use crate::os::{World, files};

/// A login shell reads only the first of these that exists.
const LOGIN_FILES: [&str; 3] = [".bash_profile", ".bash_login", ".profile"];
const SYSTEM_FILES: [&str; 3] = ["/etc/profile", "/etc/bash.bashrc", "/etc/bashrc"];
const SYSTEM_DROP_INS: &str = "/etc/profile.d";
const HISTORY_FILE: &str = ".bash_history";
/// With `lithist`, a command that starts with one of these keeps its lines.
const COMPOUND_STARTS: [&str; 5] = ["for ", "while ", "until ", "if ", "case "];

pub static TABLE: Table = Table {
    name: "bash",
    mark: None,
    script: include_str!("hook.bash"),
    hook_place: HookPlace::PromptCommand { system_files },
    quoting: posix::QUOTING,
    rc_lines: RcLines {
        hook: r#"if [ -x @CANARY@ ]; then eval "$(@CANARY@ init bash)"; fi # canary"#,
        hook_by_name: r#"if command -v canary >/dev/null; then eval "$(canary init bash)"; fi # canary"#,
        path: posix::PATH_LINE,
        usual_program: posix::USUAL_PROGRAM,
        shared_file: Some(SharedFile {
            name: ".profile",
            guard: r#"[ -z "${BASH_VERSION-}" ] || "#,
        }),
    },
    start_up: StartUp {
        rc_file,
        own_rc_file: None,
        files: start_up_files,
        usual_rc_files: &LOGIN_FILES,
    },
    completions: Completions {
        generate: |grammar| super::completions(clap_complete::Shell::Bash, grammar),
        place: CompletionsPlace::File("bash-completion/completions/canary"),
    },
    history: History {
        files: HistoryFiles::Listed(history_files),
        usual_histfiles: &[HISTORY_FILE],
        lines: Some(HistoryLines {
            parse: parse_history,
            continues,
            is_untimed: |_, line| !is_time(line),
            decode: <[u8]>::to_vec,
        }),
        database: None,
        advice: Some("to keep them, add this to ~/.bashrc: HISTTIMEFORMAT='%F %T '"),
    },
};

fn rc_file(world: &World) -> PathBuf {
    let home = world.home();
    // Terminals on macOS start login shells.
    if cfg!(target_os = "macos") { login_file(&home) } else { home.join(".bashrc") }
}

fn start_up_files(world: &World) -> Vec<PathBuf> {
    let home = world.home();
    let mut paths = vec![home.join(".bashrc"), login_file(&home)];
    paths.extend(super::drop_ins(&home.join(".bashrc.d")));
    paths
}

fn login_file(home: &Path) -> PathBuf {
    let name = LOGIN_FILES.into_iter().find(|name| home.join(name).exists());
    home.join(name.unwrap_or(LOGIN_FILES[0]))
}

fn system_files() -> Vec<PathBuf> {
    let mut paths = SYSTEM_FILES.map(PathBuf::from).to_vec();
    paths.extend(files::paths_in(Path::new(SYSTEM_DROP_INS)));
    paths
}

fn history_files(world: &World) -> Vec<PathBuf> {
    let home = world.home();
    let mut paths =
        variables::assigned_histfiles(world, &[login_file(&home), home.join(".bashrc")]);
    paths.push(home.join(HISTORY_FILE));
    paths
}

/// Reads `#TIME`, and the command on the line after it.
fn parse_history<'a>(before: &'a [u8], line: &'a [u8]) -> Option<HistoryEntry<'a>> {
    let time = before.strip_prefix(b"#")?;
    HistoryEntry::new(time, line)
}

/// Says whether a line is more of a command. A line with no time after a finished command is
/// another, from a shell that had no `HISTTIMEFORMAT`.
fn continues(first_line: &[u8], line: &[u8]) -> bool {
    !is_time(line) && is_unfinished(&String::from_utf8_lossy(first_line))
}

fn is_time(line: &[u8]) -> bool {
    parse_history(line, b"").is_some()
}

fn is_unfinished(line: &str) -> bool {
    let has_open_quote = ['\'', '"'].into_iter().any(|quote| line.matches(quote).count() % 2 == 1);
    let is_compound = COMPOUND_STARTS.iter().any(|start| line.starts_with(start));
    has_open_quote || is_compound || line.contains("<<") || line.ends_with(['{', '('])
}
