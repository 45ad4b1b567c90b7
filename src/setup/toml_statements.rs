//! Finds the statements of a TOML file, so that whole lines can be added and deleted.
//!
//! Canary's lines have to come out of a file that opens a table twice, since one of the two headers
//! may be its own. `toml_edit` refuses such a file, so this uses the parser beneath that crate.

use std::ops::Range;

use anyhow::{Result, bail};
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

const MAX_DEPTH: u32 = 64;

/// A table's header, or a key with its value.
pub struct Statement {
    /// The whole dotted name of the table that it opens, or of the key that it sets.
    pub name: String,
    pub is_header: bool,
    /// The table that it is in.
    pub table: String,
    /// The bytes that it covers, including its comment and its newline.
    pub lines: Range<usize>,
}

/// Lists a text's statements in order.
///
/// Fails, naming the line, if the text breaks TOML's grammar or is nested too deeply.
pub fn statements(text: &str) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    let mut table = String::new();
    for line in logical_lines(text)? {
        if line.keys.is_empty() {
            continue;
        }
        let mut name = line.keys.join(".");
        if line.is_header {
            table.clone_from(&name);
        } else if !table.is_empty() {
            name = format!("{table}.{name}");
        }
        statements.push(Statement {
            name,
            is_header: line.is_header,
            table: table.clone(),
            lines: line.range,
        });
    }
    Ok(statements)
}

/// One line, or several if a value runs on through them.
struct LogicalLine<'a> {
    /// The parts of its dotted key. A blank line or a comment has none.
    keys: Vec<&'a str>,
    is_header: bool,
    range: Range<usize>,
}

impl LogicalLine<'_> {
    /// Starts a line that runs to the end of the text, until a newline is found for it.
    fn starting_at(start: usize, text: &str) -> Self {
        Self { keys: Vec::new(), is_header: false, range: start..text.len() }
    }
}

fn logical_lines(text: &str) -> Result<Vec<LogicalLine<'_>>> {
    let after_byte_order_mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut lines = Vec::new();
    let mut line = LogicalLine::starting_at(after_byte_order_mark, text);
    let mut depth = 0;
    for event in events(text)? {
        let span = event.span();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => line.is_header = true,
            EventKind::InlineTableOpen | EventKind::ArrayOpen => depth += 1,
            EventKind::InlineTableClose | EventKind::ArrayClose => depth -= 1,
            EventKind::SimpleKey if depth == 0 => {
                line.keys.push(text[span.start()..span.end()].trim_matches(['"', '\'']));
            }
            EventKind::Newline if depth == 0 => {
                line.range.end = span.end();
                lines.push(line);
                line = LogicalLine::starting_at(span.end(), text);
            }
            _ => {}
        }
    }
    lines.push(line);
    Ok(lines)
}

/// Lists a text's keys, values and punctuation in order.
fn events(text: &str) -> Result<Vec<Event>> {
    let tokens = Source::new(text).lex().into_vec();
    let mut events = Vec::new();
    let mut error = None::<ParseError>;
    parse_document(&tokens, &mut RecursionGuard::new(&mut events, MAX_DEPTH), &mut error);
    if let Some(error) = error {
        let offset = error.unexpected().map_or(0, |span| span.start());
        let line = text[..offset].matches('\n').count() + 1;
        bail!("it is not TOML ({}, at line {line})", error.description());
    }
    Ok(events)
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
