//! Writes down what each step did, and what of it the model cannot follow.

use anyhow::Result;

use super::claims::ClaimKind;
use super::ledger::FactKind;
use super::{Audit, corrections};
use crate::hours::{Event, Kind};
use crate::sim::agents::{Call, SessionVerb};
use crate::sim::sandbox::Sandbox;
use crate::sim::scenario::{Death, Target, Verb};
use crate::text::means_off;
use crate::time::{DAY, MINUTE, Seconds, UnixTime};

/// Shorter text could turn up in a file by chance.
const TELLING_TEXT_BYTES: usize = 12;

/// The commands that change nothing, or whose change the ledger knows.
const UNDERSTOOD: [&str; 11] =
    ["status", "score", "why", "days", "weeks", "chrono", "line", "touch", "here", "reset", "undo"];

impl Audit {
    /// Writes down what the step did.
    pub(super) fn note(&mut self, verb: &Verb, sandbox: &Sandbox) -> Result<()> {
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
                corrections::note_forgetting(&mut self.ledger, *first_kept, sandbox)?;
                // The command also deletes the older sessions' states and the `moment` file.
                self.ledger.lose_session_states_before(self.ledger.first_kept);
                self.speech_check.forget();
            }
            Verb::Fork(name) => self.ledger.fork(self.session.as_deref().unwrap_or("main"), name),
            Verb::Harm(_, Target::Cursors) => self.ledger.lose_session_states_before(UnixTime::MAX),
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

    /// Writes down what the watcher has recorded.
    pub fn note_watched(&mut self, events: &[Event]) {
        if self.is_blocked {
            return;
        }
        for event in events {
            let kind = match event.kind {
                Kind::Touch => FactKind::Touch,
                Kind::Call => FactKind::Call,
                _ => FactKind::Here,
            };
            self.ledger.tell_once(event.at, kind);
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
    pub(super) fn note_doubts(&mut self, verb: &Verb, sandbox: &Sandbox) {
        let is_faulty = self.is_blocked || self.is_journal_harmed || sandbox.clock_error != 0;
        if is_faulty {
            self.speech_unchecked_until = sandbox.stamp().unix - sandbox.clock_error + DAY;
        }
        self.is_lost |= sandbox.setting("CANARY_RESET").is_some_and(|value| !means_off(value));
        self.is_lost |= match verb {
            Verb::Canary(words) => {
                words.first().is_some_and(|command| !UNDERSTOOD.contains(&command.as_str()))
            }
            Verb::Import | Verb::Forget(_) => self.is_journal_harmed,
            // With no transcript to read again, what a hook failed to store may be gone.
            Verb::Killed(..) => !sandbox.twin().is_claude(),
            Verb::Agent { .. } => self.is_blocked && !sandbox.twin().is_claude(),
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
        self.note_typed(text);
        self.ledger.add_to_history(sandbox.stamp().unix - lasting, text.chars().count());
    }

    fn note_session(&mut self, sandbox: &Sandbox, verb: &SessionVerb, seen: bool) {
        if let SessionVerb::Ask(text) | SessionVerb::Tool(Call { argument: text, .. }) = verb {
            self.note_typed(text);
        }
        self.ledger.in_session(sandbox.session(), &sandbox.twin().quirks, verb, sandbox.stamp());
        if seen && !self.is_blocked {
            self.ledger.refresh(sandbox.session(), sandbox.zone(), sandbox.stamp().unix);
        }
    }

    /// Remembers text that must never turn up in the state folder.
    fn note_typed(&mut self, text: &str) {
        if text.len() >= TELLING_TEXT_BYTES {
            self.typed.insert(text.into());
        }
    }
}
