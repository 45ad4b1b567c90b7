//! Takes the person to a session. Nothing is ever sent to the session's process.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Session;
use crate::os::process::output_briefly;
use crate::text::first_word;

const PATIENCE: Duration = Duration::from_secs(5);

/// Fails with where the session is, if it cannot be reached.
pub fn jump(session: &Session) -> Result<()> {
    to_tmux(session).or_else(|| to_vs_code(session)).with_context(|| {
        let folder = session.folder.as_ref().map(|it| format!(", in {it}")).unwrap_or_default();
        let terminal = session.terminal.as_deref().unwrap_or_default();
        format!("{} {} is on {terminal}{folder}", session.kind, session.pid)
    })
}

fn to_tmux(session: &Session) -> Option<()> {
    let tmux = |args: &[&str]| output_briefly(Command::new("tmux").args(args), PATIENCE);
    let panes = tmux(&["list-panes", "-a", "-F", "#{pane_pid} #{pane_id}"])?;
    let holds_it =
        |(pid, _): &(&str, &str)| session.lineage.iter().any(|(it, _)| it.to_string() == *pid);
    let (_, pane) = panes.lines().filter_map(|row| row.split_once(' ')).find(holds_it)?;
    let steps = ["select-window", "select-pane", "switch-client"].map(|verb| [verb, "-t", pane]);
    tmux(&steps.join(&";")).map(drop)
}

/// Asked to open a folder that it has open, VS Code raises that window.
fn to_vs_code(session: &Session) -> Option<()> {
    let is_vs_code = |(_, command): &(u32, String)| {
        Path::new(first_word(command).0).ends_with("code") || command.contains("Code Helper")
    };
    let folder = session
        .folder
        .as_ref()
        .filter(|it| it.starts_with('/') && session.lineage.iter().any(is_vs_code))?;
    output_briefly(Command::new("code").arg(folder), PATIENCE).map(drop)
}
