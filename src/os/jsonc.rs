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
        if let Some(length) = comment_length(rest) {
            bare.extend(rest[..length].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            rest = &rest[length..];
            continue;
        }
        if matches!(first, '}' | ']') && bare.trim_end().ends_with(',') {
            let comma = bare.trim_end().len() - 1;
            bare.replace_range(comma..=comma, " ");
        }
        let length = match first {
            '"' => value_length(rest).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        bare += &rest[..length];
        rest = &rest[length..];
    }
    bare
}

/// The length of the JSON value that the text starts with.
pub fn value_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

/// The length of the comment or BOM that the text starts with.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with('\u{feff}') {
        Some('\u{feff}'.len_utf8())
    } else if text.starts_with("//") {
        Some(text.find(['\r', '\n']).unwrap_or(text.len()))
    } else {
        Some(text.strip_prefix("/*")?.find("*/")? + "/**/".len())
    }
}
