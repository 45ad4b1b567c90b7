//! opencode. One plugin hands its events on, and another fills a slot with the bird.

mod conflicts;

use std::path::{Path, PathBuf};

use super::payload::model;
use super::transcript_entry::{Call, Signal, TOUCH, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, Integration, Json, Payload};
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

    fn wiring(&self, folder: &Path) -> Vec<Integration> {
        let mut wirings = vec![
            Integration::script(folder.join("plugins/canary.js"), include_str!("plugin.js")),
            Integration::script(folder.join(&BIRD[2..]), include_str!("bird.jsx")),
        ];
        let listed = |file| Integration::Listed { file, key: "plugin", item: BIRD };
        wirings.extend(files_for_the_bird(folder).into_iter().map(listed));
        wirings
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(world, &self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        if self.recognises(json) {
            return Some(Payload::usual(json));
        }
        let (event, fields, at) =
            (json.get("event").name(), json.get("payload"), json.get("at").instant()?);
        let (part, input) = (fields.get("part"), fields.get("input"));
        let signals = match event {
            _ if fields.get("isRun").is_true() => return Some(Payload::default()),
            "session.created" if fields.get("info.parentID").exists() => vec![Signal::Subagent],
            "session.created" => Vec::new(),
            "chat.message" => of_a_message(fields),
            "permission.asked" | "question.asked" => vec![Signal::Asks(Some(at))],
            "permission.replied" => vec![Signal::Replied(at)],
            "question.replied" => vec![TOUCH],
            "session.error" if fields.get("error.name").is("MessageAbortedError") => {
                Signal::interruption()
            }
            "session.idle" => vec![WORK],
            "session.compacted" => vec![Signal::Compaction],
            "message.part.updated" => of_a_result(part, fields.get("directory")),
            _ => return Some(Payload::default()),
        };
        let id = part.get("callID").or(fields.get("output.message.id")).hash();
        let record = TranscriptEntry::new(Some(at / 1000), id, signals);
        Some(Payload {
            session: Some(
                fields
                    .get("sessionID")
                    .or(input.get("sessionID"))
                    .or(part.get("sessionID"))
                    .text()?,
            ),
            model: model(input.get("model.modelID")),
            folder: fields.get("directory").path(),
            record: Some(record.then((event == "session.idle").then_some(Doing::Waiting))),
            ..Payload::usual(json)
        })
    }
}

/// Those that list it, or else the one that should. A new `tui.json` would keep opencode from
/// moving the theme and the keys out of `opencode.json`, and a new `tui.jsonc` does not.
fn files_for_the_bird(folder: &Path) -> Vec<PathBuf> {
    let [jsonc, json] = ["tui.jsonc", "tui.json"].map(|name| folder.join(name));
    let lists_it = |file: &PathBuf| {
        files::read_text(file).is_ok_and(|text| text.is_some_and(|text| text.contains(BIRD)))
    };
    let listing: Vec<_> = [jsonc.clone(), json.clone()].into_iter().filter(lists_it).collect();
    if !listing.is_empty() {
        return listing;
    }
    vec![if json.exists() && !jsonc.exists() { json } else { jsonc }]
}

fn of_a_message(fields: Json) -> Vec<Signal> {
    let is_made_up = |part: &Json| part.get("synthetic").is_true() || part.get("ignored").is_true();
    let own: Vec<_> = fields.get("output.parts").items().filter(|it| !is_made_up(it)).collect();
    // Each of opencode's own screens names both. A script that attaches to one seldom does.
    let took_a_default = ["agent", "model"].iter().any(|name| {
        fields.get("output.message").get(name).exists() && !fields.get("input").get(name).exists()
    });
    if own.is_empty() || took_a_default || fields.get("isFromAProgram").is_true() {
        return vec![Signal::Untyped];
    }
    Signal::turn(&own.iter().filter_map(|part| part.get("text").text()).collect::<String>())
}

fn of_a_result(part: Json, project: Json) -> Vec<Signal> {
    let (state, input) = (part.get("state"), part.get("state.input"));
    let has_failed = match state.get("status").name() {
        "error" if NEVER_RAN.iter().any(|it| state.get("error").starts_with(it)) => {
            return vec![WORK];
        }
        "error" => true,
        "completed" => state.get("metadata.exit").number::<i64>().is_some_and(|it| it > 0),
        _ => return Vec::new(),
    };
    let what = match part.get("tool").name() {
        "bash" => Signal::ran(input.get("command")),
        "write" | "edit" | "apply_patch" => Some(Signal::edited(input.get("filePath"), project)),
        _ => None,
    };
    Call { what, has_failed }.signals()
}
