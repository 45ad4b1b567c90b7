//! What this machine remembers for the watcher. The state folder may be shared by several machines,
//! so some of these files are kept for each.

use super::lock;
use super::presence::Desktop;
use super::step::RecordingLength;
use crate::state::{Declaration, DeletedBy, StateFile};
use crate::time::UnixTime;

/// How to reach each desktop that a hook or a login has run on.
pub const DESKTOPS: StateFile<Desktop> = StateFile::keyed("local/desktops", DeletedBy::Purge);
/// The terminals that a prompt has run in.
pub const TERMINALS: StateFile<()> = StateFile::keyed("local/terminals", DeletedBy::Purge);
/// When each machine's watcher was last started, unless it has since taken its lock.
pub const STARTS: StateFile<UnixTime> = StateFile::keyed("local/started", DeletedBy::Forget);
/// The recordings that are going on at each machine.
pub const RECORDINGS: StateFile<Vec<RecordingLength>> =
    StateFile::keyed("local/recording", DeletedBy::Purge);
/// A file here says that a shell has exported a refusal. It has to outlast `forget`, and so holds
/// no time.
pub const REFUSALS: StateFile<()> = StateFile::keyed("local/refused", DeletedBy::Purge);
/// Why Windows would not run each machine's PowerShell.
pub const WINDOWS_REFUSALS: StateFile<String> =
    StateFile::keyed("local/powershell", DeletedBy::Purge);
/// The sockets that each machine's latest prompt had.
pub const SHELL_SOCKETS: StateFile<String> = StateFile::keyed("local/sockets", DeletedBy::Purge);
/// Version 0.3 kept times here, which `forget` still has to delete.
const STATUS_LINE_QUESTIONS: Declaration = Declaration::folder("local/asked", DeletedBy::Forget);

pub const FILES: &[Declaration] = &[
    DESKTOPS.declaration,
    TERMINALS.declaration,
    STARTS.declaration,
    RECORDINGS.declaration,
    REFUSALS.declaration,
    WINDOWS_REFUSALS.declaration,
    SHELL_SOCKETS.declaration,
    STATUS_LINE_QUESTIONS,
    lock::FOLDER,
];
