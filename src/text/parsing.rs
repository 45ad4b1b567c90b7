//! Text as people write it in a file or a variable: lines, words, quotes and switches.

/// Lists the lines that are not blank, trimmed and numbered, whichever line ending they have.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Lists the numbered lines that are not `#` comments.
pub fn meaningful_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text).filter(|(_, line)| !line.starts_with('#'))
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Drops one pair of matching quotes from around a value.
pub fn unquoted(text: &str) -> &str {
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(text)
}

/// Says whether the text is one of the ways to spell a switch that is off.
pub fn means_off(text: &str) -> bool {
    ["0", "false", "no", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn means_on(text: &str) -> bool {
    ["1", "true", "yes", "on"].iter().any(|word| text.eq_ignore_ascii_case(word))
}
