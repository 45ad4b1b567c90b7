//! `canary reset`: starts today's score over.

use anyhow::Result;

use crate::cli::open_journal;
use crate::os::{World, output};

pub fn run(world: &World) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    journal.reset()?;
    output::print(match journal.load().strict()?.reading().debt {
        0 => "reset: the score is 0\n".into(),
        debt => format!("reset: the score is {debt}, all of it debt from earlier days\n"),
    })
}
