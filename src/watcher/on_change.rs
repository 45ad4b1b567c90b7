//! Runs the person's own command once for each change of band, whichever process sees it first.

use std::process::{Command, Stdio};

use anyhow::Result;

use crate::fatigue::{Band, Reading};
use crate::os::World;
use crate::settings::Settings;
use crate::store::{SessionFile, Store};
use crate::time::{MINUTE, UnixTime};

pub fn announce_a_change(world: &World, settings: &Settings, store: &Store) {
    if settings.on_change.is_none() {
        return;
    }
    // Read before the look, or a change that another process has just told would be told backwards.
    let last: Option<(Band, UnixTime)> = store.session_file(SessionFile::Announced);
    let (reading, now) = (store.look().fold.reading(world.now), world.now.unix);
    let is_no_news = |(band, at)| band == reading.band || (1..MINUTE).contains(&(at - now));
    if !last.is_some_and(is_no_news)
        && store.claim(SessionFile::Announced, last, &(reading.band, now))
        && let Some((was, _)) = last
    {
        // There is nobody to tell of a failure.
        let _ = launch(world, &reading, was);
    }
}

/// The launcher leaves at once, so the command is nobody's child and holds nothing of the hook's.
fn launch(world: &World, reading: &Reading, was: Band) -> Result<()> {
    let mut launcher = Command::new(world.executable()?);
    launcher.arg("on-change").env("CANARY_BAND", reading.band.name()).env("CANARY_WAS", was.name());
    launcher.env("CANARY_SCORE", reading.score.to_string());
    launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    Ok(())
}
