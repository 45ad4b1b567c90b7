//! Codex's settings that stand in canary's way.

use std::path::Path;

use super::EVENTS;
use crate::agents::{Conflict, Effect};
use crate::os::{jsonc, toml};

const REQUIREMENTS: &str = "/etc/codex/requirements.toml";

pub fn find(folder: &Path) -> Vec<Conflict> {
    let path = folder.join("config.toml");
    let hooks_path = folder.join("hooks.json");
    let config = toml::read(&path);

    // The older name counts only where the newer is not set.
    let feature = if config["features.hooks"].is_null() { "codex_hooks" } else { "hooks" };
    let mut switches =
        vec![format!("features.{feature}"), "mcp_servers.canary_bird.enabled".into()];
    switches
        .extend(own_hooks(&hooks_path).iter().map(|hook| format!("hooks.state.{hook}.enabled")));
    let mut conflicts = Vec::new();
    for switch in switches {
        if config[&switch] == false {
            conflicts.push(Conflict::switched_off_by(&format!("{switch} = false"), &path));
        }
    }

    conflicts.extend(bans_in(Path::new(REQUIREMENTS)));

    if config.as_object().is_some_and(|values| values.keys().any(|key| is_hook(key))) {
        conflicts.push(Conflict {
            effect: Effect::Annoys,
            problem: format!(
                "with hooks in both {} and {}, Codex warns at each start, though all of them run",
                path.display(),
                hooks_path.display()
            ),
            remedy: "to end the warning, move yours to hooks.json".into(),
        });
    }
    conflicts
}

/// Finds an administrator's ban on the person's own hooks.
fn bans_in(requirements: &Path) -> Vec<Conflict> {
    let key = "allow_managed_hooks_only";
    let is_banned = toml::read(requirements)[key] == true;
    if is_banned { vec![Conflict::switched_off_by(key, requirements)] } else { Vec::new() }
}

/// Returns whether a key sets a hook. Unlike the other keys under `hooks`, an event has a capital.
fn is_hook(key: &str) -> bool {
    key.strip_prefix("hooks.").is_some_and(|event| event.starts_with(char::is_uppercase))
}

/// Lists the keys under which Codex keeps the state of canary's hooks: `FILE:EVENT:GROUP:HOOK`.
fn own_hooks(path: &Path) -> Vec<String> {
    let file = jsonc::read(path);
    let mut keys = Vec::new();
    for event in EVENTS {
        let mut groups = file["hooks"][event].as_array().into_iter().flatten();
        if let Some(index) = groups.position(|group| group.to_string().contains(" hook codex")) {
            keys.push(format!("{}:{}:{index}:0", path.display(), snake_case(event)));
        }
    }
    keys
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}
