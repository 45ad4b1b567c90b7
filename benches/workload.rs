//! The state and the transcripts that are measured.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::race::time;

/// 2026-03-09 09:00 in Rome.
pub const MORNING: i64 = 1_773_043_200;
pub const DAY: i64 = 86_400;
pub const WORKDAY: i64 = 8 * 3600;

pub struct Person {
    binary: PathBuf,
    home: tempfile::TempDir,
    now: Cell<i64>,
}

impl Person {
    pub fn new(binary: &Path) -> Self {
        let home = tempfile::tempdir().unwrap();
        Self { binary: binary.into(), home, now: Cell::new(MORNING + WORKDAY) }
    }

    /// With ten days of history behind it.
    pub fn after_a_day_from(binary: &Path, morning: i64, commands: i64) -> Self {
        let person = Self::new(binary);
        for days_ago in (0..=10).rev() {
            person.work_a_day(morning - days_ago * DAY, if days_ago <= 1 { commands } else { 100 });
        }
        person
    }

    pub fn work_a_day(&self, morning: i64, commands: i64) {
        for index in 0..commands {
            self.now.set(morning + index * WORKDAY / commands);
            time(&mut self.prompt());
        }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn program(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.home()).env("TZ", "Europe/Rome");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args).env("CANARY_NOW", self.now.get().to_string());
        command
    }

    /// A call one second after the last.
    pub fn tick(&self, args: &[&str]) -> Command {
        self.now.set(self.now.get() + 1);
        self.command(args)
    }

    pub fn prompt(&self) -> Command {
        self.tick(&["prompt", "--ran-for", "0", "--length", "24"])
    }

    pub fn statusline(&self, transcript: &Path) -> Command {
        self.fed(&["statusline"], transcript)
    }

    pub fn fed(&self, args: &[&str], transcript: &Path) -> Command {
        let mut command = self.command(args);
        command.stdin(File::open(transcript.with_extension("payload")).unwrap());
        command
    }

    /// A call one second after the last, once `file` has gained a line and with this payload.
    fn after_a_line(&self, args: &[&str], file: &Path, line: Value, payload: Value) -> Command {
        let mut opened = File::options().create(true).append(true).open(file).unwrap();
        writeln!(opened, "{line}").unwrap();
        fs::write(file.with_extension("payload"), payload.to_string()).unwrap();
        self.now.set(self.now.get() + 1);
        self.fed(args, file)
    }

    fn timestamp(&self) -> String {
        chrono::DateTime::from_timestamp(self.now.get(), 0).unwrap().to_rfc3339()
    }

    pub fn grown_statusline(&self) -> Command {
        let (file, id) = (self.home().join("grown.jsonl"), self.now.get().to_string());
        let call = json!([{"type": "tool_use", "name": "Bash", "input": {"command": id}}]);
        let line = json!({"type": "assistant", "uuid": id, "timestamp": self.timestamp(), "message": {"content": call}});
        self.after_a_line(&["statusline"], &file, line, json!({"transcript_path": file}))
    }

    /// A Codex session of last week's, about to be resumed.
    pub fn rollout_of(&self, bytes: u64) -> PathBuf {
        let path = self.home().join(format!("rollout-{bytes}.jsonl"));
        let time = chrono::DateTime::from_timestamp(MORNING - 7 * DAY, 0).unwrap().to_rfc3339();
        let line = json!({"timestamp": time, "type": "response_item", "payload": {"text": "x".repeat(4000)}});
        fs::write(&path, format!("{line}\n").repeat(bytes as usize / 4100)).unwrap();
        path
    }

    pub fn codex_hook(&self, rollout: &Path) -> Command {
        let id = self.now.get().to_string();
        let item =
            json!({"type": "CommandExecution", "id": id, "command": [id], "status": "completed"});
        let line = json!({"timestamp": self.timestamp(), "type": "event_msg", "payload": {"type": "item_completed", "item": item}});
        let payload = json!({"session_id": rollout, "transcript_path": rollout, "hook_event_name": "PostToolUse", "tool_use_id": id});
        self.after_a_line(&["hook", "codex"], rollout, line, payload)
    }

    pub fn pi_hook(&self) -> Command {
        let (id, context) = (self.now.get().to_string(), json!({"mode": "tui", "session": "a"}));
        let result =
            json!({"toolName": "bash", "toolCallId": id, "input": {"command": id}, "ctx": context});
        let payload = json!({"event": "tool_result", "at": self.now.get(), "payload": result});
        self.after_a_line(&["hook", "pi"], &self.home().join("unread"), Value::Null, payload)
    }

    /// Refreshes until one has nothing more to save, and says how many had.
    pub fn catch_up(&self, transcript: &Path) -> usize {
        let cursors = || -> Vec<Vec<u8>> {
            let files =
                fs::read_dir(self.home.path().join(".canary/local/cursors")).into_iter().flatten();
            files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect()
        };
        let moves_on = |_: &usize| {
            let before = cursors();
            time(&mut self.statusline(transcript));
            cursors() != before
        };
        (0..).take_while(moves_on).count()
    }
}

/// A session that fills the workday, so that none of it can be dropped as too old: a prompt, then
/// twenty tool calls with results of 0.3 to 10 kB, over and over.
pub fn write_transcript(path: &Path, morning: i64, bytes: u64) -> PathBuf {
    let mut file = BufWriter::new(File::create(path).unwrap());
    let (mut written, day) = (0, morning / DAY);
    for index in 0u64.. {
        let output = "    let name = \"value\"; // an ordinary line of a file\n"
            .repeat(3 + index as usize % 97);
        let (kind, content, result) = match index % 41 {
            0 => ("user", json!("please fix the next test"), Value::Null),
            step if step % 2 == 1 => {
                let input = json!({"command": format!("cat src/{index}.rs")});
                (
                    "assistant",
                    json!([{"type": "tool_use", "name": "Bash", "input": input}]),
                    Value::Null,
                )
            }
            step => {
                let block =
                    json!({"type": "tool_result", "content": output, "is_error": step == 20});
                ("user", json!([block]), json!({"stdout": output, "stderr": ""}))
            }
        };
        let time = chrono::DateTime::from_timestamp(
            morning + (WORKDAY as u64 * written / bytes) as i64,
            0,
        );
        let line = json!({
            "type": kind, "isSidechain": false, "cwd": "/home/dev/project", "version": "2.1.0",
            "uuid": format!("{bytes:08x}-{day:04x}-4000-8000-{index:012x}"),
            "timestamp": time.unwrap().to_rfc3339(),
            "message": {"role": kind, "content": content, "usage": {"input_tokens": 1000}},
            "toolUseResult": result,
        });
        let line = format!("{line}\n");
        file.write_all(line.as_bytes()).unwrap();
        written += line.len() as u64;
        if written >= bytes {
            break;
        }
    }
    fs::write(path.with_extension("payload"), json!({"transcript_path": path}).to_string())
        .unwrap();
    path.into()
}
