//! opencode. One plugin hands its events on, and another fills a slot with the bird.

mod conflicts;

use std::path::{Path, PathBuf};

use super::payload::model;
use super::transcript_entry::{Call, Signal, TOUCH, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, History, Integration, Json, Payload};
use crate::os::{World, files};

const BIRD: &str = "./canary-bird.jsx";
/// How the error of a call starts, if the person or their settings kept it from running.
const NEVER_RAN: [&str; 2] = ["The user ", "Tool execution aborted"];

pub struct Opencode;

impl Agent for Opencode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "opencode"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("XDG_CONFIG_HOME", ".config").join("opencode")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        let mut integrations = vec![
            Integration::script(folder.join("plugins/canary.js"), include_str!("plugin.js")),
            Integration::script(folder.join(&BIRD[2..]), include_str!("bird.jsx")),
        ];
        for file in bird_files(folder) {
            integrations.push(Integration::Listed { file, key: "plugin", item: BIRD });
        }
        integrations
    }

    fn history(&self) -> Option<&'static dyn History> {
        None
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(world, &self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        if self.recognises(json) {
            return Some(Payload::usual(json));
        }
        let event = json.get("event").name();
        let fields = json.get("payload");
        let at = json.get("at").instant()?;
        if fields.get("isRun").is_true() {
            return Some(Payload::default());
        }
        let part = fields.get("part");
        let input = fields.get("input");
        let signals = match event {
            "session.created" if fields.get("info.parentID").exists() => vec![Signal::Subagent],
            "session.created" => Vec::new(),
            "chat.message" => message_signals(fields),
            "permission.asked" | "question.asked" => vec![Signal::Asks(Some(at))],
            "permission.replied" => vec![Signal::Replied(at)],
            "question.replied" => vec![TOUCH],
            "session.error" if fields.get("error.name").is("MessageAbortedError") => {
                Signal::interruption()
            }
            "session.idle" => vec![WORK],
            "session.compacted" => vec![Signal::Compaction],
            "message.part.updated" => result_signals(part, fields.get("directory")),
            _ => return Some(Payload::default()),
        };
        let id = part.get("callID").or(fields.get("output.message.id")).hash();
        let stop = if event == "session.idle" { Some(Doing::Waiting) } else { None };
        let entry = TranscriptEntry::new(Some(at / 1000), id, signals);
        let session = fields.get("sessionID").or(input.get("sessionID")).or(part.get("sessionID"));
        Some(Payload {
            session: Some(session.text()?),
            model: model(input.get("model.modelID")),
            folder: fields.get("directory").path(),
            entry: Some(entry.with_stop(stop)),
            ..Payload::usual(json)
        })
    }
}

/// Finds the files that list the bird's plugin, or else the one that should.
///
/// A new `tui.json` would keep opencode from moving the theme and the keys out of `opencode.json`.
/// A new `tui.jsonc` does not.
fn bird_files(folder: &Path) -> Vec<PathBuf> {
    let [jsonc, json] = ["tui.jsonc", "tui.json"].map(|name| folder.join(name));
    let mut listing = vec![jsonc.clone(), json.clone()];
    listing.retain(|file| lists_bird(file));
    if !listing.is_empty() {
        return listing;
    }
    vec![if json.exists() && !jsonc.exists() { json } else { jsonc }]
}

fn lists_bird(file: &Path) -> bool {
    files::read_text(file).is_ok_and(|text| text.is_some_and(|text| text.contains(BIRD)))
}

fn is_made_up(part: Json) -> bool {
    part.get("synthetic").is_true() || part.get("ignored").is_true()
}

fn message_signals(fields: Json) -> Vec<Signal> {
    let own: Vec<_> =
        fields.get("output.parts").items().filter(|&part| !is_made_up(part)).collect();
    // opencode's own interfaces name both the agent and the model. Scripts seldom do.
    let took_default = ["agent", "model"].iter().any(|name| {
        fields.get("output.message").get(name).exists() && !fields.get("input").get(name).exists()
    });
    if own.is_empty() || took_default || fields.get("isFromAProgram").is_true() {
        return vec![Signal::Untyped];
    }
    Signal::turn(&own.iter().filter_map(|part| part.get("text").text()).collect::<String>())
}

fn result_signals(part: Json, project: Json) -> Vec<Signal> {
    let state = part.get("state");
    let input = part.get("state.input");
    let has_failed = match state.get("status").name() {
        "error" if NEVER_RAN.iter().any(|start| state.get("error").starts_with(start)) => {
            return vec![WORK];
        }
        "error" => true,
        "completed" => state.get("metadata.exit").number::<i64>().is_some_and(|code| code > 0),
        _ => return Vec::new(),
    };
    let action = match part.get("tool").name() {
        "bash" => Signal::ran(input.get("command")),
        "write" | "edit" | "apply_patch" => Some(Signal::edited(input.get("filePath"), project)),
        _ => None,
    };
    Call { action, has_failed }.signals()
}
