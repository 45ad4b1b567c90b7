//! Gemini's settings that stand in canary's way.

use std::path::{Path, PathBuf};

use crate::agents::conflict::strings;
use crate::agents::{Conflict, Effect};
use crate::os::{World, files, jsonc};

const SYSTEM_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/settings.json"
} else {
    "/etc/gemini-cli/settings.json"
};

pub fn find(world: &World, folder: &Path) -> Vec<Conflict> {
    let system = world.non_empty("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let mut conflicts = Vec::new();
    for path in [folder.join("settings.json"), system.map_or(SYSTEM_SETTINGS.into(), PathBuf::from)]
    {
        let settings = jsonc::read(&path);
        let hooks = &settings["hooksConfig"];
        // Any such list refuses an extension that was not installed from a repository.
        let has_allow_list = strings(&settings["security"]["allowedExtensions"]).count() > 0;
        let switches = [
            ("hooksConfig.enabled", hooks["enabled"] == false),
            ("hooksConfig.disabled", strings(&hooks["disabled"]).any(|name| name == "canary")),
            ("security.allowedExtensions", has_allow_list),
        ];
        for (name, is_set) in switches {
            if is_set {
                conflicts.push(Conflict::switched_off_by(name, &path));
            }
        }
    }

    let extensions = folder.join("extensions");
    let path = extensions.join("extension-enablement.json");
    let enablement = jsonc::read(&path);
    let last_rule = strings(&enablement["canary"]["overrides"]).next_back();
    if let Some(rule) = last_rule
        && rule.starts_with('!')
    {
        conflicts.push(Conflict {
            remedy: "run: gemini extensions enable canary".into(),
            ..Conflict::switched_off_by(rule, &path)
        });
    }

    for other in files::paths_in(&extensions).filter(|extension| is_namesake(extension)) {
        conflicts.push(Conflict {
            effect: Effect::BreaksTheAgent,
            problem: format!(
                "{} is also named canary, and Gemini does not start with two",
                other.display()
            ),
            remedy: "move that extension away".into(),
        });
    }
    conflicts
}

/// Returns whether an extension in another folder than canary's is also named canary.
fn is_namesake(extension: &Path) -> bool {
    !extension.ends_with("canary")
        && jsonc::read(&extension.join("gemini-extension.json"))["name"] == "canary"
}
