//! `canary sync --stdio`: the side that answers.

use std::io::{BufRead, Write, stdin, stdout};

use anyhow::{Result, ensure};

use super::exchange;
use super::link::{GREETING, Link, date_in, fields, number_in};
use super::plan;
use crate::journal::Journal;
use crate::os::World;
use crate::settings;
use crate::time::PLAUSIBLE_TIMES;

/// Answers until the other side hangs up. A fault is told to that side, where the person is.
pub fn serve() -> Result<()> {
    let mut link = Link { reader: stdin().lock(), writer: stdout().lock() };
    link.send(GREETING)?;
    answer_all(&mut link).or_else(|error| link.send(&format!("error {error:#}")))
}

fn answer_all(link: &mut Link<impl BufRead, impl Write>) -> Result<()> {
    let mut since = *PLAUSIBLE_TIMES.end();
    let mut has_taken_lines = false;
    let binary = World::observe().executable()?;
    while let Some(request) = link.next_line()? {
        // A connection may last all day, and must not bring back what an uninstall has deleted.
        ensure!(binary.exists(), "canary has been uninstalled there");
        let world = World::observe();
        let settings = settings::load(&world);
        let journal = Journal::open(&world, &settings);
        match request.split(' ').next() {
            Some("since") => {
                let [theirs] = fields(&request, "since")?;
                since =
                    journal.remembered_from().max(number_in(theirs)?).min(*PLAUSIBLE_TIMES.end());
                if has_taken_lines {
                    has_taken_lines = false;
                    // The next prompt is spared the replay.
                    journal.load();
                }
                let total = plan::total(&exchange::digests(&journal, since)?);
                link.send(&format!("state {since} {total} {}", world.later().unix))?;
            }
            Some("dates") => {
                let digests = exchange::digests(&journal, since)?;
                link.send_list(digests.iter().map(|(date, digest)| format!("{date} {digest}")))?;
            }
            Some("merge") => {
                let date = date_in(fields::<1>(&request, "merge")?[0])?;
                let offered = link.receive_lines(date, since)?;
                let known = exchange::lines_on(&journal, date, since)?;
                let new = plan::lacking(&known, &offered);
                exchange::add_lines(&journal, date, &new)?;
                has_taken_lines |= !new.is_empty();
                link.send(&format!("took {}", new.len()))?;
                link.send_list(plan::lacking(&offered, &known).iter())?;
            }
            // Under a forced command, the line that was meant for `sh` comes here.
            _ => {}
        }
    }
    Ok(())
}
