//! `canary setup`: adds canary to the files of shells and agents, and takes it out again.

pub mod agent;
mod agent_file;
mod backups;
pub mod binary;
pub mod config_file;
mod help_files;
pub mod install_record;
mod json_edit;
pub mod rc;
pub mod status_line;
mod toml_statements;
pub mod uninstall;
pub mod user_file;
mod watcher_choice;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::help_files::HelpFiles;
use self::install_record::InstallRecord;
use self::user_file::UserFile;
use crate::agents::AGENTS;
use crate::journal::Journal;
use crate::os::World;
use crate::shells::Shell;
use crate::state::{Declaration, DeletedBy};
use crate::time::UnixTime;
use crate::watcher::lock;

pub const FILES: &[Declaration] = &[
    install_record::RECORD.declaration,
    install_record::INSTALLERS_NOTES,
    backups::FOLDER,
    // The plugin keeps the log of its build there.
    Declaration::folder("plugin-setup", DeletedBy::Purge),
];

/// The target that stands for whichever shell the person uses.
const OWN_SHELL: &str = "shell";

pub fn targets() -> Vec<&'static str> {
    let agents = AGENTS.iter().map(|agent| agent.name());
    Shell::ALL.map(Shell::name).into_iter().chain([OWN_SHELL]).chain(agents).collect()
}

/// What to tell the person about one file. An error says what to do by hand.
pub type Outcome = Result<String>;

pub struct Setup<'a> {
    world: &'a World,
    journal: &'a Journal<'a>,
    /// What setup has added so far, on this run and on earlier ones.
    installed: InstallRecord,
    is_dry_run: bool,
    /// Set by `--footer`. Installing then adds the footer too, and removing takes out only the
    /// footer.
    pub wants_the_footer: bool,
}

impl<'a> Setup<'a> {
    pub fn begin(world: &'a World, journal: &'a Journal<'a>, is_dry_run: bool) -> Result<Self> {
        journal.state.check_ownership()?;
        Ok(Self {
            world,
            journal,
            installed: InstallRecord::read(journal.state),
            is_dry_run,
            wants_the_footer: false,
        })
    }

