//! The rules of the corpus that a program can check.

use std::collections::HashMap;

use unicode_properties::{EmojiStatus, UnicodeEmoji};

use super::Corpus;
use super::corpus::{ENGLISH, locate};
use super::language::Language;
use super::phrase::{Piece, SLOT_NAMES, pieces};
use super::pool::Pool;
use crate::fatigue::Band;
use crate::hash::hash;
use crate::text::{cells, is_disruptive};

const MAX_CELLS: usize = 60;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub path: String,
    pub line: usize,
    pub message: String,
}

impl Finding {
    fn new(path: &str, line: usize, message: &str) -> Self {
        Self { path: path.into(), line, message: message.into() }
    }
}

/// Checks a corpus, and returns the findings in order of path and line.
pub fn lint(corpus: &Corpus) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut twins: HashMap<&str, Twins> = HashMap::new();
    for (key, file) in corpus.files() {
        let Some((language, pool)) = locate(key) else {
            let message = "nothing draws from this file; check its name and folder";
            findings.push(Finding::new(&file.path, 1, message));
            continue;
        };
        let count = file.phrases().count();
        if pool == Pool::State(Band::Dead) && count != 1 {
            let message = format!("the last words are exactly one line, not {count}");
            findings.push(Finding::new(&file.path, 1, &message));
        } else if language == ENGLISH && corpus.phrases(pool, ENGLISH).is_empty() {
            findings.push(Finding::new(&file.path, 1, "this English pool is empty"));
        }
        for (line, phrase) in file.phrases() {
            for text in phrase.alternatives() {
                for message in faults(text, pool, Language::of(language)) {
                    findings.push(Finding::new(&file.path, line, &message));
                }
                let twins = twins.entry(language).or_default();
                if let Some(message) = twins.check(text, &file.path, line) {
                    findings.push(Finding::new(&file.path, line, &message));
                }
            }
        }
    }
    for path in Pool::required().map(|pool| format!("{ENGLISH}/{}.txt", pool.name())) {
        if corpus.files().all(|(key, _)| key != path) {
            let message = "this English pool is empty: the file is missing";
            findings.push(Finding::new(&path, 1, message));
        }
    }
    findings.sort_unstable();
    findings.dedup();
    findings
}

fn faults(text: &str, pool: Pool, language: &Language) -> Vec<String> {
    let spaced = format!(" {} ", words(text).join(" "));
    let is_lore = pool.name().starts_with("lore/");
    let first_letter = text.chars().find(|c| c.is_alphanumeric());
    let checks = [
        (text.is_empty(), "nothing to say on one side of a `|`, or before the credit"),
        (first_letter.is_some_and(char::is_uppercase), "a leading capital"),
        (text.contains(['!', '！', '¡']), "an exclamation mark"),
        (text.contains(is_emoji), "an emoji"),
        (
            is_lore && first_said(&spaced, language.second_person).is_some(),
            "`you` in lore, which is about the bird",
        ),
        (text.contains(is_disruptive), "a control character"),
        (text.contains(is_right_to_left), "right-to-left text, which would turn the row around"),
        (text.contains(char::REPLACEMENT_CHARACTER), "unreadable bytes; save the file as UTF-8"),
    ];
    let mut faults: Vec<String> =
        checks.into_iter().filter(|(fails, _)| *fails).map(|(_, fault)| fault.into()).collect();
    if cells(text) > MAX_CELLS {
        faults.push(format!("{} cells wide, and the limit is {MAX_CELLS}", cells(text)));
    }
    if let Some(words) = first_said(&spaced, language.advice) {
        faults.push(format!("advice: `{words}`"));
    }
    if let Some(mark) = unspaced_mark(text, language) {
        faults.push(format!("no space beside `{mark}`"));
    }
    if let Some(fault) = pieces(text).find_map(slot_fault) {
        faults.push(fault);
    }
    faults
}

/// Finds the first of the expressions in `spaced`, which is words with a space on either side.
fn first_said<'a>(spaced: &str, expressions: &[&'a str]) -> Option<&'a str> {
    expressions.iter().copied().find(|words| spaced.contains(&format!(" {words} ")))
}

