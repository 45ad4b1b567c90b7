//! Reads JSON with comments, as the agents' settings files allow.

use std::path::Path;

use anyhow::{Result, ensure};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::TokenAndRange;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast};
use serde_json::Value;

use super::files;

/// The agents take comments and trailing commas, but none of the parser's other extensions.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_non_finite_numbers: false,
    allow_single_quoted_strings: false,
    allow_unary_plus_numbers: false,
};
/// JSON's white space, and the byte order mark that some editors write.
const WHITE_SPACE: [char; 5] = [' ', '\t', '\r', '\n', '\u{feff}'];

/// A parsed text. Each value and token knows its range of bytes in that text.
pub struct Document<'a> {
    /// This is `None` if the text holds only white space and comments.
    pub root: Option<ast::Value<'a>>,
    /// Comments are among these.
    pub tokens: Vec<TokenAndRange<'a>>,
}

/// Reads a file's value.
///
/// Returns null if the file is missing or broken.
pub fn read(path: &Path) -> Value {
    to_value(&files::read_text(path).ok().flatten().unwrap_or_default())
}

/// Parses a text's value.
///
/// Returns null if the text is broken.
pub fn to_value(text: &str) -> Value {
    let root = parse(text).ok().and_then(|document| document.root);
    root.map(Value::from).unwrap_or_default()
}

/// Parses a text, keeping the place of everything in it.
///
/// Fails, naming the line, if the text is broken or is nested too deeply.
pub fn parse(text: &str) -> Result<Document<'_>> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = jsonc_parser::parse_to_ast(text, &collect, &DIALECT)?;
    let tokens = parsed.tokens.expect("the tokens were asked for");

    // The parser skips any Unicode space, such as a no-break one, and has no option against that.
    let mut gap_start = 0;
    for token in &tokens {
        check_white_space(text, gap_start, token.start())?;
        gap_start = token.end();
    }
    check_white_space(text, gap_start, text.len())?;
    Ok(Document { root: parsed.value, tokens })
}

fn check_white_space(text: &str, start: usize, end: usize) -> Result<()> {
    let rest = text[start..end].trim_start_matches(WHITE_SPACE);
    let before = &text[..end - rest.len()];
    ensure!(rest.is_empty(), "Unexpected kind of space on line {}", before.split('\n').count());
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn error_for(text: &str) -> String {
        parse(text).err().expect(text).to_string()
    }

    #[test]
    fn comments_and_trailing_commas_are_passed_over() {
        let text = "\u{feff}// a\r\n{\"b\": [1.5, /* c */ \"//\u{a0}\",],}";
        assert_eq!(to_value(text), json!({"b": [1.5, "//\u{a0}"]}));
    }

    #[test]
    fn any_other_extension_of_json_is_refused_with_its_line() {
        for value in [
            "{a: 1}",
            "{\"a\": 1 \"b\": 2}",
            "[1 2]",
            "[1,,]",
            "'a'",
            "0x1",
            "+1",
            ".5",
            "5.",
            "01",
            "NaN",
            "-Infinity",
            r#""\x41""#,
            r#""\'""#,
            "\"\t\"",
            "\u{a0}1",
            "1\u{c}",
            "1 /* a",
        ] {
            let error = error_for(&format!("\n{value}"));
            assert!(error.contains("on line 2"), "{value}: {error}");
        }
    }

    #[test]
    fn deep_nesting_is_an_error() {
        for opening in ["[", "{\"a\":"] {
            assert!(error_for(&opening.repeat(100_000)).contains("nesting depth"));
        }
    }
}
