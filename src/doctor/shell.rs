//! Whether the person's shell loads the hook.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Outcome, finding, passed};
use crate::files;
use crate::shell::Shell;
use crate::text::meaningful_lines;
use crate::world::World;

pub fn check(world: &World) -> Outcome {
    let login_shell = world.filled("SHELL").and_then(|path| Path::new(path).file_name()?.to_str());
    let shells = match login_shell.and_then(|name| Shell::from_str(name, true).ok()) {
        Some(shell) => vec![shell],
        None => Shell::value_variants().to_vec(),
    };
    let mut loader = None;
    for (shell, path) in
        shells.iter().flat_map(|&it| rc_files(world, it).into_iter().map(move |path| (it, path)))
    {
        for (number, line) in meaningful_lines(&files::read_text(&path)?.unwrap_or_default()) {
            let place = format!("{}:{number}", path.display());
            if line.contains(".canary/canary.") && !line.starts_with("if") {
                return finding(
                    format!("{place} loads the earlier tool"),
                    "run install.sh, or delete that line",
                );
            }
            if line.contains("canary") && line.contains(&format!(" init {}", shell.name())) {
                loader.get_or_insert((place, line.contains("$HOME/.local/bin/canary")));
            }
        }
    }
    match loader {
        Some((place, true)) if !files::is_executable(&world.home().join(".local/bin/canary")) => {
            finding(
                format!("{place} loads ~/.local/bin/canary, which is not there"),
                "run install.sh again",
            )
        }
        Some((place, _)) => passed(format!("loaded at {place}")),
        None => finding(
            "no start-up file of your shell loads the hook",
            format!("add to {}: {}", rc_files(world, shells[0])[0].display(), shells[0].rc_line()),
        ),
    }
}

/// The usual one first.
fn rc_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let (folder, names): (PathBuf, &[&str]) = match shell {
        Shell::Zsh => (zsh_folder(world), &[".zshrc", ".zprofile", ".zlogin", ".zshenv"]),
        Shell::Bash => (world.home(), &[".bashrc", ".bash_profile", ".bash_login", ".profile"]),
        Shell::Fish => (
            world.folder("XDG_CONFIG_HOME", ".config").join("fish"),
            &["config.fish", "conf.d/canary.fish"],
        ),
    };
    names.iter().map(|name| folder.join(name)).collect()
}

/// `.zshenv` may set ZDOTDIR without exporting it, and then only zsh can tell.
fn zsh_folder(world: &World) -> PathBuf {
    let mut zsh = std::process::Command::new("zsh");
    let answer = crate::process::output_briefly(
        zsh.args(["-c", "print; print -r -- $ZDOTDIR"]),
        std::time::Duration::from_secs(5),
    );
    let folder =
        answer.and_then(|text| Some(text.lines().last()?.to_owned())).filter(|it| !it.is_empty());
    folder.map_or_else(|| world.folder("ZDOTDIR", ""), PathBuf::from)
}
