//! An entry as a line of the journal: `UNIX_TIME UTC_OFFSET KIND DETAIL… KEY=VALUE…`.
//! docs/contributing/storage.md lists the kinds.

use std::fmt::{self, Display, Write};
use std::str::{FromStr, SplitAsciiWhitespace};

use super::fact_line;
use crate::hours::{
    AgentEventKind, AgentName, Claim, CommandId, Correction, Event, EventId, InteractiveCommand,
    Kind, LONGEST_SPAN, Length, SessionId, Site,
};
use crate::replay::Entry;
use crate::time::{Day, PLAUSIBLE_TIMES, Seconds, Stamp, UTC_OFFSETS};

/// Ends a line that a crash cut short.
pub const TORN: &str = "~\n";
/// Ends a line from a machine whose zone may not be the person's.
pub const REMOTE_MARK: &str = " remote=1";

/// Every time from 2001 on has this many digits.
pub const TIME_DIGITS: usize = 10;
/// A command's id has at most this many digits, and all but one in sixteen have them all.
const ID_DIGITS: usize = 8;
/// An event's line fits in this, which spares an import three allocations for each.
const USUAL_LINE_BYTES: usize = 64;

const AGENT_EVENT_NAMES: [(AgentEventKind, &str); 5] = [
    (AgentEventKind::Work, "work"),
    (AgentEventKind::Turn, "turn"),
    (AgentEventKind::Touch, "touch"),
    (AgentEventKind::Error, "error"),
    (AgentEventKind::Repeat, "rep"),
];

pub fn format(entry: &Entry) -> String {
    let mut line = String::with_capacity(USUAL_LINE_BYTES);
    write_line(&mut line, entry).expect("a String takes any text");
    line
}

/// Parses the whole lines. A damaged line is passed over, and so is one of an unknown kind.
pub fn parse(text: &[u8]) -> impl Iterator<Item = Entry> {
    lines(text).filter_map(|line| parse_line(line).or_else(|| parse_damaged(line)))
}

/// Finds the entry in a line that was pasted with other kinds of space, or after a torn one.
fn parse_damaged(line: &str) -> Option<Entry> {
    parse_line(&line.replace(char::is_whitespace, " ")).or_else(|| after_torn_line(line))
}

/// Splits text into its whole lines, without their ends.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr3_iter(b'\n', b'\r', 0, text).filter_map(move |end| {
        let bytes = &text[start..end];
        start = end + 1;
        // A crash can leave a run of NULs in the place of a line's end.
        if text[end] == 0 {
            return None;
        }
        let line = str::from_utf8(bytes).ok()?;
        Some(line.trim_start_matches('\u{feff}').trim_ascii())
    })
}

/// Says whether a byte ends a line, or what a crash left of one.
pub fn is_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

/// Gives what follows the last line's end, which is empty unless an editor or a crash left it open.
pub fn open_line(text: &[u8]) -> &str {
    let start = memchr::memrchr3(b'\n', b'\r', 0, text).map_or(0, |end| end + 1);
    let line = str::from_utf8(&text[start..]).unwrap_or(TORN);
    line.trim_start_matches('\u{feff}').trim_ascii()
}

/// Parses a last line that has no newline, as some editors save it.
///
/// Returns `None` if it looks cut short. A short id does only where a hook may still be writing.
pub fn parse_open_line(line: &str, is_being_written: bool) -> Option<Entry> {
    let is_cut_short = match line.rsplit(' ').next()?.split_once('=') {
        Some(("made", time)) => time.len() < TIME_DIGITS,
        Some(("id", id)) => is_being_written && id.len() < ID_DIGITS,
        _ => false,
    };
    if is_cut_short { None } else { parse_line(line) }
}

/// Finds a whole entry at the end of a line. `cat` puts one file's first line straight after
/// another's torn one.
pub fn after_torn_line(line: &str) -> Option<Entry> {
    let ends_of_words = line.rmatch_indices(' ').map(|(at, _)| at).take(32);
    let rests = ends_of_words.filter_map(|end| line.get(end.checked_sub(TIME_DIGITS)?..));
    rests.filter(|rest| rest.find(' ') == Some(TIME_DIGITS)).find_map(parse_line)
}

fn write_line(line: &mut String, entry: &Entry) -> fmt::Result {
    let Stamp { unix, utc_offset } = entry.at();
    write!(line, "{unix} {utc_offset} ")?;
    match entry {
        Entry::Event(event) => write_event(line, event.kind)?,
        Entry::Correction(correction) => write_correction(line, correction)?,
        Entry::StoredFact(_, fact) => fact_line::write(line, fact)?,
    }
    match entry {
        Entry::Event(Event { site: Site::Remote, .. })
        | Entry::Correction(Correction { is_remote: true, .. }) => line.push_str(REMOTE_MARK),
        Entry::Event(Event { site: Site::Placed, .. }) => line.push_str(" placed=1"),
        _ => {}
    }
    writeln!(line)
}

