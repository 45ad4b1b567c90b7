//! Lists the programs as they come to the front or begin to record, for `canary watch --programs`.

use std::time::Duration;

use anyhow::{Context, Result};

use super::presence::{Connection, Desktop, InFront};
use super::programs::{Classes, plain_name};
use super::{microphone, wishes};
use crate::os::World;
use crate::settings::Settings;
use crate::text::escaped;

const ASK_EVERY: Duration = Duration::from_secs(1);
/// PowerShell is slow to start.
const PATIENCE: Duration = Duration::from_secs(60);

/// Gives `show` a row for each change, until it fails or the desktop goes.
///
/// Fails if neither the program in front nor the microphone can be seen from here.
pub fn log_programs(
    world: &World,
    settings: &Settings,
    show: fn(String) -> Result<()>,
) -> Result<()> {
    let classes = wishes::classes(settings);
    let mut connection = Connection::to(Desktop::of(world).backends).with_timeout(PATIENCE);
    let mut shown: Vec<String> = Vec::new();
    connection.ask_idle().context("the program in front cannot be seen")?;
    if let Err(cause) = connection.ask_front() {
        microphone::recorders(world, true)
            .with_context(|| format!("no program can be seen: {cause:#}"))?;
        show(format!("only programs that record can be seen: {cause:#}\n"))?;
    }
    while connection.ask_idle().is_ok() {
        let mut rows = Vec::new();
        if let Ok(InFront::Program(name)) = connection.ask_front() {
            rows.push(row("in front", &name, &classes));
        }
        let recorders = connection.ask_recorders().or_else(|_| microphone::recorders(world, true));
        for name in recorders.unwrap_or_default() {
            rows.push(row("recording", &name, &classes));
        }
        show(rows.iter().filter(|row| !shown.contains(row)).map(String::as_str).collect())?;
        shown = rows;
        std::thread::sleep(ASK_EVERY);
    }
    show("the desktop has stopped answering\n".into())
}

fn row(role: &str, name: &str, classes: &Classes) -> String {
    let class = classes.reduce(name).class.name();
    let name = if name.is_empty() { "(no name)".into() } else { escaped(&plain_name(name)) };
    format!("{role:<9}  {class:<7}  {name}\n")
}
