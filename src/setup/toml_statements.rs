//! Finds the statements of a TOML file, so that whole lines can be added and deleted.
//!
//! A file that opens a table twice is not refused. Canary's lines have to come out of such a file
//! too, since one of the two headers may be its own.

use std::mem::take;
use std::ops::Range;

use anyhow::Result;
use toml_parser::parser::EventKind;

use crate::os::toml;

pub struct Statement {
    /// The whole dotted name of the table that it opens, or of the key that it sets.
    pub name: String,
    pub is_a_header: bool,
    /// The table that it is in.
    pub table: String,
    /// The bytes that it covers, including its comment and its newline.
    pub lines: Range<usize>,
}

pub fn statements(text: &str) -> Result<Vec<Statement>> {
    let events = toml::events(text)?;
    let mut all = Vec::new();
    let mut table = String::new();
    let mut keys = Vec::new();
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut depth = 0;
    let mut is_a_header = false;
    let pieces =
        events.iter().map(|event| (event.kind(), event.span().start()..event.span().end()));
    for (kind, span) in pieces.chain([(EventKind::Newline, text.len()..text.len())]) {
        match kind {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => is_a_header = true,
            EventKind::InlineTableOpen | EventKind::ArrayOpen => depth += 1,
            EventKind::InlineTableClose | EventKind::ArrayClose => depth -= 1,
            EventKind::SimpleKey if depth == 0 => keys.push(text[span].trim_matches(['"', '\''])),
            EventKind::Newline if depth == 0 => {
                let lines = start..span.end;
                start = span.end;
                let mut name = take(&mut keys).join(".");
                let is_a_header = take(&mut is_a_header);
                if name.is_empty() {
                    continue;
                }
                if is_a_header {
                    table.clone_from(&name);
                } else if !table.is_empty() {
                    name = format!("{table}.{name}");
                }
                all.push(Statement { name, is_a_header, table: table.clone(), lines });
            }
            _ => {}
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn what_a_value_or_a_comment_holds_is_no_statement(lure in r"(\[tui\]|a = 1|#| |\n){0,6}", end in "\r?\n") {
            let comment = lure.replace('\n', "");
            let text = format!("x = '''{lure}''' # {comment}{end}[ a . \"b\" ]{end}y.z = [{end}{{ k = 1 }},{end}]");
            let found = statements(&text).unwrap();
            prop_assert_eq!(found.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["x", "a.b", "a.b.y.z"]);
            prop_assert_eq!(found.iter().map(|it| &text[it.lines.clone()]).collect::<String>(), text);
        }
    }
}
