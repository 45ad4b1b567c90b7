//! pi's settings that stand in canary's way.

use std::path::Path;

use crate::agents::Conflict;
use crate::agents::conflict::strings;
use crate::os::{files, jsonc};
use crate::text::meaningful_lines;

const NAME: &str = "canary.js";
const RELATIVE_PATH: &str = "extensions/canary.js";

pub fn find(folder: &Path) -> Vec<Conflict> {
    let settings = folder.join("settings.json");
    let extensions = folder.join("extensions");
    let mut conflicts = Vec::new();
    if let Some(rule) = exclusion(&settings, folder) {
        conflicts.push(Conflict::switched_off_by(&rule, &settings));
    }
    for path in [".gitignore", ".ignore", ".fdignore"].map(|name| extensions.join(name)) {
        let text = files::read_text(&path).ok().flatten().unwrap_or_default();
        let rules = meaningful_lines(&text).map(|(_, rule)| rule);
        let last = rules.filter(|rule| fits(rule.trim_start_matches(['!', '/']), NAME)).last();
        if let Some(rule) = last
            && !rule.starts_with('!')
        {
            conflicts.push(Conflict::switched_off_by(rule, &path));
        }
    }
    // With an index, pi takes the whole folder for one extension.
    for index in ["index.ts", "index.js"] {
        if extensions.join(index).exists() {
            conflicts.push(Conflict {
                remedy: "give that extension a folder of its own, or another name".into(),
                ..Conflict::switched_off_by(index, &extensions)
            });
        }
    }
    conflicts
}

/// Finds the rule in pi's settings that excludes canary's extension, if one does.
///
/// `-PATH` outranks `+PATH`, which outranks `!PATTERN`.
fn exclusion(settings: &Path, folder: &Path) -> Option<String> {
    let settings = jsonc::read(settings);
    let absolute = folder.join(RELATIVE_PATH);
    let absolute = absolute.to_string_lossy();
    let rules: Vec<&str> =
        strings(&settings["extensions"]).filter(|rule| applies(rule, &absolute)).collect();
    if let Some(&rule) = rules.iter().find(|rule| rule.starts_with('-')) {
        return Some(rule.into());
    }
    let is_included = rules.iter().any(|rule| rule.starts_with('+'));
    if is_included { None } else { rules.first().map(|&rule| rule.into()) }
}

/// Returns whether a rule is about canary's extension, whose full path is `absolute`.
fn applies(rule: &str, absolute: &str) -> bool {
    if let Some(pattern) = rule.strip_prefix('!') {
        return [NAME, RELATIVE_PATH, absolute].iter().any(|name| fits(pattern, name));
    }
    let Some(path) = rule.strip_prefix(['-', '+']) else { return false };
    path.trim_start_matches("./") == RELATIVE_PATH || path == absolute
}

fn fits(pattern: &str, path: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(path))
}
