//! `canary uninstall`: takes canary off this machine.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};

use super::setup::report;
use crate::cli::open_journal;
use crate::cli::stored_files;
use crate::os::World;
use crate::settings::{self, Values};
use crate::setup::{Outcome, Setup, install_record, uninstall};

pub fn run(world: &World, purge: bool) -> Result<ExitCode> {
    let settings = settings::load(world);
    let journal = open_journal(world, &settings);
    let mut setup = Setup::begin(world, &journal, false)?;
    let mut outcomes = setup.unwire(&[]);
    let made = setup.folders_made();
    // The files have been changed by now, and only the plugin would miss the record.
    let _ = setup.finish();
    if !outcomes.iter().all(Result::is_ok) {
        outcomes.push(Err(anyhow!("nothing was deleted; see to that, then run this again")));
        return report(&outcomes);
    }

    outcomes.extend(uninstall::delete_the_binary(world));
    install_record::forget_install(journal.state);
    for folder in Values::read(world).folders {
        if purge {
            outcomes.extend(purged(&folder));
        } else if folder.is_dir() {
            let shown = folder.display();
            outcomes.push(Ok(format!(
                "kept {shown}, with your days, settings and own phrases; --purge would delete them"
            )));
        }
    }
    // The deepest go first, and only if they are empty.
    for folder in made.iter().rev() {
        let _ = std::fs::remove_dir(folder);
    }
    if outcomes.iter().all(Result::is_ok) {
        outcomes.push(Ok("canary is uninstalled".into()));
    }
    outcomes
        .extend(uninstall::steps_left(world)?.into_iter().map(|step| Ok(format!("but {step}"))));
    report(&outcomes)
}

/// None if there was no such folder.
fn purged(folder: &Path) -> Option<Outcome> {
    let shown = folder.display();
    folder.is_dir().then(|| {
        stored_files::purge(folder)?;
        Ok(match folder.exists() {
            true => format!("deleted canary's files in {shown}, and left the rest"),
            false => format!("deleted {shown}"),
        })
    })
}
