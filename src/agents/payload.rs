//! The JSON that an agent pipes to a hook.

use std::io::{IsTerminal, stdin};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::json::{Document, Json};
use super::transcript_entry::TranscriptEntry;
use super::{Agent, author_of};
use crate::hash::hash;
use crate::hours::SessionId;
use crate::os::{World, process};

const MAX_BYTES: usize = 1 << 20;
/// A host may leave the pipe open, so the wait for its end is limited.
const TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Payload {
    /// The agent's own process, if it says.
    pub pid: Option<u32>,
    pub model: Option<String>,
    pub folder: Option<PathBuf>,
    /// The folder that the agent was started in, if it says. `folder` changes as it works.
    pub project: Option<PathBuf>,
    /// Its own id for the session. Without one, the transcript's path names the session.
    pub session: Option<String>,
    pub transcript: Option<PathBuf>,
    /// The event that the payload itself tells of.
    pub entry: Option<TranscriptEntry>,
    pub columns: Option<usize>,
}

pub struct PayloadBody {
    pub agent: &'static dyn Agent,
    /// This is `None` if the payload's shape is not known.
    pub payload: Option<Payload>,
}

/// What a session last said about itself. The aviary matches sessions to processes by it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionInfo {
    pub agent: String,
    pub pid: Option<u32>,
    pub(super) session: Option<String>,
    pub transcript: Option<PathBuf>,
    pub folder: Option<PathBuf>,
    pub project: Option<PathBuf>,
    pub model: Option<String>,
}

impl PayloadBody {
    /// Reads a payload from standard input.
    ///
    /// Returns `None` if standard input is a terminal, is not a JSON object, or is too long.
    pub fn from_stdin(world: &World, agent: Option<&'static dyn Agent>) -> Option<Self> {
        if stdin().is_terminal() {
            return None;
        }
        let bytes = process::read_briefly(stdin(), MAX_BYTES, world.timeout(TIMEOUT))?;
        Self::read(&encoding_rs::UTF_8.decode(&bytes).0, world, agent)
    }

    pub fn read(text: &str, world: &World, agent: Option<&'static dyn Agent>) -> Option<Self> {
        let document = Document::parse(text)?;
        let agent = agent.unwrap_or_else(|| author_of(document.root()));
        let mut payload = agent.payload(document.root(), world);
        if let Some(Payload { entry: Some(entry), .. }) = &mut payload {
            let time = *entry.time.get_or_insert(world.now.unix);
            entry.id.get_or_insert_with(|| hash(&[text.trim().as_bytes(), &time.to_le_bytes()]));
        }
        Some(Self { agent, payload })
    }
}

impl Payload {
    /// Reads the fields that most agents name alike.
    pub(super) fn usual(json: Json) -> Self {
        Self {
            pid: json.get("pid").number(),
            model: model(json.get("model.display_name")).or(model(json.get("model"))),
            folder: json.get("workspace.current_dir").path().or(json.get("cwd").path()),
            project: json.get("workspace.project_dir").path(),
            session: json.get("session").text(),
            columns: json.get("columns").number(),
            ..Self::default()
        }
    }

    /// Gathers what the payload says about its session.
    ///
    /// Returns `None` if it names no session.
    pub fn session_info(&self, agent: &dyn Agent) -> Option<SessionInfo> {
        if self.session.is_none() && self.transcript.is_none() {
            return None;
        }
        Some(SessionInfo {
            agent: agent.name().into(),
            pid: self.pid,
            session: self.session.clone(),
            transcript: self.transcript.clone(),
            folder: self.folder.clone(),
            project: self.project.clone(),
            model: self.model.clone(),
        })
    }
}

pub(super) fn model(name: Json) -> Option<String> {
    Some(name.text()?.chars().take(80).collect())
}

impl SessionInfo {
    /// Describes a session of which only the transcript is known.
    pub(super) fn of_transcript(agent: &dyn Agent, path: &Path) -> Self {
        Self { agent: agent.name().into(), transcript: Some(path.into()), ..Self::default() }
    }

    /// Returns the key under which the session's state is stored.
    pub fn key(&self) -> u64 {
        if let Some(id) = &self.session {
            return hash(&[self.agent.as_bytes(), id.as_bytes()]);
        }
        let path = self.transcript.as_deref().unwrap_or(Path::new(""));
        hash(&[path.as_os_str().as_bytes()])
    }

    pub fn session_id(&self) -> SessionId {
        SessionId(self.key() as u32)
    }

    /// Fills the gaps from an earlier payload, since not every payload has every field.
    pub(super) fn after(self, earlier: &Self) -> Self {
        Self {
            model: self.model.or(earlier.model.clone()),
            transcript: self.transcript.or(earlier.transcript.clone()),
            project: self.project.or(earlier.project.clone()),
            folder: self.folder.or(earlier.folder.clone()),
            ..self
        }
    }
}
