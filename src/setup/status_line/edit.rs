//! Edits the `statusLine` member of an agent's settings, and leaves every other byte alone.

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::command::OurCommand;
use crate::setup::agent_file::Edit;
use crate::setup::json_edit::{Container, EMPTY, settings_in};

const STATUS_LINE: &str = "statusLine";
const COMMAND: &str = "command";
const REFRESH: &str = "refreshInterval";
/// Seconds between refreshes. Alone, canary is quick enough to animate every second. A neighbour
/// may be slow, so it runs less often, at a prime interval that does not always land on one frame.
const REFRESH_ALONE: u64 = 1;
const REFRESH_SHARED: u64 = 29;

pub struct StatusLine {
    pub takes_comments: bool,
}

impl Edit for StatusLine {
    /// Adds canary's command. Any other command that is there is kept whole, as its neighbour.
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, self.takes_comments)?)?;
        let line = status_line(&root)?;
        let existing = command_in(file)?;
        let mut command = match OurCommand::parse(&existing) {
            Some(command) => command,
            None => OurCommand { neighbour: existing, ..OurCommand::default() },
        };
        command.launcher.call = format!("{program} statusline");

        let interval = if command.neighbour.is_empty() { REFRESH_ALONE } else { REFRESH_SHARED };
        let is_ours_to_set = line
            .as_ref()
            .is_none_or(|line| line.raw(REFRESH).is_none() || has_our_interval(line, &command));
        command.added_interval = if is_ours_to_set { Some(interval) } else { None };

        let mut fields = vec![("type", json!(COMMAND)), (COMMAND, json!(command.to_string()))];
        if let Some(seconds) = command.added_interval {
            fields.push((REFRESH, json!(seconds)));
        }
        let Some(line) = line else {
            return Ok(root.with(STATUS_LINE, &root.nested(&fields)).into());
        };
        let mut text = line.text().to_owned();
        for (key, value) in fields {
            let line = Container::object(&text)?;
            if line.value(key).as_ref() != Some(&value) {
                text = line.with(key, &value.to_string());
            }
        }
        Ok(root.with(STATUS_LINE, &text).into())
    }

    /// Takes out only a command that setup wrote.
    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, true)?)?;
        let command = OurCommand::written_by_setup(&command_in(file)?);
        let Some((line, command)) = status_line(&root)?.zip(command) else {
            return Ok(file.into());
        };
        if command.neighbour.is_empty() {
            return Ok(root.without(STATUS_LINE).into());
        }
        let mut text = line.with(COMMAND, &json!(command.neighbour).to_string());
        if has_our_interval(&line, &command) {
            text = Container::object(&text)?.without(REFRESH);
        }
        Ok(root.with(STATUS_LINE, &text).into())
    }

    /// Says what to paste. That keeps a command that the settings have, even if they have comments.
    fn by_hand(&self, file: &[u8], program: &str) -> String {
        let lenient = Self { takes_comments: true };
        let wired = lenient.add(file, program).or_else(|_| lenient.add(b"", program));
        let wired = String::from_utf8(wired.unwrap_or_default()).unwrap_or_default();
        let line = Container::object(&wired).ok().and_then(|root| root.value(STATUS_LINE));
        format!("add this by hand: \"{STATUS_LINE}\": {}", line.unwrap_or_default())
    }

    fn blank(&self) -> &'static [u8] {
        EMPTY.as_bytes()
    }
}

/// Returns the status-line command, or an empty string if there is none.
///
/// Fails if the settings are broken, or if their status line is not a command.
pub fn command_in(file: &[u8]) -> Result<String> {
    let root = Container::object(settings_in(file, true)?)?;
    let Some(line) = status_line(&root)? else { return Ok(String::new()) };
    match line.value(COMMAND) {
        Some(serde_json::Value::String(text)) if text.trim().is_empty() => Ok(String::new()),
        Some(serde_json::Value::String(text)) => Ok(text),
        _ if line.raw(COMMAND).is_none_or(|raw| raw == "null") => Ok(String::new()),
        _ => bail!("its statusLine's command is not text"),
    }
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
