//! Adds the lines that load the hook to a shell's rc file, and takes them out again.

mod edit;
mod lines;
mod start_up;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};

pub use self::lines::{
    PromptConflict, loads_the_earlier_tool, loads_the_hook, prompt_conflict_in, why_it_cannot_load,
};
pub use self::start_up::{shells_in_use, start_up_files};
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::shells::Shell;
use crate::text::meaningful_lines;

pub(super) fn wire(setup: &mut Setup, shell: Shell) -> Outcome {
    let path = start_up::rc_file(setup.world, shell);
    let lines = lines::ours(shell, &setup.world.invoked_path()?, &setup.world.home(), &path)?;
    add(setup, shell, &path, &lines).map_err(|cause| {
        let path = path.display();
        let lines = lines.join("\n");
        anyhow!("left {path} alone: {cause:#}; add this by hand:\n{lines}")
    })
}

fn add(setup: &mut Setup, shell: Shell, path: &Path, ours: &[String]) -> Outcome {
    let file = UserFile::read(path)?;
    let mut text = edit::without(file.bytes(), lines::only_loads_the_earlier_tool);
    let mut messages = Vec::new();
    if text != file.bytes() {
        messages.push(format!("the earlier tool's line {} out of {}", setup.is(), path.display()));
    }

    let is_loaded = meaningful_lines(&String::from_utf8_lossy(&text)).any(|(_, line)| {
        loads_the_hook(line, shell) && why_it_cannot_load(setup.world, line).is_none()
    });
    let mut needs_a_newline = false;
    let name = shell.name();
    let is = setup.is();
    let shown = path.display();
    if is_loaded {
        messages.push(format!("the bird is already above {name}'s prompt, through {shown}"));
    } else {
        // If canary's lines are there, they name a binary that has gone, so they are replaced.
        text = without_ours(&text, &[shell]);
        needs_a_newline = !text.is_empty() && !text.ends_with(b"\n");
        text = edit::with(&text, ours)?;
        messages.push(format!(
            "the bird {is} above {name}'s prompt from the next shell on, through {shown}"
        ));
    }

    if text != file.bytes() {
        setup.write_wired(&file, &text)?;
        setup.installed.rc_files.insert(file.path.clone());
    }
    if needs_a_newline {
        setup.installed.newline_added.insert(file.path);
    }
    Ok(messages.join("\n"))
}

/// One outcome for each file that has anything of canary's in it.
pub(super) fn unwire(setup: &mut Setup, shells: &[Shell]) -> Vec<Outcome> {
    let mut paths = BTreeSet::new();
    for &shell in shells {
        paths.extend(start_up::possible_rc_files(setup.world, shell));
        paths.extend(setup.installed.rc_files.iter().cloned());
    }
    let take_out_of = |path: &Path| {
        take_out(setup, shells, path).map_err(|cause| {
            let path = path.display();
            anyhow!(
                "left {path} alone: {cause:#}; delete canary's lines, marked `# canary`, by hand"
            )
        })
    };
    let files = paths.iter().map(|path| path.as_path()).filter(|path| path.is_file());
    files.map(take_out_of).filter(|outcome| !outcome.as_ref().is_ok_and(String::is_empty)).collect()
}

fn take_out(setup: &mut Setup, shells: &[Shell], path: &Path) -> Result<String> {
    let file = UserFile::read(path)?;
    let mut text = without_ours(file.bytes(), shells);
    let mut messages = Vec::new();
    if text != file.bytes() {
        // Two of the paths may lead to one file.
        let is_this_file = |other: &Path| other.canonicalize().ok() == path.canonicalize().ok();
        let had_no_newline = setup.installed.newline_added.iter().any(|other| is_this_file(other));
        if had_no_newline && file.bytes().starts_with(&text) {
            text.pop_if(|last| *last == b'\n');
        }
        setup.write_back(&file, &text, b"")?;
        setup.installed.newline_added.retain(|other| !is_this_file(other));
        messages.push(format!("the hook {} out of {}", setup.is(), path.display()));
    }
    for (number, line) in meaningful_lines(&String::from_utf8_lossy(&text)) {
        if shells.iter().any(|&shell| loads_the_hook(line, shell)) {
            messages.push(format!(
                "{}:{number} loads the hook, and is yours to delete",
                path.display()
            ));
        }
    }
    Ok(messages.join("\n"))
}

/// The line for the PATH stays for as long as another shell's hook in the same file does.
fn without_ours(text: &[u8], shells: &[Shell]) -> Vec<u8> {
    let is_a_hook_of =
        |shells: &[Shell], line: &str| shells.iter().any(|&shell| lines::is_our_hook(line, shell));
    let keeps_a_hook = String::from_utf8_lossy(text)
        .lines()
        .any(|line| is_a_hook_of(&Shell::ALL, line.trim()) && !is_a_hook_of(shells, line.trim()));
    edit::without(text, |line| {
        is_a_hook_of(shells, line) || !keeps_a_hook && lines::is_our_path(line)
    })
}
