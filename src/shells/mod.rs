//! The shells that canary has a hook for. Each has a folder here, with its table and its script.
//! Other modules learn about a shell only from that table.

mod bash;
mod fish;
pub mod grammar;
mod nu;
pub mod posix;
mod reply;
mod report;
pub mod table;
mod variables;
mod zsh;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap_complete::Generator;

pub use self::reply::{LastShown, Reply};
pub use self::report::{LateLength, Report};
use self::table::{HistoryEntry, HistoryLines, PLACEHOLDER, Table};
pub use self::variables::Variables;
use crate::os::{World, files};
use crate::text::means_off;

/// Variables by which an agent marks a shell that it types into. `CLAUDECODE` is not among them,
/// since a person's own terminal may have it too.
const AGENT_MARKS: [&str; 8] = [
    "ANTIGRAVITY_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLINE_ACTIVE",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT",
    "CURSOR_AGENT",
    "GEMINI_CLI",
];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Shell {
    Zsh,
    Bash,
    Fish,
    Nu,
}

impl Shell {
    pub fn table(self) -> &'static Table {
        match self {
            Self::Zsh => &zsh::TABLE,
            Self::Bash => &bash::TABLE,
            Self::Fish => &fish::TABLE,
            Self::Nu => &nu::TABLE,
        }
    }

    /// Lists every variant, in the order of their declaration.
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|shell| shell.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.table().name
    }

    /// Returns the shell's script, with the binary's path filled in.
    pub fn hook(self, binary: &Path) -> Vec<u8> {
        let (before, after) = self
            .table()
            .script
            .split_once(&format!("'{PLACEHOLDER}'"))
            .expect("each script names the binary");
        let binary = self.quote(binary.as_os_str().as_bytes());
        [before.as_bytes(), &binary, after.as_bytes()].concat()
    }

    /// Makes one word that the shell takes literally, whatever bytes it holds.
    pub fn quote(self, text: &[u8]) -> Vec<u8> {
        (self.table().quoting.quote)(text)
    }

    /// Takes two lines in a row, and returns the entry that ends with the second, after the shell
    /// and the format that it is in. Two shells may have written to one file.
    pub fn parse_history<'a>(
        before: &'a [u8],
        line: &'a [u8],
    ) -> Option<(Self, &'static HistoryLines, HistoryEntry<'a>)> {
        Self::all().iter().find_map(|&shell| {
            let format = shell.table().history.lines.as_ref()?;
            Some((shell, format, (format.parse)(before, line)?))
        })
    }

    /// Guesses from its path alone which shell wrote a file that `HISTFILE` named.
    pub fn guess_from_histfile(path: &Path) -> Self {
        let path = path.to_string_lossy();
        let named_in_path = Self::all().iter().copied().find(|shell| {
            !shell.table().history.usual_histfiles.is_empty() && path.contains(shell.name())
        });
        // Of the shells that have the variable, bash is the most widely used.
        named_in_path.unwrap_or(Self::Bash)
    }
}

/// Names the shells for a message, as in "zsh, bash and fish". It takes two or more.
pub fn in_words(shells: &[Shell], conjunction: &str) -> String {
    let names: Vec<_> = shells.iter().map(|shell| shell.name()).collect();
    let (last, others) = names.split_last().expect("the list names some shells");
    format!("{} {conjunction} {last}", others.join(", "))
}

/// Tells whether this is a usual value of `HISTFILE`, which an import finds without being told.
pub fn is_usual_histfile(world: &World, path: &Path) -> bool {
    let home = world.home();
    let mut names = Shell::all().iter().flat_map(|shell| shell.table().history.usual_histfiles);
    names.any(|name| home.join(name) == path)
}

/// Finds the variable that shows this shell to be an agent's, and not the person's.
pub fn agent_mark(world: &World) -> Option<&'static str> {
    AGENT_MARKS.into_iter().find(|name| is_switched_on(world, name))
}

/// Makes the completions for canary's grammar, in the generator's language.
pub fn completions(generator: impl Generator, mut grammar: clap::Command) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut grammar, "canary", &mut script);
    script
}

/// Lists the files in a folder of which a shell reads every one.
fn drop_ins(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files::paths_in(folder).filter(|path| path.is_file())
}

fn is_switched_on(world: &World, variable: &str) -> bool {
    world.non_empty(variable).is_some_and(|value| !means_off(&value.to_string_lossy()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_has_the_name_that_the_command_line_takes() {
        for &shell in Shell::all() {
            assert_eq!(Shell::from_str(shell.name(), false), Ok(shell));
        }
    }

    #[test]
    fn each_script_is_given_the_binary() {
        for shell in Shell::all() {
            let hook = String::from_utf8(shell.hook(Path::new("/opt/canary"))).unwrap();
            assert!(hook.contains("/opt/canary") && !hook.contains(PLACEHOLDER), "{shell:?}");
        }
    }

    #[test]
    fn a_histfile_goes_only_to_a_shell_that_has_the_variable() {
        assert_eq!(Shell::guess_from_histfile(Path::new("/me/zsh/log")), Shell::Zsh);
        assert_eq!(Shell::guess_from_histfile(Path::new("/me/fish/log")), Shell::Bash);
    }
}
