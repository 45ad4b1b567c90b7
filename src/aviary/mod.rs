//! Every agent session that the person has on this machine, and which of them wait.

mod agents;
mod jump;
mod processes;
mod table;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

pub use self::jump::jump;
use self::processes::Process;
pub use self::table::table;
pub use self::view::{Request, View};
use crate::claude::{Activity, Doing, session_of};
use crate::fatigue::{Act, Kind, SessionId};
use crate::store::{Marks, Store};
use crate::time::{Seconds, Stamp, UnixTime, Zone};

/// An agent that only sits at its prompt uses less of a core than this.
const BUSY_PERCENT: f64 = 5.0;
/// A call that has started no process after this long is probably asking for permission.
const CALL_PATIENCE: Seconds = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Waiting,
    Working,
    Idle,
    Stopped,
}

#[derive(Clone, Serialize)]
pub struct Session {
    pub state: State,
    /// The state is inferred from processes, and not read from a transcript.
    pub guessed: bool,
    pub since: Option<Stamp>,
    pub kind: String,
    pub model: Option<String>,
    pub folder: Option<String>,
    pub turns: Option<usize>,
    pub errors: Option<usize>,
    pub cpu_percent: f64,
    pub memory_bytes: u64,
    pub uptime_seconds: Seconds,
    pub pid: u32,
    pub terminal: Option<String>,
    /// Its own pid and name, then each ancestor's.
    #[serde(skip)]
    pub lineage: Vec<(u32, String)>,
}

#[derive(Default)]
pub struct Aviary {
    /// Those waiting come first.
    pub sessions: Vec<Session>,
    /// Why the sessions are out of date, if they are.
    pub trouble: Option<String>,
    activities: BTreeMap<PathBuf, Activity>,
    cpu_seconds: BTreeMap<u32, f64>,
}

pub struct Survey<'a> {
    pub store: &'a Store<'a>,
    pub agents: &'a [String],
    pub zone: &'a Zone,
    pub now: UnixTime,
    pub real_now: UnixTime,
    pub seconds_since_the_last: f64,
}

impl Aviary {
    pub fn survey(&mut self, survey: &Survey) {
        match processes::read() {
            Ok(table) => self.take_in(&table, survey),
            Err(error) => {
                self.trouble = Some(format!(
                    "cannot read the process table ({error:#}), so this list is stale"
                ))
            }
        }
    }

