//! The `days` file: a line for each closed day, each behind its own checksum.

use anyhow::Result;

use super::writer::Writer;
use super::{OpenDay, Store, checksummed};
use crate::fatigue::{Diary, Entry, Fold, Past};
use crate::os::files;
use crate::time::Day;

const DAYS: &str = "days";
/// Three years.
const DAYS_KEPT: usize = 1096;

impl Store<'_> {
    /// Every day that is known, the open one included.
    pub fn diary(&self, OpenDay { start, events, .. }: &OpenDay) -> Result<Diary> {
        let (mut diary, mut open) = (self.filed_diary()?, start.clone().into_diary(events));
        // A day that was reopened, or one that shares its date with the day before.
        let outdated: Vec<Day> = open.keys().copied().filter(|it| diary.contains_key(it)).collect();
        diary.append(&mut open);
        self.complete(&mut diary, &outdated, &start.past)?;
        Ok(diary)
    }

    pub(super) fn file_diary(&self, writer: &Writer, closed: &[Day], past: &Past) -> Result<()> {
        let mut diary = self.filed_diary()?;
        self.complete(&mut diary, closed, past)?;
        let kept = diary.values().skip(diary.len().saturating_sub(DAYS_KEPT));
        let text = kept.map(|it| checksummed::text(it, ' ')).collect::<Result<String, _>>()?;
        Ok(writer.replace(&self.own_file(DAYS), text.as_bytes())?)
    }

    fn filed_diary(&self) -> Result<Diary> {
        let bytes = files::read(&self.own_file(DAYS))?.unwrap_or_default();
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let entries = lines.filter_map(|line| checksummed::parse::<Entry>(line, ' '));
        Ok(entries.map(|(entry, _)| (entry.date, entry)).collect())
    }

    /// Takes these days from the journal, and any closed day that it holds and the diary lacks.
    fn complete(&self, diary: &mut Diary, dates: &[Day], past: &Past) -> Result<()> {
        let mut wanted = self.journal.days()?;
        wanted.retain(|day| past.history.peak_on(*day).is_some() && !diary.contains_key(day));
        wanted.extend(dates);
        if wanted.is_empty() {
            return Ok(());
        }
        let events = self.events_so_far()?;
        let mut replayed = Fold::new(past.clone(), self.rules).into_diary(&events);
        // The settings or the body clock may have moved since, so a closed day's filed peak stands.
        for entry in replayed.values_mut().rev().skip(1) {
            entry.peak = past.history.peak_on(entry.date).unwrap_or(entry.peak);
        }
        diary.extend(replayed.into_iter().filter(|(date, _)| wanted.contains(date)));
        Ok(())
    }
}
