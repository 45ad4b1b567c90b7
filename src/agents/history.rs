//! What `canary import` needs of an agent, and the ways of reading a past that agents share.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::finding::{Finding, Origin};
use super::json::{Document, Json};
use super::reader::{Listener, Reader};
use super::run::Run;
use super::transcript_entry::{Parsed, TURN, TranscriptEntry};
use super::{AGENTS, Agent, ParseEntry, SessionInfo, Transcripts};
use crate::hours::{AgentName, Kind};
use crate::os::lines::Position;
use crate::os::records::{files_below, for_each_line, search_lines};
use crate::os::{World, files};
use crate::time::UnixTime;

/// Claude Code and Codex list every prompt in this file, which outlives their transcripts.
pub(super) const PROMPT_LIST: &str = "history.jsonl";

/// Takes each thing that is found in a history.
pub type Sink<'a> = &'a mut dyn FnMut(UnixTime, Kind);

/// How many lines of a file could not be read.
pub type DamagedLines = u32;

/// The records that an agent keeps of its past sessions.
pub trait History: Agent + Sync {
    /// Lists the files that may hold them, in the order in which to read them.
    fn files(&self, world: &World) -> Vec<PathBuf>;

    /// Returns whether it has compressed this file of its own, which canary then cannot read.
    fn is_compressed(&self, _path: &Path) -> bool {
        false
    }

    /// Returns whether this is a line of one of its files of JSON lines.
    fn recognises_line(&self, _line: Json) -> bool {
        false
    }

    /// Returns whether a file that begins like this is one of its JSON documents.
    fn recognises_document(&self, _start: &str) -> bool {
        false
    }

    /// Gives the sink the events in one file. Fails if the file cannot be read.
    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<DamagedLines>;
}

/// Names the agent in whose history this line would be. Returns `None` if it is none of theirs.
pub fn writer_of_line(line: &[u8]) -> Option<&'static str> {
    if !line.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let text = String::from_utf8_lossy(line.trim_ascii());
    let document = Document::parse(&text)?;
    let mut histories = AGENTS.iter().filter_map(|agent| agent.history());
    Some(histories.find(|history| history.recognises_line(document.root()))?.name())
}

impl Transcripts {
    /// Lists the transcripts within an agent's folder, the newest first.
    pub(super) fn files(self, folder: &Path) -> Vec<PathBuf> {
        let (subfolder, depth) = self.place;
        files_below(&folder.join(subfolder), depth, ".jsonl")
    }
}

/// Gives the sink the very events that the agent's hooks would have stored for a transcript.
pub(super) fn read_transcript(
    agent: &dyn Agent,
    format: Transcripts,
    path: &Path,
    sink: Sink,
) -> Result<DamagedLines> {
    let info = SessionInfo::of_transcript(agent, path);
    let mut listener = SessionEvents { info, agent: agent.journal_name(), last_work: None, sink };
    read_file(Reader::default(), path, format.parse_entry, &mut listener)
}

/// Gives the sink only the prompts of a file that holds one run, unless a script started it.
pub(super) fn read_prompts_of_run(
    agent: &dyn Agent,
    parse_entry: ParseEntry,
    path: &Path,
    sink: Sink,
) -> Result<DamagedLines> {
    let mut reader = Reader::default();
    reader.run = Run::InDoubt(Vec::new());
    read_file(reader, path, parse_entry, &mut Prompts { agent: agent.journal_name(), sink })
}

fn read_file(
    reader: Reader,
    path: &Path,
    parse_entry: ParseEntry,
    listener: &mut dyn Listener,
) -> Result<DamagedLines> {
    let mut counter = DamageCounter { listener, damaged: 0 };
    let outcome = reader.read_file(path, parse_entry, None, &mut counter);
    outcome.map_err(|error| files::unusable(path, &error))?;
    Ok(counter.damaged)
}

