//! Deletes what the installer put in place. A file's name is no proof that it is canary's, so each
//! is known by what it holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Outcome;
use super::binary::USUAL_FOLDER;
use crate::os::{World, files};
use crate::sources::agents::AGENTS;
use crate::sources::shell::Shell;
use crate::store::Store;

/// The manual page and the completions, relative to `XDG_DATA_HOME`.
const HELP_FILES: [&str; 3] = [
    "man/man1/canary.1",
    "bash-completion/completions/canary",
    "fish/vendor_completions.d/canary.fish",
];
/// Words that these files contain in every release. install.sh looks for the same ones.
const IN_A_HELP_FILE: &str = "aviary";
const IN_THE_BINARY: &str = "A fatigue gauge in the shape of a bird";

/// Deletes the manual page, the completions and the installer's binary.
pub fn delete_installed_files(world: &World, store: &Store) -> Vec<Outcome> {
    let data = world.folder("XDG_DATA_HOME", ".local/share");
    let mut help_files = store.installed("file");
    help_files.extend(HELP_FILES.map(|name| data.join(name)));
    let mut paths: Vec<_> =
        help_files.into_iter().filter(|path| holds(path, IN_A_HELP_FILE)).collect();
    let binary = world.expand_home(USUAL_FOLDER).join("canary");
    paths.extend(holds(&binary, IN_THE_BINARY).then_some(binary));
    paths.iter().map(|path| delete(path)).collect()
}

fn delete(path: &Path) -> Outcome {
    let shown = path.display();
    fs::remove_file(path).with_context(|| format!("cannot delete {shown}"))?;
    Ok(format!("deleted {shown}"))
}

/// How to remove each copy that is left, and what else would bring the bird back.
pub fn steps_left(world: &World) -> Result<Vec<String>> {
    let copies = [world.invoked_path().ok(), world.on_the_path(Path::new("canary"))];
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
        let path = Shell::Bash.quote(binary.as_os_str().as_encoded_bytes());
        format!("rm {}", String::from_utf8_lossy(&path))
    };
    Ok(format!("the installer did not put {} there; to remove it: {command}", binary.display()))
}

fn holds(path: &Path, words: &str) -> bool {
    let bytes = files::open(path).and_then(|_| fs::read(path));
    bytes.is_ok_and(|bytes| memchr::memmem::find(&bytes, words.as_bytes()).is_some())
}
