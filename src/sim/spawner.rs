//! The one way in which the simulator starts a process.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::os::World;

/// All of the caller's environment that gets through: where git is, and where coverage goes.
const INHERITED: [&str; 2] = ["PATH", "LLVM_PROFILE_FILE"];
/// This script runs a command that may not make any file grow.
const DOOM: &str = r#"exec >/dev/null 2>&1; (ulimit -c 0; ulimit -f 0; LLVM_PROFILE_FILE=/dev/null exec "$0" "$@"); :"#;

#[derive(Clone)]
pub struct Spawner {
    pub program: PathBuf,
    inherited: Vec<(&'static str, OsString)>,
    /// With no room for any file to grow, the system kills a hook at its first write.
    pub is_doomed: bool,
}

impl Spawner {
    pub fn new(world: &World, binary: Option<&Path>) -> Result<Self> {
        let program = binary.map_or_else(|| world.executable(), std::path::absolute);
        let program = program.context("cannot find the program")?;
        let inherited = INHERITED.map(|name| Some((name, world.variable(name)?.into())));
        Ok(Self { program, inherited: inherited.into_iter().flatten().collect(), is_doomed: false })
    }

    pub fn canary(&self) -> Command {
        if !self.is_doomed {
            return self.command(&self.program);
        }
        let mut shell = self.command("/bin/sh");
        shell.args(["-c", DOOM]).arg(&self.program);
        shell
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.inherited.clone()).stdin(Stdio::null());
        command
    }
}

/// Runs a command and returns its standard output.
///
/// Fails if the command fails, or writes anything to standard error.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [name].into_iter().chain(command.get_args()).collect();
    let call = format!("`{}`", words.join(OsStr::new(" ")).display());
    let output = command.output().with_context(|| format!("cannot run {call}"))?;
    let status = output.status;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let is_clean = status.success() && complaint.is_empty();
    ensure!(is_clean, "{call} ended with {status} and said: {}", complaint.trim());
    Ok(String::from_utf8(output.stdout)?)
}
