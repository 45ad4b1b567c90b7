//! Deletes the binary that the installer put in place. A file's name is no proof that it is
//! canary's, so it is known by what it holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Outcome;
use super::binary::usual_path;
use crate::agents::AGENTS;
use crate::os::{World, files};
use crate::shells::posix;

/// Words that the binary has had in every release. install.sh looks for the same ones.
pub(super) const IN_THE_BINARY: &str = "A fatigue gauge in the shape of a bird";

/// Deletes the binary in the installer's folder. Returns `None` if that folder has no canary.
pub fn delete_binary(world: &World) -> Option<Outcome> {
    let binary = usual_path(world);
    if !holds(&binary, IN_THE_BINARY) {
        return None;
    }
    Some(delete(&binary))
}

fn delete(binary: &Path) -> Outcome {
    let shown = binary.display();
    fs::remove_file(binary).with_context(|| format!("cannot delete {shown}"))?;
    Ok(format!("{shown} is deleted"))
}

/// Says how to remove each copy that is left, and what else would bring the bird back.
pub fn steps_left(world: &World) -> Result<Vec<String>> {
    let copies = [world.invoked_path().ok(), world.find_on_path(Path::new("canary"))];
    let copies: BTreeSet<PathBuf> =
        copies.into_iter().flatten().filter(|path| holds(path, IN_THE_BINARY)).collect();
    let mut steps: Vec<_> = copies.iter().map(|path| way_to_remove(path)).collect::<Result<_>>()?;

    let claude = AGENTS[0].folder(world);
    let lists = ["plugins/installed_plugins.json", "settings.json"];
    if lists.iter().any(|list| holds(&claude.join(list), "\"canary@")) {
        let step = "the Claude Code plugin is still installed, and would bring it back: run /plugin uninstall canary@canary";
        steps.push(step.into());
    }
    Ok(steps)
}

fn way_to_remove(binary: &Path) -> Result<String> {
    let real = binary.canonicalize()?;
    let cargo_list = real.parent().unwrap_or(&real).with_file_name(".crates.toml");
    let command = if holds(&cargo_list, "\"canary ") {
        "cargo uninstall canary".into()
    } else if real.iter().any(|folder| folder == "Cellar") {
        "brew uninstall canary".into()
    } else {
        let path = posix::quote(binary.as_os_str().as_encoded_bytes());
        format!("rm {}", String::from_utf8_lossy(&path))
    };
    Ok(format!(
        "the program is still at {}, and shells and agents that are open keep running it; to remove it: {command}",
        binary.display()
    ))
}

/// Tells whether a regular file holds these words.
pub(super) fn holds(path: &Path, words: &str) -> bool {
    // Opening it first refuses a named pipe, on which the read would wait.
    let bytes = files::open(path).and_then(|_| fs::read(path));
    bytes.is_ok_and(|bytes| memchr::memmem::find(&bytes, words.as_bytes()).is_some())
}
