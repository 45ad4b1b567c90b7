//! opencode's settings that stand in canary's way.

use std::path::Path;

use serde_json::json;

use super::BIRD;
use crate::agents::{Conflict, Effect};
use crate::os::{World, jsonc};
use crate::text::means_on;

pub fn find(world: &World, folder: &Path) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    if world.variable("OPENCODE_PURE").is_some_and(|value| means_on(&value.to_string_lossy())) {
        conflicts.push(Conflict::switched_off_by("OPENCODE_PURE", Path::new("the environment")));
    }

    // The files are in order of precedence, highest first.
    let toggles = world.folder("XDG_STATE_HOME", ".local/state").join("opencode/kv.json");
    let files = [toggles, folder.join("tui.jsonc"), folder.join("tui.json")];
    let switch = files
        .iter()
        .find_map(|path| Some((path, jsonc::read(path)["plugin_enabled"]["canary"].as_bool()?)));
    if let Some((path, false)) = switch {
        conflicts.push(Conflict::switched_off_by("plugin_enabled.canary", path));
    }

    // Version 0.2 of canary made this file, which keeps opencode from moving these settings there.
    let tui = folder.join("tui.json");
    let old = jsonc::read(&folder.join("opencode.json"));
    let has_old_settings = !old["theme"].is_null() || !old["keybinds"].is_null();
    if has_old_settings && jsonc::read(&tui) == json!({"plugin": [BIRD]}) {
        conflicts.push(Conflict {
            effect: Effect::Annoys,
            problem: format!("{} hides the theme and keys in opencode.json", tui.display()),
            remedy: "rename it to tui.jsonc".into(),
        });
    }
    conflicts
}
