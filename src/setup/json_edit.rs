//! Changes one member of a JSON object and leaves every other byte alone. serde_json does the
//! parsing, so only strict JSON gets in, and its raw values tell where each member lies.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, anyhow};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

pub struct Object<'a> {
    text: &'a str,
    members: Vec<Member>,
}

struct Member {
    key: Range<usize>,
    value: Range<usize>,
}

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let RawMembers(members) =
            serde_json::from_str(text.strip_prefix('\u{feff}').unwrap_or(text))
                .map_err(|error| anyhow!("it is not a strict JSON object ({error})"))?;
        let span = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            start..start + raw.get().len()
        };
        let members =
            members.into_iter().map(|(key, value)| Member { key: span(key), value: span(value) });
        Ok(Self { text, members: members.collect() })
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.position(key).map(|index| &self.text[self.members[index].value.clone()])
    }

    pub fn value(&self, key: &str) -> Option<Value> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    /// The text with this member set. A new one goes last, laid out like its neighbours.
    pub fn with(&self, key: &str, value: &str) -> String {
        let member = self.member(key, value);
        match (self.position(key), self.members.last()) {
            (Some(index), _) => self.replacing(self.members[index].value.clone(), value),
            (None, Some(last)) => {
                self.replacing(last.value.end..last.value.end, &format!(",{}{member}", self.gap()))
            }
            (None, None) => {
                self.replacing(self.inside(), &format!("{}{member}{}", self.gap(), self.newline()))
            }
        }
    }

    pub fn without(&self, key: &str) -> String {
        let removed = self.position(key).map_or(0..0, |index| match (index, &self.members[..]) {
            (_, [_]) => self.inside(),
            (0, members) => members[0].key.start..members[1].key.start,
            (_, members) => members[index - 1].value.end..members[index].value.end,
        });
        self.replacing(removed, "")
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
            |member: &Member| serde_json::from_str::<String>(&self.text[member.key.clone()]).ok();
        self.members.iter().rposition(|member| name(member).as_deref() == Some(key))
    }

    fn member(&self, key: &str, value: &str) -> String {
        let colon = self.members.last().map_or(": ", |it| &self.text[it.key.end..it.value.start]);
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

    fn inside(&self) -> Range<usize> {
        self.text.find('{').unwrap_or(0) + 1..self.text.rfind('}').unwrap_or(0)
    }

    fn replacing(&self, range: Range<usize>, with: &str) -> String {
        [&self.text[..range.start], with, &self.text[range.end..]].concat()
    }
}

struct RawMembers<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawMembers<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawMembers<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn adding_a_member_and_taking_it_out_gives_back_every_byte(
            gaps in prop::collection::vec("[ \t\r\n]{0,3}", 5),
            members in prop::collection::btree_map("[a-c{},\"é]{0,3}", r#"-?[1-9]\.0e1|\[ ?\]|"[},é]"|\{"new":1\}"#, 1..4),
        ) {
            let rows = members.iter().map(|(key, value)| format!("{}{}{}:{value}", gaps[1], Value::from(&**key), gaps[2]));
            let text = format!("{}{{{}{}}}{}", gaps[0], rows.collect::<Vec<_>>().join(","), gaps[3], gaps[4]);
            let added = Object::parse(&text).unwrap().with("new", "7");
            prop_assert_eq!(&serde_json::from_str::<Value>(&added).unwrap()["new"], 7);
            prop_assert_eq!(Object::parse(&added).unwrap().without("new"), text.clone());
            for key in members.keys() {
                let rest: Value = serde_json::from_str(&Object::parse(&text).unwrap().without(key)).unwrap();
                prop_assert_eq!((rest.get(key), rest.as_object().unwrap().len()), (None, members.len() - 1));
            }
        }
    }
}
