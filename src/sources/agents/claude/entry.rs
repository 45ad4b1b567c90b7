//! The parts of a transcript entry that matter. The format is Claude Code's own and changes, so
//! every field is optional, and those whose shape varies are kept raw until they are needed.

use std::borrow::Cow;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::sources::agents::json::Text;
use crate::time::{UnixTime, parse_rfc3339};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(borrow, default, rename = "type")]
    pub kind: Text<'a>,
    #[serde(borrow)]
    pub subtype: Option<Text<'a>>,
    #[serde(borrow)]
    pub uuid: Option<Text<'a>>,
    #[serde(borrow)]
    timestamp: Option<Text<'a>>,
    #[serde(borrow)]
    pub cwd: Option<Text<'a>>,
    #[serde(borrow)]
    pub message: Option<Message<'a>>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub prompt_source: Option<&'a RawValue>,
    pub origin: Option<&'a RawValue>,
    pub attachment: Option<&'a RawValue>,
    pub tool_use_result: Option<&'a RawValue>,
    pub permission_decision: Option<&'a RawValue>,
    pub tool_denial_kind: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    content: Option<Content<'a>>,
    #[serde(borrow)]
    pub stop_reason: Option<Text<'a>>,
}

#[derive(Default, Deserialize)]
pub struct Block<'a> {
    #[serde(borrow, default, rename = "type")]
    pub kind: Text<'a>,
    #[serde(borrow)]
    pub text: Option<Text<'a>>,
    #[serde(borrow)]
    pub name: Option<Text<'a>>,
    pub input: Option<&'a RawValue>,
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

/// An array of blocks, or a string, which stands for one block of text.
#[derive(Default)]
pub struct Content<'a>(pub Vec<Block<'a>>);

impl<'a> Entry<'a> {
    pub fn time(&self) -> Option<UnixTime> {
        parse_rfc3339(str::from_utf8(self.timestamp.as_ref()?).ok()?)
    }

    pub fn blocks(&self) -> &[Block<'a>] {
        self.message.as_ref().and_then(|it| it.content.as_ref()).map_or(&[], |it| &it.0)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Asked for bytes, serde_json gives a string unchecked and an array as a sequence.
        deserializer.deserialize_bytes(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or an array of blocks")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(text_content(Cow::Borrowed(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(text_content(Cow::Owned(bytes.to_vec())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(blocks)).map(Content)
    }
}

fn text_content(text: Cow<[u8]>) -> Content {
    let kind = Text(Cow::Borrowed(b"text"));
    Content(vec![Block { kind, text: Some(Text(text)), ..Block::default() }])
}
