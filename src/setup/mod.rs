//! `canary setup`: adds canary to the files of shells and agents, and takes it out again.

pub mod agent;
mod agent_file;
mod backups;
pub mod binary;
pub mod config_file;
mod drafts;
mod help_files;
pub mod install_record;
mod json_edit;
pub mod lasting;
pub mod rc;
pub mod status_line;
mod toml_statements;
pub mod uninstall;
pub mod user_file;
pub mod watcher;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use self::help_files::HelpFiles;
use self::install_record::InstallRecord;
use self::user_file::UserFile;
use crate::agents::{AGENTS, Agent};
use crate::journal::Journal;
use crate::os::World;
use crate::settings::Values;
use crate::shells::Shell;
use crate::state::{Declaration, DeletedBy};

pub const FILES: &[Declaration] = &[
    install_record::RECORD.declaration,
    install_record::INSTALLERS_NOTES,
    backups::FOLDER,
    // The plugin keeps the log of its build there.
    Declaration::folder("plugin-setup", DeletedBy::Purge),
];

/// The target that stands for whichever shell the person uses.
const OWN_SHELL: &str = "shell";

/// Lists the names that `canary setup` takes.
pub fn targets() -> Vec<&'static str> {
    let agents = AGENTS.iter().map(|agent| agent.name());
    let shells = Shell::all().iter().map(|shell| shell.name());
    shells.chain([OWN_SHELL]).chain(agents).collect()
}

/// What to tell the person about one file. An error says what to do by hand.
pub type Outcome = Result<String>;

pub struct Setup<'a> {
    world: &'a World,
    journal: &'a Journal<'a>,
    /// What setup has added so far, on this run and on earlier ones.
    installed: InstallRecord,
    is_dry_run: bool,
    /// `--footer` sets this. Installing then adds the footer too, and removing takes out only the
    /// footer.
    pub wants_footer: bool,
}

impl<'a> Setup<'a> {
    pub fn begin(world: &'a World, journal: &'a Journal<'a>, is_dry_run: bool) -> Result<Self> {
        journal.state.check_ownership()?;
        Ok(Self {
            world,
            journal,
            installed: InstallRecord::read(journal.state),
            is_dry_run,
            wants_footer: false,
        })
    }

    /// Adds canary to the targets. With none, it takes the person's shell, and each agent that is
    /// installed and was not refused.
    pub fn wire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let shells = self.shells_among(targets);
        let mut outcomes = Vec::from_iter(self.copy_binary_if_needed());
        if outcomes.iter().any(Result::is_err) {
            return outcomes;
        }
        self.allow_watcher();
        outcomes.extend(shells.iter().map(|&shell| rc::wire(self, shell)));
        if shells.is_empty() && (targets.is_empty() || has(targets, OWN_SHELL)) {
            let rc::NoHook { problem, remedy } = rc::NoHook::here(self.world);
            outcomes.push(Ok(format!("{problem}; {remedy}")));
        }
        for &agent in AGENTS {
            let name = agent.name();
            let title = agent.title();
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

    /// Takes canary out of the targets. With none, it goes everywhere that the bird may have been put.
    pub fn unwire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let is_everywhere = targets.is_empty();
        let shells = if is_everywhere { Shell::all().to_vec() } else { self.shells_among(targets) };
        let mut outcomes = rc::unwire(self, &shells);

        // These end up as the recorded status lines that no agent's folder accounts for.
        let mut status_lines = self.installed.status_lines.clone();
        for &agent in AGENTS.iter().filter(|agent| is_everywhere || has(targets, agent.name())) {
            if !is_everywhere && !self.wants_footer {
                self.installed.refused_agents.insert(agent.name().into());
            }
            let folders = self.folders_of(agent);
            for folder in folders.iter().filter(|folder| folder.exists() || !is_everywhere) {
                for integration in agent.integrations(folder) {
                    status_lines.remove(integration.file());
                }
                outcomes.extend(agent::unwire(self, agent, folder));
            }
        }
        if is_everywhere {
            for path in &status_lines {
                outcomes.push(status_line::unwire(self, path));
            }
            outcomes.extend(self.remove_help_files());
            outcomes.extend(self.remove_login_entries());
            outcomes.extend(self.dismiss_watcher());
        }
        outcomes
    }

