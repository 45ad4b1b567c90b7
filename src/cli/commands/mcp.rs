//! `canary mcp`: the MCP server's loop over standard input and output.

use std::io::{BufRead, Read, stdin};

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::hooks;
use crate::cli::open_journal;
use crate::os::{World, output};
use crate::views::days::{USUAL_WEEKS, Weeks};
use crate::views::mcp::{self, MAX_MESSAGE_BYTES, Question, Service};
use crate::views::why::Explanation;

pub fn run(is_footer: bool) -> Result<()> {
    let service = if is_footer { Service::Footer(&hooks::footer) } else { Service::Tools(&answer) };
    let mut input = stdin().lock();
    loop {
        let mut line = Vec::new();
        if (&mut input).take(MAX_MESSAGE_BYTES + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let reply = if line.len() as u64 > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Some(mcp::too_long())
        } else {
            mcp::reply(&line, service)
        };
        if let Some(reply) = reply {
            output::print(format!("{reply}\n"))?;
        }
    }
}

/// Answers by the clock and the config file as they are, since the server outlives any one look.
fn answer(question: Question) -> Result<Value> {
    let world = World::observe();
    let settings = super::checked_settings(&world)?;
    Ok(match question {
        Question::Why(date) => {
            json!(Explanation::load(&open_journal(&world, &settings), &settings, date)?)
        }
        Question::Weeks => json!(Weeks::load(&open_journal(&world, &settings), USUAL_WEEKS)?),
    })
}