/// Counts the damaged lines, and passes everything on.
struct DamageCounter<'a> {
    listener: &'a mut dyn Listener,
    damaged: DamagedLines,
}

impl Listener for DamageCounter<'_> {
    fn on_line(&mut self, parsed: &Parsed, is_attended: bool) {
        self.damaged += u32::from(matches!(parsed, Parsed::Unreadable));
        self.listener.on_line(parsed, is_attended);
    }

    fn on_finding(&mut self, finding: Finding) {
        self.listener.on_finding(finding);
    }
}

struct SessionEvents<'a> {
    info: SessionInfo,
    agent: AgentName,
    last_work: Option<UnixTime>,
    sink: Sink<'a>,
}

impl Listener for SessionEvents<'_> {
    fn on_line(&mut self, parsed: &Parsed, _: bool) {
        if let Parsed::Entry(TranscriptEntry { session: Some(session), .. }) = parsed {
            self.info.session = Some(session.clone());
        }
    }

    fn on_finding(&mut self, finding: Finding) {
        if let Some(kind) = finding.event(self.info.session_id(), self.agent, &mut self.last_work) {
            (self.sink)(finding.time, kind);
        }
    }
}

struct Prompts<'a> {
    agent: AgentName,
    sink: Sink<'a>,
}

impl Listener for Prompts<'_> {
    fn on_finding(&mut self, finding: Finding) {
        if finding.signal == TURN && finding.origin == Origin::Person {
            (self.sink)(finding.time, Kind::ImportedPrompt(self.agent));
        }
    }
}

/// A line of a list of prompts. Claude Code counts milliseconds, and Codex seconds.
#[derive(Deserialize)]
struct ListedPrompt {
    #[serde(rename = "timestamp")]
    milliseconds: Option<i64>,
    #[serde(rename = "ts")]
    seconds: Option<i64>,
    #[serde(default, alias = "sessionId")]
    session_id: String,
    #[serde(default, alias = "display")]
    text: String,
}

impl ListedPrompt {
    /// Parses a line, and gives its time too. Returns `None` if it is no listed prompt.
    fn parse(line: &[u8]) -> Option<(UnixTime, Self)> {
        let prompt: Self = serde_json::from_str(&String::from_utf8_lossy(line)).ok()?;
        let time =
            prompt.seconds.or(prompt.milliseconds.map(|milliseconds| milliseconds / 1000))?;
        Some((time, prompt))
    }
}

/// Tells a list of prompts from a transcript, by the first line that belongs in either.
///
/// Fails if the file cannot be read.
pub(super) fn is_prompt_list(path: &Path) -> Result<bool> {
    let mut is_list = false;
    search_lines(path, &mut |line| {
        if writer_of_line(line).is_none() {
            return ControlFlow::Continue(());
        }
        is_list = ListedPrompt::parse(line).is_some();
        ControlFlow::Break(())
    })?;
    Ok(is_list)
}

/// Gives the sink the listed prompts of the sessions that have no transcript, either in the agent's
/// folder or beside the list, which may be in a copy of that folder.
pub(super) fn read_prompt_list(
    agent: &dyn Agent,
    path: &Path,
    world: &World,
    sessions_in: fn(&Path) -> Vec<String>,
    sink: Sink,
) -> Result<DamagedLines> {
    let folders = BTreeSet::from([agent.folder(world), path.with_file_name("")]);
    let transcribed: BTreeSet<_> = folders.iter().flat_map(|folder| sessions_in(folder)).collect();
    let mut damaged = 0;
    for_each_line(path, Position::default(), |line| {
        let Some((time, prompt)) = ListedPrompt::parse(line) else {
            damaged += u32::from(!line.trim_ascii().is_empty());
            return;
        };
        // Slash commands are listed too, and most of them send no prompt.
        if transcribed.contains(&prompt.session_id) || prompt.text.starts_with('/') {
            return;
        }
        sink(time, Kind::ImportedPrompt(agent.journal_name()));
    })
    .map(|_| damaged)
}
