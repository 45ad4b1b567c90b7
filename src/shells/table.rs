//! All that canary needs to know about a shell. No field has a default, so a new shell does not
//! compile until it has answered every question.

use std::path::PathBuf;

use crate::os::World;
use crate::time::UnixTime;

/// The word that stands for the binary in a script and in a hook line.
pub const PLACEHOLDER: &str = "@CANARY@";

pub struct Table {
    /// The name of the shell's program, which canary's commands take too.
    pub name: &'static str,
    /// A variable that the shell exports, if one shows that canary was run from it. That finds a
    /// shell which the terminal starts and `SHELL` does not name.
    pub mark: Option<&'static str>,
    /// What `canary init` prints. It holds [`PLACEHOLDER`] once, in single quotes.
    pub script: &'static str,
    pub hook_place: HookPlace,
    pub quoting: Quoting,
    pub rc_lines: RcLines,
    pub start_up: StartUp,
    pub completions: Completions,
    pub history: History,
}

/// Where the script registers its hook, which decides what can displace it.
pub enum HookPlace {
    /// The shell keeps a list of hooks, to which each tool adds its own.
    List,
    /// All hooks share `PROMPT_COMMAND`, which any start-up file may overwrite or make readonly.
    PromptCommand {
        /// Lists the system's start-up files, which are read before the person's.
        system_files: fn() -> Vec<PathBuf>,
    },
}

pub struct Quoting {
    /// Makes one word that the shell takes literally, whatever bytes it holds.
    pub quote: fn(&[u8]) -> Vec<u8>,
    /// The characters that need a backslash between double quotes.
    pub special_in_double_quotes: &'static str,
    /// How a word starts that names the home, and has the rest of a path between double quotes.
    pub opening_below_home: &'static str,
}

/// The lines that setup writes. It finds them again by their exact text, so a change to one leaves
/// the old line behind in people's files.
pub struct RcLines {
    /// The line that loads the hook if the binary is there, with [`PLACEHOLDER`] for the binary.
    pub hook: &'static str,
    /// The line that loads it from the PATH, for a binary that has no path that will last.
    pub hook_by_name: &'static str,
    /// The line that puts the installer's folder on the PATH.
    pub path: &'static str,
    /// How the hook line spells the binary when that is in the installer's folder.
    pub usual_program: &'static str,
    /// An rc file that other shells read too, if setup may write to one.
    pub shared_file: Option<SharedFile>,
}

pub struct SharedFile {
    pub name: &'static str,
    /// The text that goes before the hook line there, so that other shells skip it.
    pub guard: &'static str,
}

/// The files that the shell reads as it starts.
pub struct StartUp {
    /// Picks the file that setup writes to.
    pub rc_file: fn(&World) -> PathBuf,
    /// Finds the file in which a person would load the hook by hand, if that is another one.
    pub own_rc_file: Option<fn(&World) -> PathBuf>,
    /// Lists the files that the shell may read, whether or not they exist.
    pub files: fn(&World) -> Vec<PathBuf>,
    /// The rc files' usual paths below the home. Setup clears these too, in case the person has
    /// moved the folder since the hook was added.
    pub usual_rc_files: &'static [&'static str],
}

pub struct Completions {
    /// Makes them from canary's grammar.
    pub generate: fn(clap::Command) -> Vec<u8>,
    pub place: CompletionsPlace,
}

/// How the completions reach the shell.
pub enum CompletionsPlace {
    /// Setup writes them to this path below `XDG_DATA_HOME`, where the shell looks for them.
    File(&'static str),
    /// The script runs `canary completions` at the first Tab.
    FetchedByScript,
    /// `canary init` prints them after the script, since the shell cannot load them on demand.
    AfterScript,
}

pub struct History {
    pub files: HistoryFiles,
    /// The usual values of `HISTFILE`, below the home. A shell without that variable has none.
    pub usual_histfiles: &'static [&'static str],
    /// How a history of text gives its times, if it can hold any.
    pub lines: Option<HistoryLines>,
    /// How to read a history that is a SQLite database, if the shell can keep one.
    pub database: Option<HistoryDatabase>,
    /// How to make the shell record times, unless it always does.
    pub advice: Option<&'static str>,
}

pub struct HistoryLines {
    /// Takes two lines in a row, and returns the entry that ends with the second, if one does.
    pub parse: for<'a> fn(&'a [u8], &'a [u8]) -> Option<HistoryEntry<'a>>,
    /// Takes an entry's first line and a later one, and says whether that is more of its command.
    /// It matters only where the shell dates a command at its first line.
    pub continues: fn(&[u8], &[u8]) -> bool,
    /// Takes two lines in a row, of which the second neither ends an entry nor continues one by the
    /// rule above. It says whether that line is a command of its own, with no time.
    pub is_untimed: fn(&[u8], &[u8]) -> bool,
    /// Turns an entry's text back into the bytes that were typed.
    pub decode: fn(&[u8]) -> Vec<u8>,
}

pub struct HistoryDatabase {
    /// A table and a column that only this shell's databases have.
    pub own_column: [&'static str; 2],
    /// Selects each command's Unix time, which may be null, and its length in characters.
    pub query: &'static str,
}

pub enum HistoryFiles {
    /// The function lists the paths, which need not exist.
    Listed(fn(&World) -> Vec<PathBuf>),
    /// Every file in the folder whose name has this ending is a history.
    InFolder { folder: fn(&World) -> PathBuf, ending: &'static str },
}

#[derive(Debug, PartialEq)]
pub struct HistoryEntry<'a> {
    pub time: UnixTime,
    pub text: &'a [u8],
}

impl<'a> HistoryEntry<'a> {
    /// Makes an entry from the digits of its time. Returns `None` if they are not a number.
    pub(super) fn new(digits: &[u8], text: &'a [u8]) -> Option<Self> {
        let time = str::from_utf8(digits).ok()?.trim_end().parse().ok()?;
        Some(Self { time, text })
    }
}
