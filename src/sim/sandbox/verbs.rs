//! What each verb of a scenario does in the sandbox.

use std::fs::{self, File, FileTimes};
use std::io;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::NaiveTime;
use serde_json::Value;

use super::{FrameSink, Sandbox};
use crate::sim::agents::{self, Output};
use crate::sim::append::append;
use crate::sim::client::Client;
use crate::sim::faults::{self, Harm, Target};
use crate::sim::log::CapturedFrame;
use crate::sim::project;
use crate::sim::scenario::{Death, SessionVerb, Verb};
use crate::sim::spawner::output_of;
use crate::sim::transcript::Transcript;
use crate::time::{Seconds, UnixTime};

impl Sandbox {
    pub fn perform(&mut self, verb: &Verb, sink: FrameSink) -> Result<()> {
        let needs_a_transcript = matches!(
            verb,
            Verb::Cut(_)
                | Verb::Fork(_)
                | Verb::Agent { seen: false, .. }
                | Verb::Agent { verb: SessionVerb::Resume | SessionVerb::Replace, .. }
        );
        ensure!(
            !needs_a_transcript || self.client().is_none(),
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
                self.backup.drain(..).try_for_each(|(path, bytes)| append(&path, &bytes))?;
                // Only a command notices that an old file was changed by hand.
                self.query(&["status"], 0, &[])?;
            }
            Verb::Correct(correction) => {
                let words = correction.arguments(self.stamp());
                self.film(&words.iter().map(String::as_str).collect::<Vec<_>>(), None, sink)?;
            }
            Verb::Block(blocked) => faults::set_blocked(&self.state(), *blocked)?,
            Verb::Killed(death, victim) => self.kill(*death, victim)?,
            Verb::Cut(verb) => {
                self.claude(verb, false, sink)?;
                let end = self.transcript()?.cut()?;
                self.refresh_in_silence()?;
                self.transcript()?.put_back(&end)?;
                self.claude(&SessionVerb::Nothing, true, sink)?;
            }
            Verb::Finish { text, lasting } => {
                self.move_clock_to(self.now - lasting)?;
                self.shell(text, *lasting, false, sink)?;
            }
            Verb::Wait(seconds) => self.move_clock_to(self.now + seconds)?,
            Verb::Clock(seconds) => {
                self.clock_error += seconds;
                self.next_here = self.next_here.map(|time| time + seconds);
                self.move_clock_to(self.now + seconds)?;
            }
            Verb::Present(is_present) => {
                self.next_here = is_present.then_some(self.now);
                self.move_clock_to(self.now)?;
            }
            Verb::Until(time) => self.move_clock_to(self.next_time_it_is(*time)?)?,
            Verb::Travel(place) => self.place = place.clone(),
            Verb::Seed(seed) => self.seed = *seed,
            Verb::ShippedCorpus => _ = fs::remove_dir_all(self.state().join("phrases")),
            Verb::Changes(lines) => project::change_lines(&self.spawner, &self.project(), *lines)?,
            Verb::Set { variable, value } => drop(self.environment.insert(variable, value.clone())),
            Verb::Unset(variable) => drop(self.environment.remove(variable)),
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
            Verb::Enter => self.prompt(&[], None, sink)?,
            Verb::Canary(words) => {
                self.film(&words.iter().map(String::as_str).collect::<Vec<_>>(), None, sink)?;
            }
            Verb::Session(name, client) => {
                self.current_session.clone_from(name);
                if let (Some(client), None) = (client, self.client()) {
                    self.open(*client);
                }
            }
            Verb::Fork(name) => {
                let mut fork = self.new_transcript()?;
                fork.copy_entries_of(self.transcript()?)?;
                self.sessions.insert(name.clone(), fork);
                self.current_session.clone_from(name);
            }
            Verb::Agent { verb, seen } => match self.others.remove(&self.current_session) {
                Some(session) => self.other_agent(session, verb, sink)?,
                None => self.claude(verb, *seen, sink)?,
            },
            Verb::Expect(expectation) => {
                expectation.check(&self.last_frame, || self.json(&["status", "--json"], &[]))?;
            }
        }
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
        self.move_clock_to(entered + lasting)?;
        append(&self.home().join(".zsh_history"), format!(": {entered}:0;{text}\n").as_bytes())?;
        let last_input = Duration::from_secs(if typed_into { self.now } else { entered } as u64);
        let terminal = File::create(self.home.path().join("terminal"))?;
        terminal.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH + last_input))?;
        let (lasting, length) = (lasting.to_string(), text.chars().count().to_string());
        self.prompt(&["--ran-for", &lasting, "--length", &length], Some(terminal), sink)
    }

    fn prompt(&mut self, report: &[&str], terminal: Option<File>, sink: FrameSink) -> Result<()> {
        self.film(&[&["prompt"], report].concat(), terminal, sink)?;
        self.environment.remove("CANARY_RESET");
        Ok(())
    }

    fn claude(&mut self, verb: &SessionVerb, seen: bool, sink: FrameSink) -> Result<()> {
        if matches!(verb, SessionVerb::Clear) {
            self.sessions.remove(&self.current_session);
        }
        let now = self.now;
        let transcript = self.transcript()?;
        transcript.write(verb, now)?;
        if seen {
            let payload = File::open(transcript.payload_file())?;
            self.film(&["statusline"], Some(payload), sink)?;
        }
        Ok(())
    }

    fn open(&mut self, client: Client) {
        self.transcripts_made += 1;
        let session = agents::Session::open(client, self.home.path(), self.transcripts_made);
        self.others.insert(self.current_session.clone(), session);
    }

    fn other_agent(
        &mut self,
        mut session: agents::Session,
        verb: &SessionVerb,
        sink: FrameSink,
    ) -> Result<()> {
        let client = session.client;
        for output in agents::play(&mut session, verb, self.now) {
            match output {
                Output::Line(line) => session.write(&line)?,
                Output::Hook(payload) => {
                    let said = output_of(
                        self.canary(&["hook", client.name()], 0).stdin(self.piping(&payload)?),
                    )?;
                    ensure!(said.is_empty(), "a hook printed `{said}`, which could reach a model");
                }
            }
        }
        let payload = self.piping(&session.status_payload())?;
        self.others.insert(self.current_session.clone(), session);
        if matches!(verb, SessionVerb::Clear) {
            self.open(client);
        }
        self.film(&["statusline"], Some(payload), sink)
    }

    fn piping(&self, payload: &Value) -> io::Result<File> {
        let path = self.home.path().join("payload");
        fs::write(&path, payload.to_string()).and_then(|()| File::open(path))
    }

    fn refresh_in_silence(&mut self) -> Result<()> {
        let payload = File::open(self.transcript()?.payload_file())?;
        output_of(self.canary(&["statusline"], 0).stdin(payload).env("CANARY_QUIET", "1")).map(drop)
    }

    /// A killed hook draws nothing.
    fn kill(&mut self, death: Death, victim: &Verb) -> Result<()> {
        let before = faults::snapshot(&self.state());
        self.spawner.is_doomed = death == Death::AtFirstWrite;
        self.perform(victim, &mut |_| {})?;
        self.spawner.is_doomed = false;
        Ok(faults::undo_rewrites(&self.state(), &before)?)
    }

    fn transcript(&mut self) -> Result<&mut Transcript> {
        let transcript = match self.sessions.remove(&self.current_session) {
            Some(transcript) => transcript,
            None => self.new_transcript()?,
        };
        Ok(self.sessions.entry(self.current_session.clone()).or_insert(transcript))
    }

    fn new_transcript(&mut self) -> Result<Transcript> {
        self.transcripts_made += 1;
        Ok(Transcript::create(self.home.path(), self.transcripts_made)?)
    }

    fn film(&mut self, args: &[&str], input: Option<File>, sink: FrameSink) -> Result<()> {
        self.last_frame =
            output_of(self.canary(args, 0).stdin(input.map_or_else(Stdio::null, Stdio::from)))?;
        sink(CapturedFrame { at: self.stamp(), frame: self.last_frame.clone() });
        Ok(())
    }

    fn next_time_it_is(&self, time: NaiveTime) -> Result<UnixTime> {
        let dates = self.stamp().to_datetime().date_naive().iter_days().take(3);
        let mut instants = dates.filter_map(|date| self.place.zone.instant_of(date.and_time(time)));
        instants.find(|&instant| instant >= self.now).context("this zone's clocks skip that time")
    }
}
