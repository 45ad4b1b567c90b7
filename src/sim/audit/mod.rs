//! The invariants, checked after every step of a scenario that says `audit`.

mod arithmetic;
mod filed;
mod ledger;
mod listener;
mod model;
mod probes;
mod status;
mod violation;

use std::collections::BTreeSet;

use anyhow::Result;

use self::arithmetic::{Arithmetic, model_for};
use self::ledger::{Ledger, What};
use self::listener::{Hearing, Listener};
use self::status::Status;
pub use self::violation::Violation;
use self::violation::check;
use super::faults::Target;
use super::scenario::{Death, SessionVerb, Verb};
use super::stage::Stage;
use crate::text::{cells, means_off};
use crate::time::{DAY, MINUTE, Seconds, Stamp, UnixTime, parse_duration};

/// The dearer probes run when the clock divides by this, so dropping a step moves none of them.
const PROBE_EVERY: Seconds = 30;
/// Shorter text could turn up in a file by chance.
const TELLING_TEXT_BYTES: usize = 12;

/// The commands that change nothing, or whose change the ledger knows.
const UNDERSTOOD: [&str; 8] =
    ["status", "score", "why", "line", "touch", "here", "worked", "reset"];

#[derive(Default)]
pub struct Audit {
    ledger: Ledger,
    arithmetic: Arithmetic,
    listener: Listener,
    typed: BTreeSet<String>,
    session: String,
    clock_error: Seconds,
    is_blocked: bool,
    last_seen: Option<(UnixTime, usize)>,
    seconds_in_band: [Seconds; 5],
    dates_past_the_limit: BTreeSet<i64>,
}

/// How the bird fared.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub seconds_in_band: [Seconds; 5],
    pub lines: u64,
    pub nights_past_the_limit: u64,
}

fn number(stage: &Stage, variable: &str) -> Option<i64> {
    stage
        .setting(variable)
        .and_then(|text| if means_off(text) { Some(0) } else { text.parse().ok() })
}

impl Audit {
    pub fn begin(stage: &Stage) -> Result<Self> {
        listener::write_corpus(&stage.state())?;
        let mut audit = Self { session: stage.session().into(), ..Self::default() };
        if stage.state().join("v1").exists() {
            audit.arithmetic.of_events.add(stage.stamp().unix);
        }
        Ok(audit)
    }

    pub fn figures(&self) -> Figures {
        let nights_past_the_limit = self.dates_past_the_limit.len() as u64;
        Figures {
            seconds_in_band: self.seconds_in_band,
            lines: self.listener.lines,
            nights_past_the_limit,
        }
    }

    /// `frame` is what the step's hook drew, if one did.
    pub fn after(&mut self, verb: &Verb, frame: Option<&str>, stage: &Stage) -> Result<()> {
        self.note(verb, stage);
        self.note_doubts(verb, stage);
        let now = stage.stamp();
        let Some(frame) = frame else { return Ok(()) };
        let is_a_status_line = matches!(verb, Verb::Agent { .. } | Verb::Cut(_));
        let columns = number(stage, "COLUMNS").filter(|&it| it > 0).unwrap_or(80);
        let room = columns - if is_a_status_line { 4 } else { 0 };
        let is_clean = |row: &str| cells(row) as i64 <= room && !row.contains(char::is_control);
        check(frame.split_terminator('\n').all(is_clean), "frames are plain and fit", || {
            frame.into()
        })?;
        if self.is_blocked {
            return Ok(());
        }

        let (status, model) = (Status::of(stage, 0)?, model_for(stage));
        let days = model.days(self.ledger.seconds_until(now.unix), now);
        let is_certain = self.arithmetic.of_events.spare(&days.today, now);
        if stage.has_two_releases() {
            return if is_certain { arithmetic::check_counts(&status, &days) } else { Ok(()) };
        }
        let eye = format!(" {} ", ['O', '^', '-', '~', 'x'][status.kss / 2]);
        let body = frame.lines().find_map(|row| row.split_once(['▐', '('])).map(|(_, body)| body);
        let agrees = body.is_none_or(|body| body.starts_with(&eye));
        check(agrees, "all surfaces agree", || {
            format!("the band is {}, but a hook drew `{frame}`", status.band)
        })?;
        self.measure(&status, days.today.date, now.unix);

        let line = body.and_then(|body| body.split_once("  ⌐ ").or(body.split_once("  - ")));
        let line = line.and_then(|(_, rest)| rest.split("  ").next());
        if is_certain {
            self.arithmetic.check(stage, &status, &model, &days)?;
            let (now, status, days) = (now.unix, &status, &days);
            let idle_threshold = model.idle_threshold;
            self.listener.hear(Hearing { line, now, status, days, idle_threshold })?;
        } else {
            self.listener.forget();
            self.listener.lines += u64::from(line.is_some() && !is_a_status_line);
        }
        if now.unix % PROBE_EVERY == 0 {
            let nothing_is_coming = is_certain && !self.ledger.has_facts_after(now.unix, 2 * DAY);
            probes::examine(stage, &status, &self.typed, nothing_is_coming)?;
            if is_certain {
                self.arithmetic.probe(stage, &self.ledger, &model, &days)?;
            }
        }
        Ok(())
    }

