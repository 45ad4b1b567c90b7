//! PulseAudio, and PipeWire in its guise, through `pactl`. Its JSON breaks on names that are not
//! ASCII, so its plain lists are read.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::os::{World, files, process};

/// A level meter samples far more slowly than any call.
const LOWEST_RATE: u32 = 8000;

pub fn is_in_use(world: &World) -> Result<bool> {
    let pactl = world.find_on_path("pactl".as_ref()).context("pactl is not installed")?;
    // Given a server, pactl neither starts one nor follows its config to another machine.
    let server = server(world)?;
    let streams = list(&pactl, &server, &["short", "source-outputs"])?;
    let mut streams: Vec<Stream> = streams.lines().filter_map(recording).collect();
    if streams.is_empty() {
        return Ok(false);
    }
    let sources = list(&pactl, &server, &["short", "sources"])?;
    streams.retain(|stream| {
        sources.lines().filter_map(running_microphone).any(|id| id == stream.source)
    });
    // A level meter keeps the source running beside a paused stream, and only the long list tells.
    let details = list(&pactl, &server, &["source-outputs"]).unwrap_or_default();
    Ok(streams.iter().any(|stream| !is_paused(stream, &details)))
}

fn list(pactl: &Path, server: &Path, what: &[&str]) -> Result<String> {
    let mut command = Command::new(pactl);
    command.arg("list").args(what).env("PULSE_SERVER", server).env_remove("DISPLAY");
    super::output_of(&mut command, "pactl")
}

struct Stream<'a> {
    id: &'a str,
    source: &'a str,
}

/// Finds the sound server's socket, which is always on this machine.
///
/// Fails if connecting to it would start a server.
fn server(world: &World) -> Result<PathBuf> {
    let usual = format!("/run/user/{}", rustix::process::getuid().as_raw());
    let folder = std::path::absolute(world.non_empty("XDG_RUNTIME_DIR").unwrap_or(usual.as_ref()))?;
    let own = folder.join("pulse/native");
    let named = world.non_empty("PULSE_SERVER").and_then(|name| name.to_str());
    let named = named.map(|name| name.trim_start_matches("unix:"));
    let socket = named
        .filter(|name| name.starts_with('/') && !name.contains(' '))
        .map_or(own.clone(), PathBuf::from);

    // systemd listens for a server that is not running, and starts it at the first connection.
    let pid = files::read_text(&folder.join("pulse/pid")).ok().flatten().unwrap_or_default();
    let is_running = pid.trim().parse().is_ok_and(process::exists);
    let would_be_started = socket == own && own.exists() && folder.join("systemd").exists();
    ensure!(is_running || !would_be_started, "no sound server is running");
    Ok(socket)
}

/// Parses a stream that a program records. Returns `None` for a loopback, which has no client.
fn recording(row: &str) -> Option<Stream<'_>> {
    let [id, source, client, _, format] = *row.split('\t').collect::<Vec<_>>().first_chunk()?;
    let rate: u32 = format.rsplit(' ').next()?.strip_suffix("Hz")?.parse().ok()?;
    (client != "-" && rate >= LOWEST_RATE).then_some(Stream { id, source })
}

fn is_paused(stream: &Stream, details: &str) -> bool {
    let mut blocks = details.split("Source Output #");
    let block = blocks.find(|block| block.lines().next() == Some(stream.id));
    block.is_some_and(|block| block.contains("\n\tCorked: yes\n"))
}

/// Gives a source's id if it is a running microphone. A monitor is what the speakers play.
fn running_microphone(row: &str) -> Option<&str> {
    let [id, name, _, _, state] = *row.split('\t').collect::<Vec<_>>().first_chunk()?;
    (state == "RUNNING" && !name.ends_with(".monitor")).then_some(id)
}
