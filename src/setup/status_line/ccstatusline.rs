//! Works beside ccstatusline. Its menu recognises itself by the status-line command, so setup never
//! wraps that command. The bird goes in one of its widgets instead.

use serde_json::Value;

use crate::os::{World, files};
use crate::shells::grammar::{commands, file_name};

pub const REMEDY: &str =
    "in ccstatusline, add a Custom Command widget that runs: CANARY_COMPACT=1 canary statusline";

/// Lists the commands of ccstatusline's widgets.
///
/// Returns `None` if `command` does not run ccstatusline.
pub fn widgets(command: &str, world: &World) -> Option<Vec<String>> {
    let commands = commands(command);
    let call = commands
        .iter()
        .map(|command| command.call())
        .find(|call| call.iter().any(|word| is_ccstatusline(word)))?;
    let named = call.windows(2).find(|pair| pair[0] == "--config").map(|pair| pair[1]);
    let path = world.expand_home(named.unwrap_or("~/.config/ccstatusline/settings.json"));
    let text = files::read_text(&path).ok().flatten().unwrap_or_default();
    let settings: Value = serde_json::from_str(&text).unwrap_or_default();
    let lines = settings["lines"].as_array().into_iter().flatten();
    let widgets = lines.filter_map(Value::as_array).flatten();
    Some(widgets.filter_map(|widget| widget["commandPath"].as_str()).map(String::from).collect())
}

/// Returns whether a word names the program, perhaps with a folder, a version or an extension.
fn is_ccstatusline(word: &str) -> bool {
    file_name(word).split(['@', '.']).next() == Some("ccstatusline")
}
