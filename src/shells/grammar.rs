//! Parses enough of the shell's grammar to tell what a script runs from what it only mentions.

use std::mem::take;

const KEYWORDS: [&str; 12] =
    ["if", "then", "elif", "else", "while", "until", "do", "!", "{", "and", "or", "time"];
/// Each operator comes before any shorter one that it starts with.
const REDIRECTIONS: [&str; 9] = ["<<<", "<<-", "<<", "<&", "<", ">>", ">&", ">|", ">"];
/// Substitutions nested deeper than this are taken as text.
const MAX_DEPTH: usize = 32;

/// A simple command, without its redirections.
#[derive(Default)]
pub struct Command {
    pub words: Vec<Word>,
    pub input: Input,
}

pub struct Word {
    /// The word without its quotes. Variables and substitutions are left as they were written.
    pub text: String,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Input {
    #[default]
    Inherited,
    /// The input comes from the command before it.
    Piped,
    Redirected,
}

impl Command {
    /// Returns the program and its arguments, without the keywords and assignments before them.
    pub fn call(&self) -> Vec<&str> {
        let words = self.words.iter().map(|word| word.text.as_str());
        words.skip_while(|word| KEYWORDS.contains(word) || is_assignment(word)).collect()
    }
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| is_variable_name(name))
}

fn is_variable_name(name: &str) -> bool {
    name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
}

pub fn file_name(word: &str) -> &str {
    word.rsplit_once('/').map_or(word, |(_, name)| name)
}

/// Lists every command, in the order in which they start: a substitution comes before its command.
pub fn commands(script: &str) -> Vec<Command> {
    let mut reader = Reader { script, at: 0, depth: 0, commands: vec![], documents: vec![] };
    reader.list(None);
    reader.commands
}

struct Reader<'a> {
    script: &'a str,
    at: usize,
    depth: usize,
    commands: Vec<Command>,
    /// The here-documents that start on the next line.
    documents: Vec<HereDocument>,
}

struct HereDocument {
    end: String,
    is_literal: bool,
}

