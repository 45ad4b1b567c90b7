//! What this machine remembers for the watcher. The state folder may be shared by several machines,
//! so some of these files are kept for each.

use super::lock;
use super::presence::Desktop;
use crate::os::Clocks;
use crate::state::{Declaration, DeletedBy, Slot, StateFile, StateFolder};
use crate::time::UnixTime;

/// How to reach each desktop that a prompt has run on.
pub const DESKTOPS: StateFile<Desktop> = StateFile::keyed("local/desktops", DeletedBy::Purge);
/// When a status line last asked each desktop for its idle time.
pub const DESKTOPS_ASKED: StateFile<Clocks> = StateFile::keyed("local/asked", DeletedBy::Forget);
/// The terminals that a prompt has run in.
pub const TERMINALS: StateFile<()> = StateFile::keyed("local/terminals", DeletedBy::Purge);
/// When each machine's watcher was last started, unless it has since taken its lock.
pub const STARTS: StateFile<UnixTime> = StateFile::keyed("local/started", DeletedBy::Forget);
/// For how many minutes each machine's microphone has been in use without a gap.
pub const MINUTES_RECORDED: StateFile<u32> = StateFile::keyed("local/recording", DeletedBy::Purge);
/// A file here says that a shell's exported setting has sent the watcher away. It has to outlast
/// `forget`, and so holds no time.
const REFUSALS: StateFile<()> = StateFile::keyed("local/refused", DeletedBy::Purge);

pub const FILES: &[Declaration] = &[
    DESKTOPS.declaration,
    DESKTOPS_ASKED.declaration,
    TERMINALS.declaration,
    STARTS.declaration,
    MINUTES_RECORDED.declaration,
    REFUSALS.declaration,
    lock::FOLDER,
];

pub fn refusal(state: StateFolder) -> Slot<()> {
    REFUSALS.named(state, "watcher")
}