    /// With no targets: the person's shell, and each agent that is installed and was not refused.
    pub fn wire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let shells = self.shells_among(targets);
        let mut outcomes: Vec<_> = shells.iter().map(|&shell| rc::wire(self, shell)).collect();
        if shells.is_empty() && (targets.is_empty() || has(targets, OWN_SHELL)) {
            outcomes.push(Ok("SHELL names none of zsh, bash and fish, which have hooks".into()));
        }
        for &agent in AGENTS {
            let (name, title) = (agent.name(), agent.title());
            let is_found = targets.is_empty() && agent::is_installed(self.world, agent);
            if is_found && self.installed.refused_agents.contains(name) {
                outcomes.push(Ok(format!(
                    "{title} is left out, as you asked before; `canary setup {name}` adds it"
                )));
            } else if is_found || has(targets, name) {
                self.installed.refused_agents.remove(name);
                outcomes.extend(agent::wire(self, agent).unwrap_or_else(|error| vec![Err(error)]));
            }
        }
        outcomes
    }

    /// With no targets: everywhere that the bird may have been put.
    pub fn unwire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let (shells, mut settings) = match targets {
            [] => (Shell::ALL.to_vec(), self.installed.status_lines.clone()),
            named => (self.shells_among(named), BTreeSet::new()),
        };
        let mut outcomes = rc::unwire(self, &shells);
        for &agent in AGENTS.iter().filter(|agent| targets.is_empty() || has(targets, agent.name()))
        {
            if !targets.is_empty() && !self.wants_the_footer {
                self.installed.refused_agents.insert(agent.name().into());
            }
            let earlier =
                self.installed.agent_folders.iter().filter(|(name, _)| name == agent.name());
            let mut folders: BTreeSet<_> = earlier.map(|(_, folder)| folder.clone()).collect();
            folders.extend(std::path::absolute(agent.folder(self.world)));
            for folder in folders.iter().filter(|folder| folder.exists() || !targets.is_empty()) {
                for integration in agent.integrations(folder) {
                    settings.remove(integration.file());
                }
                outcomes.extend(agent::unwire(self, agent, folder));
            }
        }
        outcomes.extend(settings.iter().map(|path| status_line::unwire(self, path)));
        if targets.is_empty() {
            outcomes.extend(self.remove_help_files());
            self.installed.imported_until = None;
            // A suspended watcher does not answer, but it has been told to stop, so an error counts.
            if !self.is_dry_run && lock::stop_watcher(self.journal.state).unwrap_or(true) {
                outcomes.push(Ok("the watcher is stopped".into()));
            }
        }
        outcomes
    }

    /// The refusal is kept, so that it outlasts the next upgrade.
    pub fn refuse_the_import(&mut self) {
        self.installed.refused_import = true;
    }

    /// The time up to which to import, or none if that was refused. It stays that of the first
    /// setup: what the bird has missed since may be from a shell in which it was disabled.
    pub fn end_of_the_past(&mut self) -> Option<UnixTime> {
        if self.installed.refused_import {
            return None;
        }
        Some(*self.installed.imported_until.get_or_insert(self.world.now.unix))
    }

    /// The folders that setup or the installer had to create, each before those within it.
    pub fn folders_made(&self) -> BTreeSet<PathBuf> {
        &self.installed.made | &install_record::installed_paths(self.journal.state, "made")
    }

    /// Stores the record of what was added.
    pub fn finish(self) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        install_record::RECORD.of(self.journal.state).save_if_changed(&self.installed)
    }

    fn shells_among(&self, targets: &[String]) -> Vec<Shell> {
        let wants_own = targets.is_empty() || has(targets, OWN_SHELL);
        let own = if wants_own { rc::shells_in_use(self.world) } else { Vec::new() };
        Shell::ALL
            .into_iter()
            .filter(|shell| own.contains(shell) || has(targets, shell.name()))
            .collect()
    }

    /// Writes a file that canary has been added to.
    fn write_wired(&mut self, file: &UserFile, contents: &[u8]) -> Result<()> {
        self.write(file, contents)?;
        self.installed.wired_at = Some(self.world.now.unix);
        Ok(())
    }

    /// Writes a file, and records it and its folders if they are new.
    fn write(&mut self, file: &UserFile, contents: &[u8]) -> Result<()> {
        if self.is_dry_run {
            return file.check_writable();
        }
        let real_path = file.real_path();
        let missing = real_path.ancestors().take_while(|path| !path.exists());
        self.installed.made.extend(missing.map(Path::to_owned));
        file.replace(contents)
    }

    /// Writes a file that canary has been taken out of. If setup created the file and only `blank`
    /// is left, deletes it instead, with the folders that setup created for it.
    fn write_back(&mut self, file: &UserFile, contents: &[u8], blank: &[u8]) -> Result<()> {
        if self.is_dry_run || contents != blank || !self.installed.made.contains(&file.real_path())
        {
            return self.write(file, contents);
        }
        self.delete(file)
    }

    /// Deletes a file, with the folders that setup created for it.
    fn delete(&mut self, file: &UserFile) -> Result<()> {
        let real_path = file.real_path();
        file.delete()?;
        self.installed.made.remove(&real_path);
        for folder in real_path.ancestors() {
            // `remove_dir` fails on a folder that holds anything, so nobody's files are lost.
            if self.installed.made.contains(folder) && std::fs::remove_dir(folder).is_ok() {
                self.installed.made.remove(folder);
            }
        }
        Ok(())
    }

    /// The verb in messages such as "the bird is in the status line".
    fn is(&self) -> &'static str {
        if self.is_dry_run { "would be" } else { "is" }
    }
}

fn has(targets: &[String], name: &str) -> bool {
    targets.iter().any(|target| target.eq_ignore_ascii_case(name))
}
