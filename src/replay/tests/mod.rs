//! The hours and the score together, at the edges of each rule. The scenarios in sim/ cover whole days.

mod arithmetic;
mod corrections;
mod days;
mod events;
mod lives;
mod pace;
mod replay;
mod timeline;

use super::*;
use crate::fatigue::*;
use crate::hours::*;
use crate::time::{DAY, Day, HOUR, MINUTE, Stamp};

const TODAY: i32 = 20_000;
const NINE: i64 = 9 * HOUR;

fn at(seconds: i64) -> Stamp {
    Stamp { unix: i64::from(TODAY) * DAY + seconds, utc_offset: 0 }
}

fn event(seconds: i64, kind: Kind) -> Event {
    Event::new(at(seconds), kind)
}

fn command(seconds: i64) -> Event {
    event(seconds, typed(12))
}

fn typed(characters: usize) -> Kind {
    Kind::Command { id: 0, length: Length::of(characters), interactive: None }
}

fn commands(from: i64, every: i64, lasting: i64) -> Vec<Event> {
    (0..=lasting / every).map(|n| command(from + n * every)).collect()
}

fn act(seconds: i64, act: AgentEventKind, session: u32, id: u64) -> Event {
    event(
        seconds,
        Kind::Session {
            act,
            session: SessionId(session),
            id: EventId::new(id),
            agent: AgentName::new("claude").unwrap(),
        },
    )
}

fn editor(seconds: i64, lasting: i64) -> Event {
    let interactive = InteractiveCommand::observed(seconds, seconds + lasting, seconds + lasting);
    event(seconds, Kind::Command { id: 0, length: Length::of(12), interactive })
}

fn entries(events: &[Event]) -> Vec<Entry> {
    events.iter().copied().map(Entry::Event).collect()
}

fn correction(seconds: i64, claim: Claim, made: i64) -> Entry {
    Entry::Correction(Correction {
        at: at(seconds),
        is_remote: false,
        claim,
        made,
        id: made as u64,
    })
}

fn known(seconds: i64, fact: StoredFact) -> Entry {
    Entry::StoredFact(at(seconds), Box::new(fact))
}

fn stored_peak(days_ago: i32, peak: Score) -> Entry {
    let mut day = DaySummary::empty(Day(TODAY - days_ago));
    day.peak = peak;
    known(-i64::from(days_ago) * DAY, StoredFact::Summary(day))
}

fn finished(mut replay: Replay, until: i64, observer: Observer) -> Result<Outcome, Recounted> {
    replay.read_to(at(until).unix);
    replay.score_to(at(until).unix, observer).map(|()| replay.outcome)
}

fn replayed(rules: Rules, entries: &[Entry]) -> Fold {
    let mut replay = Replay::new(&rules);
    replay.add(entries.to_vec());
    finished(replay, 1000 * DAY, &mut Fold::take).unwrap().fold
}

/// Every action counts, so that the score moves within minutes.
fn textbook() -> Rules {
    Rules { textbook: true, ..Rules::default() }
}

fn told(rules: &Rules, entries: &[Entry], date: Day, until: i64) -> Timeline {
    let mut replay = Replay::new(rules);
    replay.add(entries.to_vec());
    let mut builder = TimelineBuilder::of(date);
    let outcome = finished(replay, until, &mut |fold, happening| builder.take(fold, happening));
    builder.finish(&outcome.unwrap().fold, at(until))
}

fn fold_with(rules: Rules, peaks_by_age: &[(i32, Score)], events: &[Event]) -> Fold {
    let peaks = peaks_by_age.iter().map(|&(age, peak)| stored_peak(age, peak));
    replayed(rules, &peaks.chain(entries(events)).collect::<Vec<_>>())
}

fn peaks(fold: &Fold) -> Vec<(i32, Score)> {
    fold.days.all().iter().map(|day| (day.date.0 - TODAY, day.peak)).collect()
}

fn fold(events: &[Event]) -> Fold {
    fold_with(Rules::default(), &[], events)
}

fn read(events: &[Event], seconds: i64) -> Reading {
    fold(events).reading(at(seconds))
}
