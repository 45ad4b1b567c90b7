//! atuin's database. Rows from other machines are the same person's work, and those of agents are not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::sqlite::Database;
use super::{Reason, Sink, Source};
use crate::hours::{Kind, Length};
use crate::os::{World, toml};
use crate::shells::Variables;

/// Where no kind of author is stored, atuin takes these names for agents', unless one is the user's
/// own. `hostname` is `HOST:USER`.
const HAS_AGENTS_NAME: &str = "author IN ('claude-code', 'codex', 'copilot', 'opencode', 'pi') \
    AND author IS NOT substr(hostname, instr(hostname, ':') + 1)";
/// A row that atuin copied from a shell's history has neither a folder nor an exit status.
const IS_COPY: &str = "cwd = 'unknown' AND exit = -1";

/// atuin counts nanoseconds.
const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;

pub struct Atuin;

impl Source for Atuin {
    fn name(&self) -> &'static str {
        "atuin"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        let config = toml::read(&config_file(world));
        if let Some(path) = path_setting(world, &config, "db_path") {
            return vec![path];
        }
        let folders = match path_setting(world, &config, "data_dir") {
            Some(folder) => vec![folder],
            None => usual_data_folders(world),
        };
        folders.iter().map(|folder| folder.join("history.db")).collect()
    }

    fn own_column(&self) -> Option<[&'static str; 2]> {
        Some(["history", "timestamp"])
    }

    fn read(&self, path: &Path, _: &World, sink: &mut dyn Sink) -> Result<()> {
        let database = Database::open(path)?;
        let mut before = None;
        database.for_each_row(&query(&database.columns("history")?), &mut |numbers| {
            let Some(row) = Row::of(numbers) else { return sink.leave_out(Reason::Impossible, 1) };
            if row.is_by_agent {
                sink.leave_out(Reason::ByAgent, 1);
            } else if row.has_made_up_time(before) {
                sink.leave_out(Reason::MadeUp, 1);
            } else {
                sink.take(row.timestamp / SECOND, Kind::ImportedCommand(row.length));
            }
            before = Some(row);
        })
    }
}

#[derive(Clone, Copy)]
struct Row {
    timestamp: i64,
    length: Length,
    is_by_agent: bool,
    is_copy: bool,
    has_duration: bool,
}

impl Row {
    fn of(numbers: &[i64]) -> Option<Self> {
        let &[timestamp, length, is_by_agent, is_copy, has_duration] = numbers else { return None };
        Some(Self {
            timestamp,
            length: Length::of(length as usize),
            is_by_agent: is_by_agent == 1,
            is_copy: is_copy == 1,
            has_duration: has_duration == 1,
        })
    }

    /// Says whether atuin invented or shifted the time as it copied a shell's history.
    ///
    /// A shell's times are whole seconds. To keep lines in order, atuin counts from the moment of
    /// its import, or adds a millisecond for each line. One in a thousand of those comes out whole,
    /// and is known by the row before it.
    fn has_made_up_time(self, before: Option<Self>) -> bool {
        let follows_on = before.is_some_and(|before| {
            let is_alike = before.is_copy && before.has_duration == self.has_duration;
            is_alike && before.timestamp % SECOND == SECOND - MILLISECOND
        });
        self.is_copy && (self.timestamp % SECOND != 0 || follows_on)
    }
}

/// Writes the query for a [`Row`], from the columns that this version of atuin has. The rows come
/// in the order in which they were added.
fn query(columns: &BTreeSet<String>) -> String {
    let states_kind = if columns.contains("author_kind") { "author_kind = 2" } else { "NULL" };
    let has_agents_name = if columns.contains("author") { HAS_AGENTS_NAME } else { "NULL" };
    let is_copy = if columns.contains("cwd") && columns.contains("exit") { IS_COPY } else { "0" };
    let has_duration = if columns.contains("duration") { "duration >= 0" } else { "0" };
    let is_kept = if columns.contains("deleted_at") { "deleted_at IS NULL" } else { "1" };
    format!(
        "SELECT timestamp, length(command), coalesce({states_kind}, {has_agents_name}, 0), \
         coalesce({is_copy}, 0), coalesce({has_duration}, 0) \
         FROM history WHERE {is_kept} ORDER BY rowid"
    )
}

fn config_file(world: &World) -> PathBuf {
    if let Some(folder) = world.non_empty("ATUIN_CONFIG_DIR") {
        return Path::new(folder).join("config.toml");
    }
    let in_home = world.folder("ATUIN_HOME", ".atuin").join("config.toml");
    if in_home.exists() || world.non_empty("ATUIN_HOME").is_some() {
        return in_home;
    }
    world.folder("XDG_CONFIG_HOME", ".config").join("atuin/config.toml")
}

/// Lists atuin's own data folder and, unless a home is named, that of its earlier versions.
fn usual_data_folders(world: &World) -> Vec<PathBuf> {
    let mut folders = vec![world.folder("ATUIN_HOME", ".atuin").join("data")];
    if world.non_empty("ATUIN_HOME").is_none() {
        folders.push(world.folder("XDG_DATA_HOME", ".local/share").join("atuin"));
    }
    folders
}

/// Reads a setting that is a path. Its variable outranks the config file.
fn path_setting(world: &World, config: &Value, key: &str) -> Option<PathBuf> {
    match world.non_empty(&format!("ATUIN_{}", key.to_uppercase())) {
        Some(path) => Some(world.expand_home(path)),
        None => Some(Variables::of(world).expand(config[key].as_str()?)),
    }
}
