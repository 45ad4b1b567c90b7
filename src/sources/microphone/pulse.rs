//! PulseAudio, and PipeWire in its guise, through `pactl`. Its JSON breaks on names that are not
//! ASCII, so the short lists are read.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::os::World;

/// A level meter samples far more slowly than any call.
const LOWEST_RATE: u32 = 8000;

pub fn is_in_use(world: &World) -> Result<bool> {
    let pactl = world.on_the_path("pactl".as_ref()).context("pactl is not installed")?;
    // Given a server, pactl neither starts one nor follows its config to another machine.
    let server = server(world)?;
    let list = |what: &str| {
        let mut command = Command::new(&pactl);
        command.args(["list", "short", what]).env("PULSE_SERVER", &server).env_remove("DISPLAY");
        super::output_of(&mut command, "pactl")
    };
    let streams = list("source-outputs")?;
    let recorded: Vec<&str> = streams.lines().filter_map(recorded_source).collect();
    if recorded.is_empty() {
        return Ok(false);
    }
    Ok(list("sources")?.lines().filter_map(running_microphone).any(|id| recorded.contains(&id)))
}

/// Always a socket on this machine.
fn server(world: &World) -> Result<OsString> {
    let named = world.non_empty("PULSE_SERVER").and_then(|name| name.to_str());
    if let Some(name) =
        named.filter(|it| it.trim_start_matches("unix:").starts_with('/') && !it.contains(' '))
    {
        return Ok(name.into());
    }
    let usual = format!("/run/user/{}", rustix::process::getuid().as_raw());
    let folder = world.non_empty("XDG_RUNTIME_DIR").map_or(usual.into(), PathBuf::from);
    // systemd listens for a server that is not running, and starts it at the first connection.
    let is_dormant = folder.join("systemd").exists()
        && folder.join("pulse/native").exists()
        && !folder.join("pulse/pid").exists();
    ensure!(!is_dormant, "no sound server is running");
    Ok(std::path::absolute(folder.join("pulse/native"))?.into())
}

/// The source of a stream that a program records. A loopback has no client.
fn recorded_source(row: &str) -> Option<&str> {
    let [_, source, client, _, format] = *row.split('\t').collect::<Vec<_>>().first_chunk()?;
    let rate: u32 = format.rsplit(' ').next()?.strip_suffix("Hz")?.parse().ok()?;
    (client != "-" && rate >= LOWEST_RATE).then_some(source)
}

/// A monitor is what the speakers play.
fn running_microphone(row: &str) -> Option<&str> {
    let [id, name, _, _, state] = *row.split('\t').collect::<Vec<_>>().first_chunk()?;
    (state == "RUNNING" && !name.ends_with(".monitor")).then_some(id)
}
