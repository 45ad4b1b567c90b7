//! The settings, as one plain value.

mod config;
mod name;
pub mod phrases;
mod resolve;
mod values;

use std::path::{Path, PathBuf};

pub use self::config::edited;
pub use self::name::{Kind, Name};
pub use self::resolve::{load, load_from_files};
pub use self::values::Values;
use crate::fatigue::Rules;
use crate::frame::Style;
use crate::state::{Declaration, DeletedBy, StateFolder};

/// What `canary` and `why` say while the bird is disabled.
pub const DISABLED_NOTICE: &str =
    "The bird is disabled, and records no work: see DISABLED in `canary config`.";

/// The example with which setup and `why` show how to name one's hours.
pub const NAMING_HOURS: &str = "canary config work_hours mon-fri 9:00-17:30";

pub const FILES: &[Declaration] = &[
    Declaration::file("config", DeletedBy::Purge),
    Declaration::shared_folder("phrases", DeletedBy::Purge, is_phrase_file),
    Declaration::shared_folder(phrases::ADDITIONS, DeletedBy::Purge, is_phrase_file),
];

pub struct Settings {
    pub disabled: bool,
    pub reset: bool,
    pub rules: Rules,
    pub style: Style,
    /// Columns that a frame leaves for a neighbour.
    reserved_columns: usize,
    pub prompt_mode: PromptMode,
    /// A shell command, for each change of band.
    pub on_change: Option<String>,
    pub speech: Speech,
    /// The programs that the aviary takes for agents, if not the usual ones.
    pub agents: Option<Vec<String>>,
    pub sensing: Sensing,
    /// The peers that the watcher syncs with, as the person wrote them.
    pub peers: Vec<String>,
    pub no_animation: bool,
    pub paths: Paths,
    /// Complaints about bad values, each of which was replaced by its default. Hooks print none.
    pub warnings: Vec<String>,
    /// The reason why a config file could not be read at all.
    pub unreadable_config: Option<anyhow::Error>,
}

impl Settings {
    pub fn state_folder(&self) -> StateFolder<'_> {
        StateFolder { path: &self.paths.folder }
    }

    /// Returns the style for a host that gives its own width. Zero means that it gave none.
    pub fn style_at(&self, columns: usize) -> Style {
        let columns = if columns == 0 {
            self.style.columns
        } else {
            columns.saturating_sub(self.reserved_columns)
        };
        Style { columns, ..self.style }
    }
}

/// When the bird is drawn above a prompt.
#[derive(Clone, Copy, PartialEq)]
pub enum PromptMode {
    Always,
    OnChange,
    /// The hook draws nothing, and puts the bird in a shell variable.
    Variable,
    Off,
}

/// What the watcher may sense.
pub struct Sensing {
    pub wants_watcher: bool,
    /// Whether it asks if a microphone is in use.
    pub counts_calls: bool,
    /// Whether it asks which program is in front, and which is recording.
    pub asks_programs: bool,
    /// Whether, on WSL, it runs PowerShell to ask Windows.
    pub asks_windows: bool,
    /// The person's own lists of programs, as they wrote them.
    pub work_programs: String,
    pub play_programs: String,
}

pub struct Speech {
    pub quiet: bool,
    pub language: String,
    pub phrase_dir: Option<PathBuf>,
    /// The `phrases` folder in the state folder, which need not exist.
    pub own_phrases: PathBuf,
    /// The folders whose lines join the corpus, which need not exist either.
    pub more_phrases: [PathBuf; 2],
}

pub struct Paths {
    pub folder: PathBuf,
    pub history: PathBuf,
    pub chrono: PathBuf,
}

fn is_phrase_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "txt")
}
