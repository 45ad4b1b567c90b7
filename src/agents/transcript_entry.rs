//! What one entry of a transcript says about the person, in terms that fit any agent.

use std::path::Path;

use super::json::Json;
use super::{Doing, heuristics, test_detection};
use crate::hash::hash;
use crate::hours::AgentEventKind;
use crate::time::UnixTime;

/// A shorter prompt, such as "go on", is repeated as a matter of course.
const MEMORABLE_PROMPT_CHARACTERS: usize = 20;
/// Opening a pull request prints less, and searching every long result would slow a cold read.
const SHORT_OUTPUT_BYTES: usize = 1024;
const PATH_BYTES: usize = 8192;

pub enum Parsed {
    Entry(TranscriptEntry),
    /// The line is a subagent's, or of a kind that canary does not use.
    Irrelevant,
    Unreadable,
}

pub struct TranscriptEntry {
    pub time: Option<UnixTime>,
    /// A hash that is the same in every copy of the entry.
    pub id: Option<u64>,
    /// The agent wrote it, rather than the person or a tool.
    pub is_answer: bool,
    pub signals: Signals,
    /// If the agent stops with this entry, this says whether it then waits for the person.
    pub stop: Option<Doing>,
    /// If the agent's hooks name a session by an id, the entry that opens it has that id here, so
    /// that import names the session as they do.
    pub session: Option<String>,
    /// The agent has written it anew since its time, so `id` is not the one that it had then.
    pub is_rewritten: bool,
}

/// Each signal comes with the index of the block that gave it, which goes into its event's id.
pub type Signals = Vec<(usize, Signal)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// Something that goes into the journal.
    Event(AgentEventKind),
    /// A shell command, by its hash.
    Ran {
        command: u64,
        is_test: bool,
        opens_pull_request: bool,
    },
    /// The last command's result looks like that of opening a pull request.
    PullRequestShown,
    Edited(Option<Edit>),
    /// The hash of a prompt that is long enough for a repeat to mean something.
    Prompt(u64),
    /// A prompt such as "fix it", which names nothing.
    Pointing,
    Interruption,
    Compaction,
    /// Whether a person is at this session from here on, rather than a script.
    Attended(bool),
    /// Another agent started this session, so no person will ever attend it.
    Subagent,
    /// A prompt that nobody typed. A person who has typed in this session may still be watching.
    Untyped,
    /// The agent's program starts, or ends. One session may have several runs.
    RunBegan,
    RunEnded,
    /// Whether requests for permission go to the person, rather than to a model.
    PersonApproves(bool),
    /// It asks for permission, at this time in milliseconds if that is known.
    Asks(Option<i64>),
    /// A call has ended. If permission had been asked, it was given.
    WentAhead,
    /// A request has been answered, at this time in milliseconds.
    Replied(i64),
}

pub const TURN: Signal = Signal::Event(AgentEventKind::Turn);
pub const ERROR: Signal = Signal::Event(AgentEventKind::Error);
pub const TOUCH: Signal = Signal::Event(AgentEventKind::Touch);
pub const WORK: Signal = Signal::Event(AgentEventKind::Work);

/// A tool call that ran to its end.
pub struct Call {
    pub action: Option<Signal>,
    pub has_failed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path_hash: u64,
    pub name: String,
    pub is_source: bool,
    pub is_test: bool,
}

impl TranscriptEntry {
    /// Makes an entry that has only one block.
    pub fn new(time: Option<UnixTime>, id: Option<u64>, signals: Vec<Signal>) -> Self {
        let is_answer = signals.contains(&WORK);
        Self {
            time,
            id,
            is_answer,
            signals: signals.into_iter().map(|signal| (0, signal)).collect(),
            stop: None,
            session: None,
            is_rewritten: false,
        }
    }

    /// Sets the state that the entry leaves the session in, where its signals do not tell.
    pub fn with_stop(self, stop: Option<Doing>) -> Self {
        Self { stop, ..self }
    }

    pub fn has(&self, is_wanted: fn(&Signal) -> bool) -> bool {
        self.signals.iter().any(|(_, signal)| is_wanted(signal))
    }
}

impl Call {
    pub fn signals(self) -> Vec<Signal> {
        let opens_pull_request =
            matches!(self.action, Some(Signal::Ran { opens_pull_request: true, .. }));
        let mut signals = vec![WORK, Signal::WentAhead];
        if let Some(action) = self.action {
            signals.push(action);
        }
        if self.has_failed {
            signals.push(ERROR);
        } else if opens_pull_request {
            signals.push(Signal::PullRequestShown);
        }
        signals
    }
}

impl Signal {
    /// Makes the signals of a prompt that a person typed. The session is attended from then on.
    pub fn turn(typed: &str) -> Vec<Self> {
        let mut signals = vec![Self::Attended(true), TURN];
        if let Some(prompt) = Self::prompt(typed) {
            signals.push(prompt);
        }
        signals
    }

    pub fn interruption() -> Vec<Self> {
        vec![TOUCH, Self::Interruption]
    }

    /// Makes the signal of an edit to `file`. `project` is the session's folder.
    pub fn edited(file: Json, project: Json) -> Self {
        // No real path is this long, and decoding a huge one for every edit would be slow.
        let project = if project.is_shorter_than(PATH_BYTES) { project.text() } else { None };
        Self::Edited(file.text().and_then(|file| Edit::of(&file, project.as_deref())))
    }

    pub fn ran(command: Json) -> Option<Self> {
        let command = command.bytes()?;
        let text = String::from_utf8_lossy(&command);
        Some(Self::Ran {
            command: hash(&[&command]),
            is_test: test_detection::runs_test(&text),
            opens_pull_request: heuristics::opens_pull_request(&text),
        })
    }

    /// Looks for a link to a pull request, for agents that log a call's output apart from the call.
    pub fn shown_in(output: Json) -> Option<Self> {
        if !output.is_shorter_than(SHORT_OUTPUT_BYTES) {
            return None;
        }
        let output = output.text()?;
        let has_link = output.contains("/pull/") || output.contains("/merge_requests/");
        if has_link { Some(Self::PullRequestShown) } else { None }
    }

    pub fn prompt(text: &str) -> Option<Self> {
        if heuristics::only_points(text) {
            return Some(Self::Pointing);
        }
        let is_memorable = text.trim().chars().nth(MEMORABLE_PROMPT_CHARACTERS - 1).is_some();
        if !is_memorable {
            return None;
        }
        Some(Self::Prompt(hash(&[text.trim().as_bytes()])))
    }
}

impl Edit {
    fn of(file: &str, project: Option<&str>) -> Option<Self> {
        let path = Path::new(file);
        let in_project = project.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        Some(Self {
            path_hash: hash(&[file.as_bytes()]),
            name: path.file_name()?.to_string_lossy().chars().take(255).collect(),
            is_source: test_detection::is_source(path),
            is_test: test_detection::is_test(in_project),
        })
    }
}
