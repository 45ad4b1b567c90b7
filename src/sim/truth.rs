//! Compares what the person really did with the hours that were counted.

use crate::sim::audit::Intervals;
use crate::sim::scenario::Activity;
use crate::time::{Seconds, UnixTime};

/// Each change of activity, in order, by the true time.
#[derive(Default)]
pub struct Truth(Vec<(UnixTime, Activity)>);

/// How the hours that were counted compare with the truth.
#[derive(Clone, Copy, Default)]
pub struct Accuracy {
    pub true_work: Seconds,
    pub work_missed: Seconds,
    pub leisure_counted: Seconds,
}

impl Truth {
    pub fn note(&mut self, time: UnixTime, activity: Activity) {
        self.0.push((time, activity));
    }

    /// Compares the counted work with the true work, from `start` to `end`.
    pub fn compare(&self, counted: &Intervals, start: UnixTime, end: UnixTime) -> Accuracy {
        let ends = self.0.iter().skip(1).map(|&(time, _)| time).chain([end]);
        let periods = self.0.iter().zip(ends).filter(|((_, activity), _)| activity.is_work());
        let work = Intervals::of(periods.map(|(&(began, _), ended)| (began.max(start), ended)));
        Accuracy {
            true_work: work.seconds(),
            work_missed: work.without(counted).seconds(),
            leisure_counted: counted.without(&work).seconds(),
        }
    }
}

impl Accuracy {
    pub fn plus(self, more: Self) -> Self {
        Self {
            true_work: self.true_work + more.true_work,
            work_missed: self.work_missed + more.work_missed,
            leisure_counted: self.leisure_counted + more.leisure_counted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_missed_and_leisure_counted_are_measured_apart() {
        let mut truth = Truth::default();
        for (time, name) in [(0, "editor"), (100, "film"), (200, "meeting")] {
            truth.note(time, Activity::parse(name).unwrap());
        }
        let accuracy = truth.compare(&Intervals::of([(30, 107), (200, 210)]), 10, 250);
        assert_eq!(
            [accuracy.true_work, accuracy.work_missed, accuracy.leisure_counted],
            [140, 60, 7]
        );
    }
}
