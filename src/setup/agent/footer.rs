//! Adds and removes the lines of Codex's footer in a TOML file. Each ends with `# canary`.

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

pub struct Footer<'a>(pub &'a [[String; 3]]);

impl Footer<'_> {
    /// Whether this is the name of one of its tables or entries.
    fn writes(&self, name: &str) -> bool {
        self.0.iter().any(|[table, key, _]| name == table || name == format!("{table}.{key}"))
    }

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
        let mut has_others = false;
        for Statement { name, is_a_header, lines, .. } in statements(&text)?.into_iter().rev() {
            let is_ours = self.writes(&name) && is_marked(&text[lines.clone()]);
            if !is_ours {
                has_others = true;
            } else if is_a_header && has_others {
                let unmarked = text[lines.clone()].replace(MARK, "");
                text.replace_range(lines, &unmarked);
            } else {
                text.replace_range(lines, "");
            }
            has_others &= !is_a_header;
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

fn with_entry(text: &str, table: &str, key: &str, value: &str) -> Result<String> {
    let all = statements(text)?;
    let name = format!("{table}.{key}");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let is_within = |outer: &str, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let line_in = |holder: &str| {
        format!("{} = {value}{MARK}{newline}", name[holder.len()..].trim_start_matches('.'))
    };
    let spliced = |before: &str, new: &str, after: &str| {
        let start = if before.is_empty() || before.ends_with('\n') { "" } else { newline };
        [before, start, new, after].concat()
    };

    let is_in_the_way = |statement: &&Statement| {
        is_within(&name, &statement.name)
            || !statement.is_a_header && is_within(&statement.name, &name)
    };
    if let Some(known) = all.iter().find(is_in_the_way) {
        let old = &text[known.lines.clone()];
        if known.name == name && is_marked(old) {
            return Ok(spliced(
                &text[..known.lines.start],
                &line_in(&known.table),
                &text[known.lines.end..],
            ));
        }
        let is_as_wanted = old.split(['=', '#']).nth(1).is_some_and(|set| set.trim() == value);
        ensure!(known.name == name && is_as_wanted, "it sets {} already", known.name);
        return Ok(text.into());
    }
    // A table that has a header or dotted keys cannot be opened again.
    let holds_it = |outer: &str| outer.is_empty() || is_within(outer, table);
    let opens_it =
        |statement: &&Statement| is_within(table, &statement.name) && holds_it(&statement.table);
    Ok(match all.iter().rfind(opens_it) {
        Some(last) => {
            spliced(&text[..last.lines.end], &line_in(&last.table), &text[last.lines.end..])
        }
        None => spliced(text, &format!("[{table}]{MARK}{newline}{}", line_in(table)), ""),
    })
}
