//! What each verb of a scenario does in the sandbox.

use std::ffi::OsStr;
use std::fs::{self, File, FileTimes};
use std::io;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::NaiveTime;
use serde_json::Value;

use super::{FrameSink, Sandbox};
use crate::sim::agents::{self, Output, Session};
use crate::sim::append::append;
use crate::sim::client::Client;
use crate::sim::faults::{self, Harm, Target};
use crate::sim::project;
use crate::sim::scenario::{Death, SessionVerb, Verb};
use crate::sim::spawner::output_of;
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
            !needs_a_transcript || self.client() == Client::Claude,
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
                self.film(&correction.arguments(self.stamp()), None, sink)?
            }
            Verb::Block(blocked) => faults::set_blocked(&self.state(), *blocked)?,
            Verb::Killed(death, victim) => self.kill(*death, victim)?,
            Verb::Cut(verb) => {
                self.act(verb)?;
                self.refresh_over_half_a_line()?;
                self.refresh(sink)?;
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
            Verb::UnseenShell(text) => self.add_to_history(text)?,
            Verb::Import => self.film(&["import", "zsh"], None, sink)?,
            Verb::Forget(first_kept) => {
                let date = first_kept.date(self.stamp()).to_string();
                self.film(&["forget", "--before", &date, "--yes"], None, sink)?
            }
            Verb::Enter => self.prompt(&[], None, sink)?,
            Verb::Canary(words) => self.film(words, None, sink)?,
            Verb::Session(name, client) => {
                self.current_session.clone_from(name);
                if *client != Client::Claude && self.client() == Client::Claude {
                    self.open(*client);
                }
            }
            Verb::Fork(name) => {
                let entries = fs::read(&self.current().file).unwrap_or_default();
                self.current_session.clone_from(name);
                self.open(Client::Claude);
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
        let (lasting, length) = (lasting.to_string(), text.chars().count().to_string());
        self.prompt(&["--ran-for", &lasting, "--length", &length], Some(terminal), sink)
    }

    fn add_to_history(&self, text: &str) -> io::Result<()> {
        append(&self.home().join(".zsh_history"), format!(": {}:0;{text}\n", self.now).as_bytes())
    }

    fn prompt(&mut self, report: &[&str], terminal: Option<File>, sink: FrameSink) -> Result<()> {
        self.film(&[&["prompt"], report].concat(), terminal, sink)?;
        self.environment.remove("CANARY_RESET");
        Ok(())
    }

    /// Does what the current session's agent would, short of refreshing its status line.
    fn act(&mut self, verb: &SessionVerb) -> Result<()> {
        let (client, now) = (self.client(), self.now);
        if matches!(verb, SessionVerb::Clear) {
            self.open(client);
        }
        let file = self.current().file.clone();
        if matches!(verb, SessionVerb::Resume | SessionVerb::Replace) {
            let entries = fs::read(&file).unwrap_or_default();
            if matches!(verb, SessionVerb::Replace) {
                let _ = fs::remove_file(&file);
                append(&file, b"{\"type\":\"mode\"}\n")?;
            }
            append(&file, &entries)?;
        }
        for output in agents::play(self.current(), verb, now) {
            match output {
                Output::Line(line) => append(&file, format!("{line}\n").as_bytes())?,
                Output::Hook(payload) => {
                    let mut hook = self.canary(&["hook", client.name()], 0);
                    let said = output_of(hook.stdin(self.piping(&payload)?))?;
                    ensure!(said.is_empty(), "a hook printed `{said}`, which could reach a model");
                }
            }
        }
        Ok(())
    }

    fn refresh(&mut self, sink: FrameSink) -> Result<()> {
        let payload = self.current().status_payload();
        self.film(&["statusline"], Some(self.piping(&payload)?), sink)
    }

    /// A silent refresh, while the end of the transcript's last line is missing.
    fn refresh_over_half_a_line(&mut self) -> Result<()> {
        let payload = self.current().status_payload();
        let file = self.current().file.clone();
        // A session with no entries yet has no file.
        append(&file, b"")?;
        let bytes = fs::read(&file)?;
        let (start, end) = bytes.split_at(bytes.len().saturating_sub(25));
        fs::write(&file, start)?;
        let mut statusline = self.canary(&["statusline"], 0);
        output_of(statusline.stdin(self.piping(&payload)?).env("CANARY_QUIET", "1"))?;
        Ok(append(&file, end)?)
    }

    /// A session that no step has opened in another agent is Claude Code's.
    fn current(&mut self) -> &mut Session {
        if !self.sessions.contains_key(&self.current_session) {
            self.open(Client::Claude);
        }
        self.sessions.get_mut(&self.current_session).expect("it is open by now")
    }

    /// Begins a new session in the current window.
    fn open(&mut self, client: Client) {
        self.sessions_made += 1;
        let session = Session::open(client, self.home(), self.sessions_made);
        self.sessions.insert(self.current_session.clone(), session);
    }

    fn piping(&self, payload: &Value) -> io::Result<File> {
        let path = self.home.path().join("payload");
        fs::write(&path, payload.to_string()).and_then(|()| File::open(path))
    }

    /// A killed hook draws nothing.
    fn kill(&mut self, death: Death, victim: &Verb) -> Result<()> {
        let before = faults::snapshot(&self.state());
        self.spawner.is_doomed = death == Death::AtFirstWrite;
        self.perform(victim, &mut |_| {})?;
        self.spawner.is_doomed = false;
        Ok(faults::undo_rewrites(&self.state(), &before)?)
    }

    fn film(
        &mut self,
        args: &[impl AsRef<OsStr>],
        input: Option<File>,
        sink: FrameSink,
    ) -> Result<()> {
        let input = input.map_or_else(Stdio::null, Stdio::from);
        self.show(output_of(self.canary(args, 0).stdin(input))?, sink);
        Ok(())
    }

    fn next_time_it_is(&self, time: NaiveTime) -> Result<UnixTime> {
        let dates = self.stamp().to_datetime().date_naive().iter_days().take(3);
        let mut instants = dates.filter_map(|date| self.place.zone.instant_of(date.and_time(time)));
        instants.find(|&instant| instant >= self.now).context("this zone's clocks skip that time")
    }
}
