//! Sets of intervals, kept as the sorted times at which one enters or leaves the set.

use crate::time::{Seconds, UnixTime};

#[derive(Clone, Default)]
pub struct Intervals(Vec<UnixTime>);

impl Intervals {
    pub fn of(pairs: impl IntoIterator<Item = (UnixTime, UnixTime)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().filter(|(start, end)| start < end).collect();
        pairs.sort_unstable();
        let mut edges: Vec<UnixTime> = Vec::new();
        for (start, end) in pairs {
            match edges.last_mut() {
                Some(last) if start <= *last => *last = end.max(*last),
                _ => edges.extend([start, end]),
            }
        }
        Self(edges)
    }

    /// Gives every interval between two of these sorted times that are at most `gap` apart.
    pub fn join(times: &[UnixTime], gap: Seconds) -> Self {
        Self::of(times.windows(2).map(|pair| (pair[0], pair[1])).filter(|(a, b)| b - a <= gap))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (UnixTime, UnixTime)> {
        self.0.chunks(2).map(|pair| (pair[0], pair[1]))
    }

    /// Says whether the second that begins at `time` is in the set.
    pub fn holds(&self, time: UnixTime) -> bool {
        self.0.partition_point(|&edge| edge <= time) % 2 == 1
    }

    pub fn holds_with_ends(&self, time: UnixTime) -> bool {
        self.holds(time - 1) || self.holds(time)
    }

    pub fn seconds(&self) -> Seconds {
        self.pairs().map(|(start, end)| end - start).sum()
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::of(self.pairs().chain(other.pairs()))
    }

    pub fn within(&self, other: &Self) -> Self {
        self.where_other_is(true, other)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.where_other_is(false, other)
    }

    fn where_other_is(&self, wanted: bool, other: &Self) -> Self {
        let mut edges = [&self.0[..], &other.0].concat();
        edges.sort_unstable();
        let pieces = edges.windows(2).map(|pair| (pair[0], pair[1]));
        Self::of(pieces.filter(|&(start, _)| self.holds(start) && other.holds(start) == wanted))
    }
}
