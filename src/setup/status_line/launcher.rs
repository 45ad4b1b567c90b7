//! The shell words that start `canary statusline`.

use std::path::Path;

use anyhow::Result;

use crate::os::World;
use crate::setup::binary::{USUAL_FOLDER, portable, usual_path};
use crate::setup::lasting;
use crate::shells::Shell;
use crate::shells::grammar::{commands, file_name, is_assignment};

/// This goes before a binary that has another name, so that it can still be recognised as canary.
pub const RENAMED: &str = "canary=1";

#[derive(Debug, Default, PartialEq)]
pub struct Launcher {
    /// Assignments that the person put in front, such as `CANARY_ASCII=1 `.
    pub variables: String,
    pub call: String,
}

/// Returns the shell words that start this canary, and its upgrades.
pub fn lasting_program(world: &World) -> Result<String> {
    // The words for the usual path look on the PATH too.
    let binary = lasting::binary_path(world)?.unwrap_or_else(|| usual_path(world));
    program(&binary, &world.home())
}

/// Returns the shell words that start canary. They look in the binary's folder, then where the
/// installer puts it, then on the PATH: the settings may be synced to a machine with another home,
/// or another kind of install.
pub fn program(binary: &Path, home: &Path) -> Result<String> {
    let path = portable(binary, home, Shell::Bash)?;
    Ok(match path.strip_suffix("/canary") {
        None => format!("{RENAMED} \"{path}\""),
        Some(folder) if folder.contains(':') => format!("\"{path}\""),
        Some(USUAL_FOLDER) => format!("PATH=\"{USUAL_FOLDER}:$PATH\" canary"),
        Some(folder) => format!("PATH=\"{folder}:{USUAL_FOLDER}:$PATH\" canary"),
    })
}

impl Launcher {
    /// Parses `[NAME=value…] [PATH/]canary statusline`.
    ///
    /// Returns `None` for anything else.
    pub fn parse(text: &str) -> Option<Self> {
        let [command] = &commands(text)[..] else { return None };
        let [assignments @ .., program, verb] = &command.words[..] else { return None };
        let own = assignments.iter().find(|word| is_our_assignment(&word.text)).unwrap_or(program);
        let is_call = command.words[0].start == 0
            && assignments.iter().all(|word| is_assignment(&word.text))
            && (file_name(&program.text) == "canary" || own.text == RENAMED)
            && &text[verb.start..] == "statusline";
        if !is_call {
            return None;
        }
        let (variables, call) = text.split_at(own.start);
        Some(Self { variables: variables.into(), call: call.into() })
    }

    /// Returns whether setup wrote this call, or it has no variables. Any other is the person's.
    pub fn is_ours_or_bare(&self) -> bool {
        self.variables.is_empty() || self.is_marked()
    }

    /// Returns whether it finds the binary in one of the ways that only setup writes.
    pub fn is_marked(&self) -> bool {
        self.call.starts_with("PATH=") || self.call.starts_with(RENAMED)
    }
}

fn is_our_assignment(word: &str) -> bool {
    word == RENAMED || is_our_search(word)
}

fn is_our_search(word: &str) -> bool {
    word.starts_with("PATH=") && word.ends_with(&format!("{USUAL_FOLDER}:$PATH"))
}
