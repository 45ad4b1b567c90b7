//! Takes the person to a session. Nothing is ever sent to the session's process.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Session;
use crate::process::output_briefly;

const PATIENCE: Duration = Duration::from_secs(2);

/// Fails with where the session is, if it cannot be reached.
pub fn jump(session: &Session) -> Result<(), String> {
    to_tmux(session).or_else(|| to_vs_code(session)).ok_or_else(|| {
        let folder = session.folder.as_ref().map(|it| format!(", in {it}")).unwrap_or_default();
        format!(
            "{} {} is on {}{folder}",
            session.kind,
            session.pid,
            session.terminal.as_deref().unwrap_or_default()
        )
    })
}

fn to_tmux(session: &Session) -> Option<()> {
    let tmux = |args: &[&str]| output_briefly(Command::new("tmux").args(args), PATIENCE);
    let panes = tmux(&["list-panes", "-a", "-F", "#{pane_pid} #{pane_id}"])?;
    let holds_it =
        |(pid, _): &(&str, &str)| session.lineage.iter().any(|(it, _)| it.to_string() == *pid);
    let (_, pane) = panes.lines().filter_map(|row| row.split_once(' ')).find(holds_it)?;
    tmux(&[
        "select-window",
        "-t",
        pane,
        ";",
        "select-pane",
        "-t",
        pane,
        ";",
        "switch-client",
        "-t",
        pane,
    ])
    .map(drop)
}

/// Asked to open a folder that it has open, VS Code raises that window.
fn to_vs_code(session: &Session) -> Option<()> {
    let is_vs_code = |(_, name): &(u32, String)| name == "code" || name.contains("Code Helper");
    let folder = session
        .folder
        .as_ref()
        .filter(|it| it.starts_with('/') && session.lineage.iter().any(is_vs_code))?;
    let status = Command::new("code")
        .arg(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    status.ok()?.success().then_some(())
}
