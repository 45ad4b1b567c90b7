//! Adds other programs' history to the journal, less what it has already.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::outcome::Reason;
use crate::agents::rewritten_event_id;
use crate::disabled::DisabledSpans;
use crate::fatigue::StoredFact;
use crate::hours::{Action, AgentEventKind, AgentName, Event, Kind, LivedZone, SAME_ACTION};
use crate::journal::Journal;
use crate::replay::Entry;
use crate::time::{Day, MINUTE, Stamp, UnixTime, Zone};

pub struct Importer<'a> {
    journal: &'a Journal<'a>,
    machine_zone: &'a Zone,
    is_dry_run: bool,
    /// The days that are known only by their totals, to which events would add a second time.
    summarised: BTreeSet<Day>,
    disabled: DisabledSpans,
    remembered_from: UnixTime,
    /// For each date in UTC, the signs that showed the person's zone before this import began.
    zones_seen: BTreeMap<Day, Vec<Stamp>>,
}

impl<'a> Importer<'a> {
    pub fn new(journal: &'a Journal, machine_zone: &'a Zone, is_dry_run: bool) -> Result<Self> {
        Ok(Self {
            journal,
            machine_zone,
            is_dry_run,
            summarised: journal
                .files
                .rare_entries(" summary ", summarised_date)?
                .into_iter()
                .collect(),
            disabled: DisabledSpans::read(journal.state),
            remembered_from: journal.remembered_from(),
            zones_seen: BTreeMap::new(),
        })
    }

    /// Says why the journal takes nothing like this event from that time, if it does not.
    pub fn reason_against(&self, event: &Event) -> Option<Reason> {
        if event.at.unix < self.remembered_from {
            return Some(Reason::Forgotten);
        }
        if self.summarised.contains(&event.at.waking_day()) {
            return Some(Reason::Summarised);
        }
        if self.was_disabled_for(event) {
            return Some(Reason::Disabled);
        }
        None
    }

    /// One session's setting holds for all of its agent's, any of which may be a copy of it.
    fn was_disabled_for(&self, event: &Event) -> bool {
        let time = event.at.unix;
        let was_agent_disabled = match event.kind {
            Kind::Session { agent, .. } | Kind::ImportedPrompt(agent) => {
                self.disabled.cover_session_of(agent.as_str(), time)
            }
            _ => false,
        };
        was_agent_disabled || self.disabled.cover_whole_bird(time)
    }

    /// Adds events, each in the zone that its time was lived in. Returns how many were new.
    pub fn add(&mut self, events: Vec<Event>) -> Result<usize> {
        let mut by_date: BTreeMap<Day, Vec<Event>> = BTreeMap::new();
        for event in events {
            by_date.entry(Day::of(event.at.unix)).or_default().push(event);
        }
        let mut count = 0;
        for (date, mut events) in by_date {
            events.sort_unstable();
            let stored = self.stored_around(&events)?;
            keep_new(&mut events, &stored);
            count += events.len();
            if !self.is_dry_run && !events.is_empty() {
                self.place_in_lived_zone(date, &mut events)?;
                self.journal.record(events)?;
            }
        }
        Ok(count)
    }

    /// Reads the stored events that could be copies of these, which are in order.
    fn stored_around(&self, events: &[Event]) -> Result<Vec<Event>> {
        let first = Day::of(events[0].at.unix - MINUTE);
        let last = Day::of(events[events.len() - 1].at.unix + MINUTE);
        let mut stored = Vec::new();
        for date in first.through(last) {
            stored.extend(self.journal.files.read(date)?.iter().filter_map(Entry::event));
        }
        Ok(stored)
    }

    fn place_in_lived_zone(&mut self, date: Day, events: &mut [Event]) -> Result<()> {
        let mut known = Vec::new();
        for neighbour in date.plus(-1).through(date.next()) {
            if !self.zones_seen.contains_key(&neighbour) {
                let seen = zones_seen_in(&self.journal.files.read(neighbour)?);
                self.zones_seen.insert(neighbour, seen);
            }
            known.extend(&self.zones_seen[&neighbour]);
        }
        let zone = LivedZone::new(self.machine_zone, known);
        for event in events {
            event.at = zone.stamp(event.at.unix);
        }
        Ok(())
    }
}

fn summarised_date(entry: Entry) -> Option<Day> {
    let Entry::StoredFact(_, fact) = entry else { return None };
    let StoredFact::Summary(day) = *fact else { return None };
    Some(day.date)
}

/// Gives the first and the last sign of each stay in one zone. A history's entry shows no zone.
fn zones_seen_in(entries: &[Entry]) -> Vec<Stamp> {
    let events = entries.iter().filter_map(Entry::event);
    let mut signs: Vec<Stamp> = events
        .filter(|event| !event.is_remote() && !event.kind.is_imported() && event.kind != Kind::Here)
        .map(|event| event.at)
        .collect();
    signs.sort_unstable();
    let stays = signs.chunk_by(|a, b| a.utc_offset == b.utc_offset);
    stays.flat_map(|stay| [stay[0], stay[stay.len() - 1]]).collect()
}

