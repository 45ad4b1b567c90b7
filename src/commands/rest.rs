use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::fatigue::{Event, Kind, Reading};
use crate::film::{Format, Still};
use crate::output;
use crate::rest::{FRAMES_A_SECOND, Scene, letter};
use crate::screen::{Input, Screen, Size};
use crate::settings::Settings;
use crate::store::Store;
use crate::time::{MINUTE, Seconds, parse_duration};
use crate::world::{Deadline, World};

const FRAME_TIME: Duration = Duration::from_millis(1000 / FRAMES_A_SECOND as u64);
/// The keystroke that opened the screen, and its repeats, must not close it.
const DEAF_FRAMES: u32 = 10;
const RECORDING_SIZE: Size = Size { columns: 80, rows: 24 };
const RECORDING_SECONDS: Seconds = 10;
const MAX_RECORDING_SECONDS: Seconds = 10 * MINUTE;

#[derive(clap::Args)]
pub struct Args {
    /// Have the flock form these words
    #[arg(long, value_name = "TEXT")]
    say: Option<String>,
    /// Have the flock form the time
    #[arg(long, conflicts_with = "say")]
    clock: bool,
    /// The size of the flock once you have recovered, up to 20,000
    #[arg(long, value_name = "N", default_value_t = 800, value_parser = clap::value_parser!(u16).range(1..=20_000))]
    birds: u16,
    /// Hawks to chase it, up to 20
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=20))]
    hawks: u8,
    /// Fly the same way each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// End by itself after this long, such as 90s or 20m
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    lasting: Option<Seconds>,
    /// Write ten seconds, or --for, to a .cast or .gif file in place of showing it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

struct Rest<'a> {
    world: &'a World,
    settings: &'a Settings,
    args: &'a Args,
    scene: Scene,
    reading: Reading,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = &super::checked_settings(world)?;
    let first = reading_after(world, settings, 0);
    let scene = Scene::new(
        args.seed.unwrap_or(world.seed),
        args.birds.into(),
        args.hawks.into(),
        &first,
        settings.style,
    );
    let mut rest = Rest { world, settings, args, scene, reading: first.clone() };
    if let Some(path) = &args.record {
        return Format::of(path)?.record(&rest.film()?, path);
    }

    let woken = rest.show()?;
    let last = rest.reading;
    if woken && !settings.disabled {
        Store::new(&settings.paths, settings.rules, last.at.unix)
            .report(vec![Event { at: last.at, kind: Kind::Presence }]);
    }
    let seconds = last.at.unix - first.at.unix;
    let [before, after] = [&first, &last].map(|it| format!("{} at {}", it.band.name(), it.score));
    let change = if before == after {
        format!("still {after}")
    } else {
        format!("from {before} to {after}")
    };
    output::print(format!("rested {} min {} s: {change}\n", seconds / MINUTE, seconds % MINUTE))
}

/// As a lock screen it has to open whatever state it finds.
fn reading_after(world: &World, settings: &Settings, seconds: Seconds) -> Reading {
    let now = world.zone.stamp(world.now.unix + seconds);
    Store::new(&settings.paths, settings.rules, now.unix).look().fold.reading(now)
}

impl Rest<'_> {
    /// Says whether a key ended it.
    fn show(&mut self) -> Result<bool> {
        let mut screen = Screen::open("--record FILE works without one")?;
        let mut fits = Ok(());
        screen.draw(|size| {
            fits = self.check_words(size);
            Vec::new()
        })?;
        fits?;
        let mut quiet_frames = 0;
        loop {
            let (next_frame, seconds) = (Deadline::after(FRAME_TIME), self.world.seconds_running());
            screen.draw(|size| self.frame(size, seconds))?;
            if self.args.lasting.is_some_and(|lasting| seconds >= lasting) {
                return Ok(false);
            }
            match screen.next_input(next_frame.remaining())? {
                Input::Stop => return Ok(false),
                Input::Key(_) | Input::CtrlC if quiet_frames >= DEAF_FRAMES => return Ok(true),
                Input::Nothing => quiet_frames += 1,
                _ => {}
            }
        }
    }

    fn film(&mut self) -> Result<Vec<Still>> {
        self.check_words(RECORDING_SIZE)?;
        let seconds = self.args.lasting.unwrap_or(RECORDING_SECONDS);
        anyhow::ensure!(
            (1..=MAX_RECORDING_SECONDS).contains(&seconds),
            "a recording lasts from 1s to 10m; change --for"
        );
        let rate = Seconds::from(FRAMES_A_SECOND);
        Ok((0..seconds * rate)
            .map(|index| Still {
                rows: self.frame(RECORDING_SIZE, index / rate),
                lasts: FRAME_TIME,
            })
            .collect())
    }

    fn frame(&mut self, size: Size, seconds: Seconds) -> Vec<String> {
        if self.reading.at.unix != self.world.now.unix + seconds {
            self.reading = reading_after(self.world, self.settings, seconds);
        }
        let words = self.words();
        self.scene.frame(size, &self.reading, words.as_deref())
    }

    fn words(&self) -> Option<String> {
        self.args.say.clone().or_else(|| self.args.clock.then(|| self.reading.at.clock()))
    }

    fn check_words(&self, size: Size) -> Result<()> {
        self.words().map(|words| letter(&words, size)).transpose().map(drop)
    }
}
