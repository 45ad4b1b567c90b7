//! Writes to standard output and standard error.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::text::escaped;

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).context("cannot write the output")
}

/// Prints one line of JSON, led by the version of its shape. Fields may be added, but never removed
/// or changed.
pub fn print_json(fields: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        fields: T,
    }
    print(serde_json::to_string(&Versioned { schema: 1, fields })? + "\n")
}

/// Makes a text of several lines safe for a terminal.
pub fn rows(text: &str) -> String {
    text.split('\n').map(|row| escaped(row) + "\n").collect()
}

pub fn warn_in_rows(message: &str) {
    // With standard error gone, there is nobody left to tell.
    let _ = write!(io::stderr(), "canary: {}", rows(message));
}

pub fn warn(message: &str) {
    warn_in_rows(&escaped(message));
}

/// Reports an error and gives the exit code. A closed pipe is the reader's choice, and no failure.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    warn(&format!("{error:#}"));
    ExitCode::FAILURE
}

/// Shows a line of progress in place of the last, on a terminal only. An empty text clears it.
pub fn progress(text: &str) {
    if io::IsTerminal::is_terminal(&io::stderr()) {
        let _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}
