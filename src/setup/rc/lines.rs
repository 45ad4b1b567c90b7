//! The lines that setup writes in an rc file, and how to recognise them and others like them.

use std::path::Path;

use anyhow::Result;

use crate::os::World;
use crate::setup::binary::{USUAL_FOLDER, can_be_found, portable};
use crate::shells::Shell;
use crate::shells::script::{commands, file_name};

const POSIX_PATH: &str = r#"case :$PATH: in *:"$HOME/.local/bin":*) ;; *) export PATH="$PATH:$HOME/.local/bin" ;; esac # canary"#;
const FISH_PATH: &str =
    "contains -- $HOME/.local/bin $PATH; or set -gx PATH $PATH $HOME/.local/bin # canary";
/// For `.profile`, which other shells read too.
const ONLY_BASH: &str = r#"[ -z "${BASH_VERSION-}" ] || "#;

/// The line that loads the hook. If the binary is in the installer's folder, which may not be on
/// the PATH yet, a line that adds it comes first.
pub fn ours(shell: Shell, binary: &Path, home: &Path, rc_file: &Path) -> Result<Vec<String>> {
    let binary = portable(binary, home, shell)?;
    let guard = if rc_file.ends_with(".profile") { ONLY_BASH } else { "" };
    let hook = guard.to_owned() + &hook_line(shell, &format!("\"{binary}\""));
    if binary != format!("{USUAL_FOLDER}/canary") {
        return Ok(vec![hook]);
    }
    Ok(match shell {
        Shell::Fish => vec![FISH_PATH.into(), hook_line(shell, &binary)],
        Shell::Zsh | Shell::Bash => vec![POSIX_PATH.into(), hook],
    })
}

fn hook_line(shell: Shell, program: &str) -> String {
    let load = shell.rc_line(program);
    match shell {
        Shell::Fish => format!("if test -x {program}; {load}; end # canary"),
        Shell::Zsh | Shell::Bash => format!("if [ -x {program} ]; then {load}; fi # canary"),
    }
}

/// Whether this is exactly the line that setup would write, for any path to the binary.
pub fn is_our_hook(line: &str, shell: Shell) -> bool {
    let line = line.strip_prefix(ONLY_BASH).unwrap_or(line);
    // The program is in the line twice, and all the rest is of a known length.
    let length = line.len().saturating_sub(hook_line(shell, "").len()) / 2;
    let program = line.split_once(" -x ").and_then(|(_, rest)| rest.get(..length));
    program.is_some_and(|program| hook_line(shell, program) == line)
}

pub fn is_our_path(line: &str) -> bool {
    line == POSIX_PATH || line == FISH_PATH
}

/// Whether the line loads the hook, whoever wrote it.
pub fn loads_the_hook(line: &str, shell: Shell) -> bool {
    let loads = |call: &[&str]| {
        call.windows(3).any(|words| {
            words[1..] == ["init", shell.name()] && words[0].to_lowercase().contains("canary")
        })
    };
    is_our_hook(line, shell) || commands(line).iter().any(|command| loads(&command.call()))
}

/// Why a line that is meant to load the hook cannot.
pub fn why_it_cannot_load(world: &World, line: &str) -> Option<&'static str> {
    if line.contains("eval $(") || line.contains("eval `") {
        Some("lacks the double quotes around what it gives to eval")
    } else if !finds_its_binary(world, line) {
        Some("runs a canary which is not there")
    } else {
        None
    }
}

/// What a line does to bash's PROMPT_COMMAND that keeps a hook out of it.
#[derive(PartialEq)]
pub enum PromptConflict {
    MakesReadonly,
    Overwrites,
}

pub fn prompt_conflict_in(line: &str) -> Option<PromptConflict> {
    commands(line).iter().find_map(|command| {
        let mut words = command.words.iter().map(|word| word.text.as_str());
        let word = words.find(|word| word.split('=').next() == Some("PROMPT_COMMAND"))?;
        match command.call()[..] {
            ["readonly", ..] => Some(PromptConflict::MakesReadonly),
            ["declare" | "typeset", flags, ..] if flags.starts_with('-') && flags.contains('r') => {
                Some(PromptConflict::MakesReadonly)
            }
            [] | ["export", ..]
                if word.contains('=') && line.matches("PROMPT_COMMAND").count() == 1 =>
            {
                Some(PromptConflict::Overwrites)
            }
            _ => None,
        }
    })
}

fn finds_its_binary(world: &World, line: &str) -> bool {
    let runs_one = |call: &[&str]| {
        call.windows(2).any(|pair| pair[1] == "init" && can_be_found(world, pair[0], "$PATH"))
    };
    commands(line).iter().any(|command| runs_one(&command.call()))
}

/// The earlier tool is the shell script of the same name, which lived in `~/.canary/`.
pub fn loads_the_earlier_tool(line: &str) -> bool {
    commands(line).iter().any(|command| sources_the_earlier_tool(&command.call()))
}

/// A line that does nothing but load the earlier tool, perhaps behind a test.
pub fn only_loads_the_earlier_tool(line: &str) -> bool {
    let is_part_of_it = |call: &[&str]| {
        sources_the_earlier_tool(call) || matches!(call, ["[" | "[[" | "test", ..] | ["fi" | "end"])
    };
    let commands = commands(line);
    let opens = line.starts_with("if ");
    let closes = commands.last().is_some_and(|last| matches!(last.call()[..], ["fi" | "end"]));
    loads_the_earlier_tool(line)
        && opens == closes
        && commands.iter().all(|command| is_part_of_it(&command.call()))
}

fn sources_the_earlier_tool(call: &[&str]) -> bool {
    let ["source" | ".", path] = call else { return false };
    path.contains(".canary/") && matches!(file_name(path), "canary.sh" | "canary.fish")
}
