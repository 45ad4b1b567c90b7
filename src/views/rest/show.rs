//! Keeps the scene in step with the clock and the bird, in a terminal or for a recording.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::lettering::letter;
use super::scene::Scene;
use crate::fatigue::Reading;
use crate::journal::{CurrentState, Journal};
use crate::os::{Deadline, World};
use crate::settings::Settings;
use crate::text::Size;
use crate::time::{MINUTE, Seconds, Stamp, span_at_most};
use crate::views::film::Still;
use crate::views::screen::{Input, Screen};

const FRAMES_A_SECOND: Seconds = 12;
const FRAME_TIME: Duration = Duration::from_millis(1000 / FRAMES_A_SECOND as u64);
/// The keystroke that opened the screen, and its repeats, must not close it.
const FRAMES_BEFORE_KEYS_COUNT: u32 = 10;
const RECORDING_SIZE: Size = Size { columns: 80, rows: 24 };
const RECORDING_SECONDS: Seconds = 10;
const MAX_RECORDING_SECONDS: Seconds = 10 * MINUTE;

pub struct Plan {
    pub seed: u64,
    pub birds: usize,
    pub hawks: usize,
    pub words: Option<Words>,
    pub lasting: Option<Seconds>,
}

/// What the flock forms.
pub enum Words {
    These(String),
    Time,
}

pub struct Show<'a> {
    world: &'a World,
    settings: &'a Settings,
    plan: Plan,
    scene: Scene,
    /// The reading at the latest frame.
    pub reading: Reading,
    outlook: String,
}

impl<'a> Show<'a> {
    pub fn new(world: &'a World, settings: &'a Settings, plan: Plan) -> Self {
        let (reading, outlook) = read_bird(world, settings, world.now);
        let scene = Scene::new(plan.seed, plan.birds, plan.hawks, &reading, settings.style);
        Self { world, settings, plan, scene, reading, outlook }
    }

    /// Plays in the terminal, and returns whether a key ended it.
    pub fn play(&mut self) -> Result<bool> {
        let mut screen = Screen::open("--record FILE works without one")?;
        self.check_words(screen.size()?)?;
        let mut quiet_frames = 0;
        loop {
            let next_frame = Deadline::after(FRAME_TIME);
            let now = self.world.later();
            screen.draw(|size| self.frame(size, now))?;
            if self.plan.lasting.is_some_and(|lasting| now.unix - self.world.now.unix >= lasting) {
                return Ok(false);
            }
            match screen.next_input(next_frame.remaining()) {
                Input::Stop => return Ok(false),
                Input::CtrlC => return Ok(true),
                Input::Key(_) if quiet_frames >= FRAMES_BEFORE_KEYS_COUNT => return Ok(true),
                Input::Key(_) => {}
                Input::Nothing => quiet_frames += 1,
            }
        }
    }

    pub fn film(&mut self) -> Result<Vec<Still>> {
        self.check_words(RECORDING_SIZE)?;
        let seconds = self.plan.lasting.unwrap_or(RECORDING_SECONDS);
        ensure!(
            (1..=MAX_RECORDING_SECONDS).contains(&seconds),
            "a recording lasts from 1s to 10m; change --for"
        );
        let World { now, zone, .. } = self.world;
        let mut stills = Vec::new();
        for index in 0..seconds * FRAMES_A_SECOND {
            let at = zone.stamp(now.unix + index / FRAMES_A_SECOND);
            stills.push(Still { rows: self.frame(RECORDING_SIZE, at), lasts: FRAME_TIME });
        }
        Ok(stills)
    }

    fn frame(&mut self, size: Size, now: Stamp) -> Vec<String> {
        if self.reading.at != now {
            (self.reading, self.outlook) = read_bird(self.world, self.settings, now);
        }
        let words = self.words();
        self.scene.frame(size, &self.reading, &self.outlook, words.as_deref())
    }

    fn words(&self) -> Option<String> {
        Some(match self.plan.words.as_ref()? {
            Words::These(text) => text.clone(),
            Words::Time => self.reading.at.clock(),
        })
    }

    /// Fails if there are words that the flock cannot form on a screen of this size.
    fn check_words(&self, size: Size) -> Result<()> {
        if let Some(words) = self.words() {
            letter(&words, size)?;
        }
        Ok(())
    }
}

/// Takes a reading, and says how long it is until the next band.
fn read_bird(world: &World, settings: &Settings, now: Stamp) -> (Reading, String) {
    let CurrentState { fold, now, zone, .. } =
        Journal::open_at(world, settings, now.unix).load_for_hook();
    let reading = fold.reading(now);
    let outlook = fold
        .next_lower_band(&reading, &zone)
        .map(|(band, at)| format!("{} in {}", band.name(), span_at_most(at.unix - now.unix)));
    (reading, outlook.unwrap_or_default())
}
