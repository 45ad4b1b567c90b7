//! Adds and deletes whole lines of a script, in any encoding, and leaves it as valid as it was.

use anyhow::{Result, ensure};

const OPENERS: [&str; 5] = ["then", "else", "do", "{", "("];
const CLOSERS: [&str; 6] = ["fi", "else", "elif", "done", "}", ")"];

/// Appends the lines.
///
/// Fails if the script's last command is unfinished, since they would become part of it.
pub fn with(script: &[u8], lines: &[String]) -> Result<Vec<u8>> {
    let text = String::from_utf8_lossy(script);
    let last_line = text.lines().next_back().unwrap_or_default();
    ensure!(!continues_on_next_line(code_of(last_line)), "its last command is unfinished");
    let start = if script.is_empty() || script.ends_with(b"\n") { "" } else { "\n" };
    Ok([script, start.as_bytes(), lines.join("\n").as_bytes(), b"\n"].concat())
}

/// Deletes the lines that `is_unwanted` picks, which it is given trimmed. Where the syntax needs a
/// command in a deleted line's place, `true` is put there.
pub fn without(script: &[u8], is_unwanted: impl Fn(&str) -> bool) -> Vec<u8> {
    let lines: Vec<&[u8]> = script.split_inclusive(|&byte| byte == b'\n').collect();
    let texts: Vec<_> = lines.iter().map(|line| String::from_utf8_lossy(line)).collect();
    let mut kept = Vec::new();
    let mut before = "";
    for (index, text) in texts.iter().enumerate() {
        if !is_unwanted(text.trim()) {
            kept.extend(lines[index]);
            let code = code_of(text);
            if !code.is_empty() {
                before = code;
            }
            continue;
        }
        let others = texts[index..].iter().filter(|text| !is_unwanted(text.trim()));
        let after = others.map(|text| code_of(text)).find(|code| !code.is_empty());
        let empties_block = opens_block(before) && after.is_some_and(closes_block);
        if continues_on_next_line(before) || empties_block {
            kept.extend(b"true\n");
            before = "true";
        }
    }
    kept
}

/// Returns the line without its comment.
fn code_of(line: &str) -> &str {
    let line = line.trim();
    if line.starts_with('#') { "" } else { line.split(" #").next().unwrap_or(line).trim_end() }
}

fn continues_on_next_line(code: &str) -> bool {
    ["\\", "&&", "|"].iter().any(|ending| code.ends_with(ending))
}

fn opens_block(code: &str) -> bool {
    code.rsplit([' ', '\t', ';', ')']).next().is_some_and(|word| OPENERS.contains(&word))
}

fn closes_block(code: &str) -> bool {
    code.split([' ', '\t', ';']).next().is_some_and(|word| CLOSERS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn true_stands_in_only_where_the_syntax_needs_a_command() {
        for (before, after) in [
            ("a\n  X\r\nb", "a\nb"),
            ("if a; then # why\n X\n\n X\n# so\nfi\n", "if a; then # why\ntrue\n\n# so\nfi\n"),
            ("if a; then\nX\nb\nfi\n", "if a; then\nb\nfi\n"),
            ("f(){\nX\n}\n", "f(){\ntrue\n}\n"),
            ("a &&\nX\nb\n", "a &&\ntrue\nb\n"),
        ] {
            let left = without(before.as_bytes(), |line| line == "X");
            assert_eq!(left, after.as_bytes(), "{before}");
        }
    }

    #[test]
    fn nothing_is_added_to_an_unfinished_command() {
        let add = |script: &str| with(script.as_bytes(), &["X".into()]).ok();
        assert_eq!([add("a \\\n"), add("a ||")], [None, None]);
        assert_eq!(add("# a \\").unwrap(), b"# a \\\nX\n");
    }
}