    /// Lists the agent's present folder, and each one in which it has been wired before.
    fn folders_of(&self, agent: &dyn Agent) -> BTreeSet<PathBuf> {
        let earlier = self.installed.agent_folders.iter().filter(|(name, _)| name == agent.name());
        let mut folders: BTreeSet<_> = earlier.map(|(_, folder)| folder.clone()).collect();
        if let Ok(present) = std::path::absolute(agent.folder(self.world)) {
            folders.insert(present);
        }
        folders
    }

    /// Records that the person refused the import, so that the refusal outlasts the next upgrade.
    pub fn refuse_import(&mut self) {
        self.installed.refused_import = true;
    }

    pub fn has_refused_import(&self) -> bool {
        self.installed.refused_import
    }

    /// Deletes the drafts that a killed setup has left, beside any file that setup writes.
    pub fn clear_drafts(&self) {
        if self.is_dry_run {
            return;
        }
        let mut paths = self.installed.rc_files.clone();
        for &shell in Shell::all() {
            paths.extend(rc::possible_rc_files(self.world, shell));
        }
        for &agent in AGENTS {
            for folder in self.folders_of(agent) {
                let integrations = agent.integrations(&folder);
                paths.extend(integrations.iter().map(|integration| integration.file().clone()));
            }
        }
        paths.extend(help_files::possible_paths(self.world));
        paths.extend(watcher::login_entry::possible_paths(self.world));
        paths.extend(Values::read(self.world).folders.map(|folder| folder.join("config")));
        paths.insert(binary::usual_path(self.world));
        for path in &paths {
            drafts::clear_beside(path);
        }
    }

    /// Lists the folders that setup or the installer had to create, each before those within it.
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
        Shell::all()
            .iter()
            .copied()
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
        self.note_as_made(&file.real_path());
        file.replace(contents)
    }

    /// Records a path that is about to be created, and each of its folders that is.
    fn note_as_made(&mut self, path: &Path) {
        let missing = path.ancestors().take_while(|path| !path.exists());
        self.installed.made.extend(missing.map(Path::to_owned));
    }

    /// Writes a file that canary has been taken out of. If setup created the file and only `blank`
    /// is left, deletes it instead, with the folders that setup created for it.
    fn write_back(&mut self, file: &UserFile, contents: &[u8], blank: &[u8]) -> Result<()> {
        let is_made_by_setup = self.installed.made.contains(&file.real_path());
        if self.is_dry_run || contents != blank || !is_made_by_setup {
            return self.write(file, contents);
        }
        self.delete(file)
    }

    /// Deletes a file that is wholly canary's, and says so.
    fn remove_own_file(&mut self, path: &Path) -> Outcome {
        if !self.is_dry_run {
            UserFile::read(path)
                .and_then(|file| self.delete(&file))
                .with_context(|| format!("cannot delete {}", path.display()))?;
        }
        Ok(format!("{} {} deleted", path.display(), self.is()))
    }

    /// Deletes a file, with the folders that setup created for it.
    fn delete(&mut self, file: &UserFile) -> Result<()> {
        let real_path = file.real_path();
        file.delete()?;
        self.installed.made.remove(&real_path);
        for folder in real_path.ancestors() {
            if !self.installed.made.contains(folder) {
                continue;
            }
            // `remove_dir` fails on a folder that holds anything, so nobody's files are lost.
            if std::fs::remove_dir(folder).is_ok() {
                self.installed.made.remove(folder);
            }
        }
        Ok(())
    }

    /// Returns the verb for messages such as "the bird is in the status line".
    fn is(&self) -> &'static str {
        if self.is_dry_run { "would be" } else { "is" }
    }
}

fn has(targets: &[String], name: &str) -> bool {
    targets.iter().any(|target| target.eq_ignore_ascii_case(name))
}
