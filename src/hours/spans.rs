//! Sets of stretches of time. `|` is their union, `&` their intersection and `-` their difference.

use std::ops::Range;

use range_collections::RangeSet2;

use crate::time::UnixTime;

pub type Span = Range<UnixTime>;
pub type Spans = RangeSet2<UnixTime>;

pub fn union_of(spans: impl IntoIterator<Item = Span>) -> Spans {
    let mut union = Spans::empty();
    for span in spans {
        union |= Spans::from(span);
    }
    union
}

/// Lists the unbroken stretches of a set, earliest first.
pub fn stretches(spans: &Spans) -> impl Iterator<Item = Span> {
    spans.boundaries().chunks_exact(2).map(|ends| ends[0]..ends[1])
}

/// Says whether an instant is in the set, or at the end of one of its stretches.
pub fn touches(spans: &Spans, time: UnixTime) -> bool {
    spans.contains(&time) || spans.contains(&(time - 1))
}
