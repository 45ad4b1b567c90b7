//! Changes one member of a JSON object or array and leaves every other byte alone. serde_json does
//! the parsing, of a copy with its comments blanked, and tells where each member ends.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::user_file::as_utf8;
use crate::os::jsonc::{value_length, without_comments};

pub const EMPTY: &str = "{}\n";

/// An object or an array.
pub struct Container<'a> {
    text: &'a str,
    /// A copy of `text` with spaces in place of its BOM, its comments and its trailing commas.
    bare: String,
    members: Vec<Member>,
}

struct Member {
    /// Empty in an array.
    key: Range<usize>,
    value: Range<usize>,
}

/// A settings file's text. A blank one is an empty object.
pub fn settings_in(bytes: &[u8], takes_comments: bool) -> Result<&str> {
    let text = as_utf8(bytes)?;
    let json = text.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        return Ok(EMPTY);
    }
    if !takes_comments {
        serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json)
            .map_err(|error| anyhow!("it is not a strict JSON object ({error})"))?;
    }
    Ok(text)
}

impl<'a> Container<'a> {
    pub fn object(text: &'a str) -> Result<Self> {
        Self::parse(text, '{').map_err(|error| anyhow!("it is not a JSON object ({error})"))
    }

    /// The array or object that a member holds; none if it is missing or null.
    pub fn within(&self, key: &str, opening: char) -> Result<Option<Self>> {
        let text = self.raw(key).filter(|&text| text != "null");
        let kind = if opening == '{' { "an object" } else { "an array" };
        text.map(|text| Self::parse(text, opening).map_err(|_| anyhow!("its {key} is not {kind}")))
            .transpose()
    }

    fn parse(text: &'a str, opening: char) -> Result<Self> {
        let bare = without_comments(text);
        serde_json::from_str::<IgnoredAny>(&bare)?;
        ensure!(bare.trim_start().starts_with(opening), "it does not start with {opening}");
        let mut members = Vec::new();
        let mut spans = spans_within(&bare).into_iter();
        while let Some(first) = spans.next() {
            members.push(match opening {
                '{' => Member { key: first, value: spans.next().unwrap_or_default() },
                _ => Member { key: first.start..first.start, value: first },
            });
        }
        Ok(Self { text, bare, members })
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.text == self.bare
    }

    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.position(key).map(|index| &self.text[self.members[index].value.clone()])
    }

    pub fn value(&self, key: &str) -> Option<Value> {
        self.values().nth(self.position(key)?)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.members.iter().map(|member| {
            serde_json::from_str(&self.bare[member.value.clone()]).unwrap_or_default()
        })
    }

    /// The text with this member set. A new one goes last, laid out like its neighbours.
    pub fn with(&self, key: &str, value: &str) -> String {
        match self.position(key) {
            Some(index) => self.with_value_at(index, value),
            None => self.with_last(&self.member(key, value)),
        }
    }

    /// Sets the member, or removes it if the value is an empty object or array.
    pub fn with_unless_empty(&self, key: &str, value: &str) -> String {
        if matches!(value, "{}" | "[]") { self.without(key) } else { self.with(key, value) }
    }

    pub fn with_value_at(&self, index: usize, value: &str) -> String {
        self.replacing(self.members[index].value.clone(), value)
    }

    pub fn with_last(&self, member: &str) -> String {
        let inside = self.inside();
        let gap = self.gap();
        match self.members.last() {
            Some(last) => {
                self.replacing(last.value.end..last.value.end, &format!(",{gap}{member}"))
            }
            None if self.has_extras(&inside) => {
                self.replacing(inside.start..inside.start, &format!("{gap}{member}"))
            }
            None => self.replacing(inside, &format!("{gap}{member}{}", self.newline())),
        }
    }

    pub fn without(&self, key: &str) -> String {
        self.position(key).map_or(self.text.into(), |index| self.without_member(index))
    }

    pub fn without_member(&self, index: usize) -> String {
        let own = self.members[index].key.start..self.members[index].value.end;
        let whole = match (index, &self.members[..]) {
            (_, [_]) => self.inside(),
            (0, members) => own.start..members[1].key.start,
            (_, members) => members[index - 1].value.end..own.end,
        };
        let before = whole.start..own.start;
        let after = own.end..whole.end;
        if !self.has_extras(&before) && !self.has_extras(&after) {
            return self.replacing(whole, "");
        }
        // Comments beside it stay, and only its comma goes.
        let side = |range: Range<usize>| {
            let comma = without_comments(&self.text[range.clone()]).find(',');
            let mut text = self.text[range].to_owned();
            text.replace_range(comma.map_or(0..0, |at| at..at + 1), "");
            text
        };
        self.replacing(whole, &(side(before) + &side(after)))
    }

    /// An object laid out to be a member of this one, which is taken to be the outermost.
    pub fn nested(&self, fields: &[(&str, Value)]) -> String {
        let gap = self.gap();
        let indent = gap.rsplit_once('\n').map_or("", |(_, indent)| indent);
        let row = |(key, value): &(&str, Value)| {
            format!("{gap}{indent}{}", self.member(key, &value.to_string()))
        };
        format!("{{{}{gap}}}", fields.iter().map(row).collect::<Vec<_>>().join(","))
    }

    /// As in JavaScript, the last of two equal keys is the one that counts.
    fn position(&self, key: &str) -> Option<usize> {
        let name =
            |member: &Member| serde_json::from_str::<String>(&self.bare[member.key.clone()]).ok();
        self.members.iter().rposition(|member| name(member).as_deref() == Some(key))
    }

    fn member(&self, key: &str, value: &str) -> String {
        let colon =
            self.members.last().map_or(": ", |last| &self.bare[last.key.end..last.value.start]);
        format!("\"{key}\"{colon}{value}")
    }

    /// The white space before a member.
    fn gap(&self) -> String {
        let Some(last) = self.members.last() else { return format!("{}  ", self.newline()) };
        let before = &self.text[..last.key.start];
        let gap = &before[before.trim_end().len()..];
        gap.rsplit_once('\n')
            .map_or(gap.into(), |(_, indent)| format!("{}{indent}", self.newline()))
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The range between the outer brackets.
    fn inside(&self) -> Range<usize> {
        self.bare.len() - self.bare.trim_start().len() + 1..self.bare.trim_end().len() - 1
    }

    /// Whether this range holds a comment or a trailing comma.
    fn has_extras(&self, range: &Range<usize>) -> bool {
        self.text[range.clone()] != self.bare[range.clone()]
    }

    fn replacing(&self, range: Range<usize>, with: &str) -> String {
        [&self.text[..range.start], with, &self.text[range.end..]].concat()
    }
}

