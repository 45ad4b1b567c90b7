//! Text as people type it, and on its way to a terminal.

use include_dir::{Dir, DirEntry};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A braille cell's bit for each of its dots, by row and column.
pub const BRAILLE_DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// Of a screen, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

pub fn cells(text: &str) -> usize {
    text.width()
}

/// As much of the text as fits in `room` cells.
pub fn cut_to(text: &str, room: usize) -> String {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= room
    };
    text.chars().take_while(fits).collect()
}

/// Whether a character could move the cursor, or reorder or break the row that it is drawn in.
pub fn is_disruptive(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// Spells out disruptive characters, so that a path or value in a message stays one line of text.
pub fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_disruptive(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The trimmed lines that are not blank, with their numbers, whichever line ending they have.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The same, less the `#` comments.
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

/// The ways to spell a switch that is off.
pub fn means_off(text: &str) -> bool {
    ["0", "false", "no", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn means_on(text: &str) -> bool {
    ["1", "true", "yes", "on"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The known word that is within a slip of the finger of this one, if any is.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 2)
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .filter(|&(distance, _)| distance <= 2)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A hint for a misspelt word, ready to follow a message; empty when nothing is close.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map(|it| format!(" (did you mean {it}?)")).unwrap_or_default()
}

/// The path and text of every file below a folder that is compiled in.
pub fn embedded_below(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(folder) => embedded_below(folder),
        DirEntry::File(file) => {
            file.path().to_str().zip(file.contents_utf8()).into_iter().collect()
        }
    };
    folder.entries().iter().flat_map(files).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_newlines_and_direction_marks_are_spelt_out() {
        assert_eq!(escaped("é\x1b[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn only_a_near_miss_earns_a_suggestion() {
        assert_eq!(suggestion("wiat", ["status", "wait"]), " (did you mean wait?)");
        assert_eq!(suggestion("banana", ["status", "wait"]), "");
    }
}
