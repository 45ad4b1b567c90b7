//! The last moment, and the bags that lines are dealt from.

use super::writer::Writer;
use super::{Store, sealed};
use crate::voice::{Bags, Moment};

const MOMENT: &str = "moment";
const BAGS: &str = "bags";

/// The right to speak, which one process has at a time.
pub struct Floor<'a> {
    store: &'a Store<'a>,
    writer: Writer,
}

impl Store<'_> {
    pub fn last_moment(&self) -> Option<Moment> {
        sealed::value(&self.own_file(MOMENT))
    }

    pub fn try_floor(&self) -> Option<Floor<'_>> {
        Some(Floor { store: self, writer: self.try_writer()? })
    }
}

impl Floor<'_> {
    /// None if they are damaged.
    pub fn bags(&self) -> Option<Bags> {
        let path = self.store.own_file(BAGS);
        sealed::value(&path).or_else(|| (!path.exists()).then(Bags::default))
    }

    pub fn save_bags(&self, bags: &Bags) -> Option<()> {
        sealed::write(&self.writer, &self.store.own_file(BAGS), bags).ok()
    }

    pub fn save_moment(&self, moment: &Moment) -> Option<()> {
        sealed::write(&self.writer, &self.store.own_file(MOMENT), moment).ok()
    }
}
