//! When the prompt hook took over on this machine. From then on it is the authority on shell
//! commands: one that it did not see may be from a shell in which the bird was disabled.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hours::Kind;
use crate::journal::Journal;
use crate::replay::Entry;
use crate::setup::install_record::InstallRecord;
use crate::state::{Dated, Declaration, DeletedBy, StateFile};
use crate::sync;
use crate::time::UnixTime;

const HOOK_START: StateFile<HookStart> =
    StateFile::single("local/hook-start", DeletedBy::forget_in_part::<HookStart>());
pub const FILES: &[Declaration] = &[HOOK_START.declaration];

#[derive(Serialize, Deserialize)]
struct HookStart(UnixTime);

impl Dated for HookStart {
    fn since(self, time: UnixTime) -> Option<Self> {
        // Nothing earlier is imported anyway.
        Some(Self(self.0.max(time)))
    }
}

/// Finds when canary was first set up here, or first saw a command. Returns `None` if neither has
/// happened.
///
/// Fails if that was not noted, and the journal cannot be read.
pub fn read(journal: &Journal) -> Result<Option<UnixTime>> {
    match HOOK_START.of(journal.state).read() {
        Some(HookStart(time)) => Ok(Some(time)),
        None => infer(journal),
    }
}

pub fn is_noted(journal: &Journal) -> bool {
    HOOK_START.of(journal.state).exists()
}

/// Notes that the hook is in charge from `time` on, unless it was before. If the lock is held or a
/// file is in the way, the next command tries again.
pub fn note(journal: &Journal, time: UnixTime) {
    let Some(writer) = journal.state.try_writer() else { return };
    let earlier = read(journal).unwrap_or_default();
    let start = HookStart(earlier.map_or(time, |earlier| earlier.min(time)));
    let _ = HOOK_START.of(journal.state).save_with(&writer, &start);
}

/// Works the time out from the other files, as after an upgrade from a release that kept no note.
fn infer(journal: &Journal) -> Result<Option<UnixTime>> {
    let mut times = Vec::from_iter(InstallRecord::read(journal.state).earlier_shell_setup());
    // A line does not say which machine it is from.
    let has_synced = sync::FILES.iter().any(|file| journal.state.path_of(file).exists());
    if !has_synced {
        times.extend(journal.files.earliest_entries(" command ", time_of_command)?);
    }
    Ok(times.into_iter().min())
}

fn time_of_command(entry: Entry) -> Option<UnixTime> {
    let command = entry.event().filter(|event| matches!(event.kind, Kind::Command { .. }))?;
    Some(command.at.unix)
}
