//! Adds other programs' history to the journal, less what it has already.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Store;
use super::disabled::DisabledSpans;
use crate::fatigue::{Entry, Event, Kind, SAME_ACTION, StoredFact};
use crate::time::{Day, MINUTE, Stamp, UnixTime};

pub struct Importer<'a> {
    store: &'a Store<'a>,
    is_a_dry_run: bool,
    /// Those that are known only by their totals, to which events would add a second time.
    summarised: BTreeSet<Day>,
    disabled: DisabledSpans,
    remembered_from: UnixTime,
}

impl<'a> Importer<'a> {
    pub fn new(store: &'a Store, is_a_dry_run: bool) -> Result<Self> {
        let date = |entry| match entry {
            Entry::StoredFact(_, fact) => {
                if let StoredFact::Summary(day) = *fact {
                    Some(day.date)
                } else {
                    None
                }
            }
            _ => None,
        };
        Ok(Self {
            store,
            is_a_dry_run,
            summarised: store.journal.rare_entries(" summary ", date)?.into_iter().collect(),
            disabled: store.note(),
            remembered_from: store.remembered_from(),
        })
    }

    /// Returns how many were new.
    pub fn add(&self, events: Vec<Event>) -> Result<usize> {
        let mut by_date: BTreeMap<Day, Vec<Event>> = BTreeMap::new();
        for event in events.into_iter().filter(|event| self.takes(event)) {
            by_date.entry(Day::of(event.at.unix)).or_default().push(event);
        }
        let mut count = 0;
        for (date, mut events) in by_date {
            self.keep_the_new(date, &mut events)?;
            count += events.len();
            if !self.is_a_dry_run {
                self.store.record(events)?;
            }
        }
        Ok(count)
    }

    fn takes(&self, event: &Event) -> bool {
        event.at.unix >= self.remembered_from
            && !self.summarised.contains(&event.at.waking_day())
            && !self.disabled.ever_covered(event.at.unix)
    }

    fn keep_the_new(&self, date: Day, events: &mut Vec<Event>) -> Result<()> {
        let (mut known, mut actions) = (BTreeSet::new(), BTreeSet::new());
        let mut is_new = |event: &Event| {
            let time = event.at.unix;
            if let Some(action) = event.kind.action() {
                let mut near =
                    actions.range((action, time - SAME_ACTION)..=(action, time + SAME_ACTION));
                if event.kind.is_imported() && near.next().is_some() {
                    return false;
                }
                actions.insert((action, time));
            }
            known.insert((time, without_its_session(event.kind)))
        };
        let stored: Vec<Event> =
            self.store.journal.read(date)?.iter().filter_map(Entry::event).copied().collect();
        stored.iter().for_each(|event| _ = is_new(event));
        events.sort_unstable();
        drop_early_copies(events, &stored);
        events.retain(is_new);
        Ok(())
    }
}

/// Some histories date an action further from the live record than the fold allows for. bash dates
/// a command of several lines at its first, and an agent dates a queued prompt when it takes it up.
fn drop_early_copies(events: &mut Vec<Event>, stored: &[Event]) {
    let listed: BTreeSet<UnixTime> = events.iter().map(|event| event.at.unix).collect();
    let mut seen_live = BTreeSet::new();
    for &Event { at: Stamp { unix: time, .. }, kind, .. } in stored {
        let is_listed = listed.range(time - SAME_ACTION..=time + SAME_ACTION).next().is_some();
        match kind {
            Kind::Command { length, .. } | Kind::LateLength { length, .. } if !is_listed => {
                seen_live.insert((Kind::ImportedCommand(length), time));
            }
            Kind::Session { agent, .. } => {
                _ = seen_live.insert((Kind::ImportedPrompt(agent), time))
            }
            _ => {}
        }
    }
    events.retain(|&Event { at, kind, .. }| {
        seen_live.range((kind, at.unix - MINUTE)..=(kind, at.unix + MINUTE)).next().is_none()
    });
}

/// A transcript that has been moved or copied is another session, with the same events.
fn without_its_session(mut kind: Kind) -> Kind {
    if let Kind::Session { session, .. } = &mut kind {
        session.0 = 0;
    }
    kind
}
