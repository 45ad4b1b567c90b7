//! macOS, through `ioreg` and `lsappinfo`, which need no permission. Linking CoreGraphics instead
//! would slow the start of every hook.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{IdleBackend, InFront, Source, TIMEOUT};
use crate::os::World;
use crate::os::process::output_briefly;

const LOCK_SCREEN: &str = "com.apple.loginwindow";

pub struct MacOs {
    ioreg: PathBuf,
    lsappinfo: PathBuf,
    /// The serial number of the program that was last in front, and its bundle's identifier.
    latest: Option<(String, String)>,
}

pub fn find(world: &World) -> Option<IdleBackend> {
    let usual = cfg!(target_os = "macos").then_some("/usr/sbin/ioreg".into());
    let ioreg = world.find_on_path("ioreg".as_ref()).or(usual)?;
    let lsappinfo = world.find_on_path("lsappinfo".as_ref());
    Some(IdleBackend::MacOs { ioreg, lsappinfo: lsappinfo.unwrap_or("/usr/bin/lsappinfo".into()) })
}

pub fn connect(ioreg: &Path, lsappinfo: &Path) -> MacOs {
    MacOs { ioreg: ioreg.into(), lsappinfo: lsappinfo.into(), latest: None }
}

impl Source for MacOs {
    fn idle(&mut self) -> Result<Duration> {
        let output = output_of(&self.ioreg, &["-r", "-d", "1", "-c", "IOHIDSystem"]);
        let nanoseconds = output.lines().find_map(idle_time_in);
        nanoseconds.map(Duration::from_nanos).context("ioreg gave no idle time")
    }

    fn front(&mut self) -> Result<InFront> {
        let serial = serial_in(&output_of(&self.lsappinfo, &["front"]));
        let serial = serial.context("lsappinfo names no program")?;
        let bundle = match self.latest.take() {
            Some((known, bundle)) if known == serial => bundle,
            _ => {
                let info = output_of(&self.lsappinfo, &["info", "-only", "bundleid", &serial]);
                info.lines().find_map(bundle_in).context("lsappinfo names no bundle")?.into()
            }
        };
        self.latest = Some((serial, bundle.clone()));
        Ok(if bundle == LOCK_SCREEN { InFront::LockScreen } else { InFront::Program(bundle) })
    }
}

/// Runs a tool. A hung one is killed before the caller gives up, or doctor would leave it behind.
fn output_of(tool: &Path, arguments: &[&str]) -> String {
    output_briefly(Command::new(tool).args(arguments), TIMEOUT * 4 / 5).unwrap_or_default()
}

fn idle_time_in(row: &str) -> Option<u64> {
    let (_, nanoseconds) = row.split_once("\"HIDIdleTime\" = ")?;
    nanoseconds.trim().parse().ok()
}

/// Reads a serial number such as `ASN:0x0-0x1001:`. Some builds of macOS 14 leave out the second
/// `0x`, and then take only the bare number back.
fn serial_in(output: &str) -> Option<String> {
    let serial = output.trim();
    let (_, low) = serial.strip_prefix("ASN:")?.trim_end_matches(':').split_once('-')?;
    Some(if low.starts_with("0x") { serial.into() } else { format!("0x{low}") })
}

/// Reads a bundle's identifier. Its key is `bundleID` from macOS 27 on.
fn bundle_in(row: &str) -> Option<&str> {
    let (key, value) = row.trim().split_once('=')?;
    if !matches!(key.trim_matches('"'), "CFBundleIdentifier" | "bundleID") {
        return None;
    }
    value.strip_prefix('"')?.split('"').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_serial_number_is_passed_back_in_the_form_that_is_taken() {
        let serials = ["ASN:0x0-0x1001:\n", "ASN:0x0-14b14b:\n", "[ NULL ] \n", ""].map(serial_in);
        assert_eq!(serials, [Some("ASN:0x0-0x1001:".into()), Some("0x14b14b".into()), None, None]);
    }

    #[test]
    fn a_bundle_is_read_in_the_forms_of_each_version() {
        let rows = [
            r#""CFBundleIdentifier"="com.apple.Terminal""#,
            r#"    bundleID="com.apple.Terminal" "#,
            r#""CFBundleIdentifier"=[ NULL ] "#,
            r#"    bundle path="/Applications/a.app""#,
        ];
        let terminal = Some("com.apple.Terminal");
        assert_eq!(rows.map(bundle_in), [terminal, terminal, None, None]);
    }
}
