//! Reads Claude Code's layers of settings, to find which one applies in the current folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::Value;

use crate::agents::{Conflict, Effect, StatusLine};
use crate::os::{World, files};
use crate::text::means_off;

const MANAGED_FOLDERS: [&str; 2] = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];
const SAFE_MODE: &str = "CLAUDE_CODE_SAFE_MODE";

struct Layer {
    path: PathBuf,
    json: Value,
    is_managed: bool,
}

pub fn status_line_here(own: &Path) -> Result<StatusLine> {
    let project = std::path::absolute(".")?;
    let layers = layers(&MANAGED_FOLDERS.map(Path::new), &project, own)?;
    let Some(layer) = winner(&layers, "statusLine") else { return Ok(None) };
    let command = layer.json["statusLine"]["command"].as_str().unwrap_or_default();
    Ok(Some((layer.path.clone(), command.into())))
}

/// Finds the conflicts in the current folder. Another check reports files that cannot be read.
pub fn conflicts(world: &World, own: &Path) -> Vec<Conflict> {
    let project = std::path::absolute(".").unwrap_or_default();
    let layers = layers(&MANAGED_FOLDERS.map(Path::new), &project, own).unwrap_or_default();
    let mut conflicts = Vec::new();
    if let Some(ban) = ban_among(&layers) {
        conflicts.push(ban);
    }
    if let Some(place) = safe_mode_place(world, &layers) {
        conflicts.push(Conflict::switched_off_by(SAFE_MODE, place));
    }
    if is_distrusted(world, &project) {
        conflicts.push(Conflict {
            effect: Effect::SwitchesCanaryOff,
            problem: format!(
                "Claude Code does not trust {}, and so runs no status line there",
                project.display()
            ),
            remedy: "start claude in that folder and accept its question".into(),
        });
    }
    conflicts
}

/// Finds where safe mode is switched on, if it is.
fn safe_mode_place<'a>(world: &World, layers: &'a [Layer]) -> Option<&'a Path> {
    for layer in layers {
        if layer.json["env"][SAFE_MODE].as_str().is_some_and(is_on) {
            return Some(&layer.path);
        }
    }
    let exported = world.variable(SAFE_MODE)?;
    if is_on(&exported.to_string_lossy()) { Some(Path::new("the environment")) } else { None }
}

fn is_on(value: &str) -> bool {
    !value.is_empty() && !means_off(value)
}

/// Reads the settings files, highest precedence first.
///
/// Fails if one cannot be read, or is not strict JSON.
fn layers(managed_folders: &[&Path], project: &Path, own: &Path) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for folder in managed_folders {
        let mut drop_ins: Vec<_> = files::paths_in(&folder.join("managed-settings.d")).collect();
        drop_ins.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        drop_ins.sort_by(|a, b| b.cmp(a));
        for path in drop_ins.into_iter().chain([folder.join("managed-settings.json")]) {
            layers.push(Layer::read(path, true)?);
        }
    }
    let root = project.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project);
    for name in ["settings.local.json", "settings.json"] {
        for folder in [project, root] {
            layers.push(Layer::read(folder.join(".claude").join(name), false)?);
        }
    }
    layers.push(Layer::read(own.to_owned(), false)?);
    Ok(layers)
}

fn winner<'a>(layers: &'a [Layer], key: &str) -> Option<&'a Layer> {
    layers.iter().find(|layer| !layer.json[key].is_null())
}

/// Finds a setting that keeps the status line from running.
fn ban_among(layers: &[Layer]) -> Option<Conflict> {
    let managed = &layers[..layers.partition_point(|layer| layer.is_managed)];
    match winner(managed, "statusLine") {
        Some(_) => ban(managed, "disableAllHooks"),
        None => ban(layers, "disableAllHooks").or_else(|| ban(managed, "allowManagedHooksOnly")),
    }
}

fn ban(layers: &[Layer], key: &str) -> Option<Conflict> {
    let layer = winner(layers, key)?;
    if layer.json[key] == true { Some(Conflict::switched_off_by(key, &layer.path)) } else { None }
}

impl Layer {
    fn read(path: PathBuf, is_managed: bool) -> Result<Self> {
        let text = files::read_text(&path)?.filter(|text| !text.trim().is_empty());
        let json = serde_json::from_str(text.as_deref().unwrap_or("{}")).map_err(|error| {
            anyhow!("{} is not strict JSON ({error}); repair it", path.display())
        })?;
        Ok(Self { path, json, is_managed })
    }
}

/// Returns whether Claude Code knows the folder, and was told to trust neither it nor any of its
/// parents.
fn is_distrusted(world: &World, project: &Path) -> bool {
    let path = world.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json");
    let Ok(state) = Layer::read(path, false) else { return false };
    let projects = &state.json["projects"];
    trust(projects, project) == Some(false)
        && project.ancestors().all(|folder| trust(projects, folder) != Some(true))
}

/// Returns the person's answer to whether they trust a folder, or `None` if they were never asked.
fn trust(projects: &Value, folder: &Path) -> Option<bool> {
    projects[&*folder.to_string_lossy()]["hasTrustDialogAccepted"].as_bool()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn managed_settings_and_their_drop_ins_can_ban_the_status_line() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::create_dir(folder.join("managed-settings.d")).unwrap();
        let is_banned_after = |name: &str, json: &str| {
            fs::write(folder.join(name), json).unwrap();
            ban_among(&layers(&[folder], folder, &folder.join("own.json")).unwrap()).is_some()
        };
        let (on, off) = (r#"{"allowManagedHooksOnly":true}"#, r#"{"allowManagedHooksOnly":false}"#);
        assert!(!is_banned_after("own.json", on));
        assert!(is_banned_after("managed-settings.json", on));
        assert!(!is_banned_after("managed-settings.d/10.json", off));
        assert!(is_banned_after("managed-settings.d/20.json", on));
        assert!(is_banned_after("managed-settings.d/30.json.old", off));
        assert!(!is_banned_after("managed-settings.json", r#"{"statusLine":{}}"#));
    }
}
