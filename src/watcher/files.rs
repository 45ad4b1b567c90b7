//! What this machine remembers for the watcher. The state folder may be shared by several machines,
//! so some of these files are kept for each.

use super::exports::Exports;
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
/// The settings that each machine's latest prompt had in its environment.
pub const EXPORTS: StateFile<Exports> = StateFile::keyed("local/exports", DeletedBy::Purge);
/// Version 0.3 noted here that a shell had exported a refusal of the watcher.
pub const OLD_REFUSALS: StateFile<()> = StateFile::keyed("local/refused", DeletedBy::Purge);
/// Canary has been taken out of everything, and its settings kept. An editor's plugin or an open
/// shell must not bring the watcher back.
pub const DISMISSED: StateFile<()> = StateFile::single("local/dismissed", DeletedBy::Purge);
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
    EXPORTS.declaration,
    OLD_REFUSALS.declaration,
    DISMISSED.declaration,
    WINDOWS_REFUSALS.declaration,
    SHELL_SOCKETS.declaration,
    STATUS_LINE_QUESTIONS,
    lock::FOLDER,
];
