//! Whether the person's shell loads the hook.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Outcome, finding, passed};
use crate::files;
use crate::shell::{Shell, zsh_folder};
use crate::text::meaningful_lines;
use crate::world::World;

const INSTALLED: &str = ".local/bin/canary";

pub fn check(world: &World) -> Outcome {
    let login_shell = world.filled("SHELL").and_then(|path| Path::new(path).file_name()?.to_str());
    let shells = match login_shell.and_then(|name| Shell::from_str(name, true).ok()) {
        Some(shell) => vec![shell],
        None => Shell::value_variants().to_vec(),
    };
    let mut loaders = Vec::new();
    let start_up: Vec<_> = shells.iter().map(|&shell| rc_files(world, shell)).collect();
    for (shell, paths) in shells.iter().zip(&start_up) {
        for path in paths {
            for (number, line) in meaningful_lines(&files::read_text(path)?.unwrap_or_default()) {
                let place = format!("{}:{number}", path.display());
                if loads_the_earlier_tool(line) {
                    return finding(format!("{place} loads the earlier tool"), "delete that line");
                }
                if line.contains("canary") && line.contains(&format!(" init {}", shell.name())) {
                    loaders.push((finds_its_binary(world, line), place));
                }
            }
        }
    }
    let program = if is_on_the_path(world) { "canary".into() } else { format!("~/{INSTALLED}") };
    let line = shells[0].rc_line(&program);
    match loaders.into_iter().max() {
        Some((true, place)) => passed(format!("loaded at {place}")),
        Some((false, place)) => finding(
            format!("{place} runs a canary which is not there"),
            format!("run install.sh, or use: {line}"),
        ),
        None => finding(
            "no start-up file of your shell loads the hook",
            format!("add to {}: {line}", start_up[0][0].display()),
        ),
    }
}

fn loads_the_earlier_tool(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    words
        .windows(2)
        .any(|pair| matches!(pair[0], "source" | ".") && pair[1].contains(".canary/canary."))
}

/// Any other path is taken on trust, since only the shell could expand it.
fn finds_its_binary(world: &World, line: &str) -> bool {
    if line.contains(INSTALLED) {
        files::is_executable(&world.home().join(INSTALLED))
    } else {
        line.contains("/canary") || is_on_the_path(world)
    }
}

fn is_on_the_path(world: &World) -> bool {
    world.on_the_path("canary".as_ref()).is_some()
}

/// The usual one first.
fn rc_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let (folder, mut names, drop_ins) = match shell {
        Shell::Zsh => {
            (zsh_folder(world), vec![".zshrc", ".zprofile", ".zlogin", ".zshenv"], ".zshrc.d")
        }
        Shell::Bash => (world.home(), vec![".bashrc"], ".bashrc.d"),
        Shell::Fish => {
            (world.folder("XDG_CONFIG_HOME", ".config").join("fish"), vec!["config.fish"], "conf.d")
        }
    };
    // bash reads only the first of its login files.
    let login_file = [".bash_profile", ".bash_login", ".profile"]
        .into_iter()
        .find(|it| folder.join(it).exists());
    names.extend(login_file.filter(|_| shell == Shell::Bash));
    let drop_ins =
        folder.join(drop_ins).read_dir().into_iter().flatten().flatten().map(|it| it.path());
    names
        .iter()
        .map(|name| folder.join(name))
        .chain(drop_ins.filter(|path| path.is_file()))
        .collect()
}
