//! A made-up day, scored by the real model, for showing each band.

use super::{
    AgentEventKind, AgentName, Band, Event, EventId, Fold, Kind, Reading, Rules, SessionId,
};
use crate::time::{HOUR, MINUTE, Seconds, Stamp};

/// Someone sends a prompt every two minutes from 08:00, until the middle of `band`, and then
/// stops. The reading is taken `idle` seconds later.
pub fn example_day(band: Band, idle: Seconds) -> Reading {
    let mut fold = Fold::new(Rules::default());
    let middle = band.scores().start().midpoint(*band.scores().end());
    let agent = AgentName::new("claude").expect("it is a short word");
    let mut at = Stamp { unix: 8 * HOUR, utc_offset: 0 };
    while fold.reading(at).score < middle {
        at.unix += 2 * MINUTE;
        let id = EventId::new(at.unix as u64);
        let turn = Kind::Session { act: AgentEventKind::Turn, session: SessionId(0), id, agent };
        fold.advance(&[Event::new(at, turn)]);
    }
    fold.reading(Stamp { unix: at.unix + idle, ..at })
}
