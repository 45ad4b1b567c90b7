//! `canary doctor`: checks the installation, and says why the bird is missing.

use std::process::ExitCode;

use anyhow::Result;

use crate::cli::open_journal;
use crate::doctor::{self, Check, Report};
use crate::os::{World, output};
use crate::settings;

#[derive(clap::Args)]
pub struct Args {
    /// Mute a check's finding, as a line in ~/.canary/doctor-ignore does
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    ignore: Vec<Check>,
    /// Exit with 2 if there is a new finding. A check that could not run always gives 1
    #[arg(long)]
    fail_on_findings: bool,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    let settings = settings::load(world);
    let journal = open_journal(world, &settings);
    let mut ignored = args.ignore.clone();
    for line in doctor::ignored_in(&journal.state.path_of(&doctor::IGNORED)) {
        match line {
            Ok(check) => ignored.push(check),
            Err(error) => output::warn(&format!("{error:#}")),
        }
    }
    let findings_seen = doctor::FINDINGS_SEEN.of(journal.state);
    let report = Report::new(
        doctor::examine(world, &settings, &journal),
        &findings_seen.read().unwrap_or_default(),
        &ignored,
    );
    if settings.paths.folder.exists() {
        // A folder that cannot take this is a finding already.
        let _ = findings_seen.save_if_changed(&report.findings_seen());
    }
    if args.json {
        output::print_json(&report)?;
    } else {
        output::print(report.text())?;
    }
    Ok(report.exit_status(args.fail_on_findings).into())
}
