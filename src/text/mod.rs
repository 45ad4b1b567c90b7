//! Small helpers for text, which every layer may use.

mod embedded;
mod parsing;
mod terminal;
mod wording;

pub use self::embedded::embedded_below;
pub use self::parsing::{
    first_word, meaningful_lines, means_off, means_on, numbered_lines, unquoted,
};
pub use self::terminal::{BRAILLE_DOTS, Size, cells, cut_to, escaped, is_disruptive};
pub use self::wording::{counted, nearest, suggestion};
