//! The fold as a whole, at the edges of each rule. The scenarios in sim/ cover whole days.

mod arithmetic;
mod days;
mod events;
mod pace;
mod telling;

use super::*;
use crate::time::{DAY, Day, HOUR, MINUTE, Stamp};

const TODAY: i32 = 20_000;
const NINE: i64 = 9 * HOUR;

fn at(seconds: i64) -> Stamp {
    Stamp { unix: i64::from(TODAY) * DAY + seconds, utc_offset: 0 }
}

fn event(seconds: i64, kind: Kind) -> Event {
    Event { at: at(seconds), kind }
}

fn command(seconds: i64) -> Event {
    event(seconds, Kind::Command { length: Length::of(12), stay: None })
}

fn commands(from: i64, every: i64, lasting: i64) -> Vec<Event> {
    (0..=lasting / every).map(|n| command(from + n * every)).collect()
}

fn act(seconds: i64, act: Act, session: u32, id: u64) -> Event {
    event(
        seconds,
        Kind::Session {
            act,
            session: SessionId(session),
            id: EventId::new(id),
            agent: AgentName::FIRST,
        },
    )
}

fn editor(seconds: i64, lasting: i64) -> Event {
    let stay = Stay::observed(seconds, seconds + lasting, seconds + lasting);
    event(seconds, Kind::Command { length: Length::of(12), stay })
}

fn fold_with(rules: Rules, peaks_by_age: &[(i32, Score)], events: &[Event]) -> Fold {
    let mut past = Past::default();
    peaks_by_age.iter().for_each(|&(age, peak)| past.history.insert(Day(TODAY - age), peak));
    let mut events = events.to_vec();
    sort_by_time(&mut events);
    let mut fold = Fold::new(past, rules);
    fold.advance(&events);
    fold
}

fn fold(events: &[Event]) -> Fold {
    fold_with(Rules::default(), &[], events)
}

fn read(events: &[Event], seconds: i64) -> Reading {
    fold(events).reading(at(seconds))
}
