//! pi. An extension hands its events on, and shows the bird in a widget.

mod conflicts;
mod history;

use std::path::{Path, PathBuf};

use super::transcript_entry::{Call, Signal, TOUCH, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, History, Integration, Json, Payload};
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
        world.expand_home(world.folder("PI_CODING_AGENT_DIR", ".pi/agent"))
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        vec![Integration::script(folder.join("extensions/canary.js"), include_str!("extension.js"))]
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&Pi)
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(&self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        if self.recognises(json) {
            return Some(Payload::usual(json));
        }
        let event = json.get("event").name();
        let fields = json.get("payload");
        let at = json.get("at").instant()?;
        let context = fields.get("ctx");
        let mode = context.get("mode").text()?;
        if mode != "tui" {
            return Some(Payload::default());
        }
        let signals = match event {
            "input" if fields.get("source").is("interactive") => {
                Signal::turn(&fields.get("text").text().unwrap_or_default())
            }
            "user_bash" => Signal::turn(""),
            "turn_end" if fields.get("outcome").is("aborted") => Signal::interruption(),
            "turn_end" => vec![WORK],
            "tool_result" => result_signals(fields),
            "session_compact" => vec![Signal::Compaction],
            _ => Vec::new(),
        };
        let entry = TranscriptEntry::new(Some(at / 1000), fields.get("toolCallId").hash(), signals);
        let stop = if event == "agent_end" { Some(Doing::Waiting) } else { None };
        let entry = Some(entry.with_stop(stop));
        Some(Payload { pid: json.get("pid").number(), entry, ..Payload::usual(context) })
    }
}

fn result_signals(result: Json) -> Vec<Signal> {
    let input = result.get("input");
    let has_failed = result.get("isError").is_true();
    let mut texts = result.get("content").items().filter_map(|part| part.get("text").text());
    if has_failed && texts.any(|text| text.trim_end().ends_with("Command aborted")) {
        return vec![TOUCH];
    }
    let action = match result.get("toolName").name() {
        "bash" => Signal::ran(input.get("command")),
        "write" | "edit" => Some(Signal::edited(input.get("path"), result.get("ctx.cwd"))),
        _ => None,
    };
    Call { action, has_failed }.signals()
}
