//! Tracks who sent each of Codex's prompts, and which lines were copied or rewritten after their
//! time. No single line of a rollout tells either.

use serde::{Deserialize, Serialize};

use crate::agents::json::Json;
use crate::agents::transcript_entry::Signal;
use crate::time::{MINUTE, Seconds, UnixTime};

/// How a turn's trigger starts. Clients make up their own, so neither list is complete.
const TYPED: [&str; 5] = ["user", "composer", "edit_user_message", "remote_", "send_user_message"];
const UNTYPED: [&str; 12] = [
    "ambient_",
    "app_tool_",
    "automation",
    "capacity_retry",
    "exec",
    "goal",
    "guardian_",
    "memory_",
    "queue",
    "resume_interrupted",
    "retry",
    "thread_title",
];
/// How the prompts start that Codex's apps send in the person's name.
const UNTYPED_TEXT: [&str; 2] = ["<heartbeat>", "<codex_delegation>"];
/// How the ids start of the turns that Codex has taken over from another agent.
const FOREIGN_TURN: &str = "external-import-turn-";
/// How the ids start that Codex makes up as it migrates a legacy thread.
const MIGRATED_ITEM: &str = "item-";
/// A fork has copied all of its parent's lines within this time.
const COPYING_TAKES: Seconds = MINUTE;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The id in the first line. A fork repeats its parent's first line after its own.
    id: Option<String>,
    began_at: UnixTime,
    starter: Starter,
    /// In a legacy thread, commands are logged only as the calls and outputs that the model saw.
    pub is_legacy: bool,
    /// A fork of a legacy thread starts with the parent's lines, under new times.
    is_copying: bool,
    /// The latest turn was another agent's, and has the time at which Codex took it over.
    is_foreign: bool,
    /// The latest turn has been migrated, which keeps its times and loses its ids.
    pub is_migrated: bool,
    /// Whether a person typed the turn in progress, if its trigger says.
    is_typed: Option<bool>,
    /// The turn has had its first prompt, so any further one is sent while it runs.
    is_under_way: bool,
}

/// Who started the thread.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Starter {
    /// Codex's terminal, its app or its extension for editors.
    #[default]
    Person,
    /// Another program, through the app server. It may be an editor or an agent.
    OtherClient,
    Script,
}

impl Thread {
    /// Drops the time at which it began, if that is before `time`.
    pub fn forget_before(&mut self, time: UnixTime) {
        self.began_at = self.began_at.max(time);
    }

    pub fn has_begun(&self) -> bool {
        self.id.is_some()
    }

    /// Reads a `session_meta` line. Only the first describes this thread.
    pub fn begin(&mut self, meta: Json, time: UnixTime) -> Vec<Signal> {
        self.is_copying = self.has_begun() || meta.get("forked_from_id").exists();
        if self.has_begun() {
            return Vec::new();
        }
        self.id = Some(meta.get("id").name().chars().take(64).collect());
        self.began_at = time;
        self.is_legacy = meta.get("history_mode").is("legacy");
        self.starter = Starter::of(meta);
        if meta.get("source.subagent").exists() {
            return vec![Signal::Subagent];
        }
        if self.starter == Starter::Person { Vec::new() } else { vec![Signal::Attended(false)] }
    }

    /// Returns whether the line was copied from the parent thread, or from another agent. Version 7
    /// UUIDs start with their time, so the id of a parent's turn sorts before the thread's own.
    pub fn is_copy(&mut self, payload: Json, time: UnixTime) -> bool {
        let turn = payload.get("turn_id").name();
        if !turn.is_empty() {
            self.is_foreign = turn.starts_with(FOREIGN_TURN);
        }
        let is_version_7 = turn.get(14..15) == Some("7");
        let is_own_turn = is_version_7 && self.id.as_deref().is_some_and(|own| turn > own);
        if is_own_turn || time > self.began_at + COPYING_TAKES {
            self.is_copying = false;
        }
        self.is_copying || self.is_foreign
    }

    /// Notes whether a completed item shows that its turn has been migrated.
    pub fn note_item(&mut self, item: Json) {
        self.is_migrated |= item.get("id").starts_with(MIGRATED_ITEM);
    }

    pub fn begin_turn(&mut self, payload: Json) -> Vec<Signal> {
        self.is_migrated = false;
        let trigger = payload.get("turn_attribution.turn_trigger").name();
        self.is_typed = if starts_with_any(trigger, &UNTYPED) {
            Some(false)
        } else if starts_with_any(trigger, &TYPED) {
            Some(true)
        } else {
            None
        };
        // A goal's turn has no prompt of its own.
        self.is_under_way = trigger == "goal";
        match self.is_typed {
            Some(true) => vec![Signal::Attended(true)],
            _ if trigger == "exec" => vec![Signal::Attended(false)],
            _ => Vec::new(),
        }
    }

    /// Makes the signals of a prompt, according to who sent it.
    ///
    /// `has_client_id` is true of the prompts of clients that show them on a screen.
    pub fn prompt(&mut self, text: &str, has_client_id: bool) -> Vec<Signal> {
        let steers = self.is_under_way && has_client_id;
        self.is_under_way = true;
        let is_typed_by_default = match self.starter {
            Starter::Person => true,
            Starter::OtherClient => has_client_id,
            Starter::Script => false,
        };
        let is_typed = steers || self.is_typed.unwrap_or(is_typed_by_default);
        if is_typed && !is_sent_by_app(text) { Signal::turn(text) } else { vec![Signal::Untyped] }
    }
}

/// Says whether an app sent this in the person's name. An older app's automations have only their
/// heading to tell them by.
fn is_sent_by_app(text: &str) -> bool {
    let is_automation = text.starts_with("Automation: ")
        && text.lines().nth(1).is_some_and(|line| line.starts_with("Automation ID: "));
    is_automation || starts_with_any(text, &UNTYPED_TEXT)
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

impl Starter {
    fn of(meta: Json) -> Self {
        let originator = meta.get("originator").name().to_lowercase();
        if matches!(meta.get("source").name(), "exec" | "mcp")
            || !matches!(meta.get("thread_source").name(), "" | "user")
        {
            Self::Script
        } else if originator.is_empty()
            || originator.starts_with("codex") && !originator.contains("sdk")
        {
            Self::Person
        } else {
            Self::OtherClient
        }
    }
}
