//! Reading JSON whose shape is somebody else's to change.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

/// A string's bytes. Real transcripts hold lone surrogates, which a `String` refuses.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, [u8]>);

/// Parses a raw field, taking an unexpected shape for an absent one.
pub fn lenient<'a, T: Deserialize<'a>>(field: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(field?.get()).ok()
}

/// Checking a whole line at once is much quicker than leaving the parser to check each string.
pub fn decoded(json: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(json).0
}

/// Parses an object and nothing else: serde would also take an array for a struct.
pub fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    json.trim_ascii_start().starts_with('{').then(|| serde_json::from_str(json).ok())?
}

impl std::ops::Deref for Text<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Text<'_> {
    /// What follows any whole `<tag>…</tag>` blocks at the start.
    pub fn after_blocks(&self, opening: &str, closing: &str) -> Text<'_> {
        let mut rest = self.trim_ascii_start();
        while rest.starts_with(opening.as_bytes())
            && let Some(end) = memchr::memmem::find(rest, closing.as_bytes())
        {
            rest = rest[end + closing.len()..].trim_ascii_start();
        }
        Text(Cow::Borrowed(rest))
    }

    pub fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        let text = self.trim_ascii_start();
        prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()))
    }

    pub fn to_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }

    pub fn holds(&self, needle: &str) -> bool {
        memchr::memmem::find(self, needle.as_bytes()).is_some()
    }
}
