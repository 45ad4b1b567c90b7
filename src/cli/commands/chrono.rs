//! `canary chrono`: shows the body clock.

use anyhow::Result;

use crate::cli::{hook_start, open_journal};
use crate::frame::draw_body_clock;
use crate::import::Options;
use crate::os::{World, output};

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    if bootstrap {
        let options = Options { hook_start: hook_start::read(&journal)?, ..Options::default() };
        super::import::import_and_report(world, &journal, &options)?;
    }
    let state = journal.load().strict()?;
    let clock = state.fold.days.before(state.reading().day).body_clock();
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
