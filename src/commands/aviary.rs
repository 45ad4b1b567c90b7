use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::json;

use crate::aviary::{Aviary, Request, State, Survey, View, jump, table};
use crate::frame::{Frame, Style, Surface};
use crate::output;
use crate::screen::{Input, Screen};
use crate::settings::Settings;
use crate::store::{Marks, Store};
use crate::world::{Deadline, World};

const SURVEY_EVERY: Duration = Duration::from_secs(2);
/// The use of a processor takes two looks to tell.
const FIRST_SURVEYS_APART: Duration = Duration::from_millis(400);
/// A signal is noticed within this long.
const KEY_PATIENCE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// Print the table and exit
    #[arg(long)]
    once: bool,
    /// Print the sessions as JSON and exit
    #[arg(long)]
    json: bool,
    /// Ring the terminal's bell when a session starts waiting
    #[arg(long)]
    bell: bool,
}

struct Watch<'a> {
    world: &'a World,
    settings: Settings,
    aviary: Aviary,
    surveyed: Duration,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let mut watch = Watch { world, settings, aviary: Aviary::default(), surveyed: Duration::ZERO };
    if !args.once && !args.json {
        return watch.show(args.bell);
    }
    watch.survey();
    std::thread::sleep(FIRST_SURVEYS_APART);
    watch.survey();
    match (&watch.aviary.trouble, &watch.aviary.sessions) {
        (Some(trouble), _) => bail!("{trouble}"),
        (None, sessions) if args.json => output::print_json(&json!({"sessions": sessions})),
        (None, sessions) => {
            let rows = table(&sessions.iter().collect::<Vec<_>>(), watch.now(), world.columns());
            output::print(rows.join("\n") + "\n")
        }
    }
}

impl Watch<'_> {
    fn show(&mut self, bell: bool) -> Result<()> {
        let mut screen = Screen::open("--once and --json work without one")?;
        let mut view = View::default();
        self.survey();
        let mut next_survey = Deadline::after(FIRST_SURVEYS_APART);
        loop {
            if next_survey.has_passed() {
                let before = self.waiting();
                self.survey();
                next_survey = Deadline::after(SURVEY_EVERY);
                if bell && self.waiting().iter().any(|pid| !before.contains(pid)) {
                    output::print("\x07")?;
                }
            }
            screen
                .draw(|size| view.rows(&self.aviary, &self.bird(size.columns), self.now(), size))?;
            let request = match screen.next_input(next_survey.remaining().min(KEY_PATIENCE))? {
                Input::Stop | Input::CtrlC => Some(Request::Quit),
                Input::Key(key) => view.press(key, &self.aviary),
                Input::Nothing => None,
            };
            view.message = match request {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Visit(session)) => {
                    jump(&session).and_then(|()| self.dismiss(&[session.pid])).err()
                }
                Some(Request::Dismiss(pids)) => self.dismiss(&pids).err(),
                None => view.message.take(),
            };
        }
    }

    fn survey(&mut self) {
        let (now, running) = (self.now(), self.world.time_running());
        self.aviary.survey(&Survey {
            store: &Store::new(&self.settings.paths, self.settings.rules, now),
            agents: &self.settings.agents,
            zone: &self.world.zone,
            now,
            real_now: self.world.real_time(),
            seconds_since_the_last: running.saturating_sub(self.surveyed).as_secs_f64().max(0.001),
        });
        self.surveyed = running;
    }

    /// The marks are stored, so that every open aviary drops them.
    fn dismiss(&mut self, pids: &[u32]) -> Result<(), String> {
        let store = Store::new(&self.settings.paths, self.settings.rules, self.now());
        let mut marks: Marks = store.note();
        for session in self
            .aviary
            .sessions
            .iter_mut()
            .filter(|it| it.state == State::Waiting && pids.contains(&it.pid))
        {
            marks.dismissed.extend(session.since.map(|since| (session.pid, since.unix)));
            session.state = State::Idle;
        }
        store.save_note(&marks).map_err(|error| format!("{error:#}"))
    }

    fn waiting(&self) -> Vec<u32> {
        self.aviary
            .sessions
            .iter()
            .filter(|it| it.state == State::Waiting)
            .map(|it| it.pid)
            .collect()
    }

    fn bird(&self, columns: usize) -> String {
        let now = self.world.zone.stamp(self.now());
        let reading = Store::new(&self.settings.paths, self.settings.rules, now.unix)
            .look()
            .fold
            .reading(now);
        Frame {
            reading: &reading,
            style: Style { columns, ..self.settings.style },
            surface: Surface::Report,
            line: None,
        }
        .draw()
    }

    fn now(&self) -> i64 {
        self.world.now.unix + self.world.seconds_running()
    }
}
