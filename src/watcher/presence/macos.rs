//! macOS, through `ioreg`. Linking CoreGraphics instead would slow the start of every hook.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{IdleBackend, IdleSource};
use crate::os::World;
use crate::os::process::output_briefly;

pub struct Ioreg {
    pub program: PathBuf,
    /// How long the caller waits. ioreg walks the whole registry, which takes a busy Mac a while.
    pub timeout: Duration,
}

pub fn find(world: &World) -> Option<IdleBackend> {
    let usual = cfg!(target_os = "macos").then_some("/usr/sbin/ioreg".into());
    Some(IdleBackend::MacOs { ioreg: world.find_on_path("ioreg".as_ref()).or(usual)? })
}

impl IdleSource for Ioreg {
    fn idle(&mut self) -> Result<Duration> {
        let mut ioreg = Command::new(&self.program);
        // A hung one has to be killed before the caller gives up, or a hook would leave it behind.
        let timeout = self.timeout * 4 / 5;
        let output = output_briefly(ioreg.args(["-r", "-d", "1", "-c", "IOHIDSystem"]), timeout);
        let nanoseconds = output.unwrap_or_default().lines().find_map(idle_time_in);
        nanoseconds.map(Duration::from_nanos).context("ioreg gave no idle time")
    }
}

fn idle_time_in(row: &str) -> Option<u64> {
    let (_, nanoseconds) = row.split_once("\"HIDIdleTime\" = ")?;
    nanoseconds.trim().parse().ok()
}
