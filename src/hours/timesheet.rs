//! Takes events and corrections in any order, and reads them in the order of time.

use serde::{Deserialize, Serialize};

use super::correction::{self, Claim, Correction, LONGEST_SPAN};
use super::moment::{MomentKind, SignReader};
use super::rule::Evidence;
use super::spans::{self, Spans};
use super::{Event, Hours, HoursRules, Kind, Moment};
use crate::time::{Seconds, UnixTime};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timesheet {
    /// How far back an event can change the hours.
    reach: Seconds,
    /// All that is dated up to this second has been read, and nothing can be added to that time.
    read_through: UnixTime,
    unread: Vec<Event>,
    /// The corrections, which are kept for as long as their spans bear on the hours.
    corrections: Vec<Correction>,
    sign_reader: SignReader,
    evidence: Evidence,
}

impl Timesheet {
    pub fn new(rules: &HoursRules) -> Self {
        Self {
            reach: rules.reach(),
            read_through: -1,
            unread: Vec::new(),
            corrections: Vec::new(),
            sign_reader: SignReader::default(),
            evidence: Evidence::new(rules),
        }
    }

    pub fn add_event(&mut self, event: Event) {
        self.unread.push(event);
    }

    pub fn add_correction(&mut self, correction: Correction) {
        self.corrections.push(correction);
    }

    pub fn read_through(&self) -> UnixTime {
        self.read_through
    }

    /// Gives the last second whose hours no unread event can change.
    pub fn settled_through(&self) -> UnixTime {
        self.read_through - self.reach
    }

    /// Gives the hours, as all that has been read makes them.
    pub fn hours(&self) -> Hours {
        self.evidence.hours(&correction::standing(&self.corrections))
    }

    /// Picks out the hours up to `time` that a later event could still change.
    pub fn unsettled_part(&self, hours: &Hours, time: UnixTime) -> Hours {
        // Whether a stretch ends at `time` shows only in the second after it.
        hours.within(time - self.reach..time + 1)
    }

    /// Drops what has no bearing on the hours that are unsettled at `time`, or on later ones.
    pub fn forget_settled(&mut self, time: UnixTime) {
        let settled = time - self.reach;
        self.evidence.forget_before(settled);
        // An undo has no span, and has to last as long as any line that it could take back.
        self.corrections.retain(|correction| correction.at.unix + LONGEST_SPAN >= settled);
    }

    pub fn is_struck_out(&self, time: UnixTime) -> bool {
        spans::touches(&correction::struck_out(&correction::standing(&self.corrections)), time)
    }

    /// Gives the offset of the person's own zone, if a sign of work has shown it lately.
    pub fn home_offset(&self) -> Option<i32> {
        self.sign_reader.home_offset(self.read_through)
    }

    /// Finds the time of the unread event that has `count` others between it and `now`.
    pub fn time_with_events_after(&self, count: usize, now: UnixTime) -> Option<UnixTime> {
        let mut times: Vec<_> = self.unread.iter().map(|event| event.at.unix).collect();
        times.retain(|&time| time <= now);
        times.sort_unstable();
        times.into_iter().nth_back(count)
    }

    /// Reads all that is dated up to `time`, and appends the moments to `moments`, in order.
    /// Everything up to `SAME_ACTION` later must have been added.
    pub fn read_to(&mut self, time: UnixTime, moments: &mut Vec<Moment>) {
        Event::sort_and_drop_copies(&mut self.unread);

        let mut corrections = correction::standing(&self.corrections);
        let mut reader = SecondReader {
            struck_out: correction::struck_out(&corrections),
            sign_reader: &mut self.sign_reader,
            evidence: &mut self.evidence,
            moments,
        };
        corrections.retain(|correction| correction.at.unix > self.read_through);
        corrections.sort_by_key(|correction| correction.at.unix);

        let mut events = &self.unread[..];
        let mut corrections = &corrections[..];
        while let Some(second) = next_second(events, corrections).filter(|&second| second <= time) {
            let event_count = events.iter().take_while(|event| event.at.unix == second).count();
            let correction_count = corrections.partition_point(|line| line.at.unix == second);
            reader.read(&events[..event_count], &corrections[..correction_count], events);
            events = &events[event_count..];
            corrections = &corrections[correction_count..];
        }
        self.unread.drain(..self.unread.len() - events.len());
        self.read_through = self.read_through.max(time);
    }
}

fn next_second(events: &[Event], corrections: &[&Correction]) -> Option<UnixTime> {
    let event = events.first().map(|event| event.at.unix);
    let correction = corrections.first().map(|correction| correction.at.unix);
    [event, correction].into_iter().flatten().min()
}

struct SecondReader<'a> {
    struck_out: Spans,
    sign_reader: &'a mut SignReader,
    evidence: &'a mut Evidence,
    moments: &'a mut Vec<Moment>,
}

impl SecondReader<'_> {
    /// Reads the events of one second, and the corrections that begin in it. `upcoming` has the
    /// events from that second on.
    fn read(&mut self, events: &[Event], corrections: &[&Correction], upcoming: &[Event]) {
        let mut before_reset: Option<Vec<u32>> = None;
        for correction in corrections {
            match &correction.claim {
                Claim::Worked(_) => self.push(correction, MomentKind::WorkedBegins),
                Claim::Reset(keys) => before_reset.get_or_insert_default().extend(keys),
                Claim::Rested(_) | Claim::Undo => {}
            }
        }
        if let Some(keys) = before_reset {
            let (before, after): (Vec<Event>, Vec<Event>) =
                events.iter().partition(|event| keys.contains(&event.key()));
            self.read_signs(&before, upcoming);
            self.push(corrections[0], MomentKind::Reset);
            self.read_signs(&after, upcoming);
        } else {
            self.read_signs(events, upcoming);
        }
        if let Some(input) = events.iter().find(|event| event.kind == Kind::Here) {
            self.evidence.add_input(input.at.unix);
            let at = self.sign_reader.placed(input.at, input.is_remote());
            self.moments.push(Moment { at, kind: MomentKind::Input });
        }
        if let Some(rest) = corrections.iter().find(|line| matches!(line.claim, Claim::Rested(_))) {
            self.push(rest, MomentKind::RestedBegins);
        }
    }

    fn read_signs(&mut self, events: &[Event], upcoming: &[Event]) {
        let Some((at, signs)) = self.sign_reader.read(events, upcoming) else { return };
        let is_struck_out = spans::touches(&self.struck_out, at.unix);
        self.evidence.add_signs(at, &signs, is_struck_out);
        let kind =
            if is_struck_out { MomentKind::StruckOutSigns } else { MomentKind::Signs(signs) };
        self.moments.push(Moment { at, kind });
    }

    fn push(&mut self, correction: &Correction, kind: MomentKind) {
        let at = self.sign_reader.placed(correction.at, correction.is_remote);
        self.moments.push(Moment { at, kind });
    }
}
