//! JSON with comments, as the agents' settings files allow.

use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::files;

/// Null if the file is missing or broken.
pub fn read(path: &Path) -> Value {
    let text = files::read_text(path).ok().flatten().unwrap_or_default();
    serde_json::from_str(&without_comments(&text)).unwrap_or_default()
}

/// Puts spaces for a BOM, comments and trailing commas, so that every other byte keeps its place.
pub fn without_comments(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let comment = match first {
            '\u{feff}' => Some(first.len_utf8()),
            _ if rest.starts_with("//") => Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
            _ => rest.strip_prefix("/*").and_then(|body| body.find("*/")).map(|end| end + 4),
        };
        let string = || {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            strings.next()?.ok().map(|_| strings.byte_offset())
        };
        let length = comment.unwrap_or_else(|| {
            if first == '"' { string().unwrap_or(rest.len()) } else { first.len_utf8() }
        });
        let (piece, later) = rest.split_at(length);
        match comment {
            Some(_) => {
                bare.extend(piece.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }))
            }
            None => bare += piece,
        }
        // A comma before a closing bracket is blanked too.
        if matches!(piece, "}" | "]") && bare[..bare.len() - 1].trim_end().ends_with(',') {
            let comma = bare.rfind(',').unwrap_or_default();
            bare.replace_range(comma..=comma, " ");
        }
        rest = later;
    }
    bare
}
