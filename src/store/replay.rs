//! Rebuilds the fold from the checkpoint and the journal.

use std::collections::{BTreeMap, BTreeSet};

use super::checkpoint::{Basis, Premises, Progress, count_in};
use super::folded::Folded;
use super::found::{Appended, Found};
use super::journal::Bookmark;
use super::{OpenDay, Store, journal_line};
use crate::fatigue::{Event, Fold, Kind, SLEEP, sort_by_time};
use crate::time::{Day, UnixTime};

/// The checkpoint is rewritten once this many events had to be read beyond it.
const EVENTS_PER_CHECKPOINT: usize = 32;
/// The newest events stay out of it, because the next report may well be dated among them.
const EVENTS_HELD_BACK: usize = 12;

/// A fold, and the events that it has yet to take.
pub struct Replay {
    found: Found,
    now: UnixTime,
    premises: Premises,
    fold: Fold,
    /// The fold has taken the events up to this second.
    through: UnixTime,
    events: Vec<Event>,
    bookmarks: BTreeMap<Day, Bookmark>,
    checkpoint_is_stale: bool,
}

impl Replay {
    /// Starts early enough to take `coming`, events that are not in the journal.
    pub fn load(store: &Store, coming: &[Event]) -> Self {
        let mut found = Found::read(store);
        let Some(progress) = found.checkpoint.progress.take() else {
            return Self::read_whole(store, found, coming);
        };
        let mut replay = Self::at_the_last_closing(store, found);
        if replay.resume(store, progress, coming).is_some() {
            return replay;
        }
        Self { checkpoint_is_stale: true, ..Self::read_whole(store, replay.found, coming) }
    }

    /// Takes nothing about the open day on trust.
    pub fn load_whole(store: &Store) -> Self {
        Self::read_whole(store, Found::read(store), &[])
    }

    fn read_whole(store: &Store, mut found: Found, coming: &[Event]) -> Self {
        let appended = found.read_on(store, BTreeMap::new()).unwrap_or_default();
        let known: BTreeSet<&Event> =
            if coming.is_empty() { [].into() } else { appended.events.iter().collect() };
        let new = coming.iter().filter(|event| !known.contains(event));
        let all: Vec<Event> = appended.events.iter().chain(new).copied().collect();
        found.undo = found.checkpoint.reopen_days_that_grew(&all, store.now);
        let mut replay = Self::at_the_last_closing(store, found);
        replay.take_on(appended);
        replay
    }

    fn at_the_last_closing(store: &Store, found: Found) -> Self {
        let mut fold = Fold::new(found.past(), store.rules);
        let closing = found.checkpoint.latest_closing(store.now);
        fold.present = closing.map(|it| it.present.clone()).unwrap_or_default();
        let premises = Premises {
            closed_at: closing.map(|it| it.at),
            rules: store.rules,
            body_clock_offset: fold.offset,
        };
        Self {
            through: found.closed_through(store.now),
            found,
            now: store.now,
            premises,
            fold,
            events: Vec::new(),
            bookmarks: BTreeMap::new(),
            checkpoint_is_stale: false,
        }
    }

    /// Skips ahead to `progress`, if it still holds.
    fn resume(&mut self, store: &Store, progress: Progress, coming: &[Event]) -> Option<()> {
        let has_other_shares = progress.present.shares().is_some_and(|(date, shares)| {
            shares != self.fold.past.records.shares_on(date, &store.rules)
        });
        let is_void = progress.premises != self.premises || progress.through > self.now;
        if is_void || has_other_shares || self.has_outgrown(store, &progress) {
            return None;
        }
        let bookmark = |(day, &offset): (&Day, &u64)| {
            (*day, Bookmark { offset, anchor: progress.anchors.get(day).copied() })
        };
        let appended =
            self.found.read_on(store, progress.offsets.iter().map(bookmark).collect())?;
        let skipped = self.through + 1..progress.through + 1;
        let closed = self.found.checkpoint.reopenable_span(self.now).unwrap_or_default();
        let is_late =
            |event: &Event| skipped.contains(&event.at.unix) || closed.contains(&event.at.unix);
        if appended.events.iter().chain(coming).any(is_late) {
            return None;
        }
        self.events = journal_line::parse(progress.pending.as_bytes()).collect();
        self.take_on(appended);
        (self.fold.present, self.through) = (progress.present, progress.through);
        Some(())
    }

