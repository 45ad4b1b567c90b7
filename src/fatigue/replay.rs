//! Feeds the journal to the fold. Entries may come in any order, and any number of times.

use super::corrections::{Corrections, keep_standing};
use super::{Correction, Entry, Event, Fold, Rules, SAME_ACTION, StoredFact};
use crate::time::{Stamp, UnixTime};

/// It is shown each second's events, and has to pass them to `Fold::advance`.
pub type Observer<'a> = &'a mut dyn FnMut(&mut Fold, &[Event]);

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub fold: Fold,
    /// The fold has taken every entry up to this second, and can take no more for that time.
    pub through: UnixTime,
    events: Vec<Event>,
    /// Those whose spans have yet to end.
    corrections: Vec<Correction>,
    facts: Vec<(Stamp, Box<StoredFact>)>,
}

impl Replay {
    pub fn new(rules: Rules) -> Self {
        Self::resume(Fold::new(rules), UnixTime::MIN)
    }

    /// What was `waiting` has to be added again.
    pub fn resume(fold: Fold, through: UnixTime) -> Self {
        Self { fold, through, events: Vec::new(), corrections: Vec::new(), facts: Vec::new() }
    }

    pub fn add(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            match entry {
                Entry::Event(event) => self.events.push(event),
                Entry::Correction(correction) => self.corrections.push(correction),
                Entry::StoredFact(at, fact) => self.facts.push((at, fact)),
            }
        }
    }

    /// The entries that the fold has yet to take, or to finish with.
    pub fn waiting(&self) -> impl Iterator<Item = Entry> {
        let events = self.events.iter().copied().map(Entry::Event);
        let facts = self.facts.iter().cloned().map(|(at, it)| Entry::StoredFact(at, it));
        events.chain(self.corrections.iter().cloned().map(Entry::Correction)).chain(facts)
    }

    /// The time of the event that has this many after it, of those waiting that are due by `now`.
    pub fn time_with_events_after(&self, count: usize, now: UnixTime) -> Option<UnixTime> {
        let mut times: Vec<_> = self.events.iter().map(|event| event.at.unix).collect();
        times.retain(|&time| time <= now);
        times.sort_unstable();
        times.into_iter().nth_back(count)
    }

    /// The latest time that can be folded while entries from `time` on are still to be added.
    pub fn safely_before(time: UnixTime) -> UnixTime {
        time - 1 - SAME_ACTION
    }

    pub fn advance_to(&mut self, time: UnixTime) {
        self.observe_to(time, &mut |fold, events| _ = fold.advance(events));
    }

    /// Folds all that is dated up to `time`. All up to `SAME_ACTION` later must have been added.
    pub fn observe_to(&mut self, time: UnixTime, observer: Observer) {
        keep_standing(&mut self.corrections);
        let corrections = Corrections::of(&self.corrections);

        let mut events: Vec<_> = self.events.extract_if(.., |it| it.at.unix <= time).collect();
        events.retain(|event| !corrections.strike_out(event.at.unix));
        let is_due = |event: &Event| self.through < event.at.unix && event.at.unix <= time;
        events.extend(corrections.events().into_iter().filter(is_due));
        // Of two copies of an event, the one that is kept must not depend on which came first.
        events.sort_by(|a, b| {
            let rank = |it: &Event| (corrections.place_of(it), it.kind, it.is_remote, it.at);
            a.at.unix.cmp(&b.at.unix).then_with(|| rank(a).cmp(&rank(b)))
        });
        events.dedup_by_key(|event| (event.at.unix, event.kind));
        let is_next = |event: &&Event| {
            event.at.unix <= time + SAME_ACTION && !corrections.strike_out(event.at.unix)
        };
        let next: Vec<Event> = self.events.iter().filter(is_next).copied().collect();
        self.fold.duplicates.sift(&mut events, &next);

        let mut facts: Vec<_> = self.facts.extract_if(.., |it| it.0.unix <= time).collect();
        facts.retain(|(at, it)| {
            !matches!(**it, StoredFact::Summary(_)) || !corrections.strike_out(at.unix)
        });
        facts.sort_by_key(|(at, _)| at.unix);

        let mut facts = facts.into_iter().peekable();
        for second in events.chunk_by(|a, b| a.at.unix == b.at.unix) {
            while let Some((_, known)) = facts.next_if(|(at, _)| at.unix <= second[0].at.unix) {
                self.fold.learn(*known);
            }
            observer(&mut self.fold, second);
        }
        facts.for_each(|(_, known)| self.fold.learn(*known));

        self.corrections.retain(|correction| correction.end() > time);
        self.through = self.through.max(time);
    }
}
