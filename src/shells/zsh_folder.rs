//! Where zsh keeps its files.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::os::World;
use crate::os::process::output_briefly;

/// `.zshenv` may set ZDOTDIR without exporting it, and then only zsh can tell.
pub fn zsh_folder(world: &World) -> PathBuf {
    let answer = output_briefly(
        Command::new("zsh").args(["-c", "print; print -r -- $ZDOTDIR"]),
        world.timeout(Duration::from_secs(5)),
    );
    let folder = answer
        .and_then(|text| Some(text.lines().last()?.to_owned()))
        .filter(|line| !line.is_empty());
    folder.map_or_else(|| world.folder("ZDOTDIR", ""), PathBuf::from)
}
