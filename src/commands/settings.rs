use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::output;
use crate::settings::Settings;
use crate::store::{Store, WiringNote};
use crate::text::escaped;
use crate::wiring::{self, Launcher, SettingsFile};
use crate::world::World;

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Action {
    /// Put the bird in Claude Code's status line, after whatever is there already
    Install,
    /// Take it out again; the plugin will not put it back
    Remove,
    /// The plugin's SessionStart hook: install, unless the bird is there or was removed on purpose
    #[command(hide = true)]
    SessionStart,
}

pub fn run(world: &World, action: Action) -> Result<()> {
    // A broken config file is no reason to be stuck with a status line.
    let settings = Settings::load(world);
    let store = Store::new(&settings.paths, settings.rules, world.now.unix);
    let file = SettingsFile::read(
        std::path::absolute(wiring::claude_folder(world))?.join("settings.json"),
    );
    let message = match action {
        Action::Install => install(world, &store, &file?)?,
        Action::Remove => remove(&store, &file?)?,
        // Plain output would go into the model's context. This goes to the person.
        Action::SessionStart => match file.and_then(|file| keep_wired(world, &store, &file)) {
            Ok(()) => return Ok(()),
            Err(error) => {
                return output::print(
                    json!({"systemMessage": format!("canary: {error:#}")}).to_string(),
                );
            }
        },
    };
    output::print(escaped(&message) + "\n")
}

fn install(world: &World, store: &Store, file: &SettingsFile) -> Result<String> {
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

fn remove(store: &Store, file: &SettingsFile) -> Result<String> {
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

fn keep_wired(world: &World, store: &Store, file: &SettingsFile) -> Result<()> {
    let command = wiring::command_in(file.json()).ok().flatten();
    let is_wired = command.and_then(|it| it.launcher).is_some_and(|it| it.is_found(world));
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
