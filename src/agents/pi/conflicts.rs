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
    let mut conflicts = Vec::from_iter(
        exclusion(&settings, folder).map(|rule| Conflict::switched_off_by(&rule, &settings)),
    );
    for path in [".gitignore", ".ignore", ".fdignore"].map(|name| extensions.join(name)) {
        let text = files::read_text(&path).ok().flatten().unwrap_or_default();
        let applies = |rule: &&str| fits(rule.trim_start_matches(['!', '/']), NAME);
        let last = meaningful_lines(&text).map(|(_, rule)| rule).filter(applies).last();
        let last = last.filter(|rule| !rule.starts_with('!'));
        conflicts.extend(last.map(|rule| Conflict::switched_off_by(rule, &path)));
    }
    // pi then takes the whole folder for one extension.
    let indexes =
        ["index.ts", "index.js"].into_iter().filter(|name| extensions.join(name).exists());
    conflicts.extend(indexes.map(|index| Conflict {
        remedy: "give that extension a folder of its own, or another name".into(),
        ..Conflict::switched_off_by(index, &extensions)
    }));
    conflicts
}

/// `-PATH` outranks `+PATH`, which outranks `!PATTERN`.
fn exclusion(settings: &Path, folder: &Path) -> Option<String> {
    let settings = jsonc::read(settings);
    let absolute = folder.join(RELATIVE_PATH);
    let absolute = absolute.to_string_lossy();
    let rule = |sign: char, names_it: &dyn Fn(&str) -> bool| {
        strings(&settings["extensions"]).find(|rule| rule.strip_prefix(sign).is_some_and(names_it))
    };
    let is_its_path =
        |path: &str| path.trim_start_matches("./") == RELATIVE_PATH || path == absolute;
    let fits_it =
        |pattern: &str| [NAME, RELATIVE_PATH, &absolute].iter().any(|name| fits(pattern, name));
    let by_pattern = rule('!', &fits_it).filter(|_| rule('+', &is_its_path).is_none());
    rule('-', &is_its_path).or(by_pattern).map(String::from)
}

fn fits(pattern: &str, path: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(path))
}
