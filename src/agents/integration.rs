//! What an agent needs in its files in order to call canary. `setup` does the writing.

use std::path::PathBuf;

/// In a file's text, this stands inside a JSON string for the shell words that start canary.
pub const PROGRAM: &str = "@CANARY@";
/// A TOML value that stands for an array of the variables that canary reads.
pub const VARIABLES: &str = "@VARIABLES@";

pub enum Integration {
    /// The `statusLine` of a JSON file.
    StatusLine { file: PathBuf, takes_comments: bool },
    /// A group of hooks for each of these events, in a file that the person's own hooks share.
    Hooks { file: PathBuf, events: &'static [&'static str], group: &'static str },
    /// A file of canary's own, which the agent finds by itself.
    OwnFile { file: PathBuf, text: String },
    /// A string in an array, in a JSON file that takes comments.
    Listed { file: PathBuf, key: &'static str, item: &'static str },
    /// Entries in a TOML file, as table, key and value, which `--footer` asks for.
    Footer { file: PathBuf, entries: Vec<[String; 3]> },
}

/// The settings file that wins, and the command in it. It is `None` if no file has a status line.
pub type StatusLine = Option<(PathBuf, String)>;

impl Integration {
    /// Makes one file of a JavaScript plugin, with `pipe.js` pasted in place of its import.
    pub(super) fn script(file: PathBuf, source: &str) -> Self {
        let mut text = include_str!("pipe.js").replace("export ", "") + "\n";
        for line in source.lines().filter(|line| !line.ends_with("/pipe.js\";")) {
            text.push_str(line);
            text.push('\n');
        }
        Self::OwnFile { file, text }
    }

    pub fn file(&self) -> &PathBuf {
        let (Self::StatusLine { file, .. }
        | Self::Hooks { file, .. }
        | Self::OwnFile { file, .. }
        | Self::Listed { file, .. }
        | Self::Footer { file, .. }) = self;
        file
    }
}
