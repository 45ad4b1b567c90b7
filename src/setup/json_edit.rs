//! Changes one member of a JSON object or array and leaves every other byte alone. The parser tells
//! where each member lies, and an edit splices new text into the old.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::user_file::as_utf8;
use crate::os::jsonc;

pub const EMPTY: &str = "{}\n";

/// An object or an array. Every range and offset counts bytes of `text`.
pub struct Container<'a> {
    text: &'a str,
    /// The range between the outer brackets.
    inside: Range<usize>,
    members: Vec<Member>,
    /// Where each comment starts.
    comments: Vec<usize>,
    commas: Vec<usize>,
}

struct Member {
    /// This is `None` in an array.
    name: Option<String>,
    /// This is an empty range, just before the value, in an array.
    key: Range<usize>,
    value: Range<usize>,
}

impl Member {
    fn of_object(property: &ast::ObjectProp) -> Self {
        Self {
            name: Some(property.name.as_str().into()),
            key: property.name.start()..property.name.end(),
            value: property.value.start()..property.value.end(),
        }
    }

    fn of_array(element: &ast::Value) -> Self {
        Self {
            name: None,
            key: element.start()..element.start(),
            value: element.start()..element.end(),
        }
    }
}

/// Returns a settings file's text. A blank file counts as an empty object.
///
/// Fails if the file is not UTF-8, or if it has to be a strict JSON object and is not.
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

    /// Parses the object or array that a member holds. `opening` is the bracket that says which.
    ///
    /// Returns `None` if the member is missing or null, and fails if it holds anything else.
    pub fn within(&self, key: &str, opening: char) -> Result<Option<Self>> {
        let Some(text) = self.raw(key).filter(|&text| text != "null") else { return Ok(None) };
        let kind = if opening == '{' { "an object" } else { "an array" };
        let container =
            Self::parse(text, opening).map_err(|_| anyhow!("its {key} is not {kind}"))?;
        Ok(Some(container))
    }

    fn parse(text: &'a str, opening: char) -> Result<Self> {
        let masked = without_surrogates(text);
        let document = jsonc::parse(&masked)?;
        let (brackets, members) = match (&document.root, opening) {
            (Some(ast::Value::Object(object)), '{') => {
                (object.range, object.properties.iter().map(Member::of_object).collect())
            }
            (Some(ast::Value::Array(array)), '[') => {
                (array.range, array.elements.iter().map(Member::of_array).collect())
            }
            _ => bail!("it does not start with {opening}"),
        };
        let mut comments = Vec::new();
        let mut commas = Vec::new();
        for token in &document.tokens {
            match token.token {
                Token::CommentLine(_) | Token::CommentBlock(_) => comments.push(token.start()),
                Token::Comma => commas.push(token.start()),
                _ => {}
            }
        }
        Ok(Self { text, inside: brackets.start + 1..brackets.end - 1, members, comments, commas })
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Returns whether it has neither a member nor a comment.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.comments.is_empty()
    }

    /// Returns a member's value as it is written.
    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.position(key).map(|index| &self.text[self.members[index].value.clone()])
    }

    pub fn value(&self, key: &str) -> Option<Value> {
        self.raw(key).map(jsonc::to_value)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.members.iter().map(|member| jsonc::to_value(&self.text[member.value.clone()]))
    }

    /// Returns the text with this member set. A new one goes last, laid out like its neighbours.
    pub fn with(&self, key: &str, value: &str) -> String {
        match self.position(key) {
            Some(index) => self.with_value_at(index, value),
            None => self.with_last(&self.format_member(key, value)),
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
        let gap = self.gap();
        if let Some(last) = self.members.last() {
            return self.replacing(last.value.end..last.value.end, &format!(",{gap}{member}"));
        }
        if self.has_comment(&self.inside) {
            let start = self.inside.start;
            return self.replacing(start..start, &format!("{gap}{member}"));
        }
        self.replacing(self.inside.clone(), &format!("{gap}{member}{}", self.newline()))
    }

    pub fn without(&self, key: &str) -> String {
        self.position(key).map_or(self.text.into(), |index| self.without_member(index))
    }

    pub fn without_member(&self, index: usize) -> String {
        let own = self.members[index].key.start..self.members[index].value.end;
        let is_alone = self.members.len() == 1;
        let whole = if is_alone {
            self.inside.clone()
        } else if index == 0 {
            own.start..self.members[1].key.start
        } else {
            self.members[index - 1].value.end..own.end
        };
        let before = whole.start..own.start;
        let after = own.end..whole.end;
        let has_trailing_comma = is_alone && self.comma_in(&after).is_some();
        if !self.has_comment(&before) && !self.has_comment(&after) && !has_trailing_comma {
            return self.replacing(whole, "");
        }
        // The comments and the layout beside the member stay, and only its comma goes with it.
        let kept = self.without_comma(before) + &self.without_comma(after);
        self.replacing(whole, &kept)
    }

    /// Lays out an object to be a member of this one, which is taken to be the outermost.
    pub fn nested(&self, fields: &[(&str, Value)]) -> String {
        let gap = self.gap();
        let indent = gap.rsplit_once('\n').map_or("", |(_, indent)| indent);
        let mut rows = Vec::new();
        for (key, value) in fields {
            rows.push(format!("{gap}{indent}{}", self.format_member(key, &value.to_string())));
        }
        format!("{{{}{gap}}}", rows.join(","))
    }

    /// Finds a member. As in JavaScript, the last of two equal keys is the one that counts.
    fn position(&self, key: &str) -> Option<usize> {
        self.members.iter().rposition(|member| member.name.as_deref() == Some(key))
    }

    fn format_member(&self, key: &str, value: &str) -> String {
        format!("\"{key}\"{}{value}", self.colon())
    }

    /// Returns a colon that is spaced like the last member's, unless that would copy a comment.
    fn colon(&self) -> &'a str {
        let Some(last) = self.members.last() else { return ": " };
        let between = last.key.end..last.value.start;
        if self.has_comment(&between) { ": " } else { &self.text[between] }
    }

    /// Returns the white space that goes before a member.
    fn gap(&self) -> String {
        let Some(last) = self.members.last() else { return format!("{}  ", self.newline()) };
        let before = &self.text[..last.key.start];
        let gap = &before[before.trim_end().len()..];
        match gap.rsplit_once('\n') {
            Some((_, indent)) => format!("{}{indent}", self.newline()),
            None => gap.into(),
        }
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn has_comment(&self, range: &Range<usize>) -> bool {
        self.comments.iter().any(|start| range.contains(start))
    }

    fn comma_in(&self, range: &Range<usize>) -> Option<usize> {
        self.commas.iter().copied().find(|comma| range.contains(comma))
    }

    fn without_comma(&self, range: Range<usize>) -> String {
        match self.comma_in(&range) {
            Some(comma) => {
                [&self.text[range.start..comma], &self.text[comma + 1..range.end]].concat()
            }
            None => self.text[range].into(),
        }
    }

    fn replacing(&self, range: Range<usize>, with: &str) -> String {
        [&self.text[..range.start], with, &self.text[range.end..]].concat()
    }
}

/// Turns each escape from `\ud000` to `\udfff` into another of the same length.
///
/// JavaScript writes half of a surrogate pair as such an escape, which the parser refuses. The copy
/// serves only to find where things lie, and values are read from the original.
fn without_surrogates(text: &str) -> String {
    text.replace(r"\ud", r"\uf").replace(r"\uD", r"\uf")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn half_a_surrogate_pair_does_not_stop_an_edit() {
        let text = r#"{"a":"\uD83D","b":"\ud83d\udc24 \\ud"}"#;
        let object = Container::object(text).unwrap();
        assert_eq!(object.value("b").unwrap(), r"🐤 \ud");
        assert_eq!(object.with("c", "1"), text.replace('}', r#","c":1}"#));
    }

    #[test]
    fn a_comment_beside_a_colon_is_not_copied() {
        let object = Container::object(r#"{"a"/* why */:1}"#).unwrap();
        assert_eq!(object.with("b", "2"), r#"{"a"/* why */:1,"b": 2}"#);
    }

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
