//! The one function that spawns anything.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::os::World;

/// All of the caller's environment that gets through: where git is, and where coverage goes.
const INHERITED: [&str; 2] = ["PATH", "LLVM_PROFILE_FILE"];

#[derive(Clone)]
pub struct Spawner {
    program: PathBuf,
    inherited: Environment,
    is_doomed: bool,
}

pub type Environment = BTreeMap<&'static str, OsString>;

impl Spawner {
    pub fn new(world: &World, binary: Option<&Path>) -> Result<Self> {
        let inherited =
            INHERITED.into_iter().filter_map(|name| Some((name, world.variable(name)?.into())));
        Ok(Self {
            program: binary
                .map_or_else(|| world.executable(), std::path::absolute)
                .context("cannot find the program")?,
            is_doomed: false,
            inherited: inherited.collect(),
        })
    }

    pub fn canary(
        &self,
        args: &[&str],
        environment: &Environment,
        folder: &Path,
        input: Option<File>,
    ) -> Result<String> {
        if !self.is_doomed {
            return self.run(&self.program, args, environment, folder, input);
        }
        let script = r#"exec >/dev/null 2>&1; (ulimit -c 0; ulimit -f 0; LLVM_PROFILE_FILE=/dev/null exec "$0" "$@"); :"#;
        let program = self.program.to_string_lossy();
        self.run(
            Path::new("/bin/sh"),
            &[&["-c", script, &program], args].concat(),
            environment,
            folder,
            input,
        )
    }

    /// With no room for any file to grow, the system kills the hook at its first write.
    pub fn doomed(&self) -> Self {
        Self { is_doomed: true, ..self.clone() }
    }

    pub fn git(&self, args: &[&str], environment: &Environment, folder: &Path) -> Result<String> {
        self.run(Path::new("git"), args, environment, folder, None)
    }

    /// The call's standard output. A failure or any word on standard error is an error.
    fn run(
        &self,
        program: &Path,
        args: &[&str],
        environment: &Environment,
        folder: &Path,
        input: Option<File>,
    ) -> Result<String> {
        let call = || {
            format!("`{} {}`", program.file_name().unwrap_or_default().display(), args.join(" "))
        };
        let output = Command::new(program)
            .args(args)
            .env_clear()
            .envs(&self.inherited)
            .envs(environment)
            .current_dir(folder)
            .stdin(input.map_or_else(Stdio::null, Stdio::from))
            .output()
            .with_context(|| format!("cannot run {}", call()))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success() && complaint.is_empty(),
            "{} ended with {} and said: {}",
            call(),
            output.status,
            complaint.trim()
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}
