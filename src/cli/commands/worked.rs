use anyhow::{Result, ensure};

use crate::fatigue::Unseen;
use crate::os::{World, output};
use crate::store::{OpenDay, Store};
use crate::time::{HOUR, MINUTE, Seconds, parse_duration};

pub fn span(text: &str) -> Result<Seconds> {
    let span = parse_duration(text)?;
    ensure!((MINUTE..=12 * HOUR).contains(&span), "it takes from 1m to 12h");
    Ok(span)
}

pub fn run(world: &World, span: Seconds) -> Result<()> {
    let (settings, now) = (super::checked_settings(world)?, world.now);
    let store = Store::open(&settings, now.unix);
    let OpenDay { start, events, unreadable } = store.open_day();
    unreadable.map_or(Ok(()), Err)?;
    let Unseen { touches, is_cut_short } = start.unseen_work(&events, span, now, &world.zone);
    let Some(began) = touches.first().map(|touch| touch.at.clock()) else {
        return output::print(
            "nothing was added: it was all cut short, to leave the last night whole\n",
        );
    };
    let reading = store.report_unless_known(touches).strict()?.reading(now);
    let cut = if is_cut_short { ", cut short to leave the night whole" } else { "" };
    let (band, score) = (reading.band.name(), reading.score);
    output::print(format!("worked from {began} to {}{cut}: {band} at {score}\n", now.clock()))
}
