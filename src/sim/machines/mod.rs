//! A person's several machines. Each has its own home, zone, clock error and ledger.

mod input;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::sim::append::append;
use crate::sim::audit::{Audit, Ledger};
use crate::sim::faults;
use crate::sim::sandbox::{FrameSink, Sandbox};
use crate::sim::scenario::{FolderFault, MachineStep};

/// A cut connection lets this much through to the other side: the greetings, and a few lines.
const BYTES_BEFORE_CUT: u32 = 560;

pub struct Machine {
    name: String,
    pub sandbox: Sandbox,
    pub audit: Audit,
}

pub struct Machines {
    pub current: Machine,
    others: BTreeMap<String, Machine>,
    folder: TempDir,
    folder_ledger: Ledger,
}

impl Machines {
    pub fn new(sandbox: Sandbox) -> Result<Self> {
        let folder = TempDir::new_in(sandbox.home())?;
        let current = Machine { name: "first".into(), sandbox, audit: Audit::default() };
        Ok(Self { current, others: BTreeMap::new(), folder, folder_ledger: Ledger::default() })
    }

    pub fn all(&self) -> impl Iterator<Item = &Machine> {
        self.others.values().chain([&self.current])
    }

    pub fn perform(&mut self, step: &MachineStep, sink: FrameSink) -> Result<()> {
        match step {
            MachineStep::Use { name, .. } if *name == self.current.name => Ok(()),
            MachineStep::Use { name, is_over_ssh } => {
                let next = match self.others.remove(name) {
                    Some(machine) => machine,
                    None => self.make(name, *is_over_ssh)?,
                };
                self.move_to(next)
            }
            MachineStep::Clone(name) => {
                ensure!(
                    self.all().all(|machine| machine.name != *name),
                    "there is a machine called {name} already"
                );
                let mut next = self.make(name, false)?;
                faults::copy(&self.current.sandbox.state(), &next.sandbox.state())?;
                next.audit.learn_from(&self.current.audit, &self.current.audit.ledger);
                next.audit.ledger.forget_before(self.current.audit.ledger.first_kept);
                self.move_to(next)
            }
            MachineStep::Sync { name, is_cut } => self.sync_with(name, *is_cut, sink),
            MachineStep::SyncThroughFolder(fault) => self.sync_through_folder(*fault, sink),
        }
    }

    fn make(&self, name: &str, is_over_ssh: bool) -> Result<Machine> {
        let sandbox = self.current.sandbox.another(is_over_ssh)?;
        let audit =
            self.current.audit.for_another_machine(&sandbox, self.others.len() as u64 + 1)?;
        Ok(Machine { name: name.into(), sandbox, audit })
    }

    fn move_to(&mut self, mut next: Machine) -> Result<()> {
        next.sandbox.keep_time_with(&self.current.sandbox)?;
        let last = std::mem::replace(&mut self.current, next);
        self.others.insert(last.name.clone(), last);
        Ok(())
    }

    fn sync_with(&mut self, name: &str, is_cut: bool, sink: FrameSink) -> Result<()> {
        let other = self
            .others
            .get_mut(name)
            .with_context(|| format!("there is no other machine called {name}"))?;
        let current = &mut self.current;
        other.sandbox.keep_time_with(&current.sandbox)?;
        let input_here = input::minutes_in(&current.journal());
        let input_there = input::minutes_in(&other.journal());
        let via = other.sandbox.peer_command()?;
        if is_cut {
            let cut = format!("dd bs=1 count={BYTES_BEFORE_CUT} 2>/dev/null | {via}");
            // It fails unless there was little to send.
            let _ = current.sandbox.query(&["sync", "--via", &cut], 0, &[]);
        }
        current.sync(&format!("via:{via}"), sink)?;
        input::exchange(current, other);
        input::check_sent(current, &input_there, &other.journal())?;
        input::check_sent(other, &input_here, &current.journal())?;
        current.audit.check_days_agree(&other.audit, &current.sandbox, &other.sandbox)
    }

    fn sync_through_folder(&mut self, fault: Option<FolderFault>, sink: FrameSink) -> Result<()> {
        let current = &mut self.current;
        let folder = self.folder.path().to_string_lossy();
        let input_there = input::minutes_in(self.folder.path());
        let mut files = faults::snapshot(self.folder.path());
        // A machine's settings are not lines, and it would mend a file of them that was cut.
        files.retain(|(path, _)| path.extension() != Some("json".as_ref()));
        match fault {
            Some(FolderFault::Half) => {
                for (path, bytes) in &files {
                    fs::write(path, &bytes[..bytes.len() / 2])?;
                }
                current.sync(&folder, sink)?;
                for (path, bytes) in &files {
                    append(path, bytes)?;
                }
            }
            Some(FolderFault::Conflict) => {
                files.retain(|(path, _)| path.extension() == Some("txt".as_ref()));
                for (path, bytes) in &files {
                    append(&path.with_extension("conflict"), bytes)?;
                    fs::remove_file(path)?;
                }
            }
            None => {}
        }
        current.sync(&folder, sink)?;
        current.audit.ledger.merge(&self.folder_ledger);
        self.folder_ledger.merge(&input::offered_by(current));
        input::check_sent(current, &input_there, self.folder.path())
    }
}

impl Machine {
    fn journal(&self) -> PathBuf {
        self.sandbox.state().join("journal")
    }

    /// Syncs, and shows the first row of what that says. The others name throwaway folders.
    fn sync(&mut self, peer: &str, sink: FrameSink) -> Result<()> {
        self.sandbox.sync(peer, &mut |mut captured| {
            captured.frame = captured.frame.split_inclusive('\n').take(1).collect();
            sink(captured);
        })
    }
}
