//! One line of the corpus: its alternatives, its slots, and whether it fits.

use crate::frame::Fit;
use crate::hash::{hash, shortened};
use crate::text::{cells, is_disruptive};

pub const SLOT_NAMES: [&str; 4] = ["file", "repo", "n", "time"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phrase<'a>(&'a str);

#[derive(Clone, Debug, Default)]
pub struct Slots {
    pub file: Option<String>,
    pub repo: Option<String>,
    pub n: Option<u64>,
    pub time: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Slot(&'a str),
    /// A brace without its partner.
    Unclosed,
}

impl<'a> Phrase<'a> {
    /// Drops a trailing `-- @handle`, which is credit.
    pub fn new(line: &'a str) -> Self {
        match line.rsplit_once("--") {
            Some((text, tail)) if is_handle(tail.trim()) => Self(text.trim()),
            _ => Self(line.trim()),
        }
    }

    /// Identifies the line in the shuffle state, wherever an edit of the corpus moves it.
    pub fn id(self) -> u32 {
        shortened(hash(&[self.0.as_bytes()]))
    }

    pub fn alternatives(self) -> impl Iterator<Item = &'a str> {
        self.0.split('|').map(str::trim)
    }

    /// Fills the first alternative that can be filled and fits.
    ///
    /// Returns `None` if there is none, since a line is never cut.
    pub fn render(self, slots: &Slots, fit: Fit) -> Option<String> {
        self.alternatives().filter_map(|text| slots.fill(text)).find(|line| fit.takes(line))
    }
}

impl Slots {
    /// Gives stand-ins, for showing a line outside any session.
    pub fn examples() -> Self {
        Self {
            file: Some("main.rs".into()),
            repo: Some("colliery".into()),
            n: Some(7),
            time: Some("23:40".into()),
        }
    }

    fn fill(&self, template: &str) -> Option<String> {
        pieces(template).try_fold(String::new(), |line, piece| match piece {
            Piece::Text(text) => Some(line + text),
            Piece::Slot(name) => Some(line + &self.value(name)?),
            Piece::Unclosed => None,
        })
    }

    fn value(&self, name: &str) -> Option<String> {
        let raw = match name {
            "file" => self.file.clone(),
            "repo" => self.repo.clone(),
            "n" => self.n.map(|n| n.to_string()),
            "time" => self.time.clone(),
            _ => None,
        };
        let clean = raw?.replace(is_disruptive, "");
        let clean = clean.trim();
        if cells(clean) == 0 { None } else { Some(clean.to_owned()) }
    }
}

fn is_handle(text: &str) -> bool {
    text.starts_with('@') && !text.contains(' ')
}

/// Splits a template into its text and its `{slots}`.
pub fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    template.split('{').enumerate().flat_map(|(index, part)| {
        let (slot, text) = match (index, part.split_once('}')) {
            (0, _) => (None, part),
            (_, Some((name, text))) => (Some(Piece::Slot(name)), text),
            (_, None) => (Some(Piece::Unclosed), part),
        };
        let rest = if text.contains('}') { Piece::Unclosed } else { Piece::Text(text) };
        slot.into_iter().chain([rest])
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ROOMY: Fit = Fit { cells: 60, ascii: false };

    fn with_file(line: &str, file: &str, fit: Fit) -> Option<String> {
        Phrase::new(line).render(&Slots { file: Some(file.into()), ..Slots::default() }, fit)
    }

    #[test]
    fn credit_is_not_shown_and_is_no_part_of_a_lines_identity() {
        assert_eq!(
            Phrase::new("hello -- there -- @someone").id(),
            Phrase::new("hello -- there").id()
        );
        assert_eq!(with_file("a -- @b c", "", ROOMY).unwrap(), "a -- @b c");
    }

    #[test]
    fn a_line_falls_back_when_it_cannot_be_filled_or_does_not_fit() {
        let line = "{n} of {file} | see {file} | it";
        assert_eq!(with_file(line, "漢.rs", Fit { cells: 9, ..ROOMY }).unwrap(), "see 漢.rs");
        assert_eq!(with_file(line, "漢.rs", Fit { cells: 8, ..ROOMY }).unwrap(), "it");
        assert_eq!(with_file(line, "漢.rs", Fit { ascii: true, ..ROOMY }).unwrap(), "it");
        assert_eq!(with_file(line, " \n\u{200b}", ROOMY).unwrap(), "it");
    }

    #[test]
    fn a_broken_line_is_passed_over() {
        for line in
            ["a {file", "a file}", "a {{file}}", "a {thing}", "|", "a\x1b[1m", "caf\u{fffd}"]
        {
            assert_eq!(with_file(line, "a.rs", ROOMY), None, "{line}");
        }
    }

    #[test]
    fn slot_text_is_cleaned_and_never_read_as_a_template() {
        let name = "a\x1b[2J\n\u{202e}{n}|b";
        assert_eq!(with_file("see {file}.", name, ROOMY).unwrap(), "see a[2J{n}|b.");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn whatever_is_rendered_is_one_clean_row_that_fits(
            line in r"(\{file\}|[{}|a \t漢]){0,8}", file in any::<String>(), room in 0..40usize
        ) {
            if let Some(row) = with_file(&line, &file, Fit { cells: room, ascii: false }) {
                prop_assert!(cells(&row) <= room && !row.contains(is_disruptive));
            }
        }
    }
}
