//! Adds the lines that load the hook to a shell's rc file, and takes them out again.

mod edit;
mod lines;
mod start_up;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};

pub use self::lines::{
    PromptConflict, load_fault, loads_earlier_tool, loads_hook, prompt_conflict_in,
};
pub use self::start_up::{NoHook, possible_rc_files, shells_in_use, start_up_files};
use super::user_file::UserFile;
use super::{Outcome, Setup, lasting};
use crate::os::files::is_same_file;
use crate::shells::Shell;
use crate::text::meaningful_lines;

pub(super) fn wire(setup: &mut Setup, shell: Shell) -> Outcome {
    let path = start_up::rc_file(setup.world, shell);
    let binary = lasting::binary_path(setup.world)?;
    let lines = lines::ours(shell, binary.as_deref(), &setup.world.home(), &path)?;
    add(setup, shell, &path, &lines).map_err(|cause| {
        let path = path.display();
        let lines = lines.join("\n");
        anyhow!("left {path} alone: {cause:#}; add this by hand:\n{lines}")
    })
}

fn add(setup: &mut Setup, shell: Shell, path: &Path, ours: &[String]) -> Outcome {
    let file = UserFile::read(path)?;
    let mut text = edit::without(file.bytes(), lines::only_loads_earlier_tool);
    let mut messages = Vec::new();
    if text != file.bytes() {
        messages.push(format!("the earlier tool's line {} out of {}", setup.is(), path.display()));
    }

    let is_loaded = meaningful_lines(&String::from_utf8_lossy(&text))
        .any(|(_, line)| lines::keeps_loading_hook(setup.world, line, shell));
    let mut needs_newline = false;
    let name = shell.name();
    let is = setup.is();
    let shown = path.display();
    if is_loaded {
        messages.push(format!("the bird is already above {name}'s prompt, through {shown}"));
    } else {
        // If canary's lines are there, they name a binary that has gone or will.
        text = without_ours(&text, &[shell]);
        needs_newline = !text.is_empty() && !text.ends_with(b"\n");
        text = edit::with(&text, ours)?;
        messages.push(format!(
            "the bird {is} above {name}'s prompt from the next shell on, through {shown}"
        ));
    }

    if text != file.bytes() {
        setup.write_wired(&file, &text)?;
        setup.installed.rc_files.insert(file.path.clone());
    }
    if needs_newline {
        setup.installed.newline_added.insert(file.path);
    }
    Ok(messages.join("\n"))
}

/// Takes the shells' hooks out, and returns an outcome for each file that has anything of canary's.
pub(super) fn unwire(setup: &mut Setup, shells: &[Shell]) -> Vec<Outcome> {
    let mut paths = BTreeSet::new();
    for &shell in shells {
        paths.extend(start_up::possible_rc_files(setup.world, shell));
        paths.extend(setup.installed.rc_files.iter().cloned());
    }
    let mut outcomes = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        match take_out(setup, shells, path) {
            Ok(message) if message.is_empty() => {}
            Ok(message) => outcomes.push(Ok(message)),
            Err(cause) => outcomes.push(Err(anyhow!(
                "left {} alone: {cause:#}; delete canary's lines, marked `# canary`, by hand",
                path.display()
            ))),
        }
    }
    outcomes
}

/// Takes the shells' hooks out of one file. The message is empty if there was nothing to say.
fn take_out(setup: &mut Setup, shells: &[Shell], path: &Path) -> Result<String> {
    let file = UserFile::read(path)?;
    let mut text = without_ours(file.bytes(), shells);
    let mut messages = Vec::new();
    if text != file.bytes() {
        let had_no_newline =
            setup.installed.newline_added.iter().any(|other| is_same_file(other, path));
        if had_no_newline && file.bytes().starts_with(&text) {
            text.pop_if(|last| *last == b'\n');
        }
        setup.write_back(&file, &text, b"")?;
        setup.installed.newline_added.retain(|other| !is_same_file(other, path));
        messages.push(format!("the hook {} out of {}", setup.is(), path.display()));
    }
    for (number, line) in meaningful_lines(&String::from_utf8_lossy(&text)) {
        if shells.iter().any(|&shell| loads_hook(line, shell)) {
            messages.push(format!(
                "{}:{number} loads the hook, and is yours to delete",
                path.display()
            ));
        }
    }
    Ok(messages.join("\n"))
}

/// Deletes the lines that setup wrote for these shells. The line for the PATH stays for as long as
/// another shell's hook in the same file does.
fn without_ours(text: &[u8], shells: &[Shell]) -> Vec<u8> {
    let keeps_hook = String::from_utf8_lossy(text)
        .lines()
        .map(str::trim)
        .any(|line| is_hook_of(Shell::all(), line) && !is_hook_of(shells, line));
    edit::without(text, |line| {
        is_hook_of(shells, line) || (!keeps_hook && lines::is_our_path(line))
    })
}

fn is_hook_of(shells: &[Shell], line: &str) -> bool {
    shells.iter().any(|&shell| lines::is_our_hook(line, shell))
}
