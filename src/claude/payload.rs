//! The JSON that Claude Code pipes to a status line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::{lenient, object};
use crate::process;
use crate::world::World;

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
    pub fn from_stdin(world: &World) -> Option<Self> {
        let stdin = Some(std::io::stdin()).filter(|stdin| !stdin.is_terminal())?;
        Self::parse(&process::read_briefly(stdin, MAX_BYTES, world.patience(PATIENCE))?)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn the_workspace_outranks_cwd_and_only_an_object_is_a_payload() {
        let both = json!({"cwd": "/a", "workspace": {"current_dir": "/b"}}).to_string();
        assert_eq!(Payload::parse(both.as_bytes()).unwrap().folder.unwrap().to_str(), Some("/b"));
        assert!(
            ["", "[]", "[1,2,3,4]", "{"].iter().all(|it| Payload::parse(it.as_bytes()).is_none())
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn a_field_of_an_odd_shape_costs_no_other(
            path: String, name in "\\PC{0,99}", odd in r#"null|-?[1-9]|\[\]|\{"current_dir":7\}|"""#
        ) {
            let (transcript, model) = (json!(path), json!({"display_name": name}));
            let text = format!(
                "\u{feff} {{\"transcript_path\":{transcript},\"cwd\":\"/a\",\"workspace\":{odd},\"model\":{model}}}"
            );
            let payload = Payload::parse(text.as_bytes()).unwrap();
            prop_assert_eq!((payload.transcript, payload.folder), (Some(path.into()), Some("/a".into())));
            prop_assert!(payload.model.unwrap().chars().eq(name.chars().take(80)));
        }
    }
}
