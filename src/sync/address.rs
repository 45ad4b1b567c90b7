//! What a peer's name stands for, and how names are written in the `sync` setting.

use std::borrow::Cow;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use crate::os::World;
use crate::settings::Values;
use crate::text::means_off;

#[derive(PartialEq)]
pub enum Address {
    Ssh(String),
    /// A shell command that runs its arguments on the other side.
    Command(String),
    /// A full path.
    Folder(PathBuf),
}

impl Address {
    pub fn of(name: &str, world: &World) -> Self {
        if let Some(command) = name.strip_prefix("via:") {
            return Self::Command(command.into());
        }
        let is_path = name.contains('/') || [".", "..", "~"].contains(&name);
        if !is_path || name.starts_with("ssh://") {
            return Self::Ssh(name.into());
        }
        let path = world.expand_home(name);
        Self::Folder(absolute(&path).unwrap_or(path))
    }
}

/// Gives a name that means the same in any folder, which the watcher needs.
pub fn lasting_name(name: &str, world: &World) -> String {
    match Address::of(name, world) {
        Address::Folder(path) if world.expand_home(name).is_relative() => {
            path.display().to_string()
        }
        Address::Command(command) if command.starts_with("./") || command.starts_with("../") => {
            let folder = absolute(".").unwrap_or_default();
            let program = command.trim_start_matches("./");
            format!("via:{}/{program}", shell_word(&folder.to_string_lossy()))
        }
        _ => name.into(),
    }
}

/// Writes a value for the setting. The hosts come first, so that none can pass for the end of a
/// folder's name.
pub fn setting_for(names: &[String], world: &World) -> String {
    let mut names: Vec<&String> = names.iter().collect();
    names.sort_by_key(|name| !matches!(Address::of(name, world), Address::Ssh(_)));
    let words = names.into_iter().map(|name| {
        let is_plain =
            !name.contains(|letter: char| letter.is_whitespace() || "'\"\\#".contains(letter));
        if is_plain { name.into() } else { shell_word(name) }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Turns what was typed for the setting into a value that can be read in only one way.
///
/// Fails if it cannot be told which peers were meant.
pub fn setting_as_meant(typed: &str, values: &Values, world: &World) -> Result<String> {
    if means_off(typed) {
        return Ok(typed.into());
    }
    let names = if is_one_folder(typed, world) {
        vec![typed.into()]
    } else {
        values.peers_in(typed).context("CANARY_SYNC takes words whose quotes are closed")?
    };
    for (index, name) in names.iter().enumerate() {
        let Address::Folder(path) = Address::of(name, world) else { continue };
        let next = names.get(index + 1).map(|next| Address::of(next, world));
        let may_go_on = matches!(next, Some(Address::Ssh(_))) && !typed.contains(['\'', '"']);
        ensure!(
            !may_go_on || path.is_dir(),
            "there is no folder {name}; if its name goes on after the space, make it first with `canary sync {}`, and otherwise name the hosts first",
            shell_word(typed)
        );
        ensure!(
            world.expand_home(name).is_absolute() || path.parent().is_some_and(Path::is_dir),
            "the folder above {name} is missing; give its full path"
        );
    }
    let names: Vec<String> = names.iter().map(|name| lasting_name(name, world)).collect();
    Ok(setting_for(&names, world))
}

/// Says whether the whole text, spaces and all, is a folder or a word below one.
fn is_one_folder(text: &str, world: &World) -> bool {
    let Address::Folder(path) = Address::of(text, world) else { return false };
    let ends_in_word = !text.rsplit('/').take(1).any(|name| name.contains([' ', '\'', '"']));
    path.is_dir() || (ends_in_word && path.parent().is_some_and(Path::is_dir))
}

/// Quotes a text as one word of a shell's, if it needs that.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::Quoter::new().allow_nul(true).quote(text).expect("only a NUL can be refused")
}
