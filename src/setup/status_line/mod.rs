//! Adds the bird to an agent's status line, and takes it out again.

pub mod ccstatusline;
mod command;
mod edit;
mod invocation;
mod launcher;

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, anyhow};

use self::command::OurCommand;
use self::edit::StatusLine;
pub use self::edit::command_in;
pub use self::invocation::CanaryInvocation;
pub use self::launcher::lasting_program;
use super::agent_file::left_alone;
use super::json_edit::settings_in;
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::agents::SessionState;
use crate::agents::files::SESSION_STATES;
use crate::journal::Journal;
use crate::os::World;
use crate::setup::install_record::InstallRecord;
use crate::time::Seconds;

/// An open session may run the old command for this long after its settings have changed.
const RELOAD_TIME: Seconds = 10;

pub(super) fn wire(setup: &mut Setup, path: &Path, takes_comments: bool, program: &str) -> Outcome {
    let edit = StatusLine { takes_comments };
    let message = add(setup, path, &edit, program)
        .map_err(|cause| left_alone(path, &cause, &edit, program))?;
    setup.installed.removed_from.remove(path);
    setup.installed.status_lines.insert(path.into());
    Ok(message)
}

/// Adds the bird only if it has never been there. The plugin calls this at every session's start,
/// and must not undo what the person has changed since.
pub(super) fn wire_once(setup: &mut Setup, path: &Path) -> Result<()> {
    setup.move_old_backup(path)?;
    let was_wired = setup.installed.knows_of(path) || setup.backup_of(path).is_some();
    let invocation = UserFile::read(path).ok().and_then(|file| invocation_in(&file, setup.world));
    if was_wired || invocation.is_some_and(|invocation| invocation.finds_binary) {
        setup.installed.status_lines.insert(path.into());
    } else {
        wire(setup, path, false, &lasting_program(setup.world)?)?;
    }
    Ok(())
}

fn add(setup: &mut Setup, path: &Path, edit: &StatusLine, program: &str) -> Outcome {
    let file = setup.read_settings(path)?;
    let shown = path.display();
    let command = command_in(settings_in(file.bytes(), edit.takes_comments)?.as_bytes())?;
    let is_ours = OurCommand::parse(&command).is_some();
    let runs_canary = CanaryInvocation::within(&command, setup.world).is_some()
        || (!command.is_empty() && has_drawn_since_change(setup.journal, path));
    if !is_ours && runs_canary {
        return Ok(format!("the status line in {shown} already runs canary, and stays as it is"));
    }
    if !is_ours && ccstatusline::widgets(&command, setup.world).is_some() {
        return Ok(format!(
            "the status line in {shown} stays as it is; for the bird, {}",
            ccstatusline::REMEDY
        ));
    }
    Ok(match setup.put_in(&file, edit, program)? {
        Some(backup) => format!("the bird {} in the status line, in {shown}{backup}", setup.is()),
        None => format!("the bird is already in the status line in {shown}"),
    })
}

/// Returns whether the bird has been drawn in an agent's sessions since its settings last changed.
///
/// A tool may take the line over and keep canary's command in settings of its own, which cannot be
/// seen into. That the bird is still drawn is then the only sign.
pub fn has_drawn_since_change(journal: &Journal, settings: &Path) -> bool {
    let record = InstallRecord::read(journal.state);
    let was_wired =
        record.status_lines.contains(settings) && !record.removed_from.contains(settings);
    let changed_at = settings.metadata().map_or(0, |metadata| metadata.mtime());
    let folder = settings.with_file_name("");
    was_wired
        && SESSION_STATES.latest_first(journal.state).any(|(drawn_at, session_state)| {
            drawn_at > changed_at + RELOAD_TIME && is_shown_below(session_state, &folder)
        })
}

/// Returns whether a session shows the bird, and keeps its transcript below this agent's folder.
fn is_shown_below(session_state: SessionState, folder: &Path) -> bool {
    !session_state.is_unshown
        && session_state.info.transcript.is_some_and(|path| path.starts_with(folder))
}

pub(super) fn unwire(setup: &mut Setup, path: &Path) -> Outcome {
    setup.installed.removed_from.insert(path.to_owned());
    take_out(setup, path).map_err(|cause| {
        let path = path.display();
        anyhow!("left {path} alone: {cause:#}; take canary out of its statusLine by hand")
    })
}

fn take_out(setup: &mut Setup, path: &Path) -> Outcome {
    let file = setup.read_settings(path)?;
    let shown = path.display();
    let mut backup = setup.backup_of(path);
    // If setup replaced a command that ran canary, only the backup still has it.
    let kept = backup.take_if(|backup| invocation_in(backup, setup.world).is_some());
    if setup.take_out(&file, &StatusLine { takes_comments: true }, backup)? {
        let mut message = format!("the bird {} out of the status line in {shown}", setup.is());
        if let Some(kept) = kept {
            message += &format!("; the command from before setup is in {}", kept.path.display());
        }
        Ok(message)
    } else if invocation_in(&file, setup.world).is_some() {
        Ok(format!(
            "the status line in {shown} runs canary in a command that setup did not write, which is yours to change"
        ))
    } else {
        Ok(format!("the bird was not in the status line in {shown}"))
    }
}

fn invocation_in(settings: &UserFile, world: &World) -> Option<CanaryInvocation> {
    CanaryInvocation::within(&command_in(settings.bytes()).ok()?, world)
}
