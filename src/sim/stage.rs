//! Where a scenario is played: a throwaway home, a fake clock, a shell and some sessions.

use std::collections::BTreeMap;
use std::fs::{self, File, FileTimes};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::NaiveTime;
use tempfile::TempDir;

use super::log::Shot;
use super::process::{Environment, Launcher};
use super::scenario::{Deed, Opening, Place, Step};
use super::transcript::Transcript;
use super::{builtin, project};
use crate::hash::hash;
use crate::time::{PLAUSIBLE_TIMES, Seconds, Stamp, UnixTime};

type Camera<'a> = &'a mut dyn FnMut(Shot);

pub struct Stage {
    launcher: Launcher,
    home: TempDir,
    seed: u64,
    place: Place,
    now: UnixTime,
    environment: Environment,
    sessions: BTreeMap<String, Transcript>,
    current_session: String,
    transcripts_made: u64,
    last_frame: String,
}

impl Stage {
    pub fn new(launcher: Launcher, opening: &Opening) -> Result<Self> {
        let home = TempDir::with_prefix("canary-sim-")
            .context("cannot make a throwaway home; set TMPDIR to a folder that can be written")?;
        for (path, text) in builtin::frozen_corpus() {
            append(&home.path().join(".canary").join(path), text.as_bytes())?;
        }
        // Marks the project's root, so that no repository around the throwaway home is found.
        fs::create_dir_all(home.path().join("project/.git"))?;
        Ok(Self {
            launcher,
            environment: Environment::from([("HOME", home.path().into())]),
            home,
            seed: opening.seed,
            place: opening.place.clone(),
            now: opening.start,
            sessions: BTreeMap::new(),
            current_session: "main".into(),
            transcripts_made: 0,
            last_frame: String::new(),
        })
    }

    pub fn play(&mut self, step: &Step, camera: Camera) -> Result<()> {
        match step {
            Step::Every { interval, span, step } => {
                let first = self.now;
                for round in 0..=span / interval {
                    self.move_clock_to(self.now.max(first + round * interval))?;
                    self.play(step, camera)?;
                }
            }
            Step::Quietly(step) => self.play(step, &mut |_| {})?,
            Step::Wait(seconds) | Step::Clock(seconds) => self.move_clock_to(self.now + seconds)?,
            Step::Until(time) => self.move_clock_to(self.next_time_it_is(*time)?)?,
            Step::Travel(place) => self.place = place.clone(),
            Step::Seed(seed) => self.seed = *seed,
            Step::ShippedCorpus => _ = fs::remove_dir_all(self.home.path().join(".canary/phrases")),
            Step::Changes(lines) => {
                project::change_lines(&self.launcher, &self.environment, &self.project(), *lines)?;
            }
            Step::Set { variable, value } => drop(self.environment.insert(variable, value.into())),
            Step::Unset(variable) => drop(self.environment.remove(variable)),
            Step::Config { variable, value } => {
                self.append_to_state("config", &format!("{variable}={value}\n"))?;
            }
            Step::Peak { days_ago, peak } => {
                let day = self.stamp().waking_day().0 - i32::from(*days_ago);
                self.append_to_state("history", &format!("{day} {peak}\n"))?;
            }
            Step::Shell { text, lasting, typed_into } => {
                self.shell(text, *lasting, *typed_into, camera)?
            }
            Step::Enter => self.prompt(&[], None, camera)?,
            Step::Canary(words) => {
                self.film(&words.iter().map(String::as_str).collect::<Vec<_>>(), None, camera)?;
            }
            Step::Session(name) => self.current_session.clone_from(name),
            Step::Fork(name) => {
                let mut fork = self.new_transcript()?;
                fork.copy_entries_of(self.transcript()?)?;
                self.sessions.insert(name.clone(), fork);
                self.current_session.clone_from(name);
            }
            Step::Claude { deed, seen } => self.claude(deed, *seen, camera)?,
            Step::Expect(expectation) => expectation.check(&self.last_frame, || {
                Ok(serde_json::from_str(&self.call(&["status", "--json"], None)?)?)
            })?,
        }
        Ok(())
    }

    /// Reports a command as the zsh hook does, with a file standing in for the terminal.
    fn shell(
        &mut self,
        text: &str,
        lasting: Seconds,
        typed_into: bool,
        camera: Camera,
    ) -> Result<()> {
        let entered = self.now;
        self.move_clock_to(entered + lasting)?;
        let last_input = Duration::from_secs(if typed_into { self.now } else { entered } as u64);
        let terminal = File::create(self.home.path().join("terminal"))?;
        terminal.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH + last_input))?;
        let (lasting, length) = (lasting.to_string(), text.chars().count().to_string());
        self.prompt(&["--ran-for", &lasting, "--length", &length], Some(terminal), camera)
    }

    fn prompt(&mut self, report: &[&str], terminal: Option<File>, camera: Camera) -> Result<()> {
        self.film(&[&["prompt"], report].concat(), terminal, camera)?;
        self.environment.remove("CANARY_RESET");
        Ok(())
    }

    fn claude(&mut self, deed: &Deed, seen: bool, camera: Camera) -> Result<()> {
        if matches!(deed, Deed::Clear) {
            self.sessions.remove(&self.current_session);
        }
        let now = self.now;
        let transcript = self.transcript()?;
        transcript.write(deed, now)?;
        if seen {
            let payload = File::open(transcript.payload_file())?;
            self.film(&["statusline"], Some(payload), camera)?;
        }
        Ok(())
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

    fn film(&mut self, args: &[&str], input: Option<File>, camera: Camera) -> Result<()> {
        self.last_frame = self.call(args, input)?;
        camera(Shot { at: self.stamp(), frame: self.last_frame.clone() });
        Ok(())
    }

    /// The seed follows the simulated time and not the count of calls, so that adding a step
    /// moves nothing else.
    fn call(&self, args: &[&str], input: Option<File>) -> Result<String> {
        let seed = hash(&[&self.seed.to_le_bytes(), &self.now.to_le_bytes()]);
        let mut environment = self.environment.clone();
        environment.insert("CANARY_NOW", self.now.to_string().into());
        environment.insert("CANARY_SEED", seed.to_string().into());
        environment.insert("TZ", self.place.name.clone().into());
        self.launcher.canary(args, &environment, &self.project(), input)
    }

    fn project(&self) -> PathBuf {
        self.home.path().join("project")
    }

    fn append_to_state(&self, file: &str, text: &str) -> Result<()> {
        Ok(append(&self.home.path().join(".canary").join(file), text.as_bytes())?)
    }

    fn move_clock_to(&mut self, time: UnixTime) -> Result<()> {
        ensure!(PLAUSIBLE_TIMES.contains(&time), "the clock must stay between 1970 and 9999");
        self.now = time;
        Ok(())
    }

    fn next_time_it_is(&self, time: NaiveTime) -> Result<UnixTime> {
        let dates = self.stamp().to_datetime().date_naive().iter_days().take(3);
        let mut instants = dates.filter_map(|date| self.place.zone.instant_of(date.and_time(time)));
        instants.find(|&instant| instant >= self.now).context("this zone's clocks skip that time")
    }

    fn stamp(&self) -> Stamp {
        self.place.zone.stamp(self.now)
    }
}

pub fn append(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::options().create(true).append(true).open(path)?.write_all(bytes)
}
