//! Adds the bird to an agent's status line, and takes it out again.

pub mod ccstatusline;
mod command;
mod edit;
mod invocation;
mod launcher;

use std::path::Path;

use anyhow::{Result, anyhow};

use self::command::OurCommand;
pub use self::invocation::CanaryInvocation;
pub use self::launcher::Launcher;
use super::json_edit::{EMPTY, settings_in};
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::os::World;

pub(super) fn wire(setup: &mut Setup, path: &Path, takes_comments: bool) -> Outcome {
    let launcher = Launcher::of(&setup.world.invoked_path()?, &setup.world.home())?;
    let message = add(setup, path, takes_comments, &launcher).map_err(|cause| {
        let settings = UserFile::read(path).and_then(|file| Ok(json_in(&file)?.to_owned()));
        let line = edit::by_hand(&settings.unwrap_or_default(), &launcher);
        anyhow!("left {} alone: {cause:#}; add this by hand: {line}", path.display())
    })?;
    setup.installed.removed_from.remove(path);
    setup.installed.status_lines.insert(path.into());
    Ok(message)
}

/// The status-line command in a settings file, or an empty string if it has none.
pub fn command_at(path: &Path) -> Result<String> {
    edit::command_in(json_in(&UserFile::read(path)?)?)
}

/// Adds the bird only if it has never been there. The plugin calls this at every session's start,
/// and must not undo what the person has changed since.
pub(super) fn wire_once(setup: &mut Setup, path: &Path) -> Result<()> {
    setup.move_old_backup(path)?;
    let was_wired = setup.installed.knows_of(path) || setup.backup_of(path).is_some();
    let call = CanaryInvocation::within(&command_at(path).unwrap_or_default(), setup.world);
    if was_wired || call.is_some_and(|call| call.finds_its_binary) {
        setup.installed.status_lines.insert(path.into());
    } else {
        wire(setup, path, false)?;
    }
    Ok(())
}

fn add(setup: &mut Setup, path: &Path, takes_comments: bool, launcher: &Launcher) -> Outcome {
    let file = setup.read_settings(path)?;
    let settings = settings_in(file.bytes(), takes_comments)?;
    let shown = path.display();
    let command = edit::command_in(settings)?;
    let is_ours = OurCommand::parse(&command).is_some();
    if !is_ours && CanaryInvocation::within(&command, setup.world).is_some() {
        return Ok(format!("the status line in {shown} already runs canary, and stays as it is"));
    }
    if !is_ours && ccstatusline::widgets(&command, setup.world).is_some() {
        return Ok(format!(
            "the status line in {shown} stays as it is; for the bird, {}",
            ccstatusline::REMEDY
        ));
    }
    let wired = edit::wire(settings, launcher)?;
    if wired == settings {
        return Ok(format!("the bird is already in the status line in {shown}"));
    }
    let backup = setup.write_with_backup(&file, &wired, is_ours)?;
    Ok(format!("the bird {} in the status line, in {shown}{backup}", setup.is()))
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
    let was_not_in = Ok(format!("the bird was not in the status line in {shown}"));
    let unwired = match json_in(&file).and_then(edit::unwire) {
        Ok(Some(unwired)) => unwired,
        Ok(None) if runs_canary(&file, setup.world) => {
            return Ok(format!(
                "the status line in {shown} runs canary in a command that setup did not write, which is yours to change"
            ));
        }
        Err(error) if file.mentions_canary() => return Err(error),
        Ok(None) | Err(_) => return was_not_in,
    };

    let backup = setup.backup_of(path);
    let original = backup.as_ref().filter(|backup| is_unchanged_since(backup, &unwired));
    let contents = original.map_or(unwired.as_bytes(), UserFile::bytes);
    setup.write_back(&file, contents, EMPTY.as_bytes())?;

    let message = format!("the bird {} out of the status line in {shown}", setup.is());
    match backup {
        // Setup replaced that command, so only the backup still has it.
        Some(backup) if runs_canary(&backup, setup.world) => {
            return Ok(format!(
                "{message}; the command from before setup is in {}",
                backup.path.display()
            ));
        }
        Some(backup) if !setup.is_dry_run => _ = backup.delete(),
        _ => {}
    }
    Ok(message)
}

/// Whether adding canary to the backup and taking it out gives `unwired`. If so, nobody has edited
/// the file since, and the backup can be restored byte for byte.
fn is_unchanged_since(backup: &UserFile, unwired: &str) -> bool {
    let any_launcher = Launcher { call: "canary statusline".into(), ..Launcher::default() };
    let round_trip = |settings: &str| {
        let had_no_bird = OurCommand::parse(&edit::command_in(settings)?).is_none();
        let after = edit::unwire(&edit::wire(settings, &any_launcher)?)?;
        Ok(had_no_bird && after.as_deref() == Some(unwired))
    };
    json_in(backup).and_then(round_trip).unwrap_or(false)
}

fn runs_canary(settings: &UserFile, world: &World) -> bool {
    let command = json_in(settings).and_then(edit::command_in);
    command.is_ok_and(|command| CanaryInvocation::within(&command, world).is_some())
}

fn json_in(file: &UserFile) -> Result<&str> {
    settings_in(file.bytes(), true)
}
