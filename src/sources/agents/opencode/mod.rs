//! opencode. One plugin hands its events on, and another fills a slot with the bird.

use std::path::{Path, PathBuf};

use super::payload::model;
use super::record::{Call, Record, Signal, TOUCH, WORK};
use super::{Agent, Doing, Json, Payload, Wiring};
use crate::os::World;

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

    fn wiring(&self, folder: &Path) -> Vec<Wiring> {
        let settings = Some(folder.join("tui.jsonc")).filter(|it| it.exists());
        vec![
            Wiring::script(folder.join("plugins/canary.js"), include_str!("plugin.js")),
            Wiring::script(folder.join(&BIRD[2..]), include_str!("bird.jsx")),
            Wiring::Listed {
                file: settings.unwrap_or(folder.join("tui.json")),
                key: "plugin",
                item: BIRD,
            },
        ]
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
            "session.created" => vec![Signal::Attended(is_a_persons(fields.get("info")))],
            "chat.message" => Signal::turn(&typed(fields.get("output.parts"))),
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
        let record = Record::new(Some(at / 1000), id, signals);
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

/// A subagent's session has a parent, and that of `opencode run` may ask no questions.
fn is_a_persons(info: Json) -> bool {
    let is_mute =
        |rule: Json| rule.get("permission").is("question") && rule.get("action").is("deny");
    !info.get("parentID").exists() && !info.get("permission").items().any(is_mute)
}

fn typed(parts: Json) -> String {
    let own = parts.items().filter(|it| !it.get("synthetic").is_true());
    own.filter_map(|it| it.get("text").text()).collect()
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
