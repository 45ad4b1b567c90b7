use anyhow::Result;
use serde_json::json;

use crate::settings::Settings;
use crate::text::escaped;
use crate::wiring::{SettingsFile, install, keep_wired, remove};
use crate::world::World;
use crate::{claude, output};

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
    let store = settings.store(world.now.unix);
    let file =
        SettingsFile::read(std::path::absolute(claude::folder(world))?.join("settings.json"));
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
