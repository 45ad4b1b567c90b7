//! The invariants, checked after every step of a scenario that says `audit`.

mod arithmetic;
mod claims;
mod corrections;
mod ledger;
mod model;
mod probes;
mod speech_check;
mod status;
mod violation;

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use self::claims::ClaimKind;
use self::ledger::FactKind;
pub use self::ledger::Ledger;
pub use self::model::{Intervals, Model};
use self::speech_check::SpeechCheck;
use self::status::Status;
pub use self::violation::Violation;
use self::violation::check;
use super::call::Call;
use super::client::Client;
use super::faults::Target;
use super::sandbox::Sandbox;
use super::scenario::{Death, SessionVerb, Verb};
use crate::text::{cells, means_off};
use crate::time::{DAY, MINUTE, Seconds, Stamp, UnixTime};

/// The costlier probes run when the clock divides by this, so dropping a step moves none of them.
const PROBE_EVERY: Seconds = 30;
/// Shorter text could turn up in a file by chance.
const TELLING_TEXT_BYTES: usize = 12;

/// The commands that change nothing, or whose change the ledger knows.
const UNDERSTOOD: [&str; 11] =
    ["status", "score", "why", "days", "weeks", "chrono", "line", "touch", "here", "reset", "undo"];

/// The audit takes notes from the first step, so that its checks may begin at any step.
#[derive(Default)]
pub struct Audit {
    has_begun: bool,
    pub ledger: Ledger,
    /// Something happened that the model cannot follow, and the journal keeps it for good.
    is_lost: bool,
    is_journal_harmed: bool,
    speech_check: SpeechCheck,
    /// Until then, a fault may have left the bird unsure of what it said last.
    speech_unchecked_until: UnixTime,
    typed: BTreeSet<String>,
    /// None for the window that a scenario begins in.
    session: Option<String>,
    is_blocked: bool,
    last_seen: Option<(UnixTime, usize)>,
    seconds_in_band: [Seconds; 5],
    dates_over_90: BTreeSet<i64>,
}

/// How the bird fared.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub seconds_in_band: [Seconds; 5],
    pub lines_in_band: [u64; 5],
    pub rare_lines: u64,
    pub nights_over_90: u64,
}

impl Figures {
    pub fn plus(self, more: Self) -> Self {
        Self {
            seconds_in_band: std::array::from_fn(|band| {
                self.seconds_in_band[band] + more.seconds_in_band[band]
            }),
            lines_in_band: std::array::from_fn(|band| {
                self.lines_in_band[band] + more.lines_in_band[band]
            }),
            rare_lines: self.rare_lines + more.rare_lines,
            nights_over_90: self.nights_over_90 + more.nights_over_90,
        }
    }
}

fn number(sandbox: &Sandbox, variable: &str) -> Option<i64> {
    sandbox
        .setting(variable)
        .and_then(|text| if means_off(text) { Some(0) } else { text.parse().ok() })
}

impl Audit {
    pub fn begin(&mut self, sandbox: &Sandbox) -> Result<()> {
        self.has_begun = true;
        Ok(speech_check::write_corpus(&sandbox.state())?)
    }

    /// `number` keeps the new machine's facts apart from those of the rest.
    pub fn for_another_machine(&self, sandbox: &Sandbox, number: u64) -> Result<Self> {
        let mut audit =
            Self { ledger: Ledger::of_machine(number, sandbox.is_over_ssh()), ..Self::default() };
        if self.has_begun {
            audit.begin(sandbox)?;
        }
        Ok(audit)
    }

    pub fn learn_from(&mut self, other: &Self) {
        self.ledger.merge(&other.ledger);
        self.is_lost |= other.is_lost || other.is_journal_harmed;
    }

    /// For two machines that have just synced. Today may differ by their zones and their clocks.
    pub fn check_that_days_agree(
        &self,
        other: &Self,
        ours: &Sandbox,
        theirs: &Sandbox,
    ) -> Result<()> {
        let have_the_same_past = self.ledger.first_kept == other.ledger.first_kept;
        if !self.has_begun || !have_the_same_past || ours.clock_error != theirs.clock_error {
            return Ok(());
        }
        let worked = |sandbox: &Sandbox| {
            let mut listed = sandbox.json(&["days", "100", "--json"], &[])?;
            let days: Vec<Value> = serde_json::from_value(listed["days"].take())?;
            anyhow::Ok(days.into_iter().filter(|day| !day["first"].is_null()).collect::<Value>())
        };
        let (ours, theirs) = (worked(ours)?, worked(theirs)?);
        check(ours == theirs, "machines that have synced agree", || format!("{ours} and {theirs}"))
    }

