//! macOS's screen time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Sink, Source, report_screen_minutes, sqlite};
use crate::os::World;

/// Apple counts seconds from 2001. A row that was synced from another device has that device's id.
const QUERY: &str = "SELECT CAST(ZSTARTDATE + 978307200 AS INTEGER), CAST(ZENDDATE + 978307200 AS INTEGER) \
    FROM ZOBJECT LEFT JOIN ZSOURCE ON ZOBJECT.ZSOURCE = ZSOURCE.Z_PK \
    WHERE ZSTREAMNAME = '/app/usage' AND ZDEVICEID IS NULL";

pub struct ScreenTime;

impl Source for ScreenTime {
    fn name(&self) -> &'static str {
        "screen-time"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        vec![world.home().join("Library/Application Support/Knowledge/knowledgeC.db")]
    }

    fn recognises(&self, start: &str) -> bool {
        sqlite::schema_has(start, "ZSTREAMNAME")
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        sqlite::for_each_pair(path, QUERY, &mut |start, end| {
            report_screen_minutes(start, end, sink)
        })
        .context("give your terminal Full Disk Access")
    }
}
