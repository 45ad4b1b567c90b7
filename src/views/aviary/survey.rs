//! Takes stock of the sessions, and keeps the marks on those that wait.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::marks::{MARKS, Marks};
use super::pairing::{self, Pair};
use super::recognition;
use super::session::{Session, State};
use super::state::StateSince;
use crate::agents::{self, Activity, DEFAULT_AGENT, Doing, SessionInfo, SessionState};
use crate::git::Repository;
use crate::hours::{AgentEventKind, Event, EventId, Kind, SessionId};
use crate::journal::Journal;
use crate::os::World;
use crate::os::processes::Process;
use crate::replay::Entry;
use crate::settings::Settings;
use crate::time::Day;

#[derive(Default)]
pub struct Aviary {
    /// Those waiting come first.
    pub sessions: Vec<Session>,
    /// Why the sessions are out of date, if they are.
    pub trouble: Option<String>,
    pub(super) memory: Memory,
}

/// What one survey leaves for the next.
#[derive(Default)]
pub struct Memory {
    activities: BTreeMap<PathBuf, Activity>,
    cpu_seconds: BTreeMap<u32, f64>,
    /// How long the program had been running by then.
    taken_after: Duration,
}

/// Each of today's turns and errors once, with its session.
struct TodaysEvents(BTreeSet<(SessionId, AgentEventKind, EventId)>);

impl Aviary {
    pub fn survey(&mut self, table: Result<Vec<Process>>, world: &World, settings: &Settings) {
        match table {
            Ok(table) => {
                self.take_in(&table, world, settings);
                self.trouble = None;
            }
            Err(error) => {
                let trouble =
                    format!("cannot read the process table ({error:#}), so this list is stale");
                self.trouble = Some(trouble);
            }
        }
    }

    /// Takes the waiting marks off these sessions. That is stored, so every open aviary drops them.
    pub fn dismiss(&mut self, pids: &[u32], journal: &Journal) -> Result<()> {
        let mut marks: Marks = MARKS.of(journal.state).read().unwrap_or_default();
        for session in &mut self.sessions {
            if session.state == State::Waiting && pids.contains(&session.pid) {
                if let Some(since) = session.since {
                    marks.dismissed.insert(session.pid, since.unix);
                }
                session.state = State::Idle;
            }
        }
        MARKS.of(journal.state).save_if_changed(&marks)
    }

    pub fn waiting(&self) -> Vec<u32> {
        self.sessions
            .iter()
            .filter(|session| session.state == State::Waiting)
            .map(|session| session.pid)
            .collect()
    }

    fn take_in(&mut self, table: &[Process], world: &World, settings: &Settings) {
        let now = world.later().unix;
        let journal = Journal::open_at(world, settings, now);
        let mut marks: Marks = MARKS.of(journal.state).read().unwrap_or_default();
        let mut before = std::mem::take(&mut self.memory);
        self.memory.taken_after = world.time_running();
        let interval = self.memory.taken_after.saturating_sub(before.taken_after).as_secs_f64();
        let events = LazyCell::new(|| TodaysEvents::load(&journal));
        let agents = settings.agents.clone().unwrap_or_else(agents::names);
        let running: Vec<_> = recognition::sessions(table, &agents).collect();
        let pairs = pairing::pair(&running, &journal, world.real_time());
        let mut sessions = Vec::new();
        for (process, kind) in running {
            let pid = process.pid;
            self.memory.cpu_seconds.insert(pid, process.cpu_seconds);
            let used = before.cpu_seconds.get(&pid).map_or(0.0, |then| process.cpu_seconds - then);
            let cpu_percent = (100.0 * used / interval.max(0.001)).max(0.0).round();
            let pair = pairs.get(&pid);
            let StateSince { state, since, guessed } = match pair {
                _ if process.is_stopped => StateSince::STOPPED,
                Some(Pair { session, .. }) => {
                    let activity = self.memory.activity_of(session, &mut before);
                    StateSince::from_activity(&activity, process, table, now)
                }
                None => StateSince::guess(pid, cpu_percent, &self.sessions, &mut marks, now),
            };
            let is_dismissed =
                state == State::Waiting && marks.dismissed.get(&pid) >= since.as_ref();
            let info = pair.map(|pair| &pair.session.info);
            let folder = info.and_then(|info| info.folder.as_ref()).or(process.folder.as_ref());
            let project = info.and_then(|info| info.project.as_ref()).or(process.folder.as_ref());
            sessions.push(Session {
                state: if is_dismissed { State::Idle } else { state },
                guessed: guessed || pair.is_some_and(|pair| pair.is_guess),
                since: since.map(|time| world.zone.stamp(time)),
                kind: kind.into(),
                model: info.and_then(|info| info.model.clone()),
                folder: folder.map(|path| path.to_string_lossy().into()),
                branch: folder.and_then(|path| Repository::around(path)?.branch()),
                project: project.or(folder).cloned(),
                turns: info.map(|info| events.count(info, AgentEventKind::Turn)),
                errors: info.map(|info| events.count(info, AgentEventKind::Error)),
                cpu_percent,
                memory_bytes: process.memory_bytes,
                uptime_seconds: process.uptime,
                pid,
                terminal: process.terminal.clone(),
                lineage: recognition::lineage(process, table),
            });
        }
        sessions.sort_unstable_by_key(|session| {
            let waiting_since = session.since.filter(|_| session.state == State::Waiting);
            (session.state, waiting_since, session.pid)
        });
        self.sessions = sessions;
        save_guesses(marks, table, &journal);
    }
}

