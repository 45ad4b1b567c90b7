use anyhow::Result;
use serde::Serialize;

use crate::fatigue::{Band, Reading, Score, Terms, Trend};
use crate::frame::{Frame, Surface};
use crate::output;
use crate::time::Seconds;
use crate::world::World;

pub fn run(world: &World, json: bool) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let reading = fold.reading(world.now);
    if json {
        return output::print_json(&Status::of(&reading));
    }
    output::print(
        Frame { reading: &reading, style: settings.style, surface: Surface::Report, line: None }
            .draw(),
    )
}

#[derive(Serialize)]
struct Status {
    as_of: String,
    band: Band,
    kss: u8,
    score: Score,
    nights: u32,
    trend: Trend,
    resting: bool,
    idle_seconds: Seconds,
    terms: TermsAndDebt,
    today: Today,
}

#[derive(Serialize)]
struct TermsAndDebt {
    #[serde(flatten)]
    terms: Terms,
    debt: Score,
}

#[derive(Serialize)]
struct Today {
    active_minutes: u32,
    commands: u32,
    turns: u32,
    errors: u32,
    reps: u32,
    peak: Score,
}

impl Status {
    fn of(reading: &Reading) -> Self {
        Self {
            as_of: reading.at.to_datetime().to_rfc3339(),
            band: reading.band,
            kss: reading.band.kss(),
            score: reading.score,
            nights: reading.nights,
            trend: reading.trend,
            resting: reading.resting,
            idle_seconds: reading.idle_seconds,
            terms: TermsAndDebt { terms: reading.terms, debt: reading.debt },
            today: Today {
                active_minutes: reading.today.active_minutes(),
                commands: reading.today.commands,
                turns: reading.today.turns,
                errors: reading.today.errors,
                reps: reading.today.reps,
                peak: reading.peak,
            },
        }
    }
}
