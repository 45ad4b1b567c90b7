//! Reads other programs' TOML files.

use std::path::Path;

use serde_json::{Map, Value};
use toml_edit::{Document, InlineTable};

use super::files;

/// Reads a file's values into a flat object, keyed by their whole dotted names. All but booleans
/// are text, and a later element of an array replaces an earlier one.
///
/// The object is empty if the file is missing or broken.
pub fn read(path: &Path) -> Value {
    let source = files::read_text(path).ok().flatten().unwrap_or_default();
    let root = Document::parse(&source).map(Document::into_table).unwrap_or_default();
    let mut flattener = Flattener { source: &source, values: Map::new() };
    // In inline form, every table and array of tables is a plain value.
    flattener.add_table("", &root.into_inline_table());
    Value::Object(flattener.values)
}

struct Flattener<'a> {
    source: &'a str,
    values: Map<String, Value>,
}

impl Flattener<'_> {
    fn add_table(&mut self, prefix: &str, table: &InlineTable) {
        for (key, value) in table {
            self.add_value(&format!("{prefix}{key}"), value);
        }
    }

    fn add_value(&mut self, name: &str, value: &toml_edit::Value) {
        match value {
            toml_edit::Value::InlineTable(table) => self.add_table(&format!("{name}."), table),
            toml_edit::Value::Array(elements) => {
                for element in elements {
                    self.add_value(name, element);
                }
            }
            toml_edit::Value::Boolean(flag) => self.insert(name, *flag.value()),
            toml_edit::Value::String(text) => self.insert(name, text.value().as_str()),
            number_or_date => {
                let span = number_or_date.span().expect("a parsed value has a place in its source");
                self.insert(name, &self.source[span]);
            }
        }
    }

    fn insert(&mut self, name: &str, value: impl Into<Value>) {
        self.values.insert(name.into(), value.into());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn read_text(text: &str) -> Value {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read(file.path())
    }

    #[test]
    fn values_within_arrays_are_found() {
        assert_eq!(
            read_text("\u{feff}a = [1, 2]\n[[b.c]]\n[[b.c.d]]\ne = [{ f = true }]\ng = 1.5"),
            json!({"a": "2", "b.c.d.e.f": true, "b.c.d.g": "1.5"})
        );
    }

    #[test]
    fn a_file_that_is_nested_too_deeply_counts_as_broken() {
        for deep in ["[".repeat(100_000), "{a=".repeat(100_000)] {
            assert_eq!(read_text(&format!("b = true\na = {deep}")), json!({}));
        }
        assert_eq!(read_text(&format!("{}a = true", "a.".repeat(100_000))), json!({}));
    }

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
