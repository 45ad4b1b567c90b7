//! Surveys the sessions again and again, and does what the keys ask.

use std::time::Duration;

use anyhow::{Error, Result};

use super::jump::jump;
use super::session::Session;
use super::survey::Aviary;
use super::view::{Request, View};
use crate::frame::{Frame, Style, Surface};
use crate::journal::Journal;
use crate::os::processes::{self, Owner};
use crate::os::{Deadline, World, output};
use crate::settings::Settings;
use crate::views::screen::{Input, Screen};

const SURVEY_EVERY: Duration = Duration::from_secs(2);
/// Processor use is measured between two surveys.
const FIRST_SURVEYS_APART: Duration = Duration::from_millis(400);
/// A signal is noticed within this long.
const KEY_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Watch<'a> {
    world: &'a World,
    settings: &'a Settings,
    aviary: Aviary,
}

impl<'a> Watch<'a> {
    pub fn new(world: &'a World, settings: &'a Settings) -> Self {
        Self { world, settings, aviary: Aviary::default() }
    }

    /// Surveys the sessions for a single listing.
    ///
    /// Fails if the process table cannot be read.
    pub fn once(mut self) -> Result<Vec<Session>> {
        self.survey();
        std::thread::sleep(FIRST_SURVEYS_APART);
        self.survey();
        self.aviary.trouble.map(Error::msg).map_or(Ok(self.aviary.sessions), Err)
    }

    pub fn show(mut self, bell: bool) -> Result<()> {
        let mut screen = Screen::open("--once and --json work without one")?;
        let mut view = View::default();
        self.survey();
        let mut next_survey = Deadline::after(FIRST_SURVEYS_APART);
        loop {
            if next_survey.has_passed() {
                let before = self.aviary.waiting();
                self.survey();
                next_survey = Deadline::after(SURVEY_EVERY);
                if bell && self.aviary.waiting().iter().any(|pid| !before.contains(pid)) {
                    output::print("\x07")?;
                }
            }
            let now = self.world.later().unix;
            screen.draw(|size| view.rows(&self.aviary, &self.bird(size.columns), now, size))?;
            let request = match screen.next_input(next_survey.remaining().min(KEY_TIMEOUT)) {
                Input::Stop | Input::CtrlC => Some(Request::Quit),
                Input::Key(key) => view.press(key, &self.aviary),
                Input::Nothing => None,
            };
            let outcome = match request {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Visit(session)) => {
                    jump(&session).and_then(|()| self.dismiss(&[session.pid]))
                }
                Some(Request::Dismiss(pids)) => self.dismiss(&pids),
                None => continue,
            };
            view.message = outcome.err().map(|error| format!("{error:#}"));
        }
    }

    fn survey(&mut self) {
        self.aviary.survey(processes::read(Owner::Own), self.world, self.settings);
    }

    fn dismiss(&mut self, pids: &[u32]) -> Result<()> {
        self.aviary.dismiss(pids, &self.journal())
    }

    fn bird(&self, columns: usize) -> String {
        let reading = self.journal().load_for_hook().reading();
        Frame::silent(&reading, Style { columns, ..self.settings.style }, Surface::Report).draw()
    }

    fn journal(&self) -> Journal<'a> {
        Journal::open_at(self.world, self.settings, self.world.later().unix)
    }
}
