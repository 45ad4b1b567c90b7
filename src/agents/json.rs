//! Reads JSON whose shape is somebody else's to change, and most of whose bytes are never needed.
//!
//! A document is split into raw fields in one pass, and a string is decoded only when it is asked
//! for. serde_json's `RawValue` would scan a tool's output again at each level of nesting, which
//! makes a transcript about four times as slow to read.

use std::borrow::Cow;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;

use crate::hash::hash;
use crate::time::{PLAUSIBLE_TIMES, UnixTime, parse_rfc3339};

const MAX_DEPTH: usize = 512;
/// An index of millions of tiny values would take many times their text's memory. So a container
/// keeps members only until it holds this many fields, or a quarter as many for each level down,
/// which leaves room for whatever follows a full one.
const MAX_FIELDS: usize = 1 << 20;
/// The room in a container, however deep it lies.
const MIN_FIELDS: usize = 64;

pub struct Document<'a> {
    text: &'a str,
    /// Every key and value, each before what it holds.
    fields: Vec<Field<'a>>,
}

#[derive(Clone, Copy)]
struct Field<'a> {
    raw: &'a str,
    /// How many of the fields that follow are inside it.
    holds: usize,
}

/// A value, which may be missing. Asked for the wrong shape, it gives nothing.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(&'a [Field<'a>]);

impl<'a> Document<'a> {
    /// Splits a text into its fields.
    ///
    /// Returns `None` unless the text is one whole object.
    pub fn parse(text: &'a str) -> Option<Self> {
        let document = Self::first_in(text.trim_ascii())?;
        if !document.text.is_empty() || !document.root().is_object() {
            return None;
        }
        Some(document)
    }

    /// Splits the value that the text starts with, and ignores the rest.
    pub fn first_in(text: &'a str) -> Option<Self> {
        let mut document = Self { text, fields: Vec::with_capacity(64) };
        document.take_value(0)?;
        Some(document)
    }

    pub fn root(&self) -> Json<'_> {
        Json(&self.fields)
    }

    fn take_value(&mut self, depth: usize) -> Option<()> {
        let start = self.text.trim_ascii_start();
        let index = self.fields.len();
        self.fields.push(Field { raw: "", holds: 0 });
        self.text = start;
        match start.as_bytes().first()? {
            b'{' if depth < MAX_DEPTH => self.take_members(b'}', depth + 1)?,
            b'[' if depth < MAX_DEPTH => self.take_members(b']', depth + 1)?,
            b'"' => self.text = &start[string_length(start.as_bytes())?..],
            b'-' | b'0'..=b'9' | b't' | b'f' | b'n' => {
                self.text = start.trim_start_matches(|next: char| !",]} \t\r\n".contains(next));
            }
            _ => return None,
        }
        let raw = &start[..start.len() - self.text.len()];
        self.fields[index] = Field { raw, holds: self.fields.len() - index - 1 };
        Some(())
    }

    /// Takes an object or an array, from its opening bracket to `closing`.
    fn take_members(&mut self, closing: u8, depth: usize) -> Option<()> {
        self.text = &self.text[1..];
        let mut is_first = true;
        let full_at = self.fields.len() + (MAX_FIELDS >> (2 * depth).min(20)).max(MIN_FIELDS);
        while !self.take(closing) {
            let kept = self.fields.len();
            if !is_first {
                self.expect(b',')?;
            }
            is_first = false;
            if closing == b'}' {
                self.take_value(MAX_DEPTH)?;
                self.expect(b':')?;
            }
            self.take_value(depth)?;
            if kept >= full_at {
                self.fields.truncate(kept);
            }
        }
        Some(())
    }

    fn expect(&mut self, mark: u8) -> Option<()> {
        if self.take(mark) { Some(()) } else { None }
    }

    fn take(&mut self, mark: u8) -> bool {
        let rest = self.text.trim_ascii_start();
        let is_next = rest.as_bytes().first() == Some(&mark);
        self.text = &rest[usize::from(is_next)..];
        is_next
    }
}

/// Measures the string that `bytes` starts with, including its quotes. It ends at the first
/// quote that follows an even number of backslashes.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr(b'"', &bytes[at..])?;
        if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
            return Some(at + 1);
        }
        at += 1;
    }
}

impl<'a> Json<'a> {
    /// Follows a path of keys, such as `message.content`.
    pub fn get(self, path: &str) -> Self {
        path.split('.').fold(self, Self::member)
    }

    fn member(self, name: &str) -> Self {
        let mut fields = self.inside(self.is_object());
        while let (Some(key), Some(value)) = (fields.next(), fields.next()) {
            if key.is(name) {
                return value;
            }
        }
        Self::default()
    }

