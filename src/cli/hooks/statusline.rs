//! `canary statusline`: reads an agent's payload, and draws the bird in its status line.

use std::time::Duration;

use super::agent::{Caller, Intake};
use super::speech::{self, Surroundings};
use super::{Context, agent};
use crate::agents::PayloadBody;
use crate::frame::{Frame, Surface};
use crate::watcher;

const READING_TIME: Duration = Duration::from_millis(150);

pub fn run(context: &Context) -> String {
    draw(context, PayloadBody::from_stdin(context.world, None))
}

pub fn draw(context: &Context, body: Option<PayloadBody>) -> String {
    let Context { world, settings, journal } = context;
    let sent = body.and_then(|body| Some((body.agent, body.payload?)));
    let surface = Surface::StatusLine { has_payload: sent.is_some() };
    let folder = sent.as_ref().and_then(|(_, payload)| payload.folder.clone());
    let columns = sent.as_ref().and_then(|(_, payload)| payload.columns);
    let Intake { session, unstored, .. } = match sent {
        Some((agent, payload)) => {
            agent::take_in(context, agent, payload, READING_TIME, Caller::StatusLine)
        }
        None => Intake::default(),
    };
    let reading = journal.report(unstored).reading();
    watcher::autostart::without_prompt(world, settings, journal, reading.present_since.is_some());
    let frame = Frame::silent(&reading, settings.style_at(columns.unwrap_or(0)), surface);
    let surroundings =
        Surroundings { folder: folder.as_deref(), trigger_stats: session.trigger_stats() };
    Frame { line: speech::line(context, &frame, &surroundings).as_deref(), ..frame }.draw()
}
