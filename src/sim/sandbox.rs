//! Where a scenario is played: a throwaway home, a fake clock, a shell and some sessions.

use std::collections::BTreeMap;
use std::fs::{self, File, FileTimes};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::NaiveTime;
use serde_json::Value;
use tempfile::TempDir;

use super::agents::{self, Output};
use super::append::append;
use super::client::Client;
use super::faults::{Harm, Target};
use super::log::CapturedFrame;
use super::scenario::{Death, Opening, Place, SessionVerb, Verb};
use super::spawner::{Spawner, output_of};
use super::transcript::Transcript;
use super::{builtin, faults, project};
use crate::hash::hash;
use crate::time::{MINUTE, PLAUSIBLE_TIMES, Seconds, Stamp, UnixTime, Zone};

const SSH: &str = "SSH_CONNECTION";

pub type FrameSink<'a> = &'a mut dyn FnMut(CapturedFrame);

pub struct Sandbox {
    spawner: Spawner,
    home: TempDir,
    seed: u64,
    place: Place,
    now: UnixTime,
    /// How far that is ahead of the true time.
    pub clock_error: Seconds,
    environment: BTreeMap<&'static str, String>,
    /// What the config file holds.
    configured: BTreeMap<&'static str, String>,
    sessions: BTreeMap<String, Transcript>,
    /// The sessions in agents other than Claude Code.
    others: BTreeMap<String, agents::Session>,
    current_session: String,
    transcripts_made: u64,
    last_frame: String,
    /// The journal as it was before each harm.
    backup: faults::Snapshot,
    /// While the person is at the screen, the next minute that a `here` is due for.
    next_here: Option<UnixTime>,
    /// The times of the `here` reports made while time passed, for the audit to take.
    pub heres: Vec<Stamp>,
}

impl Sandbox {
    pub fn new(spawner: Spawner, opening: &Opening) -> Result<Self> {
        let home = TempDir::with_prefix("canary-sim-")
            .context("cannot make a throwaway home; set TMPDIR to a folder that can be written")?;
        for (path, text) in builtin::frozen_corpus() {
            append(&home.path().join(".canary").join(path), text.as_bytes())?;
        }
        // Marks the project's root, so that no repository around the throwaway home is found.
        fs::create_dir_all(home.path().join("project/.git"))?;
        Ok(Self {
            spawner,
            environment: BTreeMap::new(),
            configured: BTreeMap::new(),
            home,
            seed: opening.seed,
            place: opening.place.clone(),
            now: opening.start,
            clock_error: 0,
            sessions: BTreeMap::new(),
            others: BTreeMap::new(),
            current_session: "main".into(),
            transcripts_made: 0,
            last_frame: String::new(),
            backup: Vec::new(),
            next_here: None,
            heres: Vec::new(),
        })
    }

    /// A new machine with the same settings. One that is reached over ssh keeps UTC.
    pub fn another(&self, is_over_ssh: bool) -> Result<Self> {
        let place = if is_over_ssh {
            Place { name: "UTC".into(), zone: Zone::utc() }
        } else {
            self.place.clone()
        };
        let mut other =
            Self::new(self.spawner.clone(), &Opening { seed: self.seed, place, start: self.now })?;
        other.environment.clone_from(&self.environment);
        other.environment.remove(SSH);
        other.environment.extend(is_over_ssh.then(|| (SSH, "yes".into())));
        other.configured.clone_from(&self.configured);
        let config =
            self.configured.iter().map(|(variable, value)| format!("{variable}={value}\n"));
        other.append_to_state("config", &config.collect::<String>())?;
        // Logging in draws a prompt, by which the machine learns whether it is remote.
        other.query(&["prompt"], 0, &[("CANARY_QUIET", "1")]).map(|_| other)
    }

    pub fn keep_time_with(&mut self, other: &Self) -> Result<()> {
        self.next_here = None;
        self.move_clock_to(other.now - other.clock_error + self.clock_error)
    }

    pub fn is_over_ssh(&self) -> bool {
        self.setting(SSH).is_some()
    }

