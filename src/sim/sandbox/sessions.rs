//! The agents' sessions in the sandbox: their files, their hooks and their status lines.

use std::fs::{self, File};
use std::io;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{FrameSink, Sandbox};
use crate::sim::agents::{CLAUDE, Output, Session, SessionVerb, Twin};
use crate::sim::append::append;
use crate::sim::spawner::output_of;

impl Sandbox {
    /// Does what the current session's agent would, short of refreshing its status line.
    pub(super) fn act(&mut self, verb: &SessionVerb) -> Result<()> {
        let twin = self.twin();
        let now = self.now;
        if matches!(verb, SessionVerb::Clear) {
            self.open(twin);
        }
        let file = self.current().file.clone();
        if matches!(verb, SessionVerb::Resume | SessionVerb::Replace) {
            let entries = fs::read(&file).unwrap_or_default();
            if matches!(verb, SessionVerb::Replace) {
                let _ = fs::remove_file(&file);
                append(&file, b"{\"type\":\"mode\"}\n")?;
            }
            append(&file, &entries)?;
        }
        for output in self.current().play(verb, now) {
            match output {
                Output::Line(line) => append(&file, format!("{line}\n").as_bytes())?,
                Output::Hook(payload) => {
                    let mut hook = self.canary(&["hook", twin.name], 0);
                    let said = output_of(hook.stdin(self.payload_file(&payload)?))?;
                    ensure!(said.is_empty(), "a hook printed `{said}`, which could reach a model");
                }
            }
        }
        Ok(())
    }

    pub(super) fn refresh(&mut self, sink: FrameSink) -> Result<()> {
        let payload = self.current().status_payload();
        self.capture(&["statusline"], Some(self.payload_file(&payload)?), sink)
    }

    /// Refreshes in silence, while the end of the transcript's last line is missing.
    pub(super) fn refresh_over_half_line(&mut self) -> Result<()> {
        let payload = self.current().status_payload();
        let file = self.current().file.clone();
        // A session with no entries yet has no file.
        append(&file, b"")?;
        let bytes = fs::read(&file)?;
        let (start, end) = bytes.split_at(bytes.len().saturating_sub(25));
        fs::write(&file, start)?;
        let mut statusline = self.canary(&["statusline"], 0);
        output_of(statusline.stdin(self.payload_file(&payload)?).env("CANARY_QUIET", "1"))?;
        Ok(append(&file, end)?)
    }

    /// Gives the current session, and opens it in Claude Code if no step has opened it.
    pub(super) fn current(&mut self) -> &mut Session {
        if !self.sessions.contains_key(&self.current_session) {
            self.open(CLAUDE);
        }
        self.sessions.get_mut(&self.current_session).expect("it is open by now")
    }

    /// Begins a new session in the current window.
    pub(super) fn open(&mut self, twin: &'static Twin) {
        self.sessions_made += 1;
        let session = Session::open(twin, self.home(), self.sessions_made);
        self.sessions.insert(self.current_session.clone(), session);
    }

    fn payload_file(&self, payload: &Value) -> io::Result<File> {
        let path = self.home.path().join("payload");
        fs::write(&path, payload.to_string())?;
        File::open(path)
    }
}