/// Where the keys and values of a valid object or array lie, in order.
fn spans_within(json: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut rest = &json.trim_start()[1..];
    loop {
        rest = rest.trim_start().trim_start_matches([',', ':']).trim_start();
        let Some(length) = value_length(rest) else { return spans };
        let start = json.len() - rest.len();
        spans.push(start..start + length);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn no_edit_costs_a_comment_or_leaves_an_array_unreadable(
            gaps in prop::collection::vec(r#"( |\n|/\*c,\]\*/|//c, "\n){0,3}"#, 8), count in 0..4usize, has_a_trailing_comma: bool,
        ) {
            let items: Vec<_> = (0..count).map(|n| format!("{}\"//{n}\"{}", gaps[2 * n], gaps[2 * n + 1])).collect();
            let comma = if has_a_trailing_comma && count > 0 { "," } else { "" };
            let text = format!("[{}{comma}{}]", items.join(","), gaps[7]);
            let array = Container::parse(&text, '[').unwrap();
            let edits = (0..count).map(|index| (array.without_member(index), count - 1));
            for (edited, members) in edits.chain([(array.with_last("7"), count + 1)]) {
                prop_assert_eq!(Container::parse(&edited, '[').unwrap().values().count(), members);
                prop_assert_eq!(edited.matches("c,").count(), text.matches("c,").count());
            }
        }

        #[test]
        fn adding_a_member_and_taking_it_out_gives_back_every_byte(
            gaps in prop::collection::vec("[ \t\r\n]{0,3}", 5),
            members in prop::collection::btree_map("[a-c{},\"é]{0,3}", r#"-?[1-9]\.0e1|\[ ?\]|"[},é]"|\{"new":1\}"#, 1..4),
        ) {
            let rows = members.iter().map(|(key, value)| format!("{}{}{}:{value}", gaps[1], Value::from(&**key), gaps[2]));
            let text = format!("{}{{{}{}}}{}", gaps[0], rows.collect::<Vec<_>>().join(","), gaps[3], gaps[4]);
            let added = Container::object(&text).unwrap().with("new", "7");
            prop_assert_eq!(&serde_json::from_str::<Value>(&added).unwrap()["new"], 7);
            prop_assert_eq!(Container::object(&added).unwrap().without("new"), text.clone());
            for key in members.keys() {
                let rest: Value = serde_json::from_str(&Container::object(&text).unwrap().without(key)).unwrap();
                prop_assert_eq!((rest.get(key), rest.as_object().unwrap().len()), (None, members.len() - 1));
            }
        }
    }
}
