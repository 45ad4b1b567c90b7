//! Marked lines in a TOML file.

use anyhow::{Context, Result, ensure};

use super::{Edit, filled};
use crate::settings::Name;
use crate::setup::toml_edit::{Statement, statements};
use crate::sources::agents::VARIABLES;

const MARK: &str = " # canary";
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
            (&**table, &**key, filled(&value.replace(VARIABLES, &variables), program))
        })
    }
}

impl Edit for Footer<'_> {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>> {
        let mut text = str::from_utf8(file).ok().context("it is not UTF-8")?.to_owned();
        for (table, key, value) in self.entries(program) {
            text = with_entry(&text, table, key, &value)?;
        }
        Ok(text.into())
    }

    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        let mut text = str::from_utf8(file).ok().context("it is not UTF-8")?.to_owned();
        // Codex may have put a key of its own under a header of canary's, which then has to stay.
        let mut has_others = false;
        for Statement { name, is_a_header, lines, .. } in statements(&text)?.into_iter().rev() {
            let is_ours = self.writes(&name) && is_marked(&text[lines.clone()]);
            match (is_ours, is_a_header && has_others) {
                (true, false) => text.replace_range(lines, ""),
                (true, true) => text.replace_range(lines.clone(), &text[lines].replace(MARK, "")),
                (false, _) => has_others = true,
            }
            has_others &= !is_a_header;
        }
        Ok(text.into())
    }

    fn by_hand(&self, program: &str) -> String {
        let rows =
            self.entries(program).map(|(table, key, value)| format!("\n{table}.{key} = {value}"));
        format!("set these by hand:{}", rows.collect::<String>())
    }

    fn blank(&self) -> &'static [u8] {
        b""
    }
}

fn is_marked(lines: &str) -> bool {
    lines.trim_end().ends_with(MARK)
}

fn with_entry(text: &str, table: &str, key: &str, value: &str) -> Result<String> {
    let (all, name) = (statements(text)?, format!("{table}.{key}"));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let is_within = |outer: &str, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    let line_in = |holder: &str| {
        format!("{} = {value}{MARK}{newline}", name[holder.len()..].trim_start_matches('.'))
    };
    let spliced = |before: &str, new: &str, after: &str| {
        let start = if before.is_empty() || before.ends_with('\n') { "" } else { newline };
        [before, start, new, after].concat()
    };

    let is_in_the_way = |it: &&Statement| {
        is_within(&name, &it.name) || !it.is_a_header && is_within(&it.name, &name)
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
        let is_as_wanted = old.split(['=', '#']).nth(1).is_some_and(|it| it.trim() == value);
        ensure!(known.name == name && is_as_wanted, "it sets {} already", known.name);
        return Ok(text.into());
    }
    // A table that has a header or dotted keys cannot be opened again.
    let holds_it = |outer: &str| outer.is_empty() || is_within(outer, table);
    let opens_it = |it: &&Statement| is_within(table, &it.name) && holds_it(&it.table);
    Ok(match all.iter().rfind(opens_it) {
        Some(last) => {
            spliced(&text[..last.lines.end], &line_in(&last.table), &text[last.lines.end..])
        }
        None => spliced(text, &format!("[{table}]{MARK}{newline}{}", line_in(table)), ""),
    })
}
