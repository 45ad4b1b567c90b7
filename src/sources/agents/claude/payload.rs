//! The JSON that Claude Code pipes to a status line.

use crate::sources::agents::Payload;
use crate::sources::agents::json::Json;

pub fn read(json: Json) -> Payload {
    let path = |key: &str| json.get(key).text().map(Into::into);
    Payload {
        pid: None,
        model: json.get("model.display_name").text().map(|it| it.chars().take(80).collect()),
        folder: path("workspace.current_dir").or_else(|| path("cwd")),
        transcript: path("transcript_path"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::sources::agents::json::Document;

    fn parse(text: &str) -> Option<Payload> {
        Document::parse(text).map(|it| read(it.root()))
    }

    #[test]
    fn the_workspace_outranks_cwd_and_only_an_object_is_a_payload() {
        let both = json!({"cwd": "/a", "workspace": {"current_dir": "/b"}}).to_string();
        assert_eq!(parse(&both).unwrap().folder.unwrap().to_str(), Some("/b"));
        assert!(["", "[]", "[1,2,3,4]", "{"].iter().all(|it| parse(it).is_none()));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn a_field_of_an_odd_shape_costs_no_other(
            path: String, name in "\\PC{0,99}", odd in r#"null|-?[1-9]|\[\]|\{"current_dir":7\}|"""#
        ) {
            let (transcript, model) = (json!(path), json!({"display_name": name}));
            let text = format!(
                " {{\"transcript_path\":{transcript},\"cwd\":\"/a\",\"workspace\":{odd},\"model\":{model}}}"
            );
            let payload = parse(&text).unwrap();
            prop_assert_eq!((payload.transcript, payload.folder), (Some(path.into()), Some("/a".into())));
            prop_assert!(payload.model.unwrap().chars().eq(name.chars().take(80)));
        }
    }
}