fn slot_fault(piece: Piece) -> Option<String> {
    match piece {
        Piece::Slot(name) if !SLOT_NAMES.contains(&name) => {
            Some(format!("unknown slot {{{name}}}; the slots are {}", SLOT_NAMES.join(", ")))
        }
        Piece::Unclosed => Some("an unclosed slot".into()),
        _ => None,
    }
}

/// Finds a mark that lacks the space that the language puts beside it. The colon in a time needs
/// none.
fn unspaced_mark(text: &str, language: &Language) -> Option<char> {
    let mut pairs = text.chars().zip(text.chars().skip(1));
    pairs.find_map(|pair| match pair {
        ('0'..='9', ':') => None,
        ('«', next) if language.spaced_marks.contains(&'»') && !next.is_whitespace() => Some('«'),
        (last, mark) if language.spaced_marks.contains(&mark) && !last.is_whitespace() => {
            Some(mark)
        }
        _ => None,
    })
}

/// Matches the right-to-left mark, and the blocks that Unicode keeps for scripts that run that way.
fn is_right_to_left(character: char) -> bool {
    matches!(
        u32::from(character),
        0x200f | 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefe | 0x10800..=0x10fff | 0x1e800..=0x1efff
    )
}

/// Matches emoji and their parts. ASCII is left out, since digits, `#` and `*` have the emoji
/// property too, for the sake of keycaps.
fn is_emoji(character: char) -> bool {
    let is_component = character.emoji_status() == EmojiStatus::NonEmojiButEmojiComponent;
    !character.is_ascii() && (character.is_emoji_char() || is_component)
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Finds lines that are equal, or a word or a letter apart. Each line is filed under itself with
/// each word and letter left out in turn, so no two lines need ever be compared.
#[derive(Default)]
struct Twins<'a> {
    exact: HashMap<u64, (&'a str, usize)>,
    near: HashMap<u64, (&'a str, usize)>,
}

impl<'a> Twins<'a> {
    /// In shorter lines, one word or letter is the whole difference.
    const MIN_WORDS: usize = 5;
    const MIN_LETTERS: usize = 16;

    /// Files a line, and returns a message if it has a twin among the earlier ones.
    fn check(&mut self, text: &str, path: &'a str, line: usize) -> Option<String> {
        let mut words = words(text);
        let letters: Vec<String> = words.concat().chars().map(String::from).collect();
        if !(1..=2 * MAX_CELLS).contains(&letters.len()) {
            return None;
        }
        let here = (path, line);
        let (path, line) = *self.exact.entry(key(&letters, None)).or_insert(here);
        if (path, line) != here {
            return Some(format!("a duplicate of {path}:{line}"));
        }
        words.sort_unstable();
        let keys = variants(&words, Self::MIN_WORDS).chain(variants(&letters, Self::MIN_LETTERS));
        let earlier: Vec<_> = keys.map(|key| *self.near.entry(key).or_insert(here)).collect();
        let (path, line) = earlier.into_iter().find(|&place| place != here)?;
        Some(format!("a near duplicate of {path}:{line}"))
    }
}

/// Lists the keys of the parts with each one left out, if there are enough, and then of them all.
fn variants(parts: &[String], min_parts: usize) -> impl Iterator<Item = u64> {
    let droppable = if parts.len() >= min_parts { parts.len() } else { 0 };
    (0..droppable).map(|index| key(parts, Some(index))).chain([key(parts, None)])
}

fn key(parts: &[String], left_out: Option<usize>) -> u64 {
    let kept = parts.iter().enumerate().filter(|&(index, _)| Some(index) != left_out);
    hash(&kept.map(|(_, part)| part.as_bytes()).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The findings once one file is added to, or replaced in, a clean corpus.
    fn findings(path: &str, text: &str) -> Vec<String> {
        let mut corpus = Corpus::default();
        for (index, pool) in Pool::required().enumerate() {
            corpus.insert(&format!("en/{}.txt", pool.name()), format!("line {index}"));
        }
        corpus.insert("mine/a.txt", "the perch is further down than it was.");
        corpus.insert(path, text.to_owned());
        lint(&corpus).iter().map(|it| format!("{}:{}: {}", it.path, it.line, it.message)).collect()
    }

    #[test]
    fn each_rule_for_a_line_has_a_failing_example() {
        for (line, message) in [
            (&*"ab ".repeat(21), "62 cells wide, and the limit is 60"),
            (&"漢".repeat(31), "62 cells wide, and the limit is 60"),
            ("\"Élan,\" i said.", "a leading capital"),
            ("{n} fine | Not fine", "a leading capital"),
            ("tweet!", "an exclamation mark"),
            ("tweet 🐤", "an emoji"),
            ("one should rest.", "advice: `should`"),
            ("it MUST stop.", "advice: `must`"),
            ("you need air.", "advice: `you need`"),
            ("go, take a  break.", "advice: `take a break`"),
            ("remember to blink.", "advice: `remember to`"),
            ("try to blink.", "advice: `try to`"),
            ("שלום", "right-to-left text, which would turn the row around"),
            ("a\u{202e}b", "a control character"),
            ("a\x1b[1mb", "a control character"),
            ("caf\u{fffd}", "unreadable bytes; save the file as UTF-8"),
            ("{files}", "unknown slot {files}; the slots are file, repo, n, time"),
            ("see {file", "an unclosed slot"),
            ("fine |", "nothing to say on one side of a `|`, or before the credit"),
            ("the perch is further down, than it was -- @me", "a duplicate of mine/a.txt:1"),
            ("the cage is further down than it was.", "a near duplicate of mine/a.txt:1"),
            ("the perch is much further down than it was.", "a near duplicate of mine/a.txt:1"),
        ] {
            let found = findings("mine/b.txt", &format!("# a comment!\r\n\r\n{line}\r\n"));
            assert_eq!(found, [format!("mine/b.txt:3: {message}")], "{line}");
        }
    }

    #[test]
    fn each_rule_for_a_file_has_a_failing_example() {
        const UNUSED: &str = "nothing draws from this file; check its name and folder";
        for (path, text, message) in [
            ("en/lore/job.txt", "i like your hat.", "`you` in lore, which is about the bird"),
            ("en/states/sleepy.txt", "hm.", UNUSED),
            ("en/states/dead+rising.txt", "hm.", UNUSED),
            ("en/time/late.md", "hm.", UNUSED),
            ("en/time/late.txt", "# later", "this English pool is empty"),
            ("en/states/dead.txt", "", "the last words are exactly one line, not 0"),
            ("de/states/dead.txt", "ach.\nweh.", "the last words are exactly one line, not 2"),
        ] {
            assert_eq!(findings(path, text), [format!("{path}:1: {message}")]);
        }
        let mut corpus = Corpus::default();
        corpus.insert("en/time/late.txt", "late.");
        assert_eq!(lint(&corpus).len(), Pool::required().count() - 1);
    }

    #[test]
    fn each_language_has_its_own_words_and_spacing() {
        const YOU: &str = "`you` in lore, which is about the bird";
        for (language, line, message) in [
            ("it", "dovresti dormire.", "advice: `dovresti`"),
            ("it", "mi piace il tuo cappello.", YOU),
            ("fr", "n'oubliez pas l'eau.", "advice: `n oubliez pas`"),
            ("fr_CA", "j'aime ton chapeau.", YOU),
            ("fr", "un chapeau: le mien.", "no space beside `:`"),
            ("fr", "«chapeau ».", "no space beside `«`"),
        ] {
            let path = format!("{language}/lore/job.txt");
            assert_eq!(findings(&path, line)[0], format!("{path}:1: {message}"));
        }
        assert_eq!(
            findings("fr/lore/job.txt", "04:04\u{a0}: « un must »\u{202f}?\nline 1"),
            [""; 0]
        );
        assert_eq!(findings("en/lore/job.txt", "a ton of «coal»: ta."), [""; 0]);
    }

    #[test]
    fn a_line_that_is_too_wide_may_be_a_duplicate_too() {
        let found = findings("mine/b.txt", &format!("{0}\n{0}", "x".repeat(70)));
        assert_eq!(found.last().unwrap(), "mine/b.txt:2: a duplicate of mine/b.txt:1");
    }

    #[test]
    fn near_misses_pass() {
        let text =
            format!("mustard on my shoulder, ♪ #1.\n{}\nyou -- @Some_One!\n...", "x".repeat(60));
        assert_eq!(findings("EN/States/Tired+Rising.TXT", &text), [""; 0]);
        assert_eq!(findings("de/time/late.txt", ""), [""; 0]);
    }
}
