//! A throwaway home, and the one function that spawns anything in it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{BINARY, files_below};

/// 2026-03-09 09:00 UTC, which is day 20521.
pub const NINE: i64 = 1_773_046_800;

pub struct Home {
    folder: TempDir,
    pub now: i64,
    variables: BTreeMap<String, String>,
}

impl Home {
    /// Its bird is quiet, so that only the tests of speech depend on the dice.
    pub fn new() -> Self {
        let variables = BTreeMap::from([("CANARY_QUIET".into(), "1".into())]);
        Self { folder: TempDir::new().unwrap(), now: NINE, variables }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.variables.insert(name.into(), value.to_string());
        self
    }

    pub fn unset(&mut self, name: &str) -> &mut Self {
        self.variables.remove(name);
        self
    }

    /// Deadlines hold only on this one.
    pub fn on_the_real_clock(&mut self) -> &mut Self {
        self.set("CANARY_NOW", "")
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let other_bash = std::env::var("TEST_BASH_FOLDER").map_or(String::new(), |it| it + ":");
        let system = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin";
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(self.folder.path())
            .env("HOME", self.folder.path())
            .env("PATH", format!("{}:{other_bash}{system}", self.path("bin").display()))
            .envs([("TZ", "UTC"), ("CANARY_SEED", "1"), ("CANARY_NOW", &self.now.to_string())])
            .envs(std::env::var_os("LLVM_PROFILE_FILE").map(|it| ("LLVM_PROFILE_FILE", it)))
            .envs(&self.variables);
        command
    }