impl Reader<'_> {
    /// Reads commands up to `closer`, which ends a substitution, or else to the end of the script.
    fn list(&mut self, closer: Option<char>) {
        let mut command = Command::default();
        let mut brackets = 0;
        while let Some(next) = self.peek() {
            if Some(next) == closer && (next == '`' || brackets == 0) {
                self.next();
                break;
            }
            if self.eat_any(&[" ", "\t", "\r", "\\\n"]).is_some() {
                continue;
            }
            match next {
                '#' => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                '<' | '>' => self.redirection(&mut command, closer),
                '(' => {
                    brackets += 1;
                    self.separator(&mut command);
                }
                ')' => {
                    brackets -= 1;
                    self.separator(&mut command);
                }
                ';' | '&' | '|' | '\n' => self.separator(&mut command),
                _ => command.words.push(self.word(closer)),
            }
        }
        self.finish(&mut command);
    }

    fn separator(&mut self, command: &mut Command) {
        self.finish(command);
        if self.eat("||") {
            return;
        }
        match self.next() {
            Some('|') => command.input = Input::Piped,
            Some('\n') => {
                for document in take(&mut self.documents) {
                    self.here_document(&document);
                }
            }
            _ => {}
        }
    }

    fn finish(&mut self, command: &mut Command) {
        if !command.words.is_empty() {
            self.commands.push(take(command));
        }
    }

    fn redirection(&mut self, command: &mut Command, closer: Option<char>) {
        // The 2 of `2>` belongs to the redirection, and is no argument.
        command.words.pop_if(|word| word.start + 1 == self.at);
        let operator = self.eat_any(&REDIRECTIONS).expect("a redirection starts with < or >");
        while self.eat(" ") {}
        let target = self.word(closer);
        if operator.starts_with('<') {
            command.input = Input::Redirected;
        }
        if matches!(operator, "<<" | "<<-") {
            let is_literal = self.script[target.start..self.at] != target.text;
            self.documents.push(HereDocument { end: target.text, is_literal });
        }
    }

    fn here_document(&mut self, document: &HereDocument) {
        while let Some(line) = self.rest().split_inclusive('\n').next() {
            if line.trim() == document.end {
                self.at += line.len();
                break;
            }
            if document.is_literal {
                self.at += line.len();
            } else {
                self.expanded_until('\n');
            }
        }
    }

    fn word(&mut self, closer: Option<char>) -> Word {
        let start = self.at;
        let mut text = String::new();
        while self
            .peek()
            .is_some_and(|next| !" \t\r\n;&|()<>".contains(next) && Some(next) != closer)
        {
            if let Some(substitution) = self.substitution() {
                text += &substitution;
            } else if self.eat("$'") {
                text += &self.literal(true);
            } else if self.eat("'") {
                text += &self.literal(false);
            } else if self.eat("\"") {
                text += &self.expanded_until('"');
            } else {
                self.eat("\\");
                self.copy_next(&mut text);
            }
        }
        Word { text, start }
    }

    /// Reads the rest of `'…'`, or of `$'…'`, in which a backslash escapes.
    fn literal(&mut self, has_escapes: bool) -> String {
        let mut text = String::new();
        while self.peek().is_some_and(|next| next != '\'') {
            if has_escapes {
                self.eat("\\");
            }
            self.copy_next(&mut text);
        }
        self.next();
        text
    }

    /// Reads up to `end` as between double quotes, where substitutions still run.
    fn expanded_until(&mut self, end: char) -> String {
        let mut text = String::new();
        while self.peek().is_some_and(|next| next != end) {
            if let Some(substitution) = self.substitution() {
                text += &substitution;
                continue;
            }
            if ["\\\"", "\\\\", "\\$", "\\`"].iter().any(|escape| self.rest().starts_with(escape)) {
                self.next();
            }
            self.copy_next(&mut text);
        }
        self.next();
        text
    }

    /// Reads the commands of a substitution, and returns its text. Returns `None` if none is next.
    fn substitution(&mut self) -> Option<String> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let start = self.at;
        let opener = self.eat_any(&["$(", "`"])?;
        let closer = if opener == "`" { '`' } else { ')' };
        self.depth += 1;
        self.list(Some(closer));
        self.depth -= 1;
        Some(self.script[start..self.at].into())
    }

    fn rest(&self) -> &str {
        &self.script[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn copy_next(&mut self, text: &mut String) {
        if let Some(next) = self.next() {
            text.push(next);
        }
    }

    /// Steps over `text` if it comes next, and returns whether it did.
    fn eat(&mut self, text: &str) -> bool {
        if !self.rest().starts_with(text) {
            return false;
        }
        self.at += text.len();
        true
    }

    /// Steps over the first of `choices` that comes next, and returns it.
    fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let choice = choices.iter().find(|choice| self.rest().starts_with(**choice))?;
        self.at += choice.len();
        Some(choice)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn calls(script: &str) -> String {
        commands(script).iter().map(|it| it.call().join(",")).collect::<Vec<_>>().join(" / ")
    }

    #[test]
    fn commands_are_told_from_text() {
        for (script, expected) in [
            ("A=1 a 'b; c' && d\\ e || f # g; h", "a,b; c / d e / f"),
            ("if a; then (b | c) 2>&1 >out; fi", "a /  / b / c / fi"),
            ("a \"$(b \")\") \\\" \\n\" `c`", "b,) / c / a,$(b \")\") \" \\n,`c`"),
            ("a $'it\\'s; b' \\\n c\r\nd", "a,it's; b,c / d"),
            ("a <<END; b\nc\n$(d)\nEND\ne <<-'X'\n$(f)\n\tX\ng", "a / b / d / e / g"),
        ] {
            assert_eq!(calls(script), expected, "{script}");
        }
    }

    #[test]
    fn each_command_knows_where_its_input_comes_from() {
        let inputs: Vec<_> = commands("a |\n b || c <<< d").iter().map(|it| it.input).collect();
        assert_eq!(inputs, [Input::Inherited, Input::Piped, Input::Redirected]);
    }

    #[test]
    fn nesting_cannot_exhaust_the_stack() {
        assert_eq!(commands(&"$(".repeat(100_000)).len(), 100_000);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn reading_ends_whatever_is_left_open(script in r#"[a é;&|'"`$()<>#\\\n]{0,24}"#) {
            let mut words = commands(&script).into_iter().flat_map(|it| it.words);
            prop_assert!(words.all(|word| word.start < script.len()));
        }

        #[test]
        fn nothing_inside_quotes_splits_a_word(text in "[ -~é\\n]{0,16}") {
            let script = format!("a {}", shlex::try_quote(&text).unwrap());
            prop_assert_eq!(calls(&script), format!("a,{text}"));
        }
    }
}
