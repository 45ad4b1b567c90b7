//! Surveys the sessions again and again, and does what the keys ask.

use std::time::Duration;

use anyhow::{Error, Result};

use super::jump::jump;
use super::session::Session;
use super::survey::{Aviary, Survey};
use super::view::{Request, View};
use crate::frame::{Frame, Style, Surface};
use crate::os::processes::{self, Owner};
use crate::os::{Deadline, World, output};
use crate::settings::Settings;
use crate::sources::agents;
use crate::store::Store;
use crate::time::Stamp;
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
    surveyed: Duration,
}

impl<'a> Watch<'a> {
    pub fn new(world: &'a World, settings: &'a Settings) -> Self {
        Self { world, settings, aviary: Aviary::default(), surveyed: Duration::ZERO }
    }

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
            let now = self.world.later();
            let bird = |columns| self.bird(now, columns);
            screen.draw(|size| view.rows(&self.aviary, &bird(size.columns), now.unix, size))?;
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
        let now = self.world.later();
        let running = self.world.time_running();
        let survey = Survey {
            store: &Store::open_at(self.world, self.settings, now.unix),
            agents: &self.settings.agents.clone().unwrap_or_else(agents::names),
            zone: &self.world.zone,
            now,
            real_now: self.world.real_time(),
            seconds_since_the_last: running.saturating_sub(self.surveyed).as_secs_f64().max(0.001),
        };
        self.aviary.survey(processes::read(Owner::Own), &survey);
        self.surveyed = running;
    }

    fn dismiss(&mut self, pids: &[u32]) -> Result<()> {
        self.aviary
            .dismiss(pids, &Store::open_at(self.world, self.settings, self.world.later().unix))
    }

    fn bird(&self, now: Stamp, columns: usize) -> String {
        let reading =
            Store::open_at(self.world, self.settings, now.unix).load_for_a_hook().reading();
        Frame::silent(&reading, Style { columns, ..self.settings.style }, Surface::Report).draw()
    }
}
