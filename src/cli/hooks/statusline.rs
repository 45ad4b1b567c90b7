use std::time::Duration;

use super::agent::Intake;
use super::speech::{self, Workplace};
use super::{Context, agent, here};
use crate::frame::{Frame, Surface};
use crate::sources::agents::PayloadBody;
use crate::watcher;

const READING_TIME: Duration = Duration::from_millis(150);

pub fn run(context: &Context) -> String {
    draw(context, PayloadBody::from_stdin(context.world, None))
}

pub fn draw(context: &Context, sent: Option<PayloadBody>) -> String {
    let Context { world, settings, store } = context;
    let sent = sent.and_then(|it| Some((it.agent, it.payload?)));
    let surface = Surface::StatusLine { has_payload: sent.is_some() };
    let (folder, columns) =
        sent.as_ref().map(|(_, it)| (it.folder.clone(), it.columns)).unwrap_or_default();
    let take_in = |(agent, payload)| agent::take_in(context, agent, payload, READING_TIME, false);
    let Intake { cursor, mut unstored, .. } = sent.map(take_in).unwrap_or_default();
    unstored.extend(here::ask_the_desktop(context));
    let reading = store.report(unstored).reading();
    watcher::autostart::in_an_agent(world, settings, store, reading.present_since.is_some());
    let style = columns.map_or(settings.style, |columns| settings.style_at(columns));
    let frame = Frame::silent(&reading, style, surface);
    let place = Workplace { folder: folder.as_deref(), habits: cursor.habits() };
    Frame { line: speech::line(context, &frame, &place).as_deref(), ..frame }.draw()
}
