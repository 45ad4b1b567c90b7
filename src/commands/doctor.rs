use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::doctor::{self, CHECKS, Report};
use crate::settings::Settings;
use crate::store::Store;
use crate::text::{meaningful_lines, suggestion, unquoted};
use crate::world::World;
use crate::{files, output};

#[derive(clap::Args)]
pub struct Args {
    /// Mute a check's finding, as a line in ~/.canary/doctor-ignore does
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = CHECKS)]
    ignore: Vec<String>,
    /// Exit with 2 if there is a new finding. A check that could not run always gives 1
    #[arg(long)]
    fail_on_findings: bool,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    let settings = Settings::load(world);
    let store = Store::new(&settings.paths, settings.rules, world.now.unix);
    let ignored =
        [args.ignore.clone(), ignored_in(&settings.paths.folder.join("doctor-ignore"))].concat();
    let report = Report::new(doctor::examine(world, &settings, &store), &store.note(), &ignored);
    // A folder that cannot take this is a finding already.
    let _ = store.save_note(&report.findings_seen());
    if args.json { output::print_json(&report) } else { output::print(report.text()) }?;
    Ok(report.exit_status(args.fail_on_findings).into())
}

fn ignored_in(path: &Path) -> Vec<String> {
    let text = files::read_text(path).unwrap_or_else(|error| {
        output::warn(&format!("{error:#}"));
        None
    });
    let name = |(number, line): (usize, &str)| {
        let name = unquoted(line.split('#').next().unwrap_or_default().trim()).to_lowercase();
        if !CHECKS.contains(&name.as_str()) {
            output::warn(&format!(
                "{}:{number}: {name} is not a check{}",
                path.display(),
                suggestion(&name, CHECKS)
            ));
        }
        name
    };
    meaningful_lines(&text.unwrap_or_default()).map(name).collect()
}
