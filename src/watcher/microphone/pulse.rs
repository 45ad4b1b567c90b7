//! PulseAudio, and PipeWire in its guise, through `pactl`. Its JSON breaks on names that are not
//! ASCII, so its plain lists are read.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::os::{World, files, process};

/// A level meter samples far more slowly than any call.
const LOWEST_RATE: u32 = 8000;

pub fn recorders(world: &World, wants_names: bool) -> Result<Vec<String>> {
    let pactl = world.find_on_path("pactl".as_ref()).context("pactl is not installed")?;
    // Given a server, pactl neither starts one nor follows its config to another machine.
    let server = server(world)?;
    let streams = list(&pactl, &server, &["short", "source-outputs"])?;
    let mut streams: Vec<Stream> = streams.lines().filter_map(recording).collect();
    if streams.is_empty() {
        return Ok(Vec::new());
    }
    let sources = list(&pactl, &server, &["short", "sources"])?;
    streams.retain(|stream| {
        sources.lines().filter_map(running_microphone).any(|id| id == stream.source)
    });
    // A level meter keeps the source running beside a paused stream, and only the long list tells.
    let details = list(&pactl, &server, &["source-outputs"]).unwrap_or_default();
    let mut names = Vec::new();
    for stream in streams {
        let block = block_in(&details, "Source Output #", stream.id);
        if block.contains("\n\tCorked: yes\n") {
            continue;
        }
        let mut name = binary_in(block);
        // A stream of PipeWire's own kind has its binary only under its client.
        if name.is_none() && wants_names {
            let clients = list(&pactl, &server, &["clients"]).unwrap_or_default();
            name = binary_in(block_in(&clients, "Client #", stream.client));
        }
        names.push(name.unwrap_or_default());
    }
    Ok(names)
}

fn list(pactl: &Path, server: &Path, what: &[&str]) -> Result<String> {
    let mut command = Command::new(pactl);
    command.arg("list").args(what).env("PULSE_SERVER", server).env_remove("DISPLAY");
    super::output_of(&mut command, "pactl")
}

struct Stream<'a> {
    id: &'a str,
    source: &'a str,
    client: &'a str,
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
    (client != "-" && rate >= LOWEST_RATE).then_some(Stream { id, source, client })
}

/// Finds what a long list says of one thing. It is empty if the thing is not listed.
fn block_in<'a>(list: &'a str, heading: &str, id: &str) -> &'a str {
    list.split(heading).find(|block| block.lines().next() == Some(id)).unwrap_or_default()
}

/// Reads a program's binary. Its `application.name` is often only that of a library.
fn binary_in(block: &str) -> Option<String> {
    let (_, rest) = block.split_once("application.process.binary = \"")?;
    rest.split('"').next().map(String::from)
}

/// Gives a source's id if it is a running microphone. A monitor is what the speakers play.
fn running_microphone(row: &str) -> Option<&str> {
    let [id, name, _, _, state] = *row.split('\t').collect::<Vec<_>>().first_chunk()?;
    (state == "RUNNING" && !name.ends_with(".monitor")).then_some(id)
}
