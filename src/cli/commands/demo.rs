//! `canary demo`: plays the five bands.

use std::io::{IsTerminal, stdout};
use std::time::Duration;

use anyhow::Result;

use super::sample_line;
use crate::fatigue::{Band, Rules, example_day};
use crate::frame::{Frame, Surface};
use crate::os::{World, output};
use crate::settings::Settings;
use crate::views::film::{self, Still};

/// Each band takes four seconds: the note moves, at three times its real pace, and then a line.
const NOTE_FRAMES: i64 = 5;
const NOTE_TIME: Duration = Duration::from_millis(330);
const LINE_TIME: Duration = Duration::from_millis(2350);

pub fn run(world: &World, only: Option<Band>) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let surface =
        if only.is_some() { Surface::Prompt } else { Surface::StatusLine { has_payload: true } };
    let bands = Band::ALL.into_iter().filter(|&band| only.is_none_or(|only| only == band));
    let acts =
        bands.map(|band| act(world, &settings, band, surface)).collect::<Result<Vec<_>>>()?;

    let is_dumb = world.variable("TERM").is_some_and(|name| name == "dumb");
    if settings.no_animation || is_dumb || !stdout().is_terminal() {
        let spoken: Vec<_> =
            acts.iter().filter_map(|act| Some(act.last()?.rows.join("\n") + "\n")).collect();
        return output::print(spoken.join("\n"));
    }
    film::play(&acts.concat(), world.columns())
}

/// Draws one band's frames, each with how long it is shown.
fn act(world: &World, settings: &Settings, band: Band, surface: Surface) -> Result<Vec<Still>> {
    let style = settings.style.always_shown();
    let at_work = example_day(band, 0);
    let silent = Frame::silent(&at_work, style, surface);
    let line =
        if settings.speech.quiet { None } else { sample_line(world, settings, &silent, None)? };

    let resting = Rules::default().hours.idle_threshold + 1;
    let mut stills = Vec::new();
    for second in 0..NOTE_FRAMES {
        let reading = example_day(band, resting + second);
        stills.push(still(&Frame::silent(&reading, style, surface), NOTE_TIME));
    }
    stills.push(still(&Frame { line: line.as_deref(), ..silent }, LINE_TIME));
    Ok(stills)
}

fn still(frame: &Frame, lasts: Duration) -> Still {
    // Claude Code trims each row, and so would hide the stat row's leading space.
    let trim = if frame.surface == Surface::Prompt { str::trim_end } else { str::trim };
    Still { rows: frame.draw().lines().map(|row| trim(row).into()).collect(), lasts }
}
