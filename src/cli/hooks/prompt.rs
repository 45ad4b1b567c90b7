//! `canary prompt`: records the command that has just run, and draws the bird above the prompt.

use std::io::stdin;
use std::path::Path;

use super::Context;
use super::speech::{self, Surroundings};
use crate::disabled;
use crate::fatigue::Fold;
use crate::frame::{Frame, Style, Surface};
use crate::hash::shortened;
use crate::hours::{Event, Kind};
use crate::import::history::usual_histories;
use crate::import::history_files;
use crate::journal::CurrentState;
use crate::settings::PromptMode;
use crate::shells::{LastShown, Reply, Report};
use crate::time::UnixTime;
use crate::voice::may_say_goodbye;
use crate::watcher;

pub fn run(context: &Context, report: &Report) -> String {
    let Context { world, settings, journal } = context;
    if report.ran_for.is_none() {
        note_the_history_file(context);
        disabled::note_enabled(journal.state, None, world.now.unix);
    }
    journal.note_whether_remote();
    let id = shortened(world.unique_number());
    let mut events = report.events(id, world.now.unix, &world.zone, last_terminal_input);
    let was_typed_into =
        |event: &&Event| matches!(event.kind, Kind::Command { interactive: Some(_), .. });
    let interactive_since = events.iter().find(was_typed_into).map(|event| event.at.unix);
    if settings.reset {
        let _ = journal.record(std::mem::take(&mut events)).and_then(|()| journal.reset());
    }
    let CurrentState { fold, now, .. } = journal.report(events);
    let reading = fold.reading(now);
    watcher::autostart::at_a_prompt(world, settings, journal);

    let in_a_variable = settings.prompt_mode == PromptMode::Variable;
    let style = Style { compact: settings.style.compact || in_a_variable, ..settings.style };
    let silent = Frame::silent(&reading, style, Surface::Prompt);
    let line = if report.terminal_not_ready {
        None
    } else {
        line(context, &silent, &fold, interactive_since)
    };
    let frame = Frame { line: line.as_deref(), ..silent }.draw();
    let is_news = |LastShown { band, at }| {
        band != reading.band.name()
            || reading.stop_came_at().is_some_and(|time| at < time)
            || fold.latest_break(world.now.unix).is_some_and(|began| at <= began)
    };
    let is_wanted = match settings.prompt_mode {
        PromptMode::Always => true,
        PromptMode::OnChange => line.is_some() || report.last_shown().is_none_or(is_news),
        PromptMode::Variable | PromptMode::Off => false,
    };
    let reply = Reply {
        now: world.now.unix,
        band: reading.band,
        frame: if is_wanted && !report.terminal_not_ready { &frame } else { "" },
        variable: in_a_variable.then(|| frame.trim_end()),
    };
    reply.to(report)
}

fn line(
    context: &Context,
    frame: &Frame,
    fold: &Fold,
    interactive_since: Option<UnixTime>,
) -> Option<String> {
    let surroundings = Surroundings { folder: Some(Path::new(".")), trigger_stats: None };
    speech::line(context, frame, &surroundings).or_else(|| {
        let started = interactive_since?;
        let day_began = fold.today_began(frame.reading.at);
        let would_be_seen = context.settings.prompt_mode != PromptMode::Off;
        if would_be_seen && may_say_goodbye(frame.reading, day_began) {
            speech::goodbye(context, frame, started)
        } else {
            None
        }
    })
}

/// An rc file may move the history without exporting HISTFILE, and then only the hook can tell.
fn note_the_history_file(Context { world, journal, .. }: &Context) {
    let Some(path) = world.non_empty("HISTFILE").map(Path::new) else { return };
    if path.is_absolute() && !usual_histories(world).iter().any(|usual| usual == path) {
        history_files::note_history_file(journal.state, path);
    }
}

/// A terminal's access time moves on input, and stays still during a build.
fn last_terminal_input() -> Option<UnixTime> {
    Some(rustix::fs::fstat(stdin()).ok()?.st_atime)
}
