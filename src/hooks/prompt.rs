use crate::fatigue::{Event, Kind};
use crate::frame::{Frame, Surface};
use crate::settings::Settings;
use crate::shell::Report;
use crate::store::Store;
use crate::time::UnixTime;
use crate::world::World;

pub fn run(world: &World, settings: &Settings, store: &Store, report: &Report) -> String {
    let mut events = report.events(world.now.unix, &world.zone, last_terminal_input);
    events.extend(settings.reset.then_some(Event { at: world.now, kind: Kind::Reset }));
    let reading = store.report(events).fold.reading(world.now);
    let frame = Frame { reading: &reading, style: settings.style, surface: Surface::Prompt }.draw();
    match report.receipt {
        true => format!("{}\n{frame}", report.started(world.now.unix).unwrap_or_default()),
        false => frame,
    }
}

/// A terminal's access time moves on input, and stays still during a build.
fn last_terminal_input() -> Option<UnixTime> {
    Some(rustix::fs::fstat(std::io::stdin()).ok()?.st_atime)
}
