//! Takes the person to a session. Nothing is ever sent to the session's process.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::session::Session;
use crate::os::process::output_briefly;
use crate::os::processes::Process;
use crate::text::first_word;

const TIMEOUT: Duration = Duration::from_secs(5);

/// Shows the session's tmux pane or VS Code window.
///
/// Fails if neither can be reached, and then says where the session is.
pub fn jump(session: &Session) -> Result<()> {
    let Session { kind, pid, .. } = session;
    if let Some(pane) = tmux_pane(session) {
        return show_in_tmux(&pane).with_context(|| {
            format!("{kind} {pid} is in a tmux with no client: tmux attach -t {pane}")
        });
    }
    show_in_vs_code(session).with_context(|| {
        let folder = session.folder.as_ref().map(|path| format!(", in {path}")).unwrap_or_default();
        format!("{kind} {pid} is on {}{folder}", session.terminal.as_deref().unwrap_or_default())
    })
}

fn tmux_pane(session: &Session) -> Option<String> {
    let panes = tmux(&["list-panes", "-a", "-F", "#{pane_pid} #{pane_id}"])?;
    let mut rows = panes.lines().filter_map(|row| row.split_once(' '));
    let (_, pane) = rows
        .find(|(pid, _)| session.lineage.iter().any(|process| process.pid.to_string() == *pid))?;
    Some(pane.into())
}

/// Selects a pane, and switches the client to it.
///
/// The steps go to tmux in one call, or a later step would undo a key pressed meanwhile. Without a
/// client the last step fails, and the pane stays selected for whoever attaches.
fn show_in_tmux(pane: &str) -> Option<()> {
    let steps = ["select-window", "select-pane", "switch-client"].map(|step| [step, "-t", pane]);
    tmux(&steps.map(Vec::from).join(&";"))?;
    Some(())
}

fn tmux(args: &[&str]) -> Option<String> {
    output_briefly(Command::new("tmux").args(args), TIMEOUT)
}

/// Asks VS Code to open the session's project, which raises the window that has it open.
fn show_in_vs_code(session: &Session) -> Option<()> {
    let folder = session.project.as_ref()?;
    if !folder.is_absolute() || !session.lineage.iter().any(is_vs_code) {
        return None;
    }
    output_briefly(Command::new("code").arg(folder), TIMEOUT)?;
    Some(())
}

fn is_vs_code(process: &Process) -> bool {
    let command = &process.words.join(" ");
    Path::new(first_word(command).0).ends_with("code") || command.contains("Code Helper")
}
