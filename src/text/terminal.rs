//! Text on its way to a terminal: how wide it is, and how to make it safe to print.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A braille cell's bit for each of its dots, by row and column.
pub const BRAILLE_DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// The size of a screen, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

pub fn cells(text: &str) -> usize {
    text.width()
}

/// Gives as much of the text as fits in `room` cells.
pub fn cut_to(text: &str, room: usize) -> String {
    let mut kept = String::new();
    let mut used = 0;
    for character in text.chars() {
        used += character.width().unwrap_or(0);
        if used > room {
            break;
        }
        kept.push(character);
    }
    kept
}

/// Says whether a character could move the cursor, or reorder or break the row that it is drawn in.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_leaves_out_a_wide_character_that_does_not_fit() {
        assert_eq!(cut_to("a鳥b", 2), "a");
    }

    #[test]
    fn escapes_newlines_and_direction_marks_are_spelt_out() {
        assert_eq!(escaped("é\x1b[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
    }
}
