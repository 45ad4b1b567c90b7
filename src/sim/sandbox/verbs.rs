//! What each verb of a scenario does in the sandbox.

use std::ffi::OsStr;
use std::fs::{self, File, FileTimes};
use std::io;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::NaiveTime;

use super::{FrameSink, Sandbox, project};
use crate::sim::agents::{CLAUDE, SessionVerb};
use crate::sim::append::append;
use crate::sim::faults;
use crate::sim::scenario::{Death, Harm, Target, Verb};
use crate::sim::spawner::output_of;
use crate::time::{Seconds, UnixTime};

impl Sandbox {
    pub fn perform(&mut self, verb: &Verb, sink: FrameSink) -> Result<()> {
        let needs_transcript = matches!(
            verb,
            Verb::Cut(_)
                | Verb::Fork(_)
                | Verb::Agent { seen: false, .. }
                | Verb::Agent { verb: SessionVerb::Resume | SessionVerb::Replace, .. }
        );
        ensure!(
            !needs_transcript || self.twin().is_claude(),
            "that step is for a session in Claude Code"
        );
        match verb {
            Verb::Harm(harm, target) => {
                if *target == Target::Journal {
                    self.backup.extend(faults::snapshot(&self.state().join("journal")));
                }
                faults::harm(&self.state(), *harm, *target)?;
            }
            Verb::Restore => {
                for (path, bytes) in self.backup.drain(..) {
                    append(&path, &bytes)?;
                }
                // Only a command notices that an old file was changed by hand.
                self.query(&["status"], 0, &[])?;
            }
            Verb::Correct(correction) => {
                self.capture(&correction.arguments(self.stamp()), None, sink)?
            }
            Verb::Block(blocked) => faults::set_blocked(&self.state(), *blocked)?,
            Verb::Killed(death, victim) => self.kill(*death, victim)?,
            Verb::Cut(verb) => {
                self.act(verb)?;
                self.refresh_over_half_line()?;
                self.refresh(sink)?;
            }
            Verb::Finish { text, lasting } => {
                self.move_clock_to(self.now - lasting)?;
                self.shell(text, *lasting, false, sink)?;
            }
            Verb::Wait(seconds) => self.move_clock_to(self.now + seconds)?,
            Verb::Clock(seconds) => {
                self.clock_error += seconds;
                self.desk.step_clock(*seconds);
                self.move_clock_to(self.now + seconds)?;
            }
            Verb::Desk(verb) => self.change_desk(verb)?,
            Verb::Until(time) => self.move_clock_to(self.next_instant_at(*time)?)?,
            Verb::Travel(place) => self.place = place.clone(),
            Verb::Seed(seed) => self.seed = *seed,
            Verb::ShippedCorpus => {
                // An earlier step may have removed the frozen corpus already.
                let _ = fs::remove_dir_all(self.state().join("phrases"));
            }
            Verb::Changes(lines) => project::change_lines(&self.spawner, &self.project(), *lines)?,
            Verb::Set { variable, value } => {
                self.environment.insert(variable, value.clone());
            }
            Verb::Unset(variable) => {
                self.environment.remove(variable);
            }
            Verb::Config { variable, value } => {
                self.configured.insert(variable, value.clone());
                self.append_to_state("config", &format!("{variable}={value}\n"))?;
            }
            Verb::Peak { days_ago, peak } => {
                let date = self.stamp().waking_day().plus(-i32::from(*days_ago));
                let line = format!("{} 0 summary date={date} peak={peak}\n", date.start());
                self.append_to_state(&format!("journal/{date}"), &line)?;
                faults::harm(&self.state(), Harm::Delete, Target::Cache)?;
            }
            Verb::Shell { text, lasting, typed_into } => {
                self.shell(text, *lasting, *typed_into, sink)?
            }
            Verb::UnseenShell(text) => self.add_to_history(text)?,
            Verb::Import => self.capture(&["import", "zsh", "--after-setup"], None, sink)?,
            Verb::Forget(first_kept) => {
                let date = first_kept.date(self.stamp()).to_string();
                self.capture(&["forget", "--before", &date, "--yes"], None, sink)?
            }
            Verb::Enter => self.prompt(&[], None, sink)?,
            Verb::Canary(words) => self.capture(words, None, sink)?,
            Verb::Session(name, twin) => {
                self.current_session.clone_from(name);
                if !twin.is_claude() && self.twin().is_claude() {
                    self.open(twin);
                }
            }
            Verb::Fork(name) => {
                let entries = fs::read(&self.current().file).unwrap_or_default();
                self.current_session.clone_from(name);
                self.open(CLAUDE);
                append(&self.current().file, &entries)?;
            }
            Verb::Agent { verb, seen } => {
                self.act(verb)?;
                if *seen {
                    self.refresh(sink)?;
                }
            }
            Verb::ExpectShares(shares) => {
                let frame = shares.check(|args| self.json(args, &[]))?;
                self.show(frame, sink);
            }
            Verb::Expect(expectation) => {
                expectation.check(&self.last_frame, || self.json(&["status", "--json"], &[]))?;
            }
        }
        self.tell_desk_of(verb);
        Ok(())
    }

    /// Reports a command as the zsh hook does, with a file standing in for the terminal.
    fn shell(
        &mut self,
        text: &str,
        lasting: Seconds,
        typed_into: bool,
        sink: FrameSink,
    ) -> Result<()> {
        let entered = self.now;
        self.add_to_history(text)?;
        self.move_clock_to(entered + lasting)?;
        let last_input = Duration::from_secs(if typed_into { self.now } else { entered } as u64);
        let terminal = File::create(self.home.path().join("terminal"))?;
        terminal.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH + last_input))?;
        let lasting = lasting.to_string();
        let length = text.chars().count().to_string();
        self.prompt(&["--ran-for", &lasting, "--length", &length], Some(terminal), sink)
    }

    fn add_to_history(&self, text: &str) -> io::Result<()> {
        append(&self.home().join(".zsh_history"), format!(": {}:0;{text}\n", self.now).as_bytes())
    }

    fn prompt(&mut self, report: &[&str], terminal: Option<File>, sink: FrameSink) -> Result<()> {
        self.capture(&[&["prompt"], report].concat(), terminal, sink)?;
        self.environment.remove("CANARY_RESET");
        Ok(())
    }

    /// Performs a verb whose hook dies, and so draws nothing.
    fn kill(&mut self, death: Death, victim: &Verb) -> Result<()> {
        let before = faults::snapshot(&self.state());
        self.spawner.is_doomed = death == Death::AtFirstWrite;
        self.perform(victim, &mut |_| {})?;
        self.spawner.is_doomed = false;
        Ok(faults::undo_rewrites(&self.state(), &before)?)
    }

    /// Runs the binary, and shows what it prints as a frame.
    pub(super) fn capture(
        &mut self,
        args: &[impl AsRef<OsStr>],
        input: Option<File>,
        sink: FrameSink,
    ) -> Result<()> {
        let input = input.map_or_else(Stdio::null, Stdio::from);
        self.show(output_of(self.canary(args, 0).stdin(input))?, sink);
        Ok(())
    }

    /// Finds when the wall clock next shows this time.
    fn next_instant_at(&self, time: NaiveTime) -> Result<UnixTime> {
        let dates = self.stamp().to_datetime().date_naive().iter_days().take(3);
        let mut instants = dates.filter_map(|date| self.place.zone.instant_of(date.and_time(time)));
        instants.find(|&instant| instant >= self.now).context("this zone's clocks skip that time")
    }
}
