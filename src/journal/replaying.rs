//! Replays the journal's files, from the snapshot of a date's start if one holds.

use std::collections::BTreeMap;

use super::Journal;
use super::cache::SnapshotTime;
use super::date_files::DateFiles;
use super::progress::Progress;
use crate::hash::hash;
use crate::hours::MEMORY_DAYS;
use crate::replay::{Entry, Observer, Recounted, Replay};
use crate::time::{Day, UnixTime};

/// A replay that starts in the middle of a day has fallen into step after this many dates.
const DATES_TO_FALL_INTO_STEP: i32 = 7;
/// A day goes by the peaks of the days in memory, and each of those by the days in its own.
pub const DATES_REPLAYED: i32 = 2 * MEMORY_DAYS + DATES_TO_FALL_INTO_STEP;
/// The start of today is kept, and those of this many dates before it, for `why` and late events.
const EARLIER_STARTS_KEPT: i32 = 3;

/// The time that a replay has to score. It may begin earlier.
#[derive(Clone, Copy)]
pub struct Period {
    pub from: UnixTime,
    pub until: UnixTime,
}

/// What a replay is asked for, whichever snapshot it starts from.
struct Request<'a> {
    until: UnixTime,
    unstored: &'a [Entry],
    /// The basis of the latest snapshot, if that is wanted too.
    latest_basis: Option<u64>,
    versions: Versions<'a>,
}

impl Journal<'_> {
    /// Replays a period, and saves the starts of the recent dates on the way. With `latest_basis`
    /// it also makes the latest snapshot, which it leaves in the progress for the caller.
    pub(super) fn replay(
        &self,
        period: Period,
        unstored: &[Entry],
        latest_basis: Option<u64>,
        observer: Observer,
    ) -> Progress {
        let versions = Versions { files: &self.files, known: BTreeMap::new() };
        let mut request = Request { until: period.until, unstored, latest_basis, versions };
        let newest = Day::of(period.from);
        let oldest = newest.plus(-DATES_REPLAYED - EARLIER_STARTS_KEPT);
        for date in
            self.snapshot_dates().into_iter().filter(|date| (oldest..=newest).contains(date))
        {
            if let Some(snapshot) = self.snapshot(SnapshotTime::Start(date))
                && snapshot.basis == request.versions.basis_of(date)
                && let Some(resumed) = Progress::resume(snapshot, &self.files)
                && let Ok(progress) = self.replay_from(date, resumed, &mut request, observer)
            {
                return progress;
            }
        }
        self.replay_from(oldest, Progress::new(Replay::new(&self.rules)), &mut request, observer)
            .expect("only a resumed replay can have scored the wrong hours")
    }

    fn replay_from(
        &self,
        first: Day,
        mut progress: Progress,
        request: &mut Request,
        observer: Observer,
    ) -> Result<Progress, Recounted> {
        // The bases are taken before any file is read, so that a later write is never vouched for.
        let mut bases = BTreeMap::new();
        if request.unstored.is_empty() {
            let first_kept = self.files.today.plus(-EARLIER_STARTS_KEPT).max(first.next());
            for date in first_kept.through(Day::of(request.until)) {
                bases.insert(date, request.versions.basis_of(date));
            }
        }

        let known_until = self.now.min(request.until + self.rules.hours.reach());
        progress.replay.add(request.unstored.iter().cloned());
        let dates = first.through(Day::of(known_until));
        progress.add_files(dates, &self.files, request.until, observer, |progress, date| {
            if let Some(&basis) = bases.get(&date) {
                progress.plan_snapshot(SnapshotTime::Start(date), basis);
            }
        })?;
        if let Some(basis) = request.latest_basis {
            self.plan_latest_snapshot(&mut progress, basis);
        }
        progress.finish(known_until, request.until, observer)?;
        for (time, snapshot) in progress.snapshots.drain(..bases.len()) {
            self.save_snapshot(time, &snapshot);
        }
        Ok(progress)
    }
}

/// The journal's files as they were when first asked about.
struct Versions<'a> {
    files: &'a DateFiles,
    known: BTreeMap<Day, u64>,
}

impl Versions<'_> {
    /// Stands for all the files that the start of this date depends on.
    fn basis_of(&mut self, date: Day) -> u64 {
        let mut bytes = Vec::new();
        for earlier in date.plus(-DATES_REPLAYED).through(date.plus(-1)) {
            let version = self.known.entry(earlier).or_insert_with(|| self.files.version(earlier));
            bytes.extend(version.to_le_bytes());
        }
        hash(&[&bytes])
    }
}
