//! `canary prompt`: records the command that has just run, and draws the bird above the prompt.

use std::io::stdin;
use std::path::Path;

use super::Context;
use super::speech::{self, Surroundings};
use crate::disabled;
use crate::fatigue::{Fold, Reading};
use crate::frame::{Frame, Style, Surface};
use crate::hash::{hash, shortened};
use crate::hours::{Event, Kind};
use crate::import::history_files;
use crate::journal::{CurrentState, Journal};
use crate::settings::PromptMode;
use crate::shells::{LastShown, Reply, Report, is_usual_histfile};
use crate::time::UnixTime;
use crate::voice::may_say_goodbye;
use crate::watcher;

/// Runs the hook. `is_first_use` says that the state folder had seen no command, and may not exist.
pub fn run(context: &Context, report: &Report, is_first_use: bool) -> String {
    let Context { world, settings, journal } = context;
    if report.ran_for.is_none() {
        note_history_file(context);
        disabled::note_enabled(journal.state, None, world.now.unix);
    }
    journal.note_whether_remote();
    let id = shortened(world.unique_number());
    let mut events = report.events(id, world.now.unix, &world.zone, last_terminal_input);
    let interactive_since =
        events.iter().find(|event| is_interactive(event)).map(|event| event.at.unix);
    if settings.reset {
        // The command belongs to the work that the reset ends, so it is recorded first.
        let recorded = journal.record(std::mem::take(&mut events));
        if recorded.is_ok() {
            let _ = journal.reset();
        }
    }
    let CurrentState { fold, now, .. } = journal.report(events);
    let reading = fold.reading(now);
    watcher::autostart::at_prompt(world, settings, journal);

    let in_variable = settings.prompt_mode == PromptMode::Variable;
    let style = Style { compact: settings.style.compact || in_variable, ..settings.style };
    let silent = Frame::silent(&reading, style, Surface::Prompt);
    let line = if report.terminal_not_ready {
        None
    } else {
        line_to_say(context, &silent, &fold, interactive_since)
    };
    let frame = Frame { line: line.as_deref(), ..silent }.draw();
    let is_wanted = match settings.prompt_mode {
        PromptMode::Always => true,
        PromptMode::OnChange => line.is_some() || has_news(report, &reading, &fold, world.now.unix),
        PromptMode::Variable | PromptMode::Off => false,
    };
    let reply = Reply {
        folder: if is_first_use { folder_in_use(journal) } else { Some(folder_key(journal)) },
        now: world.now.unix,
        band: reading.band,
        frame: if is_wanted && !report.terminal_not_ready { &frame } else { "" },
        variable: if in_variable { Some(frame.trim_end()) } else { None },
    };
    reply.to(report)
}

/// Says whether the files that this shell has been using are gone, as after `uninstall --purge`.
/// The shell must not bring them back, and rests until something else does.
pub fn has_lost_folder(Context { journal, .. }: &Context, report: &Report) -> bool {
    report.folder_used() == Some(folder_key(journal)) && !journal.has_files()
}

/// Gives the state folder's key, unless the folder holds nothing that could be lost.
pub fn folder_in_use(journal: &Journal) -> Option<u32> {
    if journal.has_files() { Some(folder_key(journal)) } else { None }
}

/// Hashes the state folder's path, so that a shell which is given another one starts afresh.
fn folder_key(journal: &Journal) -> u32 {
    shortened(hash(&[journal.state.path.as_os_str().as_encoded_bytes()]))
}

fn is_interactive(event: &Event) -> bool {
    matches!(event.kind, Kind::Command { interactive: Some(_), .. })
}

/// Tells whether the band has changed, or a stop or a break has come, since this shell drew the bird.
fn has_news(report: &Report, reading: &Reading, fold: &Fold, now: UnixTime) -> bool {
    let Some(LastShown { band, at }) = report.last_shown() else { return true };
    band != reading.band.name()
        || reading.stop_came_at().is_some_and(|time| at < time)
        || fold.latest_break(now).is_some_and(|began| at <= began)
}

/// Picks the bird's usual line, or else a goodbye if the person has just left an interactive command.
fn line_to_say(
    context: &Context,
    frame: &Frame,
    fold: &Fold,
    interactive_since: Option<UnixTime>,
) -> Option<String> {
    let surroundings = Surroundings { folder: Some(Path::new(".")), trigger_stats: None };
    if let Some(line) = speech::line(context, frame, &surroundings) {
        return Some(line);
    }
    let started = interactive_since?;
    let day_began = fold.today_began(frame.reading.at);
    let would_be_seen = context.settings.prompt_mode != PromptMode::Off;
    if would_be_seen && may_say_goodbye(frame.reading, day_began) {
        speech::goodbye(context, frame, started)
    } else {
        None
    }
}

/// Notes a history file in an unusual place, for a later import. An rc file may move the history
/// without exporting HISTFILE, and then only the hook can tell.
fn note_history_file(Context { world, journal, .. }: &Context) {
    let Some(path) = world.non_empty("HISTFILE").map(Path::new) else { return };
    if path.is_absolute() && !is_usual_histfile(world, path) {
        history_files::note_history_file(journal.state, path);
    }
}

/// Reads the terminal's access time, which moves on input and stays still during a build.
fn last_terminal_input() -> Option<UnixTime> {
    Some(rustix::fs::fstat(stdin()).ok()?.st_atime)
}
