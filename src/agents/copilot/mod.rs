//! Copilot CLI. What its hooks report is misleading, so the status line reads the
//! session's `events.jsonl`.

mod history;
mod rules;
mod session;

use std::fs::File;
use std::path::{Path, PathBuf};

pub use self::session::Session;
use super::{Agent, Conflict, History, Integration, Json, Payload, Transcripts};
use crate::os::{World, jsonc};

const TRANSCRIPTS: Transcripts = Transcripts {
    place: ("session-state", 2),
    is_in_time_order: true,
    keywords: &[
        "\"tool.",
        "\"assistant.",
        "\"user.",
        "\"permission.",
        "\"human_",
        "\"abort",
        "\"session.",
    ],
    parse_entry: rules::parse_entry,
};

pub struct Copilot;

impl Agent for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("COPILOT_HOME", ".copilot")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        vec![Integration::StatusLine { file: folder.join("settings.json"), takes_comments: true }]
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&Copilot)
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        let path = self.folder(world).join("settings.json");
        let is_hidden = jsonc::read(&path)["footer"]["showCustom"] == false;
        if !is_hidden {
            return Vec::new();
        }
        vec![Conflict::switched_off_by("footer.showCustom", &path)]
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        let transcript =
            json.get("transcript_path").path().map(|folder| folder.join("events.jsonl"));
        // Copilot does not set COLUMNS, but a status line can still ask the terminal for its width.
        let size =
            File::open("/dev/tty").ok().and_then(|tty| rustix::termios::tcgetwinsize(tty).ok());
        Some(Payload {
            transcript,
            columns: size.map(|size| size.ws_col.into()),
            ..Payload::usual(json)
        })
    }

    fn recognises(&self, json: Json) -> bool {
        json.get("data").is_object()
            || json.get("allow_all_enabled").exists()
            || json.get("transcript_path").path().is_some_and(|path| is_session_folder(&path))
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(TRANSCRIPTS)
    }
}

fn is_session_folder(path: &Path) -> bool {
    path.extension().is_none() && path.join("events.jsonl").exists()
}
