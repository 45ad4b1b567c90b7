//! pi. An extension hands its events on, and shows the bird in a widget.

mod conflicts;

use std::path::{Path, PathBuf};

use super::transcript_entry::{Call, Signal, TOUCH, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, Integration, Json, Payload};
use crate::os::World;

pub struct Pi;

impl Agent for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn title(&self) -> &'static str {
        "pi"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("PI_CODING_AGENT_DIR", ".pi/agent")
    }

    fn wiring(&self, folder: &Path) -> Vec<Integration> {
        vec![Integration::script(folder.join("extensions/canary.js"), include_str!("extension.js"))]
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(&self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        if self.recognises(json) {
            return Some(Payload::usual(json));
        }
        let (event, fields, at) =
            (json.get("event").name(), json.get("payload"), json.get("at").instant()?);
        let context = fields.get("ctx");
        let signals = match event {
            _ if context.get("mode").text()? != "tui" => return Some(Payload::default()),
            "input" if fields.get("source").is("interactive") => {
                Signal::turn(&fields.get("text").text().unwrap_or_default())
            }
            "user_bash" => Signal::turn(""),
            "turn_end" if fields.get("outcome").is("aborted") => Signal::interruption(),
            "turn_end" => vec![WORK],
            "tool_result" => of_a_result(fields),
            "session_compact" => vec![Signal::Compaction],
            _ => Vec::new(),
        };
        let record =
            TranscriptEntry::new(Some(at / 1000), fields.get("toolCallId").hash(), signals);
        let record = Some(record.then((event == "agent_end").then_some(Doing::Waiting)));
        Some(Payload { pid: json.get("pid").number(), record, ..Payload::usual(context) })
    }
}

fn of_a_result(result: Json) -> Vec<Signal> {
    let (input, has_failed) = (result.get("input"), result.get("isError").is_true());
    let mut texts = result.get("content").items().filter_map(|it| it.get("text").text());
    if has_failed && texts.any(|it| it.trim_end().ends_with("Command aborted")) {
        return vec![TOUCH];
    }
    let what = match result.get("toolName").name() {
        "bash" => Signal::ran(input.get("command")),
        "write" | "edit" => Some(Signal::edited(input.get("path"), result.get("ctx.cwd"))),
        _ => None,
    };
    Call { what, has_failed }.signals()
}