fn write_event(line: &mut String, kind: Kind) -> fmt::Result {
    match kind {
        Kind::Command { id, length, interactive: None } => {
            write!(line, "command {} id={id:x}", length.characters())
        }
        Kind::Command {
            id,
            length,
            interactive: Some(InteractiveCommand { ran_seconds, typed_seconds }),
        } => {
            write!(line, "command {} {ran_seconds} {typed_seconds} id={id:x}", length.characters())
        }
        Kind::LateLength { id, length } => write!(line, "length {} id={id:x}", length.characters()),
        Kind::ImportedCommand(length) => write!(line, "imported-command {}", length.characters()),
        Kind::ImportedPrompt(agent) => write!(line, "imported-prompt {}", agent.as_str()),
        Kind::Call => write!(line, "call"),
        Kind::Here => write!(line, "here"),
        Kind::Touch => write!(line, "presence"),
        Kind::Session { act, session, id, agent } => {
            let (_, name) = AGENT_EVENT_NAMES
                .into_iter()
                .find(|&(kind, _)| kind == act)
                .expect("every kind has a name");
            let id = id.map(|id| format!(" {id:x}")).unwrap_or_default();
            write!(line, "{name} {:x}{id} {}", session.0, agent.as_str())
        }
    }
}

fn write_correction(
    line: &mut String,
    Correction { claim, made, id, .. }: &Correction,
) -> fmt::Result {
    let claim = match claim {
        Claim::Worked(seconds) => format!("worked {seconds}"),
        Claim::Rested(seconds) => format!("rested {seconds}"),
        Claim::Reset(before) => format!("reset after={}", list(before)),
        Claim::Undo => "undo".into(),
    };
    write!(line, "{claim} id={id:x} made={made}")
}

pub fn parse_line(line: &str) -> Option<Entry> {
    let keys_start = line.find('=').map_or(Some(line.len()), |equals| line[..equals].rfind(' '))?;
    let mut words = line[..keys_start].split_ascii_whitespace();
    let keys = Keys(&line[keys_start..]);
    let at = Stamp {
        unix: next(&mut words).filter(|time| PLAUSIBLE_TIMES.contains(time))?,
        utc_offset: next(&mut words).filter(|offset| UTC_OFFSETS.contains(offset))?,
    };
    let kind = words.next()?;
    let site = keys.site();
    let entry = match kind {
        "worked" | "rested" | "reset" | "undo" => Entry::Correction(Correction {
            at,
            is_remote: site == Site::Remote,
            claim: parse_claim(kind, &mut words, keys)?,
            made: keys.get("made")?,
            id: keys.hexadecimal("id")?,
        }),
        "summary" | "scored" | "clock" | "pace" => {
            Entry::StoredFact(at, Box::new(fact_line::parse(kind, at, keys)?))
        }
        _ => Entry::Event(Event { at, kind: parse_event(kind, &mut words, keys)?, site }),
    };
    if words.next().is_some() || !keys.are_whole() {
        return None;
    }
    Some(entry)
}

fn parse_claim(kind: &str, words: &mut SplitAsciiWhitespace, keys: Keys) -> Option<Claim> {
    Some(match kind {
        "worked" => Claim::Worked(next_span(words)?),
        "rested" => Claim::Rested(next_span(words)?),
        "reset" => Claim::Reset(keys.list("after")?),
        _ => Claim::Undo,
    })
}

fn next_span(words: &mut SplitAsciiWhitespace) -> Option<Seconds> {
    next(words).filter(|seconds| (1..=LONGEST_SPAN).contains(seconds))
}

fn parse_event(kind: &str, words: &mut SplitAsciiWhitespace, keys: Keys) -> Option<Kind> {
    Some(match kind {
        "command" => {
            let length = Length::of(next(words)?);
            let interactive = match words.next() {
                Some(ran) => Some(InteractiveCommand {
                    ran_seconds: ran.parse().ok()?,
                    typed_seconds: next(words)?,
                }),
                None => None,
            };
            Kind::Command { id: keys.command_id()?, length, interactive }
        }
        "length" => Kind::LateLength { id: keys.command_id()?, length: Length::of(next(words)?) },
        "presence" => Kind::Touch,
        "imported-command" => Kind::ImportedCommand(Length::of(next(words)?)),
        "imported-prompt" => Kind::ImportedPrompt(AgentName::new(words.next()?)?),
        "call" => Kind::Call,
        "here" => Kind::Here,
        _ => {
            let (act, _) = AGENT_EVENT_NAMES.into_iter().find(|&(_, name)| name == kind)?;
            let session = SessionId(u32::from_str_radix(words.next()?, 16).ok()?);
            let id = match act {
                AgentEventKind::Work => None,
                _ => Some(EventId::new(u64::from_str_radix(words.next()?, 16).ok()?)?),
            };
            Kind::Session { act, session, id, agent: AgentName::new(words.next()?)? }
        }
    })
}