    /// Writes down what the step did.
    fn note(&mut self, verb: &Verb, stage: &Stage) {
        match verb {
            Verb::Shell { text, lasting, typed_into } => {
                self.note_command(stage, text, *lasting, *typed_into)
            }
            Verb::Finish { text, lasting } => self.note_command(stage, text, *lasting, false),
            Verb::Agent { verb, seen } => self.note_session(stage, verb, *seen),
            Verb::Cut(verb) => self.note_session(stage, verb, true),
            Verb::Killed(Death::AfterAppending, verb) => self.note(verb, stage),
            Verb::Killed(Death::AtFirstWrite, victim) => {
                if let Verb::Agent { verb, .. } = &**victim {
                    self.note_session(stage, verb, false);
                }
            }
            Verb::Fork(name) => self.ledger.fork(&self.session, name),
            Verb::Harm(_, Target::Cursors) => self.ledger.lose_the_cursors(),
            Verb::Harm(_, Target::Moment | Target::Bags) => self.listener.forget(),
            Verb::Canary(words) => self.note_canary(words, stage),
            Verb::Block(blocked) => self.is_blocked = *blocked,
            Verb::Clock(seconds) => self.clock_error += seconds,
            _ => {}
        }
        self.session = stage.session().into();
    }

    pub fn note_heres(&mut self, heres: &[Stamp]) {
        heres.iter().for_each(|&at| self.ledger.tell_once(at, What::Here));
    }

    fn note_canary(&mut self, words: &[String], stage: &Stage) {
        let now = stage.stamp();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["touch"] => self.ledger.tell_once(now, What::Touch),
            ["here"] => self.note_heres(&[stage.stamp_at(now.unix - now.unix % MINUTE)]),
            ["reset"] => self.ledger.tell(now, What::Reset, now.unix),
            ["worked", span] => {
                let days = model_for(stage).days(self.ledger.seconds_until(now.unix), now);
                let span = now.unix - parse_duration(span).unwrap_or_default()..=now.unix;
                let minutes = span.filter(|it| it % MINUTE == 0).map(|it| stage.stamp_at(it));
                for at in minutes.filter(|&at| days.is_after_the_night(at)) {
                    self.ledger.tell_once(at, What::Touch);
                }
            }
            _ => {}
        }
    }

    /// Writes down what the model cannot follow.
    fn note_doubts(&mut self, verb: &Verb, stage: &Stage) {
        let Arithmetic { of_events, of_the_past, is_unfiled, .. } = &mut self.arithmetic;
        let now = stage.stamp().unix;
        match verb {
            Verb::Shell { lasting: ..=DAY, .. } => *is_unfiled = false,
            Verb::Canary(words) if words.iter().take(1).all(|it| UNDERSTOOD.contains(&&**it)) => {}
            Verb::Harm(_, Target::Journal)
            | Verb::Block(_)
            | Verb::Clock(_)
            | Verb::Travel(_)
            | Verb::Canary(_) => of_events.add(now),
            Verb::Killed(..) if stage.client().is_some() => of_events.add(now),
            Verb::Harm(_, Target::Checkpoint | Target::Pace) => {
                *is_unfiled = true;
                of_the_past.add(now);
            }
            Verb::Harm(_, Target::History | Target::Chrono)
            | Verb::Killed(..)
            | Verb::Peak { .. }
            | Verb::Set { .. }
            | Verb::Unset(_)
            | Verb::Config { .. } => of_the_past.add(now),
            _ => {}
        }
        let is_on = |name: &str| stage.setting(name).is_some_and(|it| !means_off(it));
        if self.clock_error != 0 || self.is_blocked || is_on("CANARY_RESET") {
            of_events.add(now);
        }
    }

    fn note_command(&mut self, stage: &Stage, text: &str, lasting: Seconds, typed_into: bool) {
        self.typed.extend(Some(text.to_owned()).filter(|it| it.len() >= TELLING_TEXT_BYTES));
        let now = stage.stamp().unix;
        let typed_into_for = if typed_into && lasting > 1 { lasting } else { 0 };
        let command = What::Command { characters: text.chars().count(), typed_into_for };
        self.ledger.tell(stage.stamp_at(now - lasting), command, now);
    }

    fn note_session(&mut self, stage: &Stage, verb: &SessionVerb, seen: bool) {
        if let SessionVerb::Ask(text) | SessionVerb::Tool { argument: text, .. } = verb {
            self.typed.extend(Some(text.clone()).filter(|it| it.len() >= TELLING_TEXT_BYTES));
        }
        self.ledger.in_session(stage.session(), stage.client(), verb, stage.stamp());
        if seen && !self.is_blocked {
            self.ledger.refresh(stage.session(), stage.stamp().unix);
        }
    }

    /// Time at the desk: a frame stands for at most a quarter of an hour.
    fn measure(&mut self, status: &Status, date: i64, now: UnixTime) {
        if let Some((then, band)) = self.last_seen.take() {
            self.seconds_in_band[band] += (now - then).clamp(0, 15 * MINUTE);
        }
        self.last_seen = (status.idle_seconds < 15 * MINUTE).then_some((now, status.kss / 2));
        if status.today["peak"].as_u64() > Some(90) {
            self.dates_past_the_limit.insert(date);
        }
    }
}
