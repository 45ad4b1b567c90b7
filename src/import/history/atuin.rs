//! atuin's database. Rows from other machines are the same person's work, and those of agents are not.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Sink, Source, sqlite};
use crate::hours::{Kind, Length};
use crate::os::{World, toml};

/// Unless something else is named, the author is the user, and `hostname` is `HOST:USER`.
const BY_NAME: &str =
    "coalesce(author, '') IN ('', hostname, substr(hostname, instr(hostname, ':') + 1))";

pub struct Atuin;

impl Source for Atuin {
    fn name(&self) -> &'static str {
        "atuin"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        let usual = world.folder("XDG_CONFIG_HOME", ".config").join("atuin");
        let config =
            world.non_empty("ATUIN_CONFIG_DIR").map_or(usual, PathBuf::from).join("config.toml");
        let config = toml::read(&config);
        let data = path_setting(world, &config, "data_dir")
            .unwrap_or(world.folder("XDG_DATA_HOME", ".local/share").join("atuin"));
        vec![path_setting(world, &config, "db_path").unwrap_or(data.join("history.db"))]
    }

    fn recognises(&self, start: &str) -> bool {
        sqlite::schema_has(start, "hostname")
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        let by_person = if sqlite::has_column(path, "history", "author_kind")? {
            format!("coalesce(author_kind = 1, {BY_NAME})")
        } else if sqlite::has_column(path, "history", "author")? {
            BY_NAME.into()
        } else {
            "1".into()
        };
        let query = format!(
            "SELECT timestamp / 1000000000, length(command) FROM history WHERE {by_person} ORDER BY timestamp"
        );
        sqlite::for_each_pair(path, &query, &mut |time, length| {
            sink(time, Kind::ImportedCommand(Length::of(length as usize)))
        })
    }
}

/// Reads a setting that is a path. Its variable outranks the config file.
fn path_setting(world: &World, config: &Value, key: &str) -> Option<PathBuf> {
    let path = match world.non_empty(&format!("ATUIN_{}", key.to_uppercase())) {
        Some(path) => path,
        None => config[key].as_str()?.as_ref(),
    };
    Some(world.expand_home(path))
}