fn keep_new(events: &mut Vec<Event>, stored: &[Event]) {
    let mut known = KnownEvents::default();
    for event in stored {
        known.insert(event);
    }
    drop_shifted_copies(events, stored);
    drop_rewritten_copies(events, stored);
    drop_turns_listed_earlier(events, stored);
    events.retain(|event| known.insert(event));
}

#[derive(Default)]
struct KnownEvents {
    events: BTreeSet<(UnixTime, Kind)>,
    actions: BTreeSet<(Action, UnixTime)>,
}

impl KnownEvents {
    /// Adds an event, unless it is a copy of a known one. Returns whether it was new.
    fn insert(&mut self, event: &Event) -> bool {
        let time = event.at.unix;
        if let Some(action) = event.kind.action() {
            let near = (action, time - SAME_ACTION)..=(action, time + SAME_ACTION);
            if event.kind.is_imported() && self.actions.range(near).next().is_some() {
                return false;
            }
            self.actions.insert((action, time));
        }
        self.events.insert((time, without_session(event.kind)))
    }
}

/// Drops the events that were seen live at a slightly different time.
///
/// Some histories date an action further from the live record than `hours` allows for. bash dates
/// a command of several lines at its first, and an agent dates a queued prompt when it takes it up.
fn drop_shifted_copies(events: &mut Vec<Event>, stored: &[Event]) {
    let listed: BTreeSet<UnixTime> = events.iter().map(|event| event.at.unix).collect();
    let mut seen_live = BTreeSet::new();
    for &Event { at: Stamp { unix: time, .. }, kind, .. } in stored {
        let is_listed = listed.range(time - SAME_ACTION..=time + SAME_ACTION).next().is_some();
        match kind {
            // A live command that is listed at its own time is matched, so its neighbours are real.
            Kind::Command { length, .. } | Kind::LateLength { length, .. } if !is_listed => {
                seen_live.insert((Kind::ImportedCommand(length), time));
            }
            // Any event of that agent shows that its session was being read live, prompts and all.
            Kind::Session { agent, .. } => {
                seen_live.insert((Kind::ImportedPrompt(agent), time));
            }
            _ => {}
        }
    }
    events.retain(|&Event { at, kind, .. }| {
        seen_live.range((kind, at.unix - MINUTE)..=(kind, at.unix + MINUTE)).next().is_none()
    });
}

/// Keeps one form of what was read both before and after its agent rewrote the transcript: the one
/// that is stored, or else the original.
fn drop_rewritten_copies(events: &mut Vec<Event>, stored: &[Event]) {
    let stored_rewritten: BTreeSet<_> =
        stored.iter().filter(|event| is_rewritten(event)).filter_map(deed_of).collect();
    events.retain(|event| deed_of(event).is_none_or(|deed| !stored_rewritten.contains(&deed)));

    let all = stored.iter().chain(events.iter());
    let originals: BTreeSet<_> =
        all.filter(|event| !is_rewritten(event)).filter_map(deed_of).collect();
    events.retain(|event| {
        !is_rewritten(event) || deed_of(event).is_none_or(|deed| !originals.contains(&deed))
    });
}

fn is_rewritten(event: &Event) -> bool {
    let Kind::Session { act, id, .. } = event.kind else { return false };
    id == rewritten_event_id(event.at.unix, act)
}

/// Gives what a session's event says, less its id, which a rewrite changes, and its session, which
/// may have been named for the transcript's path.
fn deed_of(event: &Event) -> Option<(UnixTime, AgentName, AgentEventKind)> {
    let Kind::Session { act, agent, .. } = event.kind else { return None };
    Some((event.at.unix, agent, act))
}

/// Drops the turns that the journal already has from an agent's list of prompts. That list dates a
/// queued prompt when it was typed, and a transcript when it was taken up.
fn drop_turns_listed_earlier(events: &mut Vec<Event>, stored: &[Event]) {
    let mut listed = BTreeSet::new();
    for event in stored {
        if let Kind::ImportedPrompt(agent) = event.kind {
            listed.insert((agent, event.at.unix));
        }
    }
    let turns: BTreeSet<_> = events.iter().filter_map(agent_and_time_of_turn).collect();
    // Each listed prompt stands for one turn, so those at the same time pair off first.
    let mut copies = BTreeSet::new();
    for longest_wait in [SAME_ACTION, MINUTE] {
        for &(agent, time) in &turns {
            let mut near = listed.range((agent, time - longest_wait)..=(agent, time + SAME_ACTION));
            if let Some(&prompt) = near.next()
                && copies.insert((agent, time))
            {
                listed.remove(&prompt);
            }
        }
    }
    events.retain(|event| agent_and_time_of_turn(event).is_none_or(|turn| !copies.contains(&turn)));
}

fn agent_and_time_of_turn(event: &Event) -> Option<(AgentName, UnixTime)> {
    let Kind::Session { act: AgentEventKind::Turn, agent, .. } = event.kind else { return None };
    Some((agent, event.at.unix))
}

/// Blanks an event's session, since a transcript that has been moved or copied is another session
/// with the same events.
fn without_session(mut kind: Kind) -> Kind {
    if let Kind::Session { session, .. } = &mut kind {
        session.0 = 0;
    }
    kind
}
