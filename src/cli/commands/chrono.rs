use anyhow::Result;

use crate::fatigue::{BodyClock, Doubt};
use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::settings::Settings;
use crate::sources::bootstrap;
use crate::store::{HistoryFiles, Store};
use crate::text::escaped;
use crate::time::DAY;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let mut clock = fold.past.body_clock;
    if bootstrap {
        clock = learn_from_records(world, &settings, clock)?;
    }
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}

fn learn_from_records(world: &World, settings: &Settings, known: BodyClock) -> Result<BodyClock> {
    let mut report = String::new();
    let mut activity = Vec::new();
    let store = Store::open(settings, world.now.unix);
    let HistoryFiles(histories) = store.note();
    for source in
        bootstrap::gather(world, histories, world.now.unix - BodyClock::SURVEY_DAYS * DAY + 1)
    {
        let found = match source.times {
            Ok(times) => {
                activity.extend(times.iter().map(|&time| world.zone.stamp(time)));
                format!("{} timestamps in the last four weeks", times.len())
            }
            Err(error) => format!("{error:#}"),
        };
        report += &(escaped(&format!("{}: {found}", source.path.display())) + "\n");
    }

    let surveyed = known.surveyed(&activity, world.now.waking_day());
    if surveyed.rhythm().offset() == Err(Doubt::LittleEvidence) {
        let sources = "timestamped shell history, Claude Code's history and macOS screen time";
        output::print(format!("{report}too little evidence in {sources}; nothing changed\n\n"))?;
        return Ok(known);
    }
    store.save_body_clock(&surveyed)?;
    output::print(report + "\n")?;
    Ok(surveyed)
}
