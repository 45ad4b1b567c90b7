//! `canary init`: prints the hook that a shell's start-up file evaluates.

use anyhow::{Context, Result};

use super::completions;
use crate::os::{World, output};
use crate::shells::Shell;
use crate::shells::table::CompletionsPlace;

pub fn run(world: &World, shell: Shell) -> Result<()> {
    let binary =
        world.invoked_path().context("cannot find this program; run it by its full path")?;
    let mut script = shell.hook(&binary);
    if matches!(shell.table().completions.place, CompletionsPlace::AfterScript) {
        script.extend(completions::script(shell));
    }
    output::print(script)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::grammar;

    #[test]
    fn help_that_lists_the_shells_lists_them_all() {
        for command in ["init", "completions", "import"] {
            let help = grammar().find_subcommand_mut(command).unwrap().render_help().to_string();
            for shell in Shell::all() {
                assert!(help.contains(shell.name()), "`{command} --help` lacks {shell:?}");
            }
        }
    }
}
