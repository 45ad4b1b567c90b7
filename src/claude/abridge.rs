//! Most of a transcript's bytes are the middles of long strings, which say nothing about the
//! person, and a JSON parser stops at every escape in them. This leaves them out beforehand.

use wide::u8x32;

/// The line is tested this many bytes at a time.
const STRIDE: usize = 32;
/// Longer than any name, id, timestamp or opening phrase that is read.
const HEAD_KEPT: usize = 48;
/// As in `\u00e9`.
const LONGEST_ESCAPE: usize = 6;

/// The line with the middles of its long strings left out; none if it has none.
pub fn abridged(line: &[u8]) -> Option<Vec<u8>> {
    let mut kept = Vec::new();
    let (mut kept_until, mut stretch_began) = (0, 0);
    while stretch_began < line.len() {
        let stretch_ends = stretch_began + length_without_an_end(&line[stretch_began..]);
        let mut seams = (stretch_began + HEAD_KEPT..stretch_ends).filter(|&at| is_a_seam(line, at));
        if let Some((from, to)) = seams.next().zip(seams.next_back()) {
            kept.reserve(line.len() - kept_until);
            kept.extend_from_slice(&line[kept_until..from]);
            kept_until = to;
        }
        stretch_began = stretch_ends + STRIDE;
    }
    (kept_until > 0).then(|| {
        kept.extend_from_slice(&line[kept_until..]);
        kept
    })
}

/// How far the bytes go, in whole strides and leaving out the first two, before a string may end.
fn length_without_an_end(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while rest.first_chunk().is_some_and(|window| !may_end_a_string(window)) {
        rest = &rest[STRIDE..];
    }
    bytes.len() - rest.len()
}

/// Takes a stride, after the two bytes that could escape its first. A quote is certain to be
/// escaped only when it follows a single backslash.
fn may_end_a_string(window: &[u8; 2 + STRIDE]) -> bool {
    let ([earlier @ .., _, _], [_, previous @ .., _], [_, _, bytes @ ..]) =
        (window, window, window);
    let are = |bytes: &[u8; STRIDE], byte| u8x32::from_array(*bytes).simd_eq(u8x32::splat(byte));
    (are(bytes, b'"') & (!are(previous, b'\\') | are(earlier, b'\\'))).any()
}

/// A cut here splits no escape and no character, and never leaves a text blank.
fn is_a_seam(line: &[u8], at: usize) -> bool {
    let continues_a_character = line[at] & 0b1100_0000 == 0b1000_0000;
    !continues_a_character
        && line[at - 1] != b' '
        && !line[at - LONGEST_ESCAPE..at].contains(&b'\\')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_long_string_keeps_little_more_than_its_head_and_a_short_one_all() {
        let code = "    let name = \"value\"; // é\n".repeat(1000);
        for line in [json!([code, code, 7]), json!({"last": code})] {
            assert!(abridged(line.to_string().as_bytes()).unwrap().len() < 500);
        }
        assert_eq!(
            abridged(json!(vec!["x".repeat(HEAD_KEPT - 2); 9]).to_string().as_bytes()),
            None
        );
    }

    #[test]
    fn a_text_that_is_padded_with_spaces_keeps_a_word() {
        let text = format!("{0}word{0}", " ".repeat(500));
        let line = json!(text).to_string().into_bytes();
        assert!(abridged(&line).unwrap_or(line).contains(&b'w'));
    }

    #[test]
    fn only_a_quote_after_a_single_backslash_cannot_end_a_string() {
        let may_end =
            |text: &str| may_end_a_string(format!("{text:x>34}").as_bytes().try_into().unwrap());
        assert_eq!(
            [r#"a""#, r#"\n""#, r#"\\""#, r#"\""#, "a"].map(may_end),
            [true, true, true, false, false]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn every_string_survives_with_its_beginning_and_is_never_left_blank(
            runs in prop::collection::vec(
                prop::collection::vec((r#"["\\\n\x01 aé漢🐦]|[a-z ]{1,12}"#, 1..40usize), 0..12),
                1..5,
            )
        ) {
            let text = |runs: &Vec<(String, usize)>| runs.iter().map(|it| it.0.repeat(it.1)).collect();
            let texts: Vec<String> = runs.iter().map(text).collect();
            let line = serde_json::to_vec(&texts).unwrap();
            let short: Vec<String> = serde_json::from_slice(&abridged(&line).unwrap_or(line)).unwrap();
            prop_assert_eq!(short.len(), texts.len());
            for (short, whole) in short.iter().zip(&texts) {
                let head = HEAD_KEPT / LONGEST_ESCAPE - 1;
                prop_assert!(short.chars().take(head).eq(whole.chars().take(head)));
                prop_assert_eq!(short.trim().is_empty(), whole.trim().is_empty());
            }
        }
    }
}