    /// Version 0.1's progress holds until what it left out matters: the minutes at the screen, and
    /// once its day has ended, the counts that set the next one's pace.
    fn has_outgrown(&mut self, store: &Store, progress: &Progress) -> bool {
        if progress.has_every_count {
            return false;
        }
        let events = self.found.read_on(store, BTreeMap::new()).unwrap_or_default().events;
        self.now - progress.through >= SLEEP || events.iter().any(|it| it.kind == Kind::Here)
    }

    fn take_on(&mut self, Appended { events, bookmarks }: Appended) {
        self.checkpoint_is_stale =
            events.len() >= EVENTS_PER_CHECKPOINT || self.found.has_old_progress;
        self.events.extend(events.into_iter().filter(|event| event.at.unix > self.through));
        self.bookmarks = bookmarks;
    }

    pub fn into_open_day(mut self) -> OpenDay {
        self.events.retain(|event| event.at.unix <= self.now);
        sort_by_time(&mut self.events);
        OpenDay { start: self.fold, events: self.events, unreadable: self.found.first_problem }
    }

    /// Takes out the events that the journal has already, and those of days closed for good.
    pub fn drop_known(&self, events: &mut Vec<Event>) {
        let Some(earliest) = events.iter().map(|it| it.at.unix).min() else { return };
        let known: BTreeSet<&Event> =
            self.events.iter().filter(|it| it.at.unix >= earliest).collect();
        events.retain(|it| it.at.unix > self.through && !known.contains(it));
    }

    pub fn fold(mut self, coming: &[Event]) -> Folded {
        self.events.extend(coming.iter().filter(|event| event.at.unix > self.through));
        sort_by_time(&mut self.events);
        let until = |time: UnixTime| self.events.partition_point(|event| event.at.unix <= time);
        let due = until(self.now);
        let settled =
            due.checked_sub(EVENTS_HELD_BACK).map_or(0, |it| until(self.events[it].at.unix - 1));

        self.fold.advance(&self.events[..settled]);
        let progress = self.checkpoint_is_stale.then(|| self.progress(settled));
        self.fold.advance(&self.events[settled..due]);
        Folded { bases: self.bases(), found: self.found, fold: self.fold, progress }
    }

    fn progress(&self, settled: usize) -> Progress {
        let (taken, pending) = self.events.split_at(settled);
        let bookmarks = self.bookmarks.iter();
        Progress {
            has_every_count: true,
            premises: self.premises,
            present: self.fold.present.clone(),
            through: taken.last().map_or(self.through, |event| event.at.unix),
            offsets: bookmarks.clone().map(|(&day, it)| (day, it.offset)).collect(),
            anchors: bookmarks.filter_map(|(&day, it)| Some((day, it.anchor?))).collect(),
            pending: journal_line::format(pending),
        }
    }

    fn bases(&self) -> Vec<Basis> {
        let mut bases = Vec::new();
        let (mut since, mut past) = (self.premises.closed_at.unwrap_or(0), self.found.past());
        for closing in &self.fold.closings {
            let span = since..closing.at;
            let events = count_in(&self.events, &span);
            bases.push(Basis { span, events, past_before: past.clone() });
            since = closing.at;
            past.close(&closing.summary);
        }
        bases
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fatigue::Rules;
    use crate::settings::Paths;
    use crate::time::{DAY, MINUTE, Stamp};

    /// Two hooks fold these touches at once, and then both try to save. Returns the history file.
    fn history_after_a_race(touches: impl Iterator<Item = UnixTime>) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let [history, chrono] = ["history", "chrono"].map(|name| folder.path().join(name));
        let paths = Paths { folder: folder.path().into(), history, chrono };
        let store = Store::new(&paths, Rules::default(), 2 * DAY);
        let touch = |unix| Event { at: Stamp { unix, utc_offset: 0 }, kind: Kind::Touch };
        store.journal.append(&mut touches.map(touch).collect()).unwrap();

        let fold = || Replay::load(&store, &[]).fold(&[]);
        let saved = [fold(), fold()].map(|folded| folded.save_if_due(&store));
        assert_eq!(saved, [Some(()), None]);
        assert_eq!(fold().save_if_due(&store), None, "nothing is due any more");
        std::fs::read_to_string(&paths.history).ok()
    }

    #[test]
    fn of_two_hooks_that_would_close_the_same_day_only_the_first_saves() {
        assert_eq!(history_after_a_race([DAY, 2 * DAY].into_iter()).unwrap(), "0 0\n");
    }

    #[test]
    fn of_two_hooks_that_would_move_the_open_day_on_only_the_first_saves_and_files_no_peak() {
        let every_minute = (0..EVENTS_PER_CHECKPOINT as i64).map(|ago| 2 * DAY - ago * MINUTE);
        assert_eq!(history_after_a_race(every_minute), None);
    }
}
