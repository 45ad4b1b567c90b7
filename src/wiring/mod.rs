//! Puts the bird into Claude Code's status line, and takes it out again.

mod command;
mod installation;
mod json_edit;
mod launcher;
mod script;
mod settings_file;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

pub use self::command::StatusCommand;
pub use self::installation::{install, keep_wired, remove};
use self::json_edit::Object;
use self::launcher::Launcher;
pub use self::settings_file::SettingsFile;

const STATUS_LINE: &str = "statusLine";
const COMMAND: &str = "command";
const REFRESH: &str = "refreshInterval";
/// Seconds. Alone, the note can move. Beside a command that may be slow, a prime keeps it moving.
const REFRESH_ALONE: u64 = 1;
const REFRESH_SHARED: u64 = 29;

/// The settings with the bird in their status line, and every other byte as it was.
fn wire(settings: &str, launcher: &Launcher) -> Result<String> {
    let root = Object::parse(settings)?;
    let existing = status_line(&root)?;
    let line = existing.as_ref();
    let mut command = line.map(command_of).transpose()?.unwrap_or_default();
    command.launcher = Some(launcher.clone());

    let interval = if command.other.is_empty() { REFRESH_ALONE } else { REFRESH_SHARED };
    let is_ours_to_set =
        line.is_none_or(|it| it.raw(REFRESH).is_none() || has_our_interval(it, &command));
    command.added_interval = is_ours_to_set.then_some(interval);

    let mut fields = vec![("type", json!(COMMAND)), (COMMAND, json!(command.to_string()))];
    fields.extend(command.added_interval.map(|seconds| (REFRESH, json!(seconds))));
    let Some(line) = line else { return Ok(root.with(STATUS_LINE, &root.nested(&fields))) };
    let mut text = line.text().to_owned();
    for (key, value) in fields {
        let line = Object::parse(&text)?;
        if line.value(key).as_ref() != Some(&value) {
            text = line.with(key, &value.to_string());
        }
    }
    Ok(root.with(STATUS_LINE, &text))
}

/// The settings without the bird; none if it is not in them.
fn unwire(settings: &str) -> Result<Option<String>> {
    let root = Object::parse(settings)?;
    let Ok(Some(line)) = status_line(&root) else { return Ok(None) };
    let command = command_of(&line)?;
    if command.launcher.is_none() {
        return Ok(None);
    }
    if command.other.is_empty() {
        return Ok(Some(root.without(STATUS_LINE)));
    }
    let mut text = line.with(COMMAND, &json!(command.other).to_string());
    if has_our_interval(&line, &command) {
        text = Object::parse(&text)?.without(REFRESH);
    }
    Ok(Some(root.with(STATUS_LINE, &text)))
}

/// The status line's command, if the settings have one.
fn command_in(settings: &str) -> Result<Option<StatusCommand>> {
    status_line(&Object::parse(settings)?)?.as_ref().map(command_of).transpose()
}

/// What to paste into settings that cannot be edited.
fn by_hand(launcher: &Launcher) -> String {
    let line = json!({"type": COMMAND, COMMAND: launcher.to_string(), REFRESH: REFRESH_ALONE});
    format!("\"{STATUS_LINE}\": {line}")
}

fn status_line<'a>(root: &Object<'a>) -> Result<Option<Object<'a>>> {
    let Some(text) = root.raw(STATUS_LINE).filter(|&text| text != "null") else { return Ok(None) };
    let line = Object::parse(text).ok().context("its statusLine is not an object")?;
    ensure!(line.value("type").is_none_or(|it| it == COMMAND), "its statusLine is not a command");
    Ok(Some(line))
}

fn command_of(line: &Object) -> Result<StatusCommand> {
    match line.value(COMMAND) {
        Some(serde_json::Value::String(text)) => Ok(StatusCommand::parse(&text)),
        _ if line.raw(COMMAND).is_none_or(|raw| raw == "null") => Ok(StatusCommand::default()),
        _ => bail!("its statusLine's command is not text"),
    }
}

fn has_our_interval(line: &Object, command: &StatusCommand) -> bool {
    command.added_interval.is_some_and(|seconds| line.value(REFRESH) == Some(json!(seconds)))
}
