//! The `pace` file, which holds the closed days' records. The journal can give them again.

use anyhow::Result;

use super::checkpoint::Undo;
use super::writer::{Writer, unwritable};
use super::{Store, checksummed};
use crate::fatigue::{Counts, DaySummary, Past, Records};
use crate::time::Stamp;

const PACE: &str = "pace";

impl Store<'_> {
    /// Sets the usual pace from the times of commands and prompts, and gives their counts.
    pub fn survey_pace(&self, actions: &[Stamp]) -> Result<Counts> {
        let (writer, mut records) = (self.patient_writer()?, self.records()?);
        let counts = records.survey(actions);
        self.write_records(&writer, &records).map(|()| counts)
    }

    pub(super) fn records(&self) -> Result<Records> {
        Ok(checksummed::read(&self.own_file(PACE))?.map(|(it, _)| it).unwrap_or_default())
    }

    /// `relearned` are those that the file lacked, and the journal gave.
    pub(super) fn file_records(
        &self,
        writer: &Writer,
        relearned: &Records,
        undo: Option<&Undo>,
        closed: &[DaySummary],
    ) -> Result<()> {
        let mut past = Past { records: self.records()?, ..Past::default() };
        past.records.fill_from(relearned);
        super::past::bring_up_to_date(&mut past, undo, closed);
        self.write_records(writer, &past.records)
    }

    fn write_records(&self, writer: &Writer, records: &Records) -> Result<()> {
        let path = self.own_file(PACE);
        checksummed::write(writer, &path, records).map_err(|error| unwritable(&path, &error))
    }
}
