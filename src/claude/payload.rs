//! The JSON that Claude Code pipes to a status line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::{lenient, object};
use crate::process;

const MAX_BYTES: usize = 1 << 20;
/// For a host that leaves the pipe open.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Payload {
    pub model: Option<String>,
    pub folder: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    transcript_path: Option<&'a RawValue>,
    cwd: Option<&'a RawValue>,
    model: Option<&'a RawValue>,
    workspace: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Workspace {
    current_dir: PathBuf,
}

#[derive(Deserialize)]
struct Model {
    display_name: String,
}

impl Payload {
    /// None for a terminal, for junk, and for more than the limit.
    pub fn from_stdin() -> Option<Self> {
        let stdin = Some(std::io::stdin()).filter(|stdin| !stdin.is_terminal())?;
        Self::parse(&process::read_briefly(stdin, MAX_BYTES, PATIENCE)?)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let fields: Fields = object(&text)?;
        let folder = lenient(fields.workspace).map(|it: Workspace| it.current_dir);
        let model =
            lenient(fields.model).map(|it: Model| it.display_name.chars().take(80).collect());
        Some(Self {
            model,
            folder: folder.or_else(|| lenient(fields.cwd)),
            transcript: lenient(fields.transcript_path),
        })
    }
}