    pub fn figures(&self) -> Figures {
        let nights_over_90 = self.dates_over_90.len() as u64;
        Figures {
            seconds_in_band: self.seconds_in_band,
            lines_in_band: self.speech_check.lines_in_band,
            rare_lines: self.speech_check.rare_lines,
            nights_over_90,
        }
    }

    /// `frame` is what the step's hook drew, if one did.
    pub fn after(&mut self, verb: &Verb, frame: Option<&str>, sandbox: &Sandbox) -> Result<()> {
        self.note(verb, sandbox)?;
        self.note_doubts(verb, sandbox);
        let Some(frame) = frame.filter(|_| self.has_begun) else { return Ok(()) };
        let now = sandbox.stamp();
        let is_a_status_line = matches!(verb, Verb::Agent { .. } | Verb::Cut(_));
        let columns = number(sandbox, "COLUMNS").filter(|&it| it > 0).unwrap_or(80);
        let room = columns - if is_a_status_line { 4 } else { 0 };
        let is_clean = |row: &str| cells(row) as i64 <= room && !row.contains(char::is_control);
        check(frame.split_terminator('\n').all(is_clean), "frames are plain and fit", || {
            frame.into()
        })?;
        if self.is_blocked {
            return Ok(());
        }

        let (status, model) = (Status::of(sandbox, 0, &[])?, Model::of(sandbox)?);
        let days = model.days(&self.ledger, now);
        let is_certain = !self.is_lost && !self.is_journal_harmed;
        let eye = format!(" {} ", ['O', '^', '-', '~', 'x'][status.kss / 2]);
        let body = frame.lines().find_map(|row| row.split_once(['▐', '('])).map(|(_, body)| body);
        let agrees = body.is_none_or(|body| body.starts_with(&eye));
        // A hook does not notice that an old file of the journal was harmed.
        check(agrees || self.is_journal_harmed, "all surfaces agree", || {
            format!("the band is {}, but a hook drew `{frame}`", status.band)
        })?;
        self.measure(&status, days.today.date, now.unix);

        let line = body.and_then(|body| body.split_once("  ⌐ ").or(body.split_once("  - ")));
        let line = line.and_then(|(_, rest)| rest.split("  ").next());
        if is_certain {
            arithmetic::check_the_status(&status, &model, &days)?;
        }
        if is_certain && now.unix - sandbox.clock_error >= self.speech_unchecked_until {
            self.speech_check.check_frame(line, now.unix, &status, &days, model.idle_threshold)?;
        } else {
            self.speech_check.forget();
            if let Some(line) = line.filter(|_| !is_a_status_line) {
                self.speech_check.count(line, &status);
            }
        }
        if now.unix % PROBE_EVERY == 0 {
            let nothing_is_coming = is_certain && !self.ledger.has_facts_after(now.unix, 2 * DAY);
            probes::examine(sandbox, &status, &self.typed, nothing_is_coming)?;
            if is_certain {
                arithmetic::probe(sandbox, &self.ledger, &model, &days)?;
            }
        }
        Ok(())
    }

    /// Writes down what the step did.
    fn note(&mut self, verb: &Verb, sandbox: &Sandbox) -> Result<()> {
        match verb {
            Verb::Shell { text, lasting, typed_into } => {
                self.note_command(sandbox, text, *lasting, *typed_into)
            }
            Verb::Finish { text, lasting } => self.note_command(sandbox, text, *lasting, false),
            Verb::Agent { verb, seen } => self.note_session(sandbox, verb, *seen),
            Verb::Cut(verb) => self.note_session(sandbox, verb, true),
            Verb::Killed(Death::AfterAppending, verb) => self.note(verb, sandbox)?,
            Verb::Killed(Death::AtFirstWrite, victim) => match &**victim {
                Verb::Shell { text, lasting, .. } => self.note_history(sandbox, text, *lasting),
                Verb::Agent { verb, .. } => self.note_session(sandbox, verb, false),
                _ => unreachable!("the parser lets no other step be killed"),
            },
            Verb::UnseenShell(text) => self.note_history(sandbox, text, 0),
            Verb::Import => self.ledger.import_history(sandbox.stamp().unix, sandbox.zone()),
            Verb::Forget(first_kept) => {
                corrections::note_forgetting(&mut self.ledger, *first_kept, sandbox)?
            }
            Verb::Fork(name) => self.ledger.fork(self.session.as_deref().unwrap_or("main"), name),
            Verb::Harm(_, Target::Cursors) => self.ledger.lose_the_cursors(),
            Verb::Harm(_, Target::Moment | Target::Bags) => self.speech_check.forget(),
            Verb::Harm(_, Target::Journal) => self.is_journal_harmed = true,
            Verb::Restore => self.is_journal_harmed = false,
            Verb::Canary(words) if !self.is_blocked => self.note_canary(words, sandbox),
            Verb::Correct(correction) => {
                corrections::note_correction(&mut self.ledger, correction, sandbox)?
            }
            Verb::Peak { days_ago, peak } => {
                let date = sandbox.stamp().waking_day().plus(-i32::from(*days_ago));
                let known = self.ledger.peaks.entry(date.0.into()).or_default();
                *known = i64::from(*peak).min(100).max(*known);
            }
            Verb::Block(blocked) => self.is_blocked = *blocked,
            _ => {}
        }
        self.session = Some(sandbox.session().into());
        Ok(())
    }

