//! The lines that setup writes in an rc file, and how to recognise them and others like them.

use std::path::Path;

use anyhow::Result;

use crate::os::World;
use crate::setup::binary::{USUAL_FOLDER, can_be_found, portable};
use crate::setup::lasting;
use crate::shells::Shell;
use crate::shells::grammar::{Command, commands, file_name};
use crate::shells::table::PLACEHOLDER;

/// Makes the line that loads the hook. If the binary is in the installer's folder, which may not be
/// on the PATH yet, a line that adds it comes first. With no path, it goes by the PATH alone.
///
/// Fails if a line of text cannot hold the binary's path.
pub fn ours(
    shell: Shell,
    binary: Option<&Path>,
    home: &Path,
    rc_file: &Path,
) -> Result<Vec<String>> {
    let rc_lines = &shell.table().rc_lines;
    let guard = match &rc_lines.shared_file {
        Some(shared) if rc_file.ends_with(shared.name) => shared.guard,
        Some(_) | None => "",
    };
    let Some(binary) = binary else { return Ok(vec![format!("{guard}{}", rc_lines.hook_by_name)]) };
    let binary = portable(binary, home, shell)?;
    if binary == format!("{USUAL_FOLDER}/canary") {
        let hook = hook_line(shell, rc_lines.usual_program);
        return Ok(vec![rc_lines.path.into(), format!("{guard}{hook}")]);
    }
    let program = match binary.strip_prefix("$HOME/") {
        Some(rest) => format!("{}{rest}\"", shell.table().quoting.opening_below_home),
        None => format!("\"{binary}\""),
    };
    let hook = hook_line(shell, &program);
    Ok(vec![format!("{guard}{hook}")])
}

fn hook_line(shell: Shell, program: &str) -> String {
    shell.table().rc_lines.hook.replace(PLACEHOLDER, program)
}

/// Tells whether this is exactly the line that setup would write, for any path to the binary.
pub fn is_our_hook(line: &str, shell: Shell) -> bool {
    let rc_lines = &shell.table().rc_lines;
    let guard = rc_lines.shared_file.as_ref().map_or("", |shared| shared.guard);
    let line = line.strip_prefix(guard).unwrap_or(line);
    if line == rc_lines.hook_by_name {
        return true;
    }

    // All but the program is of a known length, so the line's length gives the program's.
    let start = rc_lines.hook.find(PLACEHOLDER).expect("each hook line names the binary");
    let mentions = rc_lines.hook.matches(PLACEHOLDER).count();
    let length = line.len().saturating_sub(hook_line(shell, "").len()) / mentions;
    line.get(start..start + length).is_some_and(|program| hook_line(shell, program) == line)
}

/// Tells whether this is the line by which setup puts the installer's folder on some shell's PATH.
pub fn is_our_path(line: &str) -> bool {
    Shell::all().iter().any(|shell| shell.table().rc_lines.path == line)
}

/// Tells whether the line loads the hook, whoever wrote it.
pub fn loads_hook(line: &str, shell: Shell) -> bool {
    is_our_hook(line, shell) || commands(line).iter().any(|command| runs_init(command, shell))
}

/// Tells whether the line loads the hook, and is none of setup's that the next upgrade would break.
pub fn keeps_loading_hook(world: &World, line: &str, shell: Shell) -> bool {
    let commands = commands(line);
    let mut words = commands.iter().flat_map(Command::call).map(program_in);
    let is_pinned = is_our_hook(line, shell)
        && words.any(|word| !lasting::will_last(world, &world.expand_home(word)));
    loads_hook(line, shell) && load_fault(world, line).is_none() && !is_pinned
}

fn runs_init(command: &Command, shell: Shell) -> bool {
    command.call().windows(3).any(|words| {
        words[1..] == ["init", shell.name()] && words[0].to_lowercase().contains("canary")
    })
}

/// Says why a line that is meant to load the hook cannot. Returns `None` if it can.
pub fn load_fault(world: &World, line: &str) -> Option<&'static str> {
    if line.contains("eval $(") || line.contains("eval `") {
        Some("lacks the double quotes around what it gives to eval")
    } else if !commands(line).iter().any(|command| finds_binary(world, command)) {
        Some("runs a canary which is not there")
    } else {
        None
    }
}

fn finds_binary(world: &World, command: &Command) -> bool {
    let call = command.call();
    call.windows(2)
        .any(|pair| pair[1] == "init" && can_be_found(world, program_in(pair[0]), "$PATH"))
}

/// Drops the caret by which a shell may tell a program from a command of its own.
fn program_in(word: &str) -> &str {
    word.trim_start_matches('^')
}

/// What a line does to PROMPT_COMMAND that keeps a hook out of it.
#[derive(PartialEq)]
pub enum PromptConflict {
    MakesReadonly,
    Overwrites,
}

pub fn prompt_conflict_in(line: &str) -> Option<PromptConflict> {
    commands(line).iter().find_map(|command| prompt_conflict_of(command, line))
}

fn prompt_conflict_of(command: &Command, line: &str) -> Option<PromptConflict> {
    let mut words = command.words.iter().map(|word| word.text.as_str());
    let word = words.find(|word| word.split('=').next() == Some("PROMPT_COMMAND"))?;
    // A line that names the variable twice is taken to keep its old value.
    let drops_old_value = word.contains('=') && line.matches("PROMPT_COMMAND").count() == 1;
    match command.call()[..] {
        ["readonly", ..] => Some(PromptConflict::MakesReadonly),
        ["declare" | "typeset", flags, ..] if flags.starts_with('-') && flags.contains('r') => {
            Some(PromptConflict::MakesReadonly)
        }
        [] | ["export", ..] if drops_old_value => Some(PromptConflict::Overwrites),
        _ => None,
    }
}

/// Tells whether the line loads the shell script of the same name, which lived in `~/.canary/`.
pub fn loads_earlier_tool(line: &str) -> bool {
    commands(line).iter().any(sources_earlier_tool)
}

/// Tells whether the line does nothing but load the earlier tool, perhaps behind a test.
pub fn only_loads_earlier_tool(line: &str) -> bool {
    let commands = commands(line);
    let opens_if = line.starts_with("if ");
    let closes_if = commands.last().is_some_and(ends_if);
    let does_nothing_else = commands
        .iter()
        .all(|command| sources_earlier_tool(command) || is_test(command) || ends_if(command));
    loads_earlier_tool(line) && opens_if == closes_if && does_nothing_else
}

fn sources_earlier_tool(command: &Command) -> bool {
    let ["source" | ".", path] = command.call()[..] else { return false };
    path.contains(".canary/") && matches!(file_name(path), "canary.sh" | "canary.fish")
}

fn is_test(command: &Command) -> bool {
    matches!(command.call()[..], ["[" | "[[" | "test", ..])
}

fn ends_if(command: &Command) -> bool {
    matches!(command.call()[..], ["fi" | "end"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_line_is_recognised_for_its_own_shell_alone() {
        for &writer in Shell::all() {
            let line = hook_line(writer, "\"/my bin/canary\"");
            for &reader in Shell::all() {
                assert_eq!(is_our_hook(&line, reader), writer == reader, "{line}");
            }
        }
    }
}
