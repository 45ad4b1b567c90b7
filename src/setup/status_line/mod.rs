//! The bird in an agent's status line.

mod bird_call;
mod command;
mod edit;
mod launcher;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

pub use self::bird_call::BirdCall;
use self::command::OurCommand;
use self::launcher::Launcher;
use super::foreign_file::ForeignFile;
use super::{Outcome, Setup};
use crate::os::World;
use crate::sources::agents::Agent;

const NO_SETTINGS: &str = "{}\n";

pub(super) fn wire(setup: &mut Setup, agent: &dyn Agent) -> Outcome {
    let path = settings_path(setup.world, agent)?;
    let launcher = Launcher::of(&setup.world.invoked_path()?, &setup.world.home())?;
    let said = add(setup, &path, &launcher).map_err(|cause| {
        let settings = ForeignFile::read(&path).and_then(|file| Ok(json_in(&file)?.to_owned()));
        let line = edit::by_hand(&settings.unwrap_or_default(), &launcher);
        anyhow!("left {} alone: {cause:#}; add this by hand: {line}", path.display())
    })?;
    setup.note.removed_from.remove(&path);
    setup.note.status_lines.insert(path);
    Ok(said)
}

/// For the plugin. Whatever became of the line since it was wired is somebody's choice.
pub fn wire_once(setup: &mut Setup, agent: &dyn Agent) -> Result<()> {
    let path = settings_path(setup.world, agent)?;
    let was_wired = setup.note.knows_of(&path) || backup_path(&path).exists();
    let command = ForeignFile::read(&path).and_then(|file| edit::command_in(json_in(&file)?));
    let call = BirdCall::within(&command.unwrap_or_default(), setup.world);
    if was_wired || call.is_some_and(|it| it.finds_its_binary) {
        setup.note.status_lines.insert(path);
    } else {
        wire(setup, agent)?;
    }
    Ok(())
}

fn add(setup: &mut Setup, path: &Path, launcher: &Launcher) -> Outcome {
    let file = ForeignFile::read(path)?;
    let (settings, shown) = (json_in(&file)?, path.display());
    let command = edit::command_in(settings)?;
    let is_ours = OurCommand::parse(&command).is_some();
    if !is_ours && BirdCall::within(&command, setup.world).is_some() {
        return Ok(format!("the status line in {shown} already runs canary, and stays as it is"));
    }
    let wired = edit::wire(settings, launcher)?;
    if wired == settings {
        return Ok(format!("the bird is already in the status line in {shown}"));
    }
    let said = format!("the bird {} in the status line, in {shown}", setup.is());
    if setup.is_dry_run || !file.exists() {
        setup.write(&file, wired.as_bytes())?;
        return Ok(said);
    }

    file.check_writable()?;
    let backup = ForeignFile::read(&backup_path(path))?;
    // An upgrade must not replace the backup with a file that has the bird in it already.
    if !(is_ours && backup.exists()) {
        backup.replace(file.bytes()).context("its backup cannot be written")?;
    }
    let written = setup.write(&file, wired.as_bytes());
    if written.is_err() && !backup.exists() {
        let _ = std::fs::remove_file(&backup.path);
    }
    written.map(|()| format!("{said}; the backup is {}", backup.path.display()))
}

pub(super) fn unwire(setup: &mut Setup, path: &Path) -> Outcome {
    setup.note.removed_from.insert(path.to_owned());
    take_out(setup, path).map_err(|cause| {
        let path = path.display();
        anyhow!("left {path} alone: {cause:#}; take canary out of its statusLine by hand")
    })
}

fn take_out(setup: &mut Setup, path: &Path) -> Outcome {
    let (file, shown) = (ForeignFile::read(path)?, path.display());
    let was_not_in = Ok(format!("the bird was not in the status line in {shown}"));
    let unwired = match json_in(&file).and_then(edit::unwire) {
        Ok(Some(unwired)) => unwired,
        Ok(None)
            if BirdCall::within(&edit::command_in(json_in(&file)?)?, setup.world).is_some() =>
        {
            return Ok(format!(
                "the status line in {shown} runs canary in a command that setup did not write, which is yours to change"
            ));
        }
        Err(error) if String::from_utf8_lossy(file.bytes()).contains("canary") => {
            return Err(error);
        }
        Ok(None) | Err(_) => return was_not_in,
    };

    let backup = ForeignFile::read(&backup_path(path)).ok().filter(ForeignFile::exists);
    let original = backup.as_ref().filter(|backup| is_unchanged_since(backup, &unwired));
    let contents = original.map_or(unwired.as_bytes(), ForeignFile::bytes);
    setup.write_back(&file, contents, NO_SETTINGS.as_bytes())?;

    let said = format!("the bird {} out of the status line in {shown}", setup.is());
    match backup {
        Some(backup) if holds_a_bird(&backup, setup.world) => {
            return Ok(format!(
                "{said}; the command from before setup is in {}",
                backup.path.display()
            ));
        }
        Some(backup) if !setup.is_dry_run => _ = backup.delete(),
        _ => {}
    }
    Ok(said)
}

/// Then the backup can go back whole, with every quirk of its spelling.
fn is_unchanged_since(backup: &ForeignFile, unwired: &str) -> bool {
    let any_launcher = Launcher { call: "canary statusline".into(), ..Launcher::default() };
    let round_trip = |settings: &str| {
        let had_no_bird = edit::unwire(settings)?.is_none();
        let after = edit::unwire(&edit::wire(settings, &any_launcher)?)?;
        Ok(had_no_bird && after.as_deref() == Some(unwired))
    };
    json_in(backup).and_then(round_trip).unwrap_or(false)
}

/// Such a command was replaced for good, and only the backup has it.
fn holds_a_bird(backup: &ForeignFile, world: &World) -> bool {
    json_in(backup)
        .and_then(edit::command_in)
        .is_ok_and(|it| BirdCall::within(&it, world).is_some())
}

fn json_in(file: &ForeignFile) -> Result<&str> {
    let text = str::from_utf8(file.bytes()).ok().context("it is not UTF-8")?;
    Ok(if text.trim_start_matches('\u{feff}').trim().is_empty() { NO_SETTINGS } else { text })
}

pub(super) fn settings_path(world: &World, agent: &dyn Agent) -> Result<PathBuf> {
    Ok(std::path::absolute(agent.files(world).settings)?)
}

fn backup_path(settings: &Path) -> PathBuf {
    settings.with_extension("json.canary-backup")
}
