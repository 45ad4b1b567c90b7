//! Guesses what is source, what is a test, and what runs one. In doubt it says "a test": the only
//! cost of that mistake is a remark not made.

use std::path::Path;

const SOURCE_EXTENSIONS: &str = "c cc clj cpp cs cxx dart erl ex exs go h hpp hs java jl js jsx kt \
    lua m mjs ml nim php pl py r rb rs scala sh svelte swift ts tsx vue zig";
const TEST_WORDS: &[&str] = &["test", "tests", "spec", "specs", "conftest", "e2e"];
const RUNNERS: &[&str] = &[
    "bats",
    "check",
    "ctest",
    "cypress",
    "jest",
    "mocha",
    "nextest",
    "nox",
    "phpunit",
    "playwright",
    "prove",
    "pytest",
    "rspec",
    "tox",
    "unittest",
    "verify",
    "vitest",
];
/// These mention tests without running any.
const NEVER_RUN_TESTS: &[&str] = &[
    "[", "cat", "cd", "echo", "find", "git", "grep", "head", "ls", "mkdir", "rg", "sed", "tail",
    "test", "wc",
];

pub fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// Guesses whether a file is a test. The path is from the project's root, since
/// the folders above it say nothing.
pub fn is_test(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    mentions(&path.to_string_lossy(), TEST_WORDS)
        || ["Test", "Tests", "Spec"].iter().any(|suffix| stem.ends_with(suffix))
}

pub fn runs_test(command_line: &str) -> bool {
    command_line.split(['\n', ';', '&', '|']).any(|command| {
        let program = command.split_whitespace().next().unwrap_or_default();
        let is_type_check = command.contains("cargo check");
        !NEVER_RUN_TESTS.contains(&program)
            && (mentions(command, TEST_WORDS) || mentions(command, RUNNERS) && !is_type_check)
    })
}

fn mentions(text: &str, words: &[&str]) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric())
        .any(|word| words.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_folder_or_by_name() {
        let tests =
            ["tests/cli.rs", "a_test.go", "test_a.py", "a.spec.ts", "__tests__/a.js", "ATest.java"];
        assert!(tests.iter().all(|path| is_test(Path::new(path))));
        let others = ["src/latest.rs", "contest.py", "inspect.go"];
        assert!(!others.iter().any(|path| is_test(Path::new(path))));
        assert_eq!(
            ["a.RS", "a.md", "Makefile"].map(|path| is_source(Path::new(path))),
            [true, false, false]
        );
    }

    #[test]
    fn a_test_run_is_told_from_a_mention_of_one() {
        for command in
            ["cargo test", "cd x && pytest -q", "npm run test:unit", "./run_tests.sh", "make check"]
        {
            assert!(runs_test(command), "{command}");
        }
        for command in
            ["ls tests", "test -f a && cargo check", "git commit -m 'add test'", "npm i a@latest"]
        {
            assert!(!runs_test(command), "{command}");
        }
    }
}
