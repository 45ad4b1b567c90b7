//! The table for bash.

use std::path::{Path, PathBuf};

use super::posix;
use super::table::{
    CompletionsFile, History, HistoryEntry, HistoryFiles, HookPlace, RcLines, SharedFile, StartUp,
    Table,
};
use crate::os::{World, files};

/// A login shell reads only the first of these that exists.
const LOGIN_FILES: [&str; 3] = [".bash_profile", ".bash_login", ".profile"];
const SYSTEM_FILES: [&str; 3] = ["/etc/profile", "/etc/bash.bashrc", "/etc/bashrc"];
const SYSTEM_DROP_INS: &str = "/etc/profile.d";
const HISTORY_FILE: &str = ".bash_history";

pub static TABLE: Table = Table {
    name: "bash",
    script: include_str!("hook.bash"),
    hook_place: HookPlace::PromptCommand { system_files },
    quoting: posix::QUOTING,
    rc_lines: RcLines {
        hook: r#"if [ -x @CANARY@ ]; then eval "$(@CANARY@ init bash)"; fi # canary"#,
        path: posix::PATH_LINE,
        usual_program: posix::USUAL_PROGRAM,
        shared_file: Some(SharedFile {
            name: ".profile",
            guard: r#"[ -z "${BASH_VERSION-}" ] || "#,
        }),
    },
    start_up: StartUp {
        folder: World::home,
        rc_file,
        files: start_up_files,
        drop_ins: ".bashrc.d",
        usual_rc_files: &LOGIN_FILES,
    },
    completions: Some(CompletionsFile {
        path: "bash-completion/completions/canary",
        generator: clap_complete::Shell::Bash,
    }),
    history: History {
        files: HistoryFiles::Listed(history_files),
        usual_histfiles: &[HISTORY_FILE],
        parse: parse_history,
        decode: <[u8]>::to_vec,
        advice: Some("to keep them, add this to ~/.bashrc: HISTTIMEFORMAT='%F %T '"),
    },
};

fn rc_file(home: &Path) -> PathBuf {
    // Terminals on macOS start login shells.
    if cfg!(target_os = "macos") { login_file(home) } else { home.join(".bashrc") }
}

fn start_up_files(home: &Path) -> Vec<PathBuf> {
    vec![home.join(".bashrc"), login_file(home)]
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
    vec![world.home().join(HISTORY_FILE)]
}

/// Reads `#TIME`, and the command on the line after it.
fn parse_history<'a>(before: &'a [u8], line: &'a [u8]) -> Option<HistoryEntry<'a>> {
    let time = before.strip_prefix(b"#")?;
    HistoryEntry::new(time, line)
}
