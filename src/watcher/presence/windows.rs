//! Windows, from WSL, through one PowerShell that stays for as long as the connection does.
//!
//! A company's policy or antivirus may object to it. So it runs only while `CANARY_WINDOWS` is on,
//! and never again once Windows has refused it, until the person sets that anew.

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{IdleBackend, InFront, Source};
use crate::os::{Deadline, World};
use crate::settings::Settings;
use crate::watcher::exports;
use crate::watcher::shell_sockets::WSL_INTEROP;
use crate::watcher::wishes::{self, Wishes};

const SCRIPT: &str = include_str!("windows.ps1");
/// Windows' folders are on the PATH unless the person has taken them off.
const USUAL_PATH: &str = "/mnt/c/Windows/System32/WindowsPowerShell/v1.0/powershell.exe";
/// The script is compiled as it starts, and an antivirus looks at it first.
const HANG: Duration = Duration::from_secs(60);
const LOCK_SCREENS: [&str; 2] = ["LockApp", "LogonUI"];
/// WSL's own errors begin so. They mean that Windows was never reached.
const WSL_ERROR: &str = "<3>";

pub struct Windows {
    process: Child,
    questions: ChildStdin,
    lines: Receiver<String>,
}

pub fn find(world: &World) -> Option<IdleBackend> {
    world.non_empty("WSL_DISTRO_NAME")?;
    let on_path = world.find_on_path("powershell.exe".as_ref());
    Some(IdleBackend::Windows { powershell: on_path.unwrap_or(USUAL_PATH.into()) })
}

/// Starts PowerShell, and waits until the script is ready.
///
/// Fails if the person has not allowed that, or if it does not start. A refusal is written down.
pub fn connect(powershell: &Path) -> Result<Windows> {
    let (world, settings) = exports::observe();
    ensure!(
        Wishes::of(&settings).asks_windows,
        "it is asked only after `canary config windows on`"
    );
    let windows = match Windows::start(powershell, &world, &settings) {
        Ok(windows) => windows,
        Err(error) => return refused(&settings, &format!("{}: {error}", powershell.display())),
    };
    let mut complaints = Vec::new();
    let deadline = Deadline::after(HANG);
    while let Ok(line) = windows.lines.recv_timeout(deadline.remaining()) {
        if line.contains("canary:ready:") {
            return Ok(windows);
        }
        if let Some((_, reason)) = line.split_once("canary:refused:") {
            return refused(&settings, reason);
        }
        ensure!(!line.starts_with(WSL_ERROR), "WSL cannot reach it until a new shell is opened");
        complaints.push(line);
    }
    refused(&settings, complaints.first().map_or("it ended without a word", String::as_str))
}

fn refused(settings: &Settings, reason: &str) -> Result<Windows> {
    wishes::windows_refusal(settings).save(&reason.into())?;
    bail!("it refused PowerShell: {reason}")
}

impl Windows {
    /// PowerShell gets pipes alone, since it garbles a terminal that it shares.
    fn start(powershell: &Path, world: &World, settings: &Settings) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        let mut command = Command::new(powershell);
        command.args(["-NoProfile", "-NonInteractive", "-InputFormat", "None", "-Command", SCRIPT]);
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).process_group(0);
        if let Some(socket) = WSL_INTEROP.latest(world, settings.state_folder()) {
            command.env(WSL_INTEROP.variable, socket);
        }
        let mut process = command.spawn()?;
        let questions = process.stdin.take().expect("the input is piped");
        Ok(Self { process, questions, lines: lines_of(output) })
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        writeln!(self.questions, "{question}")?;
        let deadline = Deadline::after(HANG);
        loop {
            let line = self.lines.recv_timeout(deadline.remaining());
            if let Some((_, answer)) = line.context("it has ended")?.split_once("canary:answer:") {
                return Ok(answer.into());
            }
        }
    }
}

/// Reads lines on a thread, so that the wait for one can end.
fn lines_of(output: PipeReader) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim().into()))
    });
    lines
}

impl Source for Windows {
    fn idle(&mut self) -> Result<Duration> {
        let milliseconds = self.ask("idle")?.parse().ok().context("it gave no idle time")?;
        Ok(Duration::from_millis(milliseconds))
    }

    fn front(&mut self) -> Result<InFront> {
        let name = self.ask("front")?;
        let is_locked = LOCK_SCREENS.contains(&name.as_str());
        Ok(if is_locked { InFront::LockScreen } else { InFront::Program(name) })
    }

    fn recorders(&mut self) -> Result<Vec<String>> {
        Ok(self.ask("recorders")?.split_terminator('|').map(String::from).collect())
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
