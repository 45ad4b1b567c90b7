//! macOS, through `ioreg`. Linking CoreGraphics instead would slow the start of every hook.

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{IdleSource, Offer};
use crate::os::World;
use crate::os::process::output_briefly;

/// Less than a hook waits, so that a hung one is killed and not left behind.
const PATIENCE: Duration = Duration::from_millis(120);

struct MacOs(OsString);

pub fn offer(world: &World) -> Option<Offer> {
    let usual = cfg!(target_os = "macos").then_some("/usr/sbin/ioreg".into());
    let address = world.on_the_path("ioreg".as_ref()).or(usual)?.into();
    Some(Offer { name: "macOS", needs_the_watcher: false, shows_a_desktop: true, address, connect })
}

fn connect(program: &OsStr) -> Result<Box<dyn IdleSource>> {
    Ok(Box::new(MacOs(program.into())))
}

impl IdleSource for MacOs {
    fn idle(&mut self) -> Result<Duration> {
        let mut ioreg = Command::new(&self.0);
        let output = output_briefly(ioreg.args(["-r", "-d", "1", "-c", "IOHIDSystem"]), PATIENCE);
        let value = |row: &str| row.split_once("\"HIDIdleTime\" = ")?.1.trim().parse().ok();
        let nanoseconds = output.unwrap_or_default().lines().find_map(value);
        nanoseconds.map(Duration::from_nanos).context("ioreg gave no idle time")
    }
}
