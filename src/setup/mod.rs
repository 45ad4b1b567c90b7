//! Wires the bird into other programs' files, and takes it out again.

pub mod agent;
mod backup;
pub mod config_file;
pub mod doctor;
pub mod import;
mod json_edit;
pub mod onboarding;
mod rc;
pub mod status_line;
mod toml_edit;
pub mod uninstall;
mod user_file;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use self::user_file::UserFile;
use crate::os::World;
use crate::sources::agents::AGENTS;
use crate::sources::shell::Shell;
use crate::store::{InstallRecord, Store};

/// Where the installer puts the binary, as a shell spells it.
const USUAL_FOLDER: &str = "$HOME/.local/bin";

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
    store: &'a Store<'a>,
    note: InstallRecord,
    is_dry_run: bool,
    /// In wiring, the footer as well; in unwiring, the footer alone.
    pub wants_the_footer: bool,
}

impl<'a> Setup<'a> {
    pub fn begin(world: &'a World, store: &'a Store<'a>, is_dry_run: bool) -> Result<Self> {
        store.check_ownership()?;
        Ok(Self { world, store, note: store.wiring(), is_dry_run, wants_the_footer: false })
    }

    /// With no targets: the person's shell, and each agent that is installed.
    pub fn wire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let shells = self.shells_among(targets);
        let mut outcomes: Vec<_> = shells.iter().map(|&shell| rc::wire(self, shell)).collect();
        if shells.is_empty() && (targets.is_empty() || has(targets, OWN_SHELL)) {
            outcomes.push(Ok("SHELL names none of zsh, bash and fish, which have hooks".into()));
        }
        for &agent in AGENTS {
            if has(targets, agent.name())
                || targets.is_empty() && agent::is_installed(self.world, agent)
            {
                outcomes.extend(agent::wire(self, agent).unwrap_or_else(|error| vec![Err(error)]));
            }
        }
        outcomes
    }

    /// With no targets: everywhere that the bird may have been put.
    pub fn unwire(&mut self, targets: &[String]) -> Vec<Outcome> {
        let (shells, mut settings) = match targets {
            [] => (Shell::ALL.to_vec(), self.note.status_lines.clone()),
            named => (self.shells_among(named), BTreeSet::new()),
        };
        let mut outcomes = rc::unwire(self, &shells);
        for &agent in AGENTS.iter().filter(|it| targets.is_empty() || has(targets, it.name())) {
            let earlier = self.note.agent_folders.iter().filter(|(name, _)| name == agent.name());
            let mut folders: BTreeSet<_> = earlier.map(|(_, folder)| folder.clone()).collect();
            folders.extend(std::path::absolute(agent.folder(self.world)));
            for folder in folders.iter().filter(|it| it.exists() || !targets.is_empty()) {
                agent.wiring(folder).iter().for_each(|it| _ = settings.remove(it.file()));
                outcomes.extend(agent::unwire(self, agent, folder));
            }
        }
        outcomes.extend(settings.iter().map(|path| status_line::unwire(self, path)));
        // One that is suspended has been dismissed all the same.
        if targets.is_empty() && !self.is_dry_run && self.store.stop_the_watcher().unwrap_or(true) {
            outcomes.push(Ok("the watcher is stopped".into()));
        }
        outcomes
    }

    /// Stores the record of what was added.
    pub fn finish(self) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        self.store.save_note(&self.note)
    }

    fn shells_among(&self, targets: &[String]) -> Vec<Shell> {
        let wants_own = targets.is_empty() || has(targets, OWN_SHELL);
        let own = if wants_own { rc::shells_in_use(self.world) } else { Vec::new() };
        Shell::ALL.into_iter().filter(|it| own.contains(it) || has(targets, it.name())).collect()
    }

    /// Writes a file, and records it and its folders if they are new.
    fn write(&mut self, file: &UserFile, contents: &[u8]) -> Result<()> {
        if self.is_dry_run {
            return file.check_writable();
        }
        let real_path = file.real_path();
        let missing = real_path.ancestors().take_while(|path| !path.exists());
        self.note.made.extend(missing.map(Path::to_owned));
        file.replace(contents)
    }

    /// Writes what is left of a file. One that setup made goes, once it is down to `blank`.
    fn write_back(&mut self, file: &UserFile, contents: &[u8], blank: &[u8]) -> Result<()> {
        let real_path = file.real_path();
        if self.is_dry_run || contents != blank || !self.note.made.contains(&real_path) {
            return self.write(file, contents);
        }
        file.delete()?;
        self.note.made.remove(&real_path);
        for folder in real_path.ancestors() {
            // Only an empty folder goes.
            if self.note.made.contains(folder) && std::fs::remove_dir(folder).is_ok() {
                self.note.made.remove(folder);
            }
        }
        Ok(())
    }

    /// For "the bird is…".
    fn is(&self) -> &'static str {
        if self.is_dry_run { "would be" } else { "is" }
    }
}

fn has(targets: &[String], name: &str) -> bool {
    targets.iter().any(|target| target.eq_ignore_ascii_case(name))
}

/// A path for the inside of double quotes. It starts from `$HOME` where it can, since the file
/// that holds it may be synced to a machine with another home.
fn portable(path: &Path, home: &Path, shell: Shell) -> Result<String> {
    let (start, rest) = path.strip_prefix(home).map_or(("", path), |rest| ("$HOME/", rest));
    let rest = rest.to_str().filter(|text| !text.contains('\n'));
    let rest =
        rest.with_context(|| format!("{} is not one line of UTF-8; move it", path.display()))?;
    let special = if shell == Shell::Fish { "\\\"$" } else { "\\\"$`" };
    let escape = |text: String, it: char| text.replace(it, &format!("\\{it}"));
    Ok(start.to_owned() + &special.chars().fold(rest.to_owned(), escape))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_path_that_a_line_of_text_cannot_hold_is_refused() {
        for path in [&b"/\xff/canary"[..], b"/a\nb/canary"] {
            let path = Path::new(OsStr::from_bytes(path));
            let error = portable(path, Path::new("/home"), Shell::Bash).unwrap_err();
            assert!(error.to_string().ends_with("is not one line of UTF-8; move it"));
        }
    }
}
