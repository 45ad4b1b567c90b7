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
use crate::state::StateFolder;
use crate::sync::PeerStatus;

pub fn run(world: &World, purge: bool) -> Result<ExitCode> {
    let settings = settings::load(world);
    let journal = open_journal(world, &settings);
    let mut setup = Setup::begin(world, &journal, false)?;
    setup.clear_drafts();
    let mut outcomes = setup.unwire(&[]);
    let made = setup.folders_made();
    // The files have been changed by now, and only the plugin would miss the record.
    let _ = setup.finish();
    if !outcomes.iter().all(Result::is_ok) {
        outcomes.push(Err(anyhow!("nothing was deleted; see to that, then run this again")));
        return report(&outcomes);
    }

    if let Some(outcome) = uninstall::delete_binary(world) {
        outcomes.push(outcome);
    }
    install_record::forget_install(journal.state);
    for folder in Values::read(world).folders.iter().filter(|folder| folder.is_dir()) {
        if purge {
            let copies = PeerStatus::describe_copies(StateFolder { path: folder });
            outcomes.push(purge_folder(folder));
            outcomes.extend(copies.into_iter().map(Ok));
        } else {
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
    for step in uninstall::steps_left(world)? {
        outcomes.push(Ok(format!("but {step}")));
    }
    report(&outcomes)
}

fn purge_folder(folder: &Path) -> Outcome {
    stored_files::purge(folder)?;
    let shown = folder.display();
    if folder.exists() {
        Ok(format!("deleted canary's files in {shown}, and left the rest"))
    } else {
        Ok(format!("deleted {shown}"))
    }
}