    /// A command that runs its arguments on this machine.
    pub fn as_a_peer(&self) -> Result<String> {
        let bin = self.home().join(".local/bin");
        if !bin.exists() {
            fs::create_dir_all(&bin)?;
            std::os::unix::fs::symlink(&self.spawner.program, bin.join("canary"))?;
        }
        let variables = [
            format!("HOME={}", self.home().display()),
            format!("TZ={}", self.place.name),
            format!("CANARY_NOW={}", self.now),
        ];
        Ok(format!("env {}", shlex::try_join(variables.iter().map(String::as_str))?))
    }

    /// The peer's name is left out of the frame, since it differs from run to run.
    pub fn sync(&mut self, peer: &str, sink: FrameSink) -> Result<()> {
        self.last_frame = self.query(&["sync", peer], 0, &[])?.replace(&format!("{peer}: "), "");
        sink(CapturedFrame { at: self.stamp(), frame: self.last_frame.clone() });
        Ok(())
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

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

    /// Runs a command on the side, `later` seconds from now and with some settings overridden.
    pub fn query(
        &self,
        args: &[&str],
        later: Seconds,
        settings: &[(&str, &str)],
    ) -> Result<String> {
        output_of(self.canary(args, later).envs(settings.iter().copied()))
    }

    pub fn json(&self, args: &[&str], settings: &[(&str, &str)]) -> Result<Value> {
        Ok(serde_json::from_str(&self.query(args, 0, settings)?)?)
    }

    /// The seed follows the simulated time and not the count of calls, so that adding a step
    /// moves nothing else.
    fn canary(&self, args: &[&str], later: Seconds) -> Command {
        let seed = hash(&[&self.seed.to_le_bytes(), &self.now.to_le_bytes()]);
        let mut command = self.spawner.canary();
        command.args(args).current_dir(self.project()).envs(&self.environment);
        command.env("HOME", self.home.path()).env("TZ", &self.place.name);
        command.env("CANARY_NOW", (self.now + later).to_string());
        command.env("CANARY_SEED", seed.to_string());
        command
    }

    fn project(&self) -> PathBuf {
        self.home.path().join("project")
    }

    fn append_to_state(&self, file: &str, text: &str) -> Result<()> {
        Ok(append(&self.state().join(file), text.as_bytes())?)
    }

    pub fn move_clock_to(&mut self, time: UnixTime) -> Result<()> {
        ensure!(PLAUSIBLE_TIMES.contains(&time), "the clock must stay between 1970 and 9999");
        while let Some(due) = self.next_here.filter(|&due| due <= time) {
            self.now = due;
            self.query(&["here"], 0, &[])?;
            self.heres.push(self.stamp_at(due - due % MINUTE));
            self.next_here = Some(due - due % MINUTE + MINUTE);
        }
        self.now = time;
        Ok(())
    }

    fn next_time_it_is(&self, time: NaiveTime) -> Result<UnixTime> {
        let dates = self.stamp().to_datetime().date_naive().iter_days().take(3);
        let mut instants = dates.filter_map(|date| self.place.zone.instant_of(date.and_time(time)));
        instants.find(|&instant| instant >= self.now).context("this zone's clocks skip that time")
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp_at(self.now)
    }

    pub fn stamp_at(&self, time: UnixTime) -> Stamp {
        self.place.zone.stamp(time)
    }

    pub fn zone(&self) -> &Zone {
        &self.place.zone
    }

    pub fn state(&self) -> PathBuf {
        self.home.path().join(".canary")
    }

    /// The current session's agent, unless that is Claude Code.
    pub fn client(&self) -> Option<&'static str> {
        self.others.get(&self.current_session).map(|it| it.client.name())
    }

    pub fn session(&self) -> &str {
        &self.current_session
    }

    /// A setting that the scenario has made, unless it is empty.
    pub fn setting(&self, variable: &str) -> Option<&str> {
        let value = self.environment.get(variable).or(self.configured.get(variable));
        value.map(String::as_str).filter(|it| !it.is_empty())
    }
}
