//! `canary sync --stdio`: the side that answers.

use std::io::{self, StdinLock, StdoutLock, stdin, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::introduction::{self, Hello, Introduction, event_hashes};
use super::lines::Layer;
use super::link::{FAULT, GREETING, Link, NONSENSE};
use super::machine::{DesktopCheck, ThisMachine};
use super::offer::{Offer, Sieve};
use super::plan;
use crate::journal::Journal;
use crate::os::World;
use crate::settings;
use crate::time::{Day, PLAUSIBLE_TIMES, UnixTime};

/// A hash of all that a side offers in each layer, from the first time that both sides remember.
#[derive(Serialize, Deserialize)]
pub struct Totals {
    pub since: UnixTime,
    work: u64,
    input: u64,
}

impl Totals {
    pub fn of(&self, layer: Layer) -> u64 {
        match layer {
            Layer::Work => self.work,
            Layer::Input => self.input,
        }
    }
}

struct Server {
    link: Link<StdinLock<'static>, StdoutLock<'static>>,
    binary: PathBuf,
    has_desktop: DesktopCheck,
    /// The other side has said hello, and has yet to go ahead.
    is_on_trial: bool,
    since: UnixTime,
    offer: Offer,
    has_taken_lines: bool,
}

/// Answers until the other side hangs up. A fault is told to that side, where the person is.
pub fn serve(has_desktop: DesktopCheck) -> Result<()> {
    let mut server = Server {
        link: Link { reader: stdin().lock(), writer: stdout().lock() },
        binary: World::observe().executable()?,
        has_desktop,
        is_on_trial: false,
        since: *PLAUSIBLE_TIMES.end(),
        offer: Offer::default(),
        has_taken_lines: false,
    };
    // The login may have left a line unfinished.
    server.link.send(&format!("\n{GREETING}"))?;
    if let Err(error) = server.answer_all() {
        server.link.send(&format!("{FAULT}{error:#}"))?;
        // The other side may be in the middle of a list, and reads on only once that is sent.
        io::copy(&mut server.link.reader, &mut io::sink())?;
    }
    Ok(())
}

impl Server {
    fn answer_all(&mut self) -> Result<()> {
        while let Some(request) = self.link.next_line()? {
            let world = World::observe();
            let settings = settings::load(&world);
            let journal = Journal::open(&world, &settings);
            let machine = ThisMachine {
                world: &world,
                settings: &settings,
                journal: &journal,
                has_desktop: self.has_desktop,
            };
            self.check_still_installed(machine)?;
            match request.trim_end().split_once(' ').unwrap_or_default() {
                ("hello", hello) => self.introduce(&value_in(hello)?, machine),
                ("join", id) => self.join(value_in(id)?, machine),
                ("since", time) => self.send_totals(value_in(time)?, machine),
                ("dates", layer) => self.link.send_digests(self.offer.digests(layer_named(layer)?)),
                ("events", date) => self.send_events(date, machine),
                ("merge", layer) => self.merge(layer_named(layer)?, machine),
                // Under a forced command, the line that was meant for `sh` comes here.
                _ => Ok(()),
            }?;
        }
        Ok(())
    }

    /// A connection may last all day, and must not bring back what an uninstall has deleted.
    fn check_still_installed(&self, machine: ThisMachine) -> Result<()> {
        ensure!(self.binary.exists(), "canary has been uninstalled there");
        introduction::check_state_folder(machine)
    }

    fn introduce(&mut self, hello: &Hello, machine: ThisMachine) -> Result<()> {
        self.is_on_trial = true;
        self.link.send_value("introduction", &Introduction::of(machine, hello)?)
    }

    fn join(&mut self, their_id: u64, machine: ThisMachine) -> Result<()> {
        self.is_on_trial = false;
        introduction::remember(their_id, machine.journal.state)?;
        machine.prepare()
    }

    fn send_totals(&mut self, their_since: UnixTime, machine: ThisMachine) -> Result<()> {
        self.since = machine.journal.remembered_from().max(their_since).min(*PLAUSIBLE_TIMES.end());
        if std::mem::take(&mut self.has_taken_lines) {
            // The next prompt is spared the replay.
            machine.journal.load();
        }
        let offer = if self.is_on_trial { Offer::on_trial } else { Offer::of };
        self.offer = offer(machine, self.since)?;
        let [work, input] = Layer::IN_ORDER.map(|layer| plan::total(self.offer.digests(layer)));
        self.link.send_value("totals", &Totals { since: self.since, work, input })
    }

    fn send_events(&mut self, date: &str, machine: ThisMachine) -> Result<()> {
        let lines = machine.lines_on(Day::from_date(date).context(NONSENSE)?, self.since)?;
        self.link.send_list(event_hashes(&lines).iter())
    }

    fn merge(&mut self, layer: Layer, machine: ThisMachine) -> Result<()> {
        let dates = self.link.receive_dated(Day::from_date)?;
        let sieve = Sieve::new(layer, &dates, machine)?;
        for date in dates {
            let offered = self.link.receive_lines(date, self.since)?;
            self.check_still_installed(machine)?;
            let held = machine.lines_on(date, self.since)?;
            let taken = machine.take(date, &held, &offered)?;
            self.has_taken_lines |= taken.lines > 0;
            self.link.send_value("took", &taken)?;
            self.link.send_list(plan::lacking(&offered, &sieve.pick(&held)).iter())?;
        }
        Ok(())
    }
}

fn value_in<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).ok().context(NONSENSE)
}

fn layer_named(name: &str) -> Result<Layer> {
    Layer::IN_ORDER.into_iter().find(|layer| layer.name() == name).context(NONSENSE)
}
