//! A replay that is working through the journal's files, with the snapshots that it is to make.

use super::cache::{Snapshot, SnapshotTime};
use super::date_files::{Bookmark, DateFiles};
use crate::replay::{Entry, Intake, Observer, Recounted, Replay};
use crate::time::{Day, UnixTime};

pub struct Progress {
    pub replay: Replay,
    /// How far the latest file has been read.
    bookmark: Bookmark,
    unreadable: Vec<Day>,
    /// Why the first of those could not be read.
    pub problem: Option<anyhow::Error>,
    planned: Vec<PlannedSnapshot>,
    /// The planned snapshots, once they have been scored. They are in order.
    pub snapshots: Vec<(SnapshotTime, Snapshot)>,
}

/// A snapshot is scored only when all has been read, so that it rests on the best-known hours.
struct PlannedSnapshot {
    time: SnapshotTime,
    basis: u64,
    bookmark: Bookmark,
    unreadable: Vec<Day>,
    intake: Intake,
}

impl Progress {
    pub fn new(replay: Replay) -> Self {
        Self {
            replay,
            bookmark: Bookmark::default(),
            unreadable: Vec::new(),
            problem: None,
            planned: Vec::new(),
            snapshots: Vec::new(),
        }
    }

    /// Carries on from a snapshot.
    ///
    /// Returns `None` if a file that the snapshot had to leave out can be read again.
    pub fn resume(snapshot: Snapshot, files: &DateFiles) -> Option<Self> {
        let mut problem = None;
        for &date in &snapshot.unreadable {
            let Err(error) = files.read(date) else { return None };
            problem.get_or_insert(error);
        }
        Some(Self {
            bookmark: snapshot.bookmark,
            unreadable: snapshot.unreadable,
            problem,
            ..Self::new(Replay::resume(snapshot.replay))
        })
    }

    /// Works through the files of these dates, which are in order, and scores no further than
    /// `until`. `before_file` is called as each date begins, when all that is settled is scored.
    ///
    /// Fails if the replay was resumed from hours that these files change.
    pub fn add_files(
        &mut self,
        dates: impl IntoIterator<Item = Day>,
        files: &DateFiles,
        until: UnixTime,
        observer: Observer,
        mut before_file: impl FnMut(&mut Self, Day),
    ) -> Result<(), Recounted> {
        for date in dates {
            self.replay.read_to(Replay::safely_before(date.start()));
            self.score_settled(until, observer)?;
            before_file(self, date);
            self.add_file(date, files);
        }
        Ok(())
    }

    /// Adds a date's file to the replay, or notes that it cannot be read.
    fn add_file(&mut self, date: Day, files: &DateFiles) {
        self.bookmark = Bookmark::default();
        match files.read_on(date, self.bookmark) {
            Ok(read) => {
                let (entries, bookmark) = read.unwrap_or_default();
                self.replay.add(entries);
                self.bookmark = bookmark;
            }
            Err(problem) => {
                self.unreadable.push(date);
                self.problem.get_or_insert(problem);
            }
        }
    }

    /// Gives the entries that the latest file has gained.
    ///
    /// Returns `None` if it cannot be read, or has changed in any other way.
    pub fn read_on(&mut self, date: Day, files: &DateFiles) -> Option<Vec<Entry>> {
        let (entries, bookmark) = files.read_on(date, self.bookmark).ok()??;
        self.bookmark = bookmark;
        Some(entries)
    }

    /// Plans a snapshot at the time that has been read to.
    pub fn plan_snapshot(&mut self, time: SnapshotTime, basis: u64) {
        self.planned.push(PlannedSnapshot {
            time,
            basis,
            bookmark: self.bookmark,
            unreadable: self.unreadable.clone(),
            intake: self.replay.intake().clone(),
        });
    }

    /// Scores what no later event can change, so that a long replay holds only a few days' events.
    /// It stops at `until`, and at the first planned snapshot.
    fn score_settled(&mut self, until: UnixTime, observer: Observer) -> Result<(), Recounted> {
        let settled = self.replay.intake().timesheet.settled_through();
        let planned = self.planned.first().map(|first| first.intake.timesheet.read_through());
        self.replay.score_to(settled.min(planned.unwrap_or(until)), observer)
    }

    /// Reads up to `known_until`, makes the planned snapshots, and scores up to `until`.
    pub fn finish(
        &mut self,
        known_until: UnixTime,
        until: UnixTime,
        observer: Observer,
    ) -> Result<(), Recounted> {
        self.replay.read_to(known_until);
        for PlannedSnapshot { time, basis, bookmark, unreadable, intake } in self.planned.drain(..)
        {
            let replay = self.replay.pause_at(intake, observer)?;
            self.snapshots.push((time, Snapshot { basis, bookmark, unreadable, replay }));
        }
        self.replay.score_to(until, observer)
    }
}
