//! `canary undo`: lists the corrections, or takes one back.

use anyhow::{Context, Result};

use crate::cli::correction_report;
use crate::cli::open_journal;
use crate::hours::{Claim, Correction};
use crate::journal::MadeCorrection;
use crate::os::{World, output};
use crate::time::Zone;

const NOTHING_TO_UNDO: &str = "there is no worked, rested or reset to undo";

#[derive(clap::Args)]
pub struct Args {
    /// The correction's number, from --list [default: the latest]
    #[arg(value_name = "N")]
    number: Option<usize>,
    /// List the corrections with their numbers, and take none back
    #[arg(long, conflicts_with = "number")]
    list: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    let state = journal.load().strict()?;
    let corrections = journal.standing_corrections()?;
    if args.list {
        return output::print(list(&corrections, &state.zone));
    }
    let chosen = match args.number {
        None => corrections.last().context(NOTHING_TO_UNDO)?,
        Some(number) => corrections
            .iter()
            .find(|correction| correction.number == number)
            .with_context(|| {
                format!("there is no correction {number} to undo; `canary undo --list` shows them")
            })?,
    };
    let undoing: Vec<_> = chosen
        .lines
        .iter()
        .map(|line| Correction { claim: Claim::Undo, made: world.now.unix, ..*line })
        .collect();
    let effect = correction_report::store_and_describe(&journal, &state, &undoing, &chosen.lines)?;
    let name = correction_report::name(&chosen.lines, &state.zone);
    output::print(format!("took back \"{name}\": {effect}\n"))
}

fn list(corrections: &[MadeCorrection], zone: &Zone) -> String {
    let Some(latest) = corrections.last() else { return format!("{NOTHING_TO_UNDO}\n") };
    let width = latest.number.to_string().len();
    let mut text = String::new();
    let mut last_year = None;
    for MadeCorrection { number, lines } in corrections {
        text += &format!("{number:>width$}  {}", correction_report::name(lines, zone));
        let year = lines[0].at.to_datetime().format(" (%Y)").to_string();
        if last_year.as_ref() != Some(&year) {
            text += &year;
        }
        last_year = Some(year);
        text.push('\n');
    }
    text + "`canary undo N` takes one back.\n"
}
