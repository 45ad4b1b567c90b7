//! When the person was at the machine before canary was, from the records that other programs keep.
//! Only timestamps are read out of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::os::lines::{Line, Position};
use crate::os::{World, files};
use crate::sources::agents::AGENTS;
use crate::sources::shell;
use crate::time::UnixTime;

const SCREEN_TIME: &str = "Library/Application Support/Knowledge/knowledgeC.db";
/// Apple counts seconds from 2001.
const APPLE_EPOCH: UnixTime = 978_307_200;

pub struct Source {
    pub path: PathBuf,
    pub times: Result<Vec<UnixTime>>,
    /// Each time is that of a command or a prompt.
    pub holds_actions: bool,
}

pub fn usual_histories(world: &World) -> [PathBuf; 3] {
    [".zsh_history", ".histfile", ".bash_history"].map(|name| world.home().join(name))
}

/// Each record that exists, `histories` among them, with its times from `since` until now.
pub fn gather(world: &World, mut histories: Vec<PathBuf>, since: UnixTime) -> Vec<Source> {
    let home = world.home();
    let zsh = shell::zsh_folder(world);
    histories.extend(usual_histories(world));
    histories.extend([zsh.join(".zsh_history"), zsh.join(".zhistory")]);
    histories.extend(
        AGENTS
            .iter()
            .filter_map(|it| Some(it.folder(world).join(it.transcripts()?.prompt_history?))),
    );
    // fish keeps a NAME_history for each value of its fish_history variable.
    let data = world.folder("XDG_DATA_HOME", ".local/share");
    let (fish, atuin) = (data.join("fish"), data.join("atuin/history.db"));
    let of_fish = files::paths_in(&fish);
    histories.extend(of_fish.filter(|path| path.to_string_lossy().ends_with("_history")));
    histories.extend(world.non_empty("HISTFILE").map(PathBuf::from));
    histories.sort_unstable();
    histories.dedup();

    let window = since..=world.now.unix;
    let source = |path: PathBuf, read: &dyn Fn(&Path) -> Result<Vec<UnixTime>>| {
        let times =
            read(&path).map(|times| times.into_iter().filter(|it| window.contains(it)).collect());
        Source { holds_actions: !path.ends_with(SCREEN_TIME), path, times }
    };
    histories.retain(|path| path.exists());
    let mut sources = Vec::from_iter(histories.into_iter().map(|path| source(path, &history)));
    if atuin.exists() {
        sources.push(source(atuin, &|path| atuin_history(path, since, world)));
    }
    // Without Full Disk Access, macOS will not even say whether the database is there.
    if home.join(SCREEN_TIME).try_exists().unwrap_or(true) {
        sources.push(source(home.join(SCREEN_TIME), &|path| screen_time(path, since)));
    }
    sources
}

fn history(path: &Path) -> Result<Vec<UnixTime>> {
    let mut times = Vec::new();
    Position::default().scan(&files::open(path)?.0, None, |line| {
        if let Line::Bytes { bytes, .. } = line {
            times.extend(timestamp(String::from_utf8_lossy(bytes).trim_end()));
        }
        true
    })?;
    Ok(times)
}

/// The four formats cannot be mistaken for each other, so HISTFILE may be any of them.
fn timestamp(line: &str) -> Option<UnixTime> {
    #[derive(Deserialize)]
    struct AgentPrompt {
        timestamp: i64,
    }
    let zsh = || Some(line.strip_prefix(": ")?.split_once(':')?.0);
    let fish = || line.strip_prefix([' ', '\t'])?.trim_start().strip_prefix("when:").map(str::trim);
    match line.strip_prefix('#').or_else(fish).or_else(zsh) {
        Some(seconds) => seconds.parse().ok(),
        None => serde_json::from_str(line).ok().map(|it: AgentPrompt| it.timestamp / 1000),
    }
}

/// A row that was synced from another device has that device's id.
fn screen_time(database: &Path, since: UnixTime) -> Result<Vec<UnixTime>> {
    let query = format!(
        "SELECT CAST(ZSTARTDATE AS INTEGER) + {APPLE_EPOCH} FROM ZOBJECT \
         LEFT JOIN ZSOURCE ON ZOBJECT.ZSOURCE = ZSOURCE.Z_PK \
         WHERE ZSTREAMNAME = '/app/usage' AND ZDEVICEID IS NULL AND ZSTARTDATE >= {}",
        since - APPLE_EPOCH
    );
    let rows = sqlite(database, &query, "; give your terminal Full Disk Access")?;
    Ok(rows.lines().filter_map(|row| row.parse().ok()).collect())
}

/// atuin also keeps what was run on other machines, and by agents.
fn atuin_history(database: &Path, since: UnixTime, world: &World) -> Result<Vec<UnixTime>> {
    let has_authors =
        !sqlite(database, "SELECT 1 FROM pragma_table_info('history') WHERE name = 'author'", "")?
            .is_empty();
    // Unless something else is named, the author is the user, and `hostname` is `HOST:USER`.
    let by_the_user =
        if has_authors { "AND (author IS NULL OR instr(hostname, author))" } else { "" };
    let query = format!(
        "SELECT timestamp / 1000000000, hostname FROM history WHERE timestamp / 1000000000 >= {since} {by_the_user}"
    );
    let system = rustix::system::uname();
    let here = world
        .non_empty("ATUIN_HOST_NAME")
        .map_or(system.nodename().to_string_lossy(), |it| it.to_string_lossy());
    let machine = |name: &str| name.split([':', '.']).next().map(str::to_lowercase);
    let rows = sqlite(database, &query, "")?;
    let rows = rows.lines().filter_map(|row| row.split_once('|'));
    Ok(rows
        .filter(|(_, host)| machine(host) == machine(&here))
        .filter_map(|(time, _)| time.parse().ok())
        .collect())
}

fn sqlite(database: &Path, query: &str, remedy: &str) -> Result<String> {
    let output = Command::new("sqlite3")
        .args(["-readonly", "-batch", "-init", "/dev/null"])
        .arg(std::path::absolute(database)?)
        .arg(query)
        .stdin(Stdio::null())
        .output()
        .context("cannot run sqlite3")?;
    ensure!(output.status.success(), "sqlite3 cannot read it{remedy}");
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn each_format_gives_its_time_whatever_was_typed(time in 0..9_999_999_999i64, typed in "[ -~é]{0,20}") {
            let claude = serde_json::json!({"display": typed, "timestamp": time * 1000 + 999});
            for line in [format!(": {time}:0;{typed}"), format!("#{time}"), format!("  when: {time}"), format!("   when:{time}"), claude.to_string()] {
                prop_assert_eq!(timestamp(&line), Some(time));
            }
            prop_assert_eq!(timestamp(&format!("- cmd: {typed}")), None);
        }
    }
}
