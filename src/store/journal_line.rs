//! An event as a line of the journal: `UNIX UTC_OFFSET KIND DETAIL…`.

use std::fmt::Write;
use std::str::FromStr;

use crate::fatigue::{Act, AgentName, Event, EventId, Kind, Length, SessionId, Stay};
use crate::time::{PLAUSIBLE_TIMES, Stamp, UTC_OFFSETS};

const ACTS: [Act; 5] = [Act::Work, Act::Turn, Act::Touch, Act::Error, Act::Rep];

pub fn format(events: &[Event]) -> String {
    let mut text = String::new();
    for event in events {
        write_line(&mut text, event).expect("a String takes any text");
    }
    text
}

/// A damaged line is passed over.
pub fn parse(text: &[u8]) -> impl Iterator<Item = Event> {
    text.split(|&byte| matches!(byte, b'\n' | 0))
        .filter_map(|line| parse_line(str::from_utf8(line).ok()?))
}

fn write_line(text: &mut String, event: &Event) -> std::fmt::Result {
    write!(text, "{} {} {}", event.at.unix, event.at.utc_offset, name_of(event.kind))?;
    match event.kind {
        Kind::Command { length, stay } => {
            write!(text, " {}", length.characters())?;
            if let Some(stay) = stay {
                write!(text, " {} {}", stay.ran_seconds, stay.typed_seconds)?;
            }
        }
        Kind::LateLength(length) => write!(text, " {}", length.characters())?,
        Kind::Touch | Kind::Here | Kind::Reset => {}
        Kind::Session { session, id, agent, .. } => {
            write!(text, " {:x}", session.0)?;
            if let Some(id) = id {
                write!(text, " {id:x}")?;
            }
            if agent != AgentName::FIRST {
                write!(text, " {}", agent.as_str())?;
            }
        }
    }
    writeln!(text)
}

fn parse_line(line: &str) -> Option<Event> {
    let mut fields = line.split_ascii_whitespace();
    let at = Stamp {
        unix: number(fields.next()).filter(|it| PLAUSIBLE_TIMES.contains(it))?,
        utc_offset: number(fields.next()).filter(|it| UTC_OFFSETS.contains(it))?,
    };
    let kind = match fields.next()? {
        "command" => Kind::Command {
            length: Length::of(number(fields.next())?),
            stay: number(fields.next())
                .zip(number(fields.next()))
                .map(|(ran_seconds, typed_seconds)| Stay { ran_seconds, typed_seconds }),
        },
        "length" => Kind::LateLength(Length::of(number(fields.next())?)),
        "presence" => Kind::Touch,
        "here" => Kind::Here,
        "reset" => Kind::Reset,
        name => {
            let act = ACTS.into_iter().find(|&act| act_name(act) == name)?;
            let session = SessionId(u32::from_str_radix(fields.next()?, 16).ok()?);
            let id = match act {
                Act::Work => None,
                _ => Some(EventId::new(u64::from_str_radix(fields.next()?, 16).ok()?)?),
            };
            let agent = fields.next().map_or(Some(AgentName::FIRST), AgentName::new)?;
            Kind::Session { act, session, id, agent }
        }
    };
    Some(Event { at, kind })
}

fn number<T: FromStr>(field: Option<&str>) -> Option<T> {
    field?.parse().ok()
}

pub fn name_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Command { .. } => "command",
        Kind::LateLength(_) => "length",
        Kind::Touch => "presence",
        Kind::Here => "here",
        Kind::Reset => "reset",
        Kind::Session { act, .. } => act_name(act),
    }
}

fn act_name(act: Act) -> &'static str {
    match act {
        Act::Turn => "turn",
        Act::Touch => "touch",
        Act::Work => "work",
        Act::Error => "error",
        Act::Rep => "rep",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EVERY_KIND: &str = "\
1773043200 3600 command 12
1773043201 -18000 command 200 3600 3590
1773043202 0 length 7
1773043203 0 reset
1773043203 0 presence
1773043200 0 here
1773043204 0 turn 9f3a1c22 ffffffffffffffff
1773043205 0 touch 0 1
1773043206 0 work 9f3a1c22
1773043206 0 work 9f3a1c22 pi
1773043207 0 error 9f3a1c22 2 opencode
1773043208 0 rep 9f3a1c22 3
";

    #[test]
    fn every_kind_of_line_survives_a_round_trip() {
        assert_eq!(format(&parse(EVERY_KIND.as_bytes()).collect::<Vec<_>>()), EVERY_KIND);
    }

    #[test]
    fn damaged_lines_are_passed_over() {
        let damaged = b"-5 0 reset\n5 99999 reset\n5 0 nap 1 1\n5 0 turn 1\n5 0 command x\n\xff\n";
        assert_eq!(parse(damaged).count(), 0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn one_damaged_byte_costs_at_most_two_events(index in 0..EVERY_KIND.len(), byte: u8) {
            let mut text = EVERY_KIND.as_bytes().to_vec();
            text[index] = byte;
            prop_assert!(parse(&text).count() >= 10);
        }
    }
}