fn next<T: FromStr>(words: &mut SplitAsciiWhitespace) -> Option<T> {
    words.next()?.parse().ok()
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// The `KEY=VALUE` words that end a line.
#[derive(Clone, Copy)]
pub struct Keys<'a>(&'a str);

impl<'a> Keys<'a> {
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.0.split_ascii_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn get<T: FromStr>(self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    fn site(self) -> Site {
        if self.text("remote").is_some() {
            Site::Remote
        } else if self.text("placed").is_some() {
            Site::Placed
        } else {
            Site::InPerson
        }
    }

    pub fn date(self, key: &str) -> Option<Day> {
        Day::from_date(self.text(key)?)
    }

    pub fn list<T: FromStr>(self, key: &str) -> Option<Vec<T>> {
        self.text(key)?.split_terminator(',').map(|item| item.parse().ok()).collect()
    }

    fn hexadecimal(self, key: &str) -> Option<u64> {
        u64::from_str_radix(self.text(key)?, 16).ok()
    }

    fn command_id(self) -> Option<CommandId> {
        Some(self.hexadecimal("id")? as CommandId)
    }

    fn are_whole(self) -> bool {
        !self.0.ends_with('~') && self.0.split_ascii_whitespace().all(|word| word.contains('='))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EVERY_KIND: &str = "\
1773043200 3600 command 12 id=1f
1773043201 -18000 command 200 3600 3590 id=ffffffff remote=1
1773043202 0 length 7 id=0
1773043203 0 presence
1773043200 0 here remote=1
1773043200 0 imported-command 4 placed=1
1773043204 0 turn 9f3a1c22 ffffffffffffffff claude
1773043205 0 touch 0 1 codex
1773043206 0 work 9f3a1c22 pi
1773043207 0 error 9f3a1c22 2 opencode
1773043208 0 rep 9f3a1c22 3 claude
1773043209 0 worked 5400 id=a made=1773050000
1773043209 0 rested 60 id=b made=1773050001 remote=1
1773043209 0 undo id=b made=1773050002
1773043210 0 reset after=7,8 id=c made=1773043210
1773043210 0 reset after= id=d made=1773043210
1773043200 3600 summary date=2026-03-09 peak=40
1773043200 3600 summary date=2026-03-09 peak=40 last=1773050000,3600 active=60 longest=50 breaks=1 commands=2 turns=3 errors=4 busy=2 curve=10,5,-1,40
1773043200 3600 scored date=2026-03-09 shares=0.25,1 clock=-2
1773043200 3600 clock through=2026-03-08 made=5 decayed=2026-03-09 hours=0,0,0,0,0,0,0,0,0,16,16,0,0,0,0,0,0,0,0,0,0,0,0,9
1773043200 3600 pace through=2026-03-08 made=5 actions=40 errors=0 busy=2
";

    fn again(text: &str) -> String {
        parse(text.as_bytes()).map(|entry| format(&entry)).collect()
    }

    #[test]
    fn every_kind_of_line_survives_a_round_trip_however_an_editor_saves_it() {
        assert_eq!(again(EVERY_KIND), EVERY_KIND);
        assert_eq!(
            again(&format!("\u{feff}{}", EVERY_KIND.replace('\n', " \r\n\r\n"))),
            EVERY_KIND
        );
    }

    #[test]
    fn other_line_ends_and_spaces_change_nothing() {
        for (usual, other) in [('\n', "\r"), (' ', "\t"), (' ', "\u{a0}")] {
            assert_eq!(again(&EVERY_KIND.replace(usual, other)), EVERY_KIND);
        }
    }

    #[test]
    fn an_unknown_key_is_passed_over_and_so_is_a_damaged_line_or_one_of_an_unknown_kind() {
        assert_eq!(again("5 0 here new=1\n"), "5 0 here\n");
        let damaged = "-5 0 here\n5 99999 here\n5 0 nap 1 1\n5 0 turn 1\n5 0 command x id=1\n\
                       5 0 here 7\n5 0 worked 999999 id=1 made=1\n5 0 here\0\n=\n5 0 here";
        assert_eq!(again(damaged), "");
    }

    #[test]
    fn a_line_torn_anywhere_is_no_entry_and_costs_nothing_after_it() {
        let next = "1773049999 0 command 3 id=9\n";
        for line in EVERY_KIND.lines() {
            for torn in (1..=line.len()).map(|length| &line[..length]) {
                assert_eq!(again(&format!("{torn}{TORN}{next}")), next, "{torn}");
                // Within the time, what is left can run into the next line's and pass for one.
                if torn.len() > 2 {
                    assert_eq!(again(&format!("{torn}{next}")), next, "{torn}");
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn one_damaged_byte_costs_at_most_two_entries(index in 0..EVERY_KIND.len(), byte: u8) {
            let mut text = EVERY_KIND.as_bytes().to_vec();
            text[index] = byte;
            prop_assert!(parse(&text).count() >= EVERY_KIND.lines().count() - 2);
        }
    }
}
