//! Reading other programs' TOML files. A crate that builds a whole document would add much to the
//! binary, for the sake of a few settings.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value};
use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::files;

const MAX_DEPTH: u32 = 64;

/// A flat object of the file's values by their whole dotted names. All but booleans are text. It is
/// empty if the file is missing or broken.
pub fn read(path: &Path) -> Value {
    let text = files::read_text(path).ok().flatten().unwrap_or_default();
    let mut values = Map::new();
    let mut keys = Vec::new();
    // How many of the keys name each table or array that is open.
    let mut open = Vec::new();
    for event in events(&text).unwrap_or_default() {
        let raw = Source::new(&text).get(event).expect("an event lies within its text");
        let mut decoded = String::new();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => keys.clear(),
            EventKind::StdTableClose | EventKind::ArrayTableClose => open = vec![keys.len()],
            EventKind::InlineTableOpen | EventKind::ArrayOpen => open.push(keys.len()),
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                open.pop();
                keys.truncate(open.last().copied().unwrap_or(0));
            }
            EventKind::SimpleKey => {
                raw.decode_key(&mut decoded, &mut ());
                keys.push(decoded);
            }
            EventKind::Scalar => {
                let value = match raw.decode_scalar(&mut decoded, &mut ()) {
                    ScalarKind::Boolean(value) => Value::Bool(value),
                    _ => Value::String(decoded),
                };
                values.insert(keys.join("."), value);
                keys.truncate(open.last().copied().unwrap_or(0));
            }
            _ => {}
        }
    }
    Value::Object(values)
}

/// The keys, values and punctuation of a text, in order. A table may be opened twice.
pub fn events(text: &str) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    let mut error = None::<ParseError>;
    parse_document(
        &Source::new(text).lex().into_vec(),
        &mut RecursionGuard::new(&mut events, MAX_DEPTH),
        &mut error,
    );
    if let Some(error) = error {
        let line =
            text[..error.unexpected().map_or(0, |span| span.start())].matches('\n').count() + 1;
        bail!("it is not TOML ({}, at line {line})", error.description());
    }
    Ok(events)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn a_value_has_one_name_however_its_table_is_written(text in "[ -~é\n]{0,9}", form in 0..3usize) {
            let quoted = json!(text);
            let forms = [
                format!("z = [[], {{}}]\na.'b'.c = {quoted}\na.d = false"),
                format!("a = {{ b = {{ c = {quoted} }}, d = false }}"),
                format!("[a.b] # c = 1\r\nc = {quoted}\r\n[a]\r\nd = false"),
            ];
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &forms[form]).unwrap();
            prop_assert_eq!(read(file.path()), json!({"a.b.c": text, "a.d": false}));
        }
    }
}