    /// Runs a script that has to succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) {
        self.command("sh").args(["-ec", script]).assert().success();
    }

    /// Copies a folder from anywhere, following its links.
    pub fn copy_in(&self, folder: impl AsRef<OsStr>, relative: &str) {
        self.command("cp").arg("-RL").arg(folder).arg(relative).assert().success();
    }

    pub fn output(&self, args: &[&str], input: impl Into<Vec<u8>>) -> Output {
        let mut command = assert_cmd::Command::from_std(self.command(BINARY));
        command.args(args).write_stdin(input).timeout(Duration::from_secs(600)).output().unwrap()
    }

    /// As on a full disk, a write fails once a file has this many blocks.
    pub fn with_files_limited_to(&self, blocks: u32, args: &[&str]) -> Output {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
        let mut shell = self.command("sh");
        // A coverage profile would be cut short too, and spoil the ones that it is merged with.
        shell
            .env("LLVM_PROFILE_FILE", "/dev/null")
            .args(["-c", &script, BINARY])
            .args(args)
            .output()
            .unwrap()
    }

    /// In which `sh` counts that limit. bash 3.2's are twice the usual size.
    pub fn block_bytes() -> usize {
        let home = Self::new();
        home.sh("trap '' XFSZ; ulimit -f 1; head -c 4096 /dev/zero > block || :");
        home.read("block").len()
    }

    /// The output of a call that must succeed and say nothing on standard error.
    pub fn feed(&self, args: &[&str], input: impl Into<Vec<u8>>) -> String {
        let output = self.output(args, input);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && stderr.is_empty(),
            "{args:?}: {}: {stderr}",
            output.status
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> String {
        self.feed(args, "")
    }

    /// The one line with which a call must fail.
    pub fn failure(&self, args: &[&str]) -> String {
        let output = self.output(args, "");
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), stderr.lines().count()),
            (Some(1), 1),
            "{args:?}: {stderr}"
        );
        stderr.replace(self.folder.path().to_str().unwrap(), "~")
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["status", "--json"])).unwrap()
    }

    pub fn score(&self) -> u64 {
        self.run(&["score"]).trim().parse().unwrap()
    }

    pub fn today(&self, count: &str) -> u64 {
        self.status()["today"][count].as_u64().unwrap()
    }

    /// One figure of every day, oldest first.
    pub fn column(&self, name: &str) -> Value {
        self.days().iter().map(|day| day[name].clone()).collect()
    }

    pub fn days(&self) -> Vec<Value> {
        let mut json: Value = serde_json::from_str(&self.run(&["days", "2000", "--json"])).unwrap();
        serde_json::from_value(json["days"].take()).unwrap()
    }

    /// What every view of the fold says. The hook is first, since a command would set it right.
    pub fn answers(&self) -> [String; 5] {
        [
            "line --format {score}/{minutes}",
            "status --json",
            "days 2000 --json",
            "why --json",
            "chrono",
        ]
        .map(|call| self.run(&call.split(' ').collect::<Vec<_>>()))
    }

    pub fn record(&self) {
        assert_eq!(self.run(&["record", "--", "make install"]), "");
    }

    /// A command every four minutes, first and last included. An hour of it scores 27.
    pub fn work(&mut self, minutes: i64) {
        self.record();
        for _ in 0..minutes / 4 {
            self.now += 240;
            self.record();
        }
    }

    /// Has each feature that works under a fake clock write its files, in about two hours' work.
    pub fn use_every_feature(&mut self) {
        self.unset("CANARY_QUIET").set("CANARY_ON_CHANGE", "true");
        self.write(".canary/history", "20520 90\n");
        self.work(60);
        self.run(&["prompt", "--ran-for", "1", "--length", "5"]);
        let mut remote_prompt = self.command(BINARY);
        remote_prompt
            .arg("prompt")
            .env("SSH_CONNECTION", "far")
            .env("HISTFILE", self.path("moved"));
        remote_prompt.assert().success();

        self.write("t", super::transcript::turn(self.now, "first"));
        let payload = json!({
            "session_id": "s",
            "transcript_path": self.path("t"),
            "workspace": {"current_dir": "/clients/acme"},
        });
        self.feed(&["statusline"], payload.to_string());
        self.feed(&["hook", "codex"], "nonsense");
        for value in ["on", "off"] {
            self.run(&["config", "disabled", value]);
            self.now += 1800;
        }
        for call in ["worked 10m", "sync ./shared", "aviary --once", "doctor"] {
            self.output(&call.split(' ').collect::<Vec<_>>(), "");
        }
    }

    pub fn payload(&self, transcript: &str) -> String {
        json!({"transcript_path": self.path(transcript)}).to_string()
    }

    pub fn refresh(&self, transcript: &str) -> String {
        self.feed(&["statusline"], self.payload(transcript))
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.with_folders(relative), contents).unwrap();
    }

    pub fn append(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let file = fs::File::options().create(true).append(true).open(self.with_folders(relative));
        file.unwrap().write_all(contents.as_ref()).unwrap();
    }

    /// Copied by a child: a file that this process had open could be "busy" in another test's fork.
    pub fn write_script(&self, relative: &str, body: &str) {
        self.write("draft", format!("#!/bin/sh\n{body}\n"));
        self.command("install")
            .args(["-m", "755", "draft"])
            .arg(self.with_folders(relative))
            .assert()
            .success();
    }

    pub fn link(&self, relative: &str, target: impl AsRef<Path>) {
        let _ = fs::remove_file(self.path(relative));
        std::os::unix::fs::symlink(target, self.with_folders(relative)).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_default()
    }

    pub fn journal(&self) -> String {
        let files = files_below(&self.path(".canary/journal"));
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    }

    /// Differs after any write below the folder, even a rewrite with the same bytes.
    pub fn fingerprint(&self, folder: &str) -> Vec<(PathBuf, u64, u64, i64, i64)> {
        let describe = |path: PathBuf| {
            let file = path.metadata().unwrap();
            (path, file.ino(), file.len(), file.mtime(), file.mtime_nsec())
        };
        files_below(&self.path(folder)).into_iter().map(describe).collect()
    }

    /// As `fingerprint`, of the whole home but for what a look may write.
    pub fn fingerprint_beside_the_cache(&self) -> Vec<(PathBuf, u64, u64, i64, i64)> {
        let (cache, lock) = (self.path(".canary/cache"), self.path(".canary/local/lock"));
        let mut files = self.fingerprint("");
        files.retain(|file| !file.0.starts_with(&cache) && file.0 != lock);
        files
    }

    /// The status line that Claude Code would draw from these settings.
    pub fn status_line(&self, settings: &str, payload: &str) -> String {
        let settings: Value =
            serde_json::from_str(self.read(settings).trim_start_matches('\u{feff}')).unwrap();
        let mut shell = assert_cmd::Command::from_std(self.command("/bin/sh"));
        shell
            .args(["-c", settings["statusLine"]["command"].as_str().unwrap()])
            .write_stdin(payload);
        String::from_utf8(shell.assert().success().get_output().stdout.clone()).unwrap()
    }

    /// Every file, link and folder, with its mode and its bytes.
    pub fn everything(&self) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        let describe = |entry: walkdir::DirEntry| {
            let path = entry.into_path();
            let found =
                (path.symlink_metadata().unwrap().mode(), fs::read(&path).unwrap_or_default());
            (path, found)
        };
        walkdir::WalkDir::new(self.folder.path())
            .into_iter()
            .map(|it| describe(it.unwrap()))
            .collect()
    }

    fn with_folders(&self, relative: &str) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