    /// Returns the items of an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.inside(self.is_array())
    }

    fn inside(self, has_shape: bool) -> impl Iterator<Item = Self> {
        let mut rest = if has_shape { &self.0[1..] } else { &[] };
        std::iter::from_fn(move || rest.split_off(..=rest.first()?.holds).map(Self))
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// Returns whether the value is there and is not null.
    pub fn exists(self) -> bool {
        !matches!(self.raw(), "" | "null")
    }

    pub fn is_object(self) -> bool {
        self.raw().starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.raw().starts_with('[')
    }

    pub fn is_string(self) -> bool {
        self.raw().starts_with('"')
    }

    pub fn is_true(self) -> bool {
        self.raw() == "true"
    }

    /// Returns a string as it is written, without decoding. This is enough for names, which have
    /// no escapes.
    pub fn name(self) -> &'a str {
        if self.is_string() { &self.raw()[1..self.raw().len() - 1] } else { "" }
    }

    pub fn is(self, name: &str) -> bool {
        self.raw().len() == name.len() + 2 && self.name() == name
    }

    /// Decodes a string to bytes. Real transcripts hold lone surrogates, which a `String` refuses.
    pub fn bytes(self) -> Option<Cow<'a, [u8]>> {
        #[derive(Deserialize)]
        struct Bytes<'a>(#[serde(borrow)] Cow<'a, [u8]>);
        if !self.is_string() {
            return None;
        }
        let Bytes(bytes) = serde_json::from_str(self.raw()).ok()?;
        Some(bytes)
    }

    pub fn text(self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.bytes()?).into())
    }

    pub fn path(self) -> Option<PathBuf> {
        self.text().map(PathBuf::from)
    }

    pub fn number<T: FromStr>(self) -> Option<T> {
        self.raw().parse().ok()
    }

    /// Converts a number of seconds since 1970 to milliseconds.
    ///
    /// Returns `None` if it is no plausible time.
    pub fn instant(self) -> Option<i64> {
        let seconds = self
            .number::<f64>()
            .filter(|&seconds| PLAUSIBLE_TIMES.contains(&(seconds as UnixTime)))?;
        Some((seconds * 1000.0).round() as i64)
    }

    /// Parses the time in an RFC 3339 string.
    pub fn time(self) -> Option<UnixTime> {
        parse_rfc3339(self.name())
    }

    pub fn hash(self) -> Option<u64> {
        Some(hash(&[&self.bytes()?]))
    }

    /// Returns the keys of an object.
    pub fn keys(self) -> impl Iterator<Item = Self> {
        self.inside(self.is_object()).step_by(2)
    }

    /// Returns whether a string starts with `prefix`, after any white space.
    pub fn starts_with(self, prefix: &str) -> bool {
        // Most long strings are ruled out by their first letter, and need not be decoded.
        let first = self.name().trim_ascii_start().bytes().next();
        (first == prefix.bytes().next() || first == Some(b'\\'))
            && self.text().is_some_and(|text| text.trim_ascii_start().starts_with(prefix))
    }

    pub fn holds(self, words: &str) -> bool {
        self.text().is_some_and(|text| text.contains(words))
    }

    pub fn is_shorter_than(self, bytes: usize) -> bool {
        self.raw().len() < bytes
    }

    fn raw(self) -> &'a str {
        self.0.first().map_or("", |field| field.raw)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_one_whole_object_is_a_document() {
        let deep = format!("{{\"a\":{}{}}}", "[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH));
        for junk in [
            "",
            "[]",
            "7",
            "{} {}",
            "{\"a\" 1}",
            "{\"a\":1 \"b\":2}",
            "{\"a\":[1,]}",
            "{\"a\":x}",
            &deep,
        ] {
            assert!(Document::parse(junk).is_none(), "{junk}");
        }
    }

    #[test]
    fn a_vast_value_is_not_indexed_whole_and_hides_nothing_after_it() {
        let vast = vec![json!([7, 7]); 100_000];
        let text = json!({"a": {"b": vast, "c": "inner"}, "d": "outer"}).to_string();
        let document = Document::parse(&text).unwrap();
        assert!(document.fields.len() < 20_000);
        assert!(document.root().get("a.c").is("inner") && document.root().get("d").is("outer"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn it_finds_what_serde_json_wrote_and_refuses_any_part_of_it(
            texts in prop::collection::vec(r#"(["\\\n,:\]} é]{0,3}a{0,40}){0,5}"#, 0..4), is_pretty: bool, cut: prop::sample::Index
        ) {
            let value = json!({"a": [texts, {"b": null}, -1.5e3], "b": {"c": texts, "d": true}});
            let text = if is_pretty { format!("{value:#}") } else { value.to_string() };
            let document = Document::parse(&text).unwrap();
            let found: Vec<_> = document.root().get("b.c").items().filter_map(Json::text).collect();
            prop_assert_eq!(found, texts);
            prop_assert!(document.root().get("b.d").is_true() && !document.root().get("a.b").exists());
            prop_assert!(Document::parse(&text[..text.floor_char_boundary(cut.index(text.len()))]).is_none());
        }
    }
}
