//! The side that starts a sync.

use std::io::{BufReader, Read, Take};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::exchange;
use super::link::{BROKE_OFF, GREETING, Link, fields, number_in};
use super::transport::Transport;
use super::{Traffic, plan};
use crate::journal::Journal;
use crate::os::{Deadline, World};
use crate::time::{PLAUSIBLE_TIMES, Seconds, UnixTime};

/// What the other side's `sh` is given to run. A login with no terminal often has a bare PATH.
const START: &str = "PATH=$HOME/.local/bin:$HOME/.cargo/bin:$PATH:/opt/homebrew/bin:/usr/local/bin; \
    echo; canary sync --stdio || echo canary-sync missing; exit";
const HOW_TO_INSTALL: &str = "install canary there as you did here, or on the same kind of machine copy this one to its ~/.local/bin";
const MAX_LINES_BEFORE_GREETING: usize = 200;
const ANSWER_TIME: Duration = Duration::from_secs(20);
const PASSWORD_TIME: Duration = Duration::from_secs(120);
/// A longer or larger sync stops, and the next goes on from there.
const SYNC_TIME: Duration = Duration::from_secs(20 * 60);
const SYNC_BYTES: u64 = 1 << 30;

pub struct Client {
    transport: Transport,
    /// How far the other side's clock is ahead.
    pub clock_difference: Seconds,
}

type Conversation<'a> = Link<BufReader<Take<&'a Transport>>, &'a Transport>;

impl Client {
    pub fn connect(shell: &[String], is_by_hand: bool) -> Result<Self> {
        let may_be_asked = is_by_hand && std::io::IsTerminal::is_terminal(&std::io::stderr());
        let deadline = Deadline::after(if may_be_asked { PASSWORD_TIME } else { ANSWER_TIME });
        let client = Self { transport: Transport::start(shell, deadline)?, clock_difference: 0 };
        client.greet().map_err(|error| client.explained(error))?;
        Ok(client)
    }

    /// Syncs once, and returns the client for the next time. After a failure it is of no more use.
    pub fn sync(mut self, world: &World, journal: &Journal, traffic: &mut Traffic) -> Result<Self> {
        let their_time = self.exchange(journal, traffic).map_err(|error| self.explained(error))?;
        self.clock_difference = their_time - world.later().unix;
        Ok(self)
    }

    fn conversation(&self) -> Conversation<'_> {
        Link { reader: BufReader::new((&self.transport).take(SYNC_BYTES)), writer: &self.transport }
    }

    fn greet(&self) -> Result<()> {
        let mut link = self.conversation();
        link.send(START)?;
        for _ in 0..MAX_LINES_BEFORE_GREETING {
            match link.receive()?.as_str() {
                GREETING => return Ok(()),
                "canary-sync missing" => {
                    bail!("canary is missing or too old there; {HOW_TO_INSTALL}")
                }
                other if other.starts_with("canary-sync ") => {
                    bail!("canary is newer there; upgrade this one")
                }
                _ => {}
            }
        }
        bail!("the other side talks, but not as canary does")
    }

    /// Exchanges the dates that differ, and returns the other side's time as of the end.
    fn exchange(&self, journal: &Journal, traffic: &mut Traffic) -> Result<UnixTime> {
        let end = Deadline::after(SYNC_TIME);
        let mut link = self.conversation();
        self.allow_time_to_answer(&end);
        let own_since = journal.remembered_from();
        link.send(&format!("since {own_since}"))?;
        // Both sides go through their files at the same time.
        let own = exchange::digests(journal, own_since)?;
        self.allow_time_to_answer(&end);
        let state = link.receive()?;
        let [since, total, time] = fields(&state, "state")?;
        let since = plausible(own_since.max(number_in(since)?));
        let their_time = plausible(number_in(time)?);
        let ours = if since == own_since { own } else { exchange::digests(journal, since)? };
        if plan::total(&ours) != number_in::<u64>(total)? {
            self.allow_time_to_answer(&end);
            link.send("dates")?;
            for date in plan::dates_that_differ(&ours, &link.receive_digests()?) {
                self.allow_time_to_answer(&end);
                let known = exchange::lines_on(journal, date, since)?;
                link.send(&format!("merge {date}"))?;
                link.send_list(known.iter())?;
                let [taken] = fields(&link.receive()?, "took")?.map(number_in::<u32>);
                traffic.sent += taken? as usize;
                let offered = link.receive_lines(date, since)?;
                let new = plan::lacking(&known, &offered);
                exchange::add_lines(journal, date, &new)?;
                traffic.received += new.len();
            }
        }
        Ok(their_time + (SYNC_TIME - end.remaining()).as_secs() as Seconds)
    }

    /// Gives the other side a fresh time to answer in, though none past the end of the sync.
    fn allow_time_to_answer(&self, end: &Deadline) {
        self.transport.deadline.set(Deadline::after(ANSWER_TIME.min(end.remaining())));
    }

    /// Hangs up. If the connection broke, what ssh said of it is added to the error.
    fn explained(&self, error: anyhow::Error) -> anyhow::Error {
        match self.transport.hang_up() {
            Some(complaint) if error.to_string() == BROKE_OFF => {
                anyhow!("{BROKE_OFF}: {complaint}")
            }
            _ => error,
        }
    }
}

fn plausible(time: UnixTime) -> UnixTime {
    time.clamp(*PLAUSIBLE_TIMES.start(), *PLAUSIBLE_TIMES.end())
}
