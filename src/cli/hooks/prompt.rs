use std::io::stdin;
use std::path::Path;

use super::Context;
use super::speech::{self, Workplace};
use crate::fatigue::{Event, Kind};
use crate::frame::Surface;
use crate::sources::bootstrap::usual_histories;
use crate::sources::shell::Report;
use crate::time::UnixTime;
use crate::watcher;

pub fn run(context: &Context, report: &Report) -> String {
    let Context { world, settings, store } = context;
    if report.ran_for.is_none() {
        note_the_history_file(context);
    }
    let mut events = report.events(world.now.unix, &world.zone, last_terminal_input);
    events.extend(settings.reset.then_some(Event { at: world.now, kind: Kind::Reset }));
    let reading = store.report(events).fold.reading(world.now);
    watcher::summon(world, settings, store, true);
    let place = Workplace {
        surface: Surface::Prompt,
        style: settings.style,
        folder: Some(Path::new(".")),
        habits: None,
    };
    let frame = speech::draw(context, &reading, &place);

    let mut output = String::new();
    if report.receipt {
        output += &format!("{}\n", report.started(world.now.unix).unwrap_or_default());
    }
    if report.fresh_row && !frame.is_empty() {
        output += &fresh_row().unwrap_or_default();
    }
    output + &frame
}

/// An rc file may move the history without exporting HISTFILE, and then only the hook can tell.
fn note_the_history_file(Context { world, store, .. }: &Context) {
    let Some(path) = world.filled("HISTFILE").map(Path::new) else { return };
    if path.is_absolute() && !usual_histories(world).iter().any(|usual| usual == path) {
        store.note_history_file(path);
    }
}

/// A terminal's access time moves on input, and stays still during a build.
fn last_terminal_input() -> Option<UnixTime> {
    Some(rustix::fs::fstat(stdin()).ok()?.st_atime)
}

/// A row of spaces wraps only if the cursor was inside a row. Too few would erase the last
/// output, so the width is the terminal's own: bash's COLUMNS can be out of date.
fn fresh_row() -> Option<String> {
    let columns = rustix::termios::tcgetwinsize(stdin()).ok()?.ws_col;
    (columns > 0).then(|| " ".repeat(columns.into()) + "\r\x1b[K")
}
