//! Installing and removing, with the note of what was made and of what the person took out.

use std::path::Path;

use anyhow::Result;

use super::{Launcher, SettingsFile};
use crate::output;
use crate::store::{Store, WiringNote};
use crate::world::World;

/// Says what was done.
pub fn install(world: &World, store: &Store, file: &SettingsFile) -> Result<String> {
    store.check_ownership()?;
    let mut note: WiringNote = store.note();
    let missing = file.path.ancestors().take_while(|path| !path.exists());
    note.made.extend(missing.map(Path::to_owned));
    note.removed_from.remove(&file.path);

    let changed = file.install(&Launcher::of(&world.invoked_path()?, &world.home())?)?;
    remember(store, &note);
    let path = file.path.display();
    Ok(match (changed, file.exists()) {
        (false, _) => format!("the bird is already in the status line in {path}"),
        (true, false) => format!("the bird is in the status line, in {path}"),
        (true, true) => format!(
            "the bird is in the status line, in {path}; the backup is {}",
            file.backup().display()
        ),
    })
}

/// Says what was done.
pub fn remove(store: &Store, file: &SettingsFile) -> Result<String> {
    store.check_ownership()?;
    let mut note: WiringNote = store.note();
    let was_there = file.remove(note.made.remove(&file.path))?;
    for folder in file.path.ancestors().filter(|&folder| note.made.remove(folder)) {
        // Only an empty folder goes.
        let _ = std::fs::remove_dir(folder);
    }
    note.removed_from.insert(file.path.clone());
    remember(store, &note);
    let verb = if was_there { "is out of" } else { "was not in" };
    Ok(format!("the bird {verb} the status line in {}", file.path.display()))
}

/// Installs, unless the bird is there or was removed on purpose.
pub fn keep_wired(world: &World, store: &Store, file: &SettingsFile) -> Result<()> {
    let is_wired = file.launcher().is_some_and(|it| it.is_found(world));
    if !is_wired && !store.note::<WiringNote>().removed_from.contains(&file.path) {
        install(world, store, file)?;
    }
    Ok(())
}

/// The settings have been changed by now, so this is no failure of the command.
fn remember(store: &Store, note: &WiringNote) {
    if let Err(error) = store.save_note(note) {
        output::warn(&format!("{error:#}"));
    }
}
