//! Whether Claude Code, started in this folder, would draw the bird.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::{Outcome, finding, passed};
use crate::claude;
use crate::wiring::{SettingsFile, StatusCommand};
use crate::world::World;

const MANAGED_FOLDERS: [&str; 2] = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

struct Layer {
    path: PathBuf,
    json: Value,
}

pub fn check(world: &World) -> Outcome {
    let project = std::path::absolute(".")?;
    let own = claude::folder(world).join("settings.json");
    // From the one that wins to the one that yields.
    let of_the_project =
        ["settings.local.json", "settings.json"].map(|it| project.join(".claude").join(it));
    let paths = MANAGED_FOLDERS
        .map(|it| Path::new(it).join("managed-settings.json"))
        .into_iter()
        .chain(of_the_project);
    let layers = paths.chain([own.clone()]).map(Layer::read).collect::<Result<Vec<_>>>()?;
    let winner = |key: &str| layers.iter().find(|layer| !layer.json[key].is_null());

    if let Some(layer) = winner("disableAllHooks").filter(|it| it.json["disableAllHooks"] == true) {
        let problem =
            format!("disableAllHooks in {} turns the status line off", layer.path.display());
        return finding(problem, "take that setting out");
    }
    let Some(layer) = winner("statusLine") else {
        return finding(
            format!("{} has no status line", own.display()),
            "run: canary settings install",
        );
    };
    let path = layer.path.display();
    match StatusCommand::parse(layer.json["statusLine"]["command"].as_str().unwrap_or_default())
        .launcher
    {
        None if layer.path == own => finding(
            format!("the status line in {path} does not run canary"),
            "run: canary settings install",
        ),
        None => finding(
            format!("{path} outranks {}, and its status line does not run canary", own.display()),
            "take statusLine out of that file, or have it run `canary statusline`",
        ),
        Some(launcher) if !launcher.is_found(world) => finding(
            format!("the status line in {path} runs a canary that is not there"),
            "run: canary settings install",
        ),
        Some(_) if is_distrusted(world, &project) => finding(
            format!(
                "Claude Code does not trust {}, and so runs no status line there",
                project.display()
            ),
            "start claude in that folder and accept its question",
        ),
        Some(_) => passed(format!("wired in {path}")),
    }
}

impl Layer {
    fn read(path: PathBuf) -> Result<Self> {
        let file = SettingsFile::read(path)?;
        let json = serde_json::from_str(file.json().trim_start_matches('\u{feff}'));
        let json = json.map_err(|error| {
            anyhow!("{} is not strict JSON ({error}); repair it", file.path.display())
        })?;
        Ok(Self { path: file.path, json })
    }
}

/// Only a folder that Claude Code knows and was not told to trust, itself or through a parent.
fn is_distrusted(world: &World, project: &Path) -> bool {
    let state = Layer::read(world.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"));
    let projects = state
        .map(|mut it| it.json.get_mut("projects").map(Value::take))
        .ok()
        .flatten()
        .unwrap_or_default();
    let trust =
        |folder: &Path| projects[&*folder.to_string_lossy()]["hasTrustDialogAccepted"].as_bool();
    trust(project) == Some(false) && project.ancestors().all(|folder| trust(folder) != Some(true))
}