/// Stores a survey's guesses, and drops the marks of processes that have gone. The survey's own
/// dismissals are not stored, since another aviary may have added to them meanwhile.
fn save_guesses(guessed: Marks, table: &[Process], journal: &Journal) {
    let mut marks = Marks {
        went_quiet: guessed.went_quiet,
        ..MARKS.of(journal.state).read().unwrap_or_default()
    };
    for times in [&mut marks.went_quiet, &mut marks.dismissed] {
        times.retain(|pid, _| table.iter().any(|process| process.pid == *pid));
    }
    // The list is right without them, and the next survey tries again.
    let _ = MARKS.of(journal.state).save_if_changed(&marks);
}

impl Memory {
    /// Works out what a session is doing. Its transcript is more up to date than the last hook, but
    /// shows no request for permission.
    fn activity_of(&mut self, session: &SessionState, before: &mut Self) -> Activity {
        let format = agents::named(&session.info.agent).unwrap_or(DEFAULT_AGENT).transcripts();
        let mut activity = session.activity.clone();
        if let Some((format, path)) = format.zip(session.info.transcript.as_ref()) {
            let followed = self
                .activities
                .entry(path.clone())
                .or_insert_with(|| before.activities.remove(path).unwrap_or_default());
            // A transcript appears only with its first entry.
            let _ = followed.follow(format, path);
            activity = followed.clone();
        }
        if let Some(since) = session.asking_since()
            && activity.latest.is_none_or(|(_, time)| time <= since)
        {
            activity.latest = Some((Doing::Waiting, since));
        }
        activity
    }
}

impl TodaysEvents {
    fn load(journal: &Journal) -> Self {
        let state = journal.load_for_hook();
        let began = state.fold.today_began(state.now);
        let dates = Day::of(began).through(Day::of(state.now.unix));
        let mut events = BTreeSet::new();
        for entry in dates.flat_map(|date| journal.entries_on(date)).flatten() {
            if let Entry::Event(Event { at, kind, .. }) = entry
                && let Kind::Session { act, session, id: Some(id), .. } = kind
                && (began..=state.now.unix).contains(&at.unix)
            {
                events.insert((session, act, id));
            }
        }
        Self(events)
    }

    fn count(&self, info: &SessionInfo, act: AgentEventKind) -> usize {
        let session = info.session_id();
        self.0.range((session, act, EventId::MIN)..=(session, act, EventId::MAX)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{self, Paths};

    #[test]
    fn a_process_table_that_cannot_be_read_leaves_the_list_as_it_was_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths { folder: folder.path().into(), history: "".into(), chrono: "".into() };
        let world = World::observe();
        let mut settings = settings::load(&world);
        settings.paths = paths;
        settings.agents = None;
        let (words, terminal) = (vec!["claude".into()], Some("pts/1".into()));
        let mut aviary = Aviary::default();
        let claude = Process { pid: 2, words, terminal, ..Process::default() };
        aviary.survey(Ok(vec![claude]), &world, &settings);
        aviary.survey(Err(anyhow::anyhow!("cannot run ps")), &world, &settings);
        assert_eq!(aviary.sessions.len(), 1);
        assert!(aviary.trouble.unwrap().contains("(cannot run ps), so this list is stale"));
    }
}
