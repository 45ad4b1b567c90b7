//! Takes stock of the sessions, and keeps the marks on those that wait.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::pairing::{self, Pair};
use super::recognition;
use super::session::{Session, State};
use super::state::StateSince;
use crate::fatigue::{AgentEventKind, Entry, Event, EventId, Kind, SessionId};
use crate::os::processes::Process;
use crate::sources::agents::{AGENTS, Activity, Doing, SessionInfo, SessionState, named};
use crate::sources::git::Repository;
use crate::store::{Marks, Store};
use crate::time::{Day, Stamp, UnixTime, Zone};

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
}

/// What one survey of the sessions needs.
pub struct Survey<'a> {
    pub store: &'a Store<'a>,
    pub agents: &'a [String],
    pub zone: &'a Zone,
    pub now: Stamp,
    pub real_now: UnixTime,
    pub seconds_since_the_last: f64,
}

/// Each of today's turns and errors once, with its session.
struct TodaysEvents(BTreeSet<(SessionId, AgentEventKind, EventId)>);

impl Aviary {
    pub fn survey(&mut self, table: Result<Vec<Process>>, survey: &Survey) {
        let outcome = table.map(|table| self.take_in(&table, survey));
        self.trouble = outcome.err().map(|error| {
            format!("cannot read the process table ({error:#}), so this list is stale")
        });
    }

    /// The marks are stored, so that every open aviary drops them.
    pub fn dismiss(&mut self, pids: &[u32], store: &Store) -> Result<()> {
        let mut marks: Marks = store.note();
        let is_meant =
            |session: &&mut Session| session.state == State::Waiting && pids.contains(&session.pid);
        for session in self.sessions.iter_mut().filter(is_meant) {
            marks.dismissed.extend(session.since.map(|since| (session.pid, since.unix)));
            session.state = State::Idle;
        }
        store.save_note(&marks)
    }

    pub fn waiting(&self) -> Vec<u32> {
        self.sessions
            .iter()
            .filter(|session| session.state == State::Waiting)
            .map(|session| session.pid)
            .collect()
    }

    fn take_in(&mut self, table: &[Process], survey: &Survey) {
        let mut marks: Marks = survey.store.note();
        let mut before = std::mem::take(&mut self.memory);
        let events = LazyCell::new(|| TodaysEvents::load(survey));
        let mut sessions = Vec::new();
        let running: Vec<_> = recognition::sessions(table, survey.agents).collect();
        let pairs = pairing::pair(&running, survey.store, survey.real_now);
        for (process, kind) in running {
            let pid = process.pid;
            let now = survey.now.unix;
            self.memory.cpu_seconds.insert(pid, process.cpu_seconds);
            let used = before.cpu_seconds.get(&pid).map_or(0.0, |then| process.cpu_seconds - then);
            let cpu_percent = (100.0 * used / survey.seconds_since_the_last).max(0.0).round();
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
            let window = pair.map(|pair| &pair.session.window);
            let folder = window.and_then(|info| info.folder.as_ref()).or(process.folder.as_ref());
            let project = window.and_then(|info| info.project.as_ref()).or(process.folder.as_ref());
            sessions.push(Session {
                state: if is_dismissed { State::Idle } else { state },
                guessed: guessed || pair.is_some_and(|pair| pair.is_a_guess),
                since: since.map(|time| survey.zone.stamp(time)),
                kind: kind.into(),
                model: window.and_then(|info| info.model.clone()),
                folder: folder.map(|path| path.to_string_lossy().into()),
                branch: folder.and_then(|path| Repository::around(path)?.branch()),
                project: project.or(folder).cloned(),
                turns: window.map(|info| events.count(info, AgentEventKind::Turn)),
                errors: window.map(|info| events.count(info, AgentEventKind::Error)),
                cpu_percent,
                memory_bytes: process.memory_bytes,
                uptime_seconds: process.uptime,
                pid,
                terminal: process.terminal.clone(),
                lineage: recognition::lineage(process, table),
            });
        }
        sessions.sort_unstable_by_key(|session| {
            (
                session.state,
                if session.state == State::Waiting { session.since } else { None },
                session.pid,
            )
        });
        self.sessions = sessions;
        save_guesses(marks, table, survey.store);
    }
}

/// Another aviary may have dismissed something meanwhile, so only the guesses are carried over.
fn save_guesses(guessed: Marks, table: &[Process], store: &Store) {
    let mut marks = Marks { went_quiet: guessed.went_quiet, ..store.note() };
    for times in [&mut marks.went_quiet, &mut marks.dismissed] {
        times.retain(|pid, _| table.iter().any(|process| process.pid == *pid));
    }
    // The list is right without them, and the next survey tries again.
    let _ = store.save_note(&marks);
}

impl Memory {
    /// A transcript is more up to date than the last hook, but shows no request for permission.
    fn activity_of(&mut self, session: &SessionState, before: &mut Self) -> Activity {
        let format = named(&session.window.agent).unwrap_or(AGENTS[0]).transcripts();
        let mut activity = session.activity.clone();
        if let Some((format, path)) = format.zip(session.window.transcript.as_ref()) {
            let known = || before.activities.remove(path).unwrap_or_default();
            let followed = self.activities.entry(path.clone()).or_insert_with(known);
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
    fn load(survey: &Survey) -> Self {
        let state = survey.store.load_for_a_hook();
        let began = state.fold.today_began(state.now);
        let dates = Day::of(began).through(Day::of(state.now.unix));
        let entries = dates.flat_map(|date| survey.store.entries_on(date)).flatten();
        let todays = |entry: Entry| {
            let Entry::Event(Event { at, kind, .. }) = entry else { return None };
            let Kind::Session { act, session, id, .. } = kind else { return None };
            if (began..=state.now.unix).contains(&at.unix) {
                Some((session, act, id?))
            } else {
                None
            }
        };
        Self(entries.filter_map(todays).collect())
    }

    fn count(&self, window: &SessionInfo, act: AgentEventKind) -> usize {
        let session = window.session_id();
        self.0.range((session, act, EventId::MIN)..=(session, act, EventId::MAX)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::World;
    use crate::settings::{self, Paths};

    #[test]
    fn a_process_table_that_cannot_be_read_leaves_the_list_as_it_was_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths { folder: folder.path().into(), history: "".into(), chrono: "".into() };
        let world = World::observe();
        let mut settings = settings::load(&world);
        settings.paths = paths;
        let survey = Survey {
            store: &Store::open(&world, &settings),
            agents: &["claude".into()],
            zone: &Zone::utc(),
            now: Stamp { unix: 0, utc_offset: 0 },
            real_now: 0,
            seconds_since_the_last: 1.0,
        };
        let (words, terminal) = (vec!["claude".into()], Some("pts/1".into()));
        let mut aviary = Aviary::default();
        aviary.survey(Ok(vec![Process { pid: 2, words, terminal, ..Process::default() }]), &survey);
        aviary.survey(Err(anyhow::anyhow!("cannot run ps")), &survey);
        assert_eq!(aviary.sessions.len(), 1);
        assert!(aviary.trouble.unwrap().contains("(cannot run ps), so this list is stale"));
    }
}
