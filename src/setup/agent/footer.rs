//! Adds and removes the lines of Codex's footer in a TOML file. Each ends with `# canary`.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::{Edit, with_program};
use crate::agents::VARIABLES;
use crate::settings::Name;
use crate::setup::toml_statements::{Statement, statements};
use crate::setup::user_file::as_utf8;

const MARK: &str = " # canary";
/// Codex passes an MCP server only the variables that are listed. Canary needs these beside its
/// own.
const OTHER_VARIABLES: [&str; 10] = [
    "TZ",
    "TZDIR",
    "XDG_CONFIG_HOME",
    "XDG_RUNTIME_DIR",
    "LANG",
    "LC_ALL",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XAUTHORITY",
];

/// Each entry is a table, a key and the template of a value.
pub struct Footer<'a>(pub &'a [[String; 3]]);

impl Footer<'_> {
    /// Returns whether this is the name of one of its tables or entries.
    fn writes(&self, name: &str) -> bool {
        self.0.iter().any(|[table, key, _]| name == table || name == format!("{table}.{key}"))
    }

    /// Lists the entries with their templates filled in.
    fn entries(&self, program: &str) -> impl Iterator<Item = (&str, &str, String)> {
        let variables =
            serde_json::Value::from_iter(Name::variables().chain(OTHER_VARIABLES)).to_string();
        self.0.iter().map(move |[table, key, value]| {
            (&**table, &**key, with_program(&value.replace(VARIABLES, &variables), program))
        })
    }
}

impl Edit for Footer<'_> {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>> {
        let mut text = as_utf8(file)?.to_owned();
        for (table, key, value) in self.entries(program) {
            text = with_entry(&text, table, key, &value)?;
        }
        Ok(text.into())
    }

    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        let mut text = as_utf8(file)?.to_owned();
        // Codex may have put a key of its own under a header of canary's, which then has to stay.
        let mut table_has_other_keys = false;
        for Statement { name, is_header, lines, .. } in statements(&text)?.into_iter().rev() {
            let is_ours = self.writes(&name) && is_marked(&text[lines.clone()]);
            if !is_ours {
                table_has_other_keys = true;
            } else if is_header && table_has_other_keys {
                let unmarked = text[lines.clone()].replace(MARK, "");
                text.replace_range(lines, &unmarked);
            } else {
                text.replace_range(lines, "");
            }
            if is_header {
                table_has_other_keys = false;
            }
        }
        Ok(text.into())
    }

    fn by_hand(&self, _: &[u8], program: &str) -> String {
        let rows =
            self.entries(program).map(|(table, key, value)| format!("\n{table}.{key} = {value}"));
        format!("set these by hand:{}", rows.collect::<String>())
    }
}

fn is_marked(lines: &str) -> bool {
    lines.trim_end().ends_with(MARK)
}

/// Returns the text with a key set, on a marked line.
///
/// Fails if the text is not TOML, or if the person has set the key to something else.
fn with_entry(text: &str, table: &str, key: &str, value: &str) -> Result<String> {
    let statements = statements(text)?;
    let name = format!("{table}.{key}");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };

    if let Some(existing) = statements.iter().find(|statement| clashes_with(statement, &name)) {
        let old = &text[existing.lines.clone()];
        if existing.name == name && is_marked(old) {
            let line = marked_line(&existing.table, &name, value, newline);
            return Ok(splice(text, existing.lines.clone(), &line, newline));
        }
        let is_as_wanted = old.split(['=', '#']).nth(1).is_some_and(|set| set.trim() == value);
        ensure!(existing.name == name && is_as_wanted, "it sets {} already", existing.name);
        return Ok(text.into());
    }

    // A table that has a header or dotted keys cannot be opened again.
    if let Some(last) = statements.iter().rfind(|statement| can_precede_key_of(statement, table)) {
        let line = marked_line(&last.table, &name, value, newline);
        return Ok(splice(text, last.lines.end..last.lines.end, &line, newline));
    }

    let lines = format!("[{table}]{MARK}{newline}{}", marked_line(table, &name, value, newline));
    Ok(splice(text, text.len()..text.len(), &lines, newline))
}

/// Returns whether a statement sets this key, something below it, or a value that would hold it.
fn clashes_with(statement: &Statement, name: &str) -> bool {
    let sets_outer_value = !statement.is_header && is_within(&statement.name, name);
    is_within(name, &statement.name) || sets_outer_value
}

/// Returns whether a statement is part of this table, where a key of the table can follow it.
fn can_precede_key_of(statement: &Statement, table: &str) -> bool {
    let reaches_table = statement.table.is_empty() || is_within(&statement.table, table);
    is_within(table, &statement.name) && reaches_table
}

/// Returns whether the dotted name `inner` is `outer` or lies below it.
fn is_within(outer: &str, inner: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Formats the line that sets the dotted `name`, for a place under the header of `table`.
fn marked_line(table: &str, name: &str, value: &str, newline: &str) -> String {
    let key = name[table.len()..].trim_start_matches('.');
    format!("{key} = {value}{MARK}{newline}")
}

/// Puts whole lines in place of a range. If the line before has no newline, it gets one.
fn splice(text: &str, range: Range<usize>, lines: &str, newline: &str) -> String {
    let before = &text[..range.start];
    let separator = if before.is_empty() || before.ends_with('\n') { "" } else { newline };
    [before, separator, lines, &text[range.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_footer_comes_out_of_a_file_that_opens_its_table_again() {
        let entries = [["tui", "bird", "true"].map(String::from)];
        let own = "[tui]\ntheme = 'dark'\n";
        let wired = Footer(&entries).add(b"", "canary").unwrap();
        let edited = [&wired, own.as_bytes()].concat();
        assert!(toml_edit::Document::parse(as_utf8(&edited).unwrap()).is_err());
        assert_eq!(Footer(&entries).remove(&edited).unwrap(), own.as_bytes());
    }
}