    pub fn note_heres(&mut self, heres: &[Stamp]) {
        if !self.is_blocked {
            heres.iter().for_each(|&at| self.ledger.tell_once(at, FactKind::Here));
        }
    }

    fn note_canary(&mut self, words: &[String], sandbox: &Sandbox) {
        let now = sandbox.stamp();
        let this_minute = sandbox.stamp_at(now.unix - now.unix % MINUTE);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["touch"] => self.ledger.tell_once(now, FactKind::Touch),
            ["here"] => self.ledger.tell_once(this_minute, FactKind::Here),
            ["here", "--call"] => self.ledger.tell_once(this_minute, FactKind::Call),
            ["reset"] => self.ledger.claim(&[(now, now.unix)], ClaimKind::Reset, now.unix),
            ["undo"] => self.ledger.claims.undo(None),
            ["undo", number] if number != "--list" => self.ledger.claims.undo(number.parse().ok()),
            _ => {}
        }
    }

    /// Writes down what the model cannot follow.
    fn note_doubts(&mut self, verb: &Verb, sandbox: &Sandbox) {
        let is_a_fault = self.is_blocked || self.is_journal_harmed || sandbox.clock_error != 0;
        if is_a_fault {
            self.speech_unchecked_until = sandbox.stamp().unix - sandbox.clock_error + DAY;
        }
        self.is_lost |= sandbox.setting("CANARY_RESET").is_some_and(|it| !means_off(it));
        self.is_lost |= match verb {
            Verb::Canary(words) => !words.iter().take(1).all(|it| UNDERSTOOD.contains(&&**it)),
            Verb::Import | Verb::Forget(_) => self.is_journal_harmed,
            // With no transcript to read again, what a hook failed to store may be gone.
            Verb::Killed(..) => sandbox.client() != Client::Claude,
            Verb::Agent { .. } => self.is_blocked && sandbox.client() != Client::Claude,
            _ => false,
        };
    }

    fn note_command(&mut self, sandbox: &Sandbox, text: &str, lasting: Seconds, typed_into: bool) {
        self.note_history(sandbox, text, lasting);
        let now = sandbox.stamp().unix;
        let typed_into_for = if typed_into && lasting > 1 { lasting } else { 0 };
        let command = FactKind::Command { characters: text.chars().count(), typed_into_for };
        if !self.is_blocked {
            self.ledger.tell(sandbox.stamp_at(now - lasting), command);
        }
    }

    fn note_history(&mut self, sandbox: &Sandbox, text: &str, lasting: Seconds) {
        self.typed.extend(Some(text.to_owned()).filter(|text| text.len() >= TELLING_TEXT_BYTES));
        self.ledger.add_to_history(sandbox.stamp().unix - lasting, text.chars().count());
    }

    fn note_session(&mut self, sandbox: &Sandbox, verb: &SessionVerb, seen: bool) {
        if let SessionVerb::Ask(text) | SessionVerb::Tool(Call { argument: text, .. }) = verb {
            self.typed.extend(Some(text.clone()).filter(|it| it.len() >= TELLING_TEXT_BYTES));
        }
        self.ledger.in_session(sandbox.session(), sandbox.client(), verb, sandbox.stamp());
        if seen && !self.is_blocked {
            self.ledger.refresh(sandbox.session(), sandbox.zone());
        }
    }

    /// Adds up the time at the desk. A frame stands for at most a quarter of an hour.
    fn measure(&mut self, status: &Status, date: i64, now: UnixTime) {
        if let Some((then, band)) = self.last_seen.take() {
            self.seconds_in_band[band] += (now - then).clamp(0, 15 * MINUTE);
        }
        self.last_seen = (status.idle_seconds < 15 * MINUTE).then_some((now, status.kss / 2));
        if status.today["peak"].as_u64() > Some(90) {
            self.dates_over_90.insert(date);
        }
    }
}
