//! Codex's settings that stand in canary's way.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::EVENTS;
use crate::os::{files, jsonc};
use crate::sources::agents::{Conflict, Effect};

const REQUIREMENTS: &str = "/etc/codex/requirements.toml";

pub fn find(folder: &Path) -> Vec<Conflict> {
    let path = folder.join("config.toml");
    let hooks_path = folder.join("hooks.json");
    let config = read(&path);
    let value = |keys: &[&str]| keys.iter().try_fold(config.as_item(), |table, key| table.get(key));
    let is_off = |keys: &[&str]| value(keys).and_then(Item::as_bool) == Some(false);

    // The older name counts only where the newer is not set.
    let feature = if value(&["features", "hooks"]).is_some() { "hooks" } else { "codex_hooks" };
    let own_hooks = own_hooks(&hooks_path);
    let mut switches =
        vec![vec!["features", feature], vec!["mcp_servers", "canary_bird", "enabled"]];
    switches.extend(own_hooks.iter().map(|hook| vec!["hooks", "state", hook, "enabled"]));
    let named = |keys: &Vec<&str>| format!("{} = false", keys.join("."));
    let mut conflicts: Vec<_> = (switches.iter().filter(|keys| is_off(keys)))
        .map(|keys| Conflict::switched_off_by(&named(keys), &path))
        .collect();

    let requirements = Path::new(REQUIREMENTS);
    let only_managed = "allow_managed_hooks_only";
    let is_banned = read(requirements).get(only_managed).and_then(Item::as_bool) == Some(true);
    conflicts.extend(is_banned.then_some(Conflict::switched_off_by(only_managed, requirements)));

    let events = value(&["hooks"]).and_then(Item::as_table_like).into_iter();
    let has_a_group = |groups: &Item| groups.get(0).is_some();
    if events.flat_map(|events| events.iter()).any(|(_, groups)| has_a_group(groups)) {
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

/// The keys under which Codex keeps the state of canary's hooks: `FILE:EVENT:GROUP:HOOK`.
fn own_hooks(path: &Path) -> Vec<String> {
    let file = jsonc::read(path);
    let key = |event: &&str| {
        let groups = file["hooks"][event].as_array()?;
        let index = groups.iter().position(|group| group.to_string().contains(" hook codex"))?;
        Some(format!("{}:{}:{index}:0", path.display(), snake_case(event)))
    };
    EVENTS.iter().filter_map(key).collect()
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

/// Empty if the file is missing or broken, of which Codex itself complains.
fn read(path: &Path) -> DocumentMut {
    files::read_text(path).ok().flatten().and_then(|text| text.parse().ok()).unwrap_or_default()
}
