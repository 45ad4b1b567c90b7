//! Just enough of the shell's grammar to find a command in a line without changing the rest.

/// A piece of a line, as written, and the separator that follows it.
pub type Piece<'a> = (&'a str, &'a str);

pub fn commands(line: &str) -> Vec<Piece<'_>> {
    split(line, &["&&", "||", ";", "\n"])
}

pub fn stages(command: &str) -> Vec<&str> {
    split(command, &["|"]).into_iter().map(|(stage, _)| stage.trim()).collect()
}

pub fn words(stage: &str) -> Vec<&str> {
    split(stage, &[" ", "\t"])
        .into_iter()
        .map(|(word, _)| word)
        .filter(|it| !it.is_empty())
        .collect()
}

/// A command without the words of an `if`, a loop or a `case` that lead up to it.
pub fn after_keywords(command: &str) -> &str {
    const KEYWORDS: [&str; 9] =
        ["if", "then", "elif", "else", "while", "until", "for", "do", "case"];
    let mut rest = command.trim_start();
    while let Some(keyword) = words(rest).first().filter(|word| KEYWORDS.contains(word)) {
        rest = rest[keyword.len()..].trim_start();
    }
    rest
}

/// A word without its quotes. Variables are not expanded.
pub fn unquote(word: &str) -> String {
    shlex::split(word).unwrap_or_default().join(" ")
}

/// Splits at the separators that are outside quotes, brackets and comments.
fn split<'a>(text: &'a str, separators: &[&'a str]) -> Vec<Piece<'a>> {
    let bytes = text.as_bytes();
    let (mut pieces, mut closers) = (Vec::new(), Vec::new());
    let (mut start, mut index) = (0, 0);
    while let Some(&byte) = bytes.get(index) {
        let separator = separators.iter().find(|it| bytes[index..].starts_with(it.as_bytes()));
        if let (Some(&separator), true) = (separator, closers.is_empty()) {
            pieces.push((&text[start..index], separator));
            index += separator.len();
            start = index;
            continue;
        }
        let previous = index.checked_sub(1).map_or(b' ', |it| bytes[it]);
        match (byte, closers.last()) {
            (_, Some(&closer)) if byte == closer => _ = closers.pop(),
            (_, Some(b'\'')) => {}
            (b'\\', _) => index += 1,
            (b'(', _) if previous == b'$' => closers.push(b')'),
            (_, Some(b'"')) => {}
            (b'\'' | b'"' | b'`', _) => closers.push(byte),
            (b'(', _) => closers.push(b')'),
            (b'{', _) => closers.push(b'}'),
            (b'#', _) if previous.is_ascii_whitespace() => {
                index += memchr::memchr(b'\n', &bytes[index..]).unwrap_or(bytes.len()) - 1;
            }
            _ => {}
        }
        index += 1;
    }
    pieces.push((&text[start..], ""));
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_line_is_its_commands_and_their_separators_whatever_is_left_open(line in r#"[a é;&|'"`$(){}#\\\n]{0,24}"#) {
            prop_assert_eq!(commands(&line).iter().flat_map(|&(text, after)| [text, after]).collect::<String>(), line);
        }

        #[test]
        fn nothing_inside_quotes_splits_a_word(text in "[ -~é\\n]{0,16}") {
            let word = shlex::try_quote(&text).unwrap();
            prop_assert_eq!((commands(&word).len(), words(&word).len()), (1, 1));
            prop_assert_eq!(unquote(&word), text.clone());
        }
    }
}