    fn take_in(&mut self, table: &[Process], survey: &Survey) {
        let mut marks: Marks = survey.store.note();
        let todays_acts = todays_acts(survey);
        let mut activities = std::mem::take(&mut self.activities);
        let mut sessions = Vec::new();
        for (process, kind) in
            table.iter().filter_map(|it| Some((it, agents::kind(it, survey.agents)?)))
        {
            // A launcher and the program that it starts are one session.
            let is_the_same_agent =
                |other: &Process| agents::kind(other, survey.agents) == Some(kind);
            if table.iter().any(|it| {
                it.parent == process.pid && it.terminal == process.terminal && is_the_same_agent(it)
            }) {
                continue;
            }
            let used = self
                .cpu_seconds
                .insert(process.pid, process.cpu_seconds)
                .map(|then| process.cpu_seconds - then);
            let cpu_percent =
                (100.0 * used.unwrap_or(0.0) / survey.seconds_since_the_last).max(0.0).round();
            let window = survey.store.window(process.pid, survey.real_now - process.uptime);

            let (state, since, guessed) = match &window {
                _ if process.is_stopped => (State::Stopped, None, false),
                Some(window) => {
                    let mut activity = activities.remove(&window.transcript).unwrap_or_default();
                    activity.follow(&window.transcript);
                    let state = from_transcript(&activity, process, table, survey.now);
                    self.activities.insert(window.transcript.clone(), activity);
                    state
                }
                None => self.guess(process.pid, cpu_percent, &mut marks, survey.now),
            };
            let is_dismissed =
                state == State::Waiting && marks.dismissed.get(&process.pid) >= since.as_ref();
            let count = |act: Act| {
                let session = session_of(&window.as_ref()?.transcript);
                Some(todays_acts.iter().filter(|it| (it.0, it.1) == (session, act)).count())
            };
            let folder =
                window.as_ref().and_then(|it| it.folder.as_ref()).or(process.folder.as_ref());
            sessions.push(Session {
                state: if is_dismissed { State::Idle } else { state },
                guessed,
                since: since.map(|time| survey.zone.stamp(time)),
                kind: kind.into(),
                model: window.as_ref().and_then(|it| it.model.clone()),
                folder: folder.map(|it| it.to_string_lossy().into()),
                turns: count(Act::Turn),
                errors: count(Act::Error),
                cpu_percent,
                memory_bytes: process.memory_bytes,
                uptime_seconds: process.uptime,
                pid: process.pid,
                terminal: process.terminal.clone(),
                lineage: agents::lineage(process, table)
                    .map(|it| (it.pid, it.words.join(" ")))
                    .collect(),
            });
        }
        sessions.sort_unstable_by_key(|it| {
            (it.state, it.since.filter(|_| it.state == State::Waiting), it.pid)
        });
        let is_listed = |pid: &u32| sessions.iter().any(|it| it.pid == *pid);
        self.cpu_seconds.retain(|pid, _| is_listed(pid));

        // Another aviary may have dismissed something meanwhile, so only the guesses are carried over.
        let mut stored: Marks = survey.store.note();
        stored.went_quiet = marks.went_quiet;
        stored.went_quiet.retain(|pid, _| table.iter().any(|it| it.pid == *pid));
        stored.dismissed.retain(|pid, _| table.iter().any(|it| it.pid == *pid));
        let _ = survey.store.save_note(&stored);
        (self.sessions, self.trouble) = (sessions, None);
    }

    /// An agent that was busy and has gone quiet has probably finished.
    fn guess(
        &self,
        pid: u32,
        cpu_percent: f64,
        marks: &mut Marks,
        now: UnixTime,
    ) -> (State, Option<UnixTime>, bool) {
        let busy_before =
            self.sessions.iter().find(|it| it.pid == pid && it.state == State::Working);
        if cpu_percent >= BUSY_PERCENT {
            marks.went_quiet.remove(&pid);
            return (
                State::Working,
                busy_before.and_then(|it| it.since).map(|it| it.unix).or(Some(now)),
                true,
            );
        }
        if busy_before.is_some() {
            marks.went_quiet.entry(pid).or_insert(now);
        }
        let since = marks.went_quiet.get(&pid).copied();
        (if since.is_some() { State::Waiting } else { State::Idle }, since, true)
    }
}

fn from_transcript(
    activity: &Activity,
    process: &Process,
    table: &[Process],
    now: UnixTime,
) -> (State, Option<UnixTime>, bool) {
    let has_started_something = |time: UnixTime| {
        table.iter().any(|it| it.parent == process.pid && it.uptime <= now - time + 1)
    };
    match activity.latest {
        Some((Doing::Calling, time))
            if now - time > CALL_PATIENCE && !has_started_something(time) =>
        {
            (State::Waiting, Some(time), true)
        }
        Some((Doing::Calling | Doing::Thinking, time)) => {
            (State::Working, activity.asked_at.or(Some(time)), false)
        }
        Some((Doing::Waiting, time)) => (State::Waiting, Some(time), false),
        latest => (State::Idle, latest.map(|(_, time)| time), false),
    }
}

/// Each turn and error once, with its session.
fn todays_acts(survey: &Survey) -> BTreeSet<(SessionId, Act, crate::fatigue::EventId)> {
    let (mut fold, events, _) = survey.store.open_day();
    fold.advance(&events);
    let began = fold.today_began(survey.zone.stamp(survey.now));
    let act = |event: &crate::fatigue::Event| match event.kind {
        Kind::Session { act, session, id } if event.at.unix >= began => Some((session, act, id?)),
        _ => None,
    };
    events.iter().filter_map(act).collect()
}
