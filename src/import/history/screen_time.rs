//! macOS's screen time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::sqlite::Database;
use super::{Reason, Sink, Source, report_screen_minutes};
use crate::os::World;

/// Apple counts seconds from 2001. A row that was synced from another device has that device's id.
/// The lock screen and the screen savers are listed as apps, and show that nobody was there.
const QUERY: &str = "SELECT CAST(ZSTARTDATE + 978307200 AS INTEGER), CAST(ZENDDATE + 978307200 AS INTEGER) \
    FROM ZOBJECT LEFT JOIN ZSOURCE ON ZOBJECT.ZSOURCE = ZSOURCE.Z_PK \
    WHERE ZSTREAMNAME = '/app/usage' AND ZDEVICEID IS NULL \
    AND ZVALUESTRING != 'com.apple.loginwindow' AND ZVALUESTRING NOT LIKE 'com.apple.ScreenSaver%'";

pub struct ScreenTime;

impl Source for ScreenTime {
    fn name(&self) -> &'static str {
        "screen-time"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        vec![world.home().join("Library/Application Support/Knowledge/knowledgeC.db")]
    }

    fn own_column(&self) -> Option<[&'static str; 2]> {
        Some(["ZOBJECT", "ZSTREAMNAME"])
    }

    fn read(&self, path: &Path, _: &World, sink: &mut dyn Sink) -> Result<()> {
        read_spans(path, sink).context("give your terminal Full Disk Access")
    }

    fn needs_permission(&self) -> bool {
        true
    }
}

fn read_spans(path: &Path, sink: &mut dyn Sink) -> Result<()> {
    Database::open(path)?.for_each_row(QUERY, &mut |row| match *row {
        [start, end] => report_screen_minutes(start, end, sink),
        _ => sink.leave_out(Reason::Impossible, 1),
    })
}
