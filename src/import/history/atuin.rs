//! atuin's database. Rows from other machines are the same person's work, and those of agents are not.

use std::path::{Path, PathBuf};

use anyhow::Result;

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
        let setting = |key: &str| {
            let from_the_file = || Some(config[key].as_str()?.as_ref());
            let path =
                world.non_empty(&format!("ATUIN_{}", key.to_uppercase())).or_else(from_the_file);
            path.map(|path| world.expand_home(path))
        };
        let data = setting("data_dir")
            .unwrap_or(world.folder("XDG_DATA_HOME", ".local/share").join("atuin"));
        vec![setting("db_path").unwrap_or(data.join("history.db"))]
    }

    fn recognises(&self, start: &str) -> bool {
        sqlite::has_in_its_schema(start, "hostname")
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        let has = |column| sqlite::has_column(path, "history", column);
        let by_a_person = match (has("author_kind")?, has("author")?) {
            (true, _) => format!("coalesce(author_kind = 1, {BY_NAME})"),
            (false, true) => BY_NAME.into(),
            (false, false) => "1".into(),
        };
        let query = format!(
            "SELECT timestamp / 1000000000, length(command) FROM history WHERE {by_a_person} ORDER BY timestamp"
        );
        sqlite::for_each_pair(path, &query, &mut |time, length| {
            sink(time, Kind::ImportedCommand(Length::of(length as usize)))
        })
    }
}
