//! Which programs are recording from a microphone.

mod macos;
mod pulse;

use std::process::Command;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use super::presence::Connection;
use super::programs::{Classes, Program};
use super::step::Recording;
use crate::os::World;
use crate::os::process::output_briefly;
use crate::time::{MINUTE, UnixTime};

const TIMEOUT: Duration = Duration::from_secs(2);

/// Asks once a minute, on a thread, so that a hung sound system holds up no round.
#[derive(Default)]
pub struct Microphone {
    minute_asked: i64,
    question: Option<JoinHandle<Option<Recording>>>,
}

impl Microphone {
    /// Gives the answer to the last question, if it has come, and asks again if that is due.
    pub fn poll(&mut self, now: UnixTime, classes: &Option<Classes>) -> Option<Recording> {
        let answered = self.question.take_if(|question| question.is_finished());
        if self.question.is_none() && self.take_turn(now) {
            let classes = classes.clone();
            self.question = thread::Builder::new().spawn(move || ask(classes.as_ref())).ok();
        }
        answered?.join().ok()?
    }

    /// Asks Windows in place of the sound system, if that is due.
    pub fn ask_windows(
        &mut self,
        windows: &mut Connection,
        now: UnixTime,
        classes: Option<&Classes>,
    ) -> Option<Recording> {
        if !self.take_turn(now) {
            return None;
        }
        Some(recording_of(&windows.ask_recorders().ok()?, now, classes))
    }

    /// Says whether this minute's question is still to be asked, and notes that it has been.
    fn take_turn(&mut self, now: UnixTime) -> bool {
        std::mem::replace(&mut self.minute_asked, now / MINUTE) != now / MINUTE
    }
}

fn ask(classes: Option<&Classes>) -> Option<Recording> {
    let world = World::observe();
    let names = recorders(&world, classes.is_some()).ok()?;
    Some(recording_of(&names, world.now.unix, classes))
}

/// Reduces the programs that record. Their names go no further than this.
fn recording_of(names: &[String], at: UnixTime, classes: Option<&Classes>) -> Recording {
    let programs =
        names.iter().map(|name| classes.map_or(Program::UNNAMED, |classes| classes.reduce(name)));
    Recording { at, programs: programs.collect() }
}

/// Asks the sound system for the name of each program that records. That runs another program, so a
/// hook never asks. A name is empty if it is unknown, and may be if it is not wanted.
pub fn recorders(world: &World, wants_names: bool) -> Result<Vec<String>> {
    let usual = cfg!(target_os = "macos").then_some("/usr/bin/pmset".into());
    match world.find_on_path("pmset".as_ref()).or(usual) {
        Some(pmset) => macos::recorders(&pmset),
        None => pulse::recorders(world, wants_names),
    }
}

fn output_of(command: &mut Command, name: &str) -> Result<String> {
    output_briefly(command.env("LC_ALL", "C"), TIMEOUT)
        .with_context(|| format!("{name} gives no answer"))
}
