//! The outcome of the rule: what each stretch of time was.

use serde::{Deserialize, Serialize};

use super::spans::{self, Span, Spans};
use crate::time::{MINUTE, Seconds, Stamp, UnixTime};

/// The time at the screen or at work, sorted by what it was. No time is in two of the sets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hours {
    pub(super) work: Spans,
    /// Time at the screen that was too far from any sign of work.
    pub(super) far_from_work: Spans,
    /// Time at the screen that the person says was not work.
    pub(super) struck_out: Spans,
    /// When each working day began, in order, with the offset of the work before its first sign.
    pub(super) working_day_starts: Vec<(UnixTime, i32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Work,
    FarFromWork,
    StruckOut,
}

/// The start, the end or a whole minute of a stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub time: UnixTime,
    pub used_for: Use,
    /// The time since the stretch's mark before this one.
    pub seconds: Seconds,
}

impl Hours {
    /// Lists the stretches at the screen that were too far from any sign of work, earliest first.
    pub fn stretches_far_from_work(&self) -> impl Iterator<Item = Span> {
        spans::stretches(&self.far_from_work)
    }

    /// Lists the stretches at the screen that are struck out, earliest first.
    pub fn stretches_struck_out(&self) -> impl Iterator<Item = Span> {
        spans::stretches(&self.struck_out)
    }

    pub(super) fn within(&self, span: Span) -> Self {
        let mut working_day_starts = self.working_day_starts.clone();
        working_day_starts.retain(|(start, _)| span.contains(start));
        let span = Spans::from(span);
        Self {
            work: &self.work & &span,
            far_from_work: &self.far_from_work & &span,
            struck_out: &self.struck_out & &span,
            working_day_starts,
        }
    }

    /// Lists the marks after `after` and up to `until`, in order.
    pub(super) fn marks(&self, after: UnixTime, until: UnixTime) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (used_for, set) in [
            (Use::Work, &self.work),
            (Use::FarFromWork, &self.far_from_work),
            (Use::StruckOut, &self.struck_out),
        ] {
            for stretch in spans::stretches(set).filter(|stretch| stretch.end > after) {
                let mut mark = if stretch.start > after {
                    Mark { time: stretch.start, used_for, seconds: 0 }
                } else {
                    mark_after(after, &stretch, used_for)
                };
                while mark.time <= until {
                    marks.push(mark);
                    if mark.time == stretch.end {
                        break;
                    }
                    mark = mark_after(mark.time, &stretch, used_for);
                }
            }
        }
        marks.sort();
        marks
    }

    /// Finds the start of the latest working day that has begun by `time`.
    pub(super) fn working_day_start(&self, time: UnixTime) -> Option<Stamp> {
        let &(unix, utc_offset) = self.working_day_starts.iter().rfind(|start| start.0 <= time)?;
        Some(Stamp { unix, utc_offset })
    }
}

/// Gives a stretch's first mark after a time that is within it.
fn mark_after(time: UnixTime, stretch: &Span, used_for: Use) -> Mark {
    let minute = time - time.rem_euclid(MINUTE);
    let next = stretch.end.min(minute + MINUTE);
    Mark { time: next, used_for, seconds: next - stretch.start.max(minute) }
}
