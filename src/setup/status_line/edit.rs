//! Edits the `statusLine` member of an agent's settings, and leaves every other byte alone.

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::command::OurCommand;
use super::launcher::Launcher;
use crate::setup::json_edit::Container;

const STATUS_LINE: &str = "statusLine";
const COMMAND: &str = "command";
const REFRESH: &str = "refreshInterval";
/// Seconds between refreshes. Alone, canary is quick enough to animate every second. A neighbour
/// may be slow, so it runs less often, at a prime interval that does not always land on one frame.
const REFRESH_ALONE: u64 = 1;
const REFRESH_SHARED: u64 = 29;

/// Adds canary's command. Any other command that is there is kept whole, as its neighbour.
pub fn wire(settings: &str, launcher: &Launcher) -> Result<String> {
    let root = Container::object(settings)?;
    let line = status_line(&root)?;
    let existing = command_in(settings)?;
    let beside_it = || OurCommand { neighbour: existing.clone(), ..OurCommand::default() };
    let mut command = OurCommand::parse(&existing).unwrap_or_else(beside_it);
    command.launcher.call.clone_from(&launcher.call);

    let interval = if command.neighbour.is_empty() { REFRESH_ALONE } else { REFRESH_SHARED };
    let is_ours_to_set = line
        .as_ref()
        .is_none_or(|line| line.raw(REFRESH).is_none() || has_our_interval(line, &command));
    command.added_interval = is_ours_to_set.then_some(interval);

    let mut fields = vec![("type", json!(COMMAND)), (COMMAND, json!(command.to_string()))];
    fields.extend(command.added_interval.map(|seconds| (REFRESH, json!(seconds))));
    let Some(line) = line else { return Ok(root.with(STATUS_LINE, &root.nested(&fields))) };
    let mut text = line.text().to_owned();
    for (key, value) in fields {
        let line = Container::object(&text)?;
        if line.value(key).as_ref() != Some(&value) {
            text = line.with(key, &value.to_string());
        }
    }
    Ok(root.with(STATUS_LINE, &text))
}

/// The settings without canary's command, or none if setup did not write the command.
pub fn unwire(settings: &str) -> Result<Option<String>> {
    let root = Container::object(settings)?;
    let command = OurCommand::written_by_setup(&command_in(settings)?);
    let Some((line, command)) = status_line(&root)?.zip(command) else {
        return Ok(None);
    };
    if command.neighbour.is_empty() {
        return Ok(Some(root.without(STATUS_LINE)));
    }
    let mut text = line.with(COMMAND, &json!(command.neighbour).to_string());
    if has_our_interval(&line, &command) {
        text = Container::object(&text)?.without(REFRESH);
    }
    Ok(Some(root.with(STATUS_LINE, &text)))
}

/// The status-line command, or an empty string if there is none.
pub fn command_in(settings: &str) -> Result<String> {
    let Some(line) = status_line(&Container::object(settings)?)? else { return Ok(String::new()) };
    match line.value(COMMAND) {
        Some(serde_json::Value::String(text)) if text.trim().is_empty() => Ok(String::new()),
        Some(serde_json::Value::String(text)) => Ok(text),
        _ if line.raw(COMMAND).is_none_or(|raw| raw == "null") => Ok(String::new()),
        _ => bail!("its statusLine's command is not text"),
    }
}

/// What to paste into settings that cannot be edited. It keeps a command that they already have.
pub fn by_hand(settings: &str, launcher: &Launcher) -> String {
    let wired = wire(settings, launcher).or_else(|_| wire("{}", launcher)).unwrap_or_default();
    let line = Container::object(&wired).ok().and_then(|root| root.value(STATUS_LINE));
    format!("\"{STATUS_LINE}\": {}", line.unwrap_or_default())
}

fn status_line<'a>(root: &Container<'a>) -> Result<Option<Container<'a>>> {
    let Some(line) = root.within(STATUS_LINE, '{')? else { return Ok(None) };
    ensure!(
        line.value("type").is_none_or(|kind| kind == COMMAND),
        "its statusLine is not a command"
    );
    Ok(Some(line))
}

fn has_our_interval(line: &Container, command: &OurCommand) -> bool {
    command.added_interval.is_some_and(|seconds| line.value(REFRESH) == Some(json!(seconds)))
}
