//! `canary doctor`: checks the installation, and says why the bird is missing.

use std::process::ExitCode;

use anyhow::Result;

use crate::os::{World, output};
use crate::settings;
use crate::setup::doctor::{self, Check, Report};
use crate::store::Store;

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
    let store = Store::open(world, &settings);
    let mut ignored = args.ignore.clone();
    for line in doctor::ignored_in(&settings.paths.folder.join("doctor-ignore")) {
        ignored.extend(line.inspect_err(|error| output::warn(&format!("{error:#}"))));
    }
    let report = Report::new(doctor::examine(world, &settings, &store), &store.note(), &ignored);
    // A folder that cannot take this is a finding already.
    let _ = store.save_note(&report.findings_seen());
    if args.json { output::print_json(&report) } else { output::print(report.text()) }?;
    Ok(report.exit_status(args.fail_on_findings).into())
}
