//! The requests of one sync, from the side that begins it. `server.rs` answers them.

use std::collections::BTreeSet;
use std::io::{BufReader, Read, Take};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::MOST_PASSES;
use super::introduction::{Hello, Introduction, event_hashes};
use super::lines::Layer;
use super::link::Link;
use super::machine::ThisMachine;
use super::offer::{Offer, Sieve};
use super::plan::{self, Digests};
use super::server::Totals;
use super::traffic::Traffic;
use super::transport::Transport;
use crate::hash::hash;
use crate::os::Deadline;
use crate::state::{DeletedBy, StateFile};
use crate::time::{Day, PLAUSIBLE_TIMES, UnixTime};

/// For each peer and layer, the differences that are there to stay.
pub const LASTING_DIFFERENCES: StateFile<Differences> =
    StateFile::keyed("local/synced", DeletedBy::Forget);

const ANSWER_TIME: Duration = Duration::from_secs(20);
/// A longer or larger sync stops, and the next goes on from there.
const SYNC_TIME: Duration = Duration::from_secs(20 * 60);
const SYNC_BYTES: u64 = 1 << 30;

/// Two sides offer different lines for good if their settings differ, or if one was disabled. These
/// are hashes of the pairs of digests for which an exchange has moved nothing.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    total: u64,
    dates: BTreeSet<u64>,
}

pub struct Round<'a> {
    machine: ThisMachine<'a>,
    transport: &'a Transport,
    link: Link<BufReader<Take<&'a Transport>>, &'a Transport>,
    end: Deadline,
}

/// What the two sides offer, from the first time that both remember.
struct Comparison {
    since: UnixTime,
    ours: Offer,
    theirs: Totals,
}

impl<'a> Round<'a> {
    pub fn begin(transport: &'a Transport, machine: ThisMachine<'a>) -> Self {
        let link = Link { reader: BufReader::new(transport.take(SYNC_BYTES)), writer: transport };
        Self { machine, transport, link, end: Deadline::after(SYNC_TIME) }
    }

    pub fn introduce(&mut self, hello: &Hello) -> Result<Introduction> {
        self.allow_time_to_answer();
        self.link.send_value("hello", hello)?;
        self.link.receive_value("introduction")
    }

    /// Says whether the two journals share an event. The other side learns only which dates are
    /// asked about.
    pub fn has_event_in_common(&mut self) -> Result<bool> {
        let Comparison { since, ours, .. } = self.compare(Offer::on_trial)?;
        let theirs = self.ask_digests(Layer::Work)?;
        for &date in ours.digests(Layer::Work).keys().rev().filter(|date| theirs.contains_key(date))
        {
            let own = event_hashes(&self.machine.lines_on(date, since)?);
            self.allow_time_to_answer();
            self.link.send(&format!("events {date}"))?;
            let list = self.link.receive_list()?;
            if list.lines().filter_map(|row| row.parse().ok()).any(|event| own.contains(&event)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells the other side that the sync goes ahead.
    pub fn join(&mut self, own_id: u64) -> Result<()> {
        self.allow_time_to_answer();
        self.link.send_value("join", &own_id)
    }

    /// Exchanges lines until neither side has any more for the other. Input waits for a pass in
    /// which no other line has moved, and what comes in can bring more of it near to work.
    pub fn exchange(&mut self, their_id: u64, traffic: &mut Traffic) -> Result<()> {
        for _ in 0..MOST_PASSES {
            let before = traffic.lines();
            let comparison = self.compare(Offer::of)?;
            for layer in Layer::IN_ORDER {
                if traffic.lines() == before {
                    self.exchange_layer(layer, &comparison, their_id, traffic)?;
                }
            }
            if traffic.lines() == before {
                return Ok(());
            }
        }
        bail!("there is always more to exchange; sync again to go on")
    }

    fn compare(&mut self, offer: fn(ThisMachine, UnixTime) -> Result<Offer>) -> Result<Comparison> {
        let own_since = self.machine.journal.remembered_from();
        self.allow_time_to_answer();
        self.link.send_value("since", &own_since)?;
        // Both sides go through their files at the same time.
        let own = offer(self.machine, own_since)?;
        self.allow_time_to_answer();
        let theirs: Totals = self.link.receive_value("totals")?;
        let since = own_since.max(theirs.since).min(*PLAUSIBLE_TIMES.end());
        let ours = if since == own_since { own } else { offer(self.machine, since)? };
        Ok(Comparison { since, ours, theirs })
    }

    fn exchange_layer(
        &mut self,
        layer: Layer,
        comparison: &Comparison,
        their_id: u64,
        traffic: &mut Traffic,
    ) -> Result<()> {
        let ours = comparison.ours.digests(layer);
        let totals = [plan::total(ours), comparison.theirs.of(layer)];
        if totals[0] == totals[1] {
            return Ok(());
        }
        let key = hash(&[&their_id.to_le_bytes(), layer.name().as_bytes()]);
        let file = LASTING_DIFFERENCES.with_key(self.machine.journal.state, key);
        let known = file.read().unwrap_or_default();
        let total = hash(&[&totals[0].to_le_bytes(), &totals[1].to_le_bytes()]);
        if known.total == total {
            return Ok(());
        }

        let theirs = self.ask_digests(layer)?;
        let differing = plan::dates_that_differ(ours, &theirs);
        let mut wanted = differing.clone();
        wanted.retain(|&date| !known.dates.contains(&difference_on(date, ours, &theirs)));
        let before = traffic.lines();
        self.merge(layer, &wanted, comparison.since, traffic)?;
        if traffic.lines() == before {
            let dates = differing.into_iter().map(|date| difference_on(date, ours, &theirs));
            let _ = file.save(&Differences { total, dates: dates.collect() });
        }
        Ok(())
    }

    fn ask_digests(&mut self, layer: Layer) -> Result<Digests> {
        self.allow_time_to_answer();
        self.link.send(&format!("dates {}", layer.name()))?;
        self.link.receive_digests()
    }

    /// Gives each side the offered lines of these dates that it lacks.
    fn merge(
        &mut self,
        layer: Layer,
        dates: &[Day],
        since: UnixTime,
        traffic: &mut Traffic,
    ) -> Result<()> {
        self.allow_time_to_answer();
        self.link.send(&format!("merge {}", layer.name()))?;
        self.link.send_list(dates.iter())?;
        let sieve = Sieve::new(layer, dates, self.machine)?;
        for &date in dates {
            let held = self.machine.lines_on(date, since)?;
            self.allow_time_to_answer();
            self.link.send_list(sieve.pick(&held).iter())?;
            traffic.sent.add(self.link.receive_value("took")?);
            let offered = self.link.receive_lines(date, since)?;
            traffic.received.add(self.machine.take(date, &held, &offered)?);
        }
        Ok(())
    }

    /// Gives the other side a fresh time to answer in, though none past the end of the sync.
    fn allow_time_to_answer(&self) {
        self.transport.deadline.set(Deadline::after(ANSWER_TIME.min(self.end.remaining())));
    }
}

fn difference_on(date: Day, ours: &Digests, theirs: &Digests) -> u64 {
    hash(&[format!("{date} {:?} {:?}", ours.get(&date), theirs.get(&date)).as_bytes()])
}
