//! Wires the bird into other programs' files, and takes it out again.

mod foreign_file;
mod json_edit;
pub mod rc;
mod script;
pub mod status_line;

use std::path::Path;

use anyhow::{Context, Result};

use self::foreign_file::ForeignFile;
use crate::shell::Shell;
use crate::store::{Store, WiringNote};
use crate::world::World;

/// Where the installer puts the binary, as a shell spells it.
const USUAL_FOLDER: &str = "$HOME/.local/bin";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    Zsh,
    Bash,
    Fish,
    /// Whichever of those you use
    Shell,
    /// Claude Code's status line
    Claude,
}

/// What to tell the person about one file. An error says what to do by hand.
pub type Outcome = Result<String>;

pub struct Setup<'a> {
    world: &'a World,
    store: &'a Store<'a>,
    note: WiringNote,
    is_dry_run: bool,
}

impl<'a> Setup<'a> {
    pub fn begin(world: &'a World, store: &'a Store<'a>, is_dry_run: bool) -> Result<Self> {
        store.check_ownership()?;
        Ok(Self { world, store, note: store.wiring(), is_dry_run })
    }

    /// With no targets: the person's shell, and each agent that is installed.
    pub fn wire(&mut self, targets: &[Target]) -> Vec<Outcome> {
        let targets = match targets {
            [] if status_line::is_installed(self.world) => &[Target::Shell, Target::Claude],
            [] => &[Target::Shell][..],
            named => named,
        };
        let shells = self.shells_among(targets);
        let mut outcomes: Vec<_> = shells.iter().map(|&shell| rc::wire(self, shell)).collect();
        if shells.is_empty() && targets.contains(&Target::Shell) {
            outcomes.push(Ok("SHELL names none of zsh, bash and fish, which have hooks".into()));
        }
        if targets.contains(&Target::Claude) {
            outcomes.push(status_line::wire(self));
        }
        outcomes
    }

    /// With no targets: everywhere that the bird may have been put.
    pub fn unwire(&mut self, targets: &[Target]) -> Vec<Outcome> {
        let mut outcomes;
        if targets.is_empty() {
            outcomes = rc::unwire(self, &Shell::ALL);
            outcomes.extend(status_line::unwire_everywhere(self));
        } else {
            outcomes = rc::unwire(self, &self.shells_among(targets));
            if targets.contains(&Target::Claude) {
                outcomes.push(status_line::unwire(self));
            }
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

    fn shells_among(&self, targets: &[Target]) -> Vec<Shell> {
        let shells = |target: &Target| match target {
            Target::Zsh => vec![Shell::Zsh],
            Target::Bash => vec![Shell::Bash],
            Target::Fish => vec![Shell::Fish],
            Target::Shell => rc::shells_in_use(self.world),
            Target::Claude => vec![],
        };
        let named: Vec<Shell> = targets.iter().flat_map(shells).collect();
        Shell::ALL.into_iter().filter(|shell| named.contains(shell)).collect()
    }

    /// Writes a file, and records it and its folders if they are new.
    fn write(&mut self, file: &ForeignFile, contents: &[u8]) -> Result<()> {
        if self.is_dry_run {
            return file.check_writable();
        }
        let real_path = file.real_path();
        let missing = real_path.ancestors().take_while(|path| !path.exists());
        self.note.made.extend(missing.map(Path::to_owned));
        file.replace(contents)
    }

    /// Writes what is left of a file. One that setup made goes, once it is down to `blank`.
    fn write_back(&mut self, file: &ForeignFile, contents: &[u8], blank: &[u8]) -> Result<()> {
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
