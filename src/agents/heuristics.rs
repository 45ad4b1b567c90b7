//! Guesses what a prompt or a command is for. None of its text is kept.

use crate::shells::grammar::{Command, commands};

const POINTERS: &str = "it that this those these them ça cela ceci questo quello questa quella";
/// Words that can stand beside one of `POINTERS` without saying what is meant.
const AROUND_A_POINTER: &str = "fix change undo redo revert remove delete move rename check retry \
    just now please no not one again also too corrige répare annule enlève pas sistema correggi togli non";
const MAX_WORDS: usize = 4;
const MAX_BYTES: usize = 40;

/// Returns whether the prompt points at something without naming it, as "fix it" or "not that one" does.
pub fn only_points(prompt: &str) -> bool {
    if prompt.len() > MAX_BYTES {
        return false;
    }
    let prompt = prompt.to_lowercase();
    let words: Vec<&str> =
        prompt.split_whitespace().map(|word| word.trim_matches(['.', ',', '!', '?'])).collect();
    words.len() <= MAX_WORDS
        && words.iter().any(|word| is_in(POINTERS, word))
        && words.iter().all(|word| is_in(POINTERS, word) || is_in(AROUND_A_POINTER, word))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Returns whether the command's success would mean that it had opened a pull request.
pub fn opens_pull_request(command: &str) -> bool {
    const OPENS_NONE: [&str; 5] = ["--help", "-h", "--dry-run", "--web", "-w"];
    if !command.contains("r create") || command.contains("||") || command.trim_end().ends_with('&')
    {
        return false;
    }
    commands(command).last().map(Command::call).is_some_and(|call| {
        matches!(call[..], ["gh", "pr", "create", ..] | ["glab", "mr", "create", ..])
            && !call.iter().any(|word| OPENS_NONE.contains(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_that_names_anything_does_not_only_point() {
        assert!(["fix it", "That.", "no, not that one", "corrige ça"].into_iter().all(only_points));
        let nearly = [
            "fix the test",
            "fix",
            "got it",
            "fix it.rs",
            "",
            "no no no not that",
            &"it ".repeat(20),
        ];
        assert_eq!(nearly.into_iter().find(|it| only_points(it)), None);
    }

    #[test]
    fn only_a_command_that_fails_with_it_opens_a_pull_request() {
        let body = "git push && gh pr create --body \"$(cat <<'EOF'\nit's a | b\nEOF\n)\"";
        assert!([body, "git push\nglab mr create --fill 2>&1"].into_iter().all(opens_pull_request));
        let nearly = [
            "gh pr view",
            "echo gh pr create",
            "gh pr create --dry-run",
            "gh pr create -f||true",
            "gh pr create -f | tail",
            "gh pr create -f &",
            "gh pr create -f; ls",
            "git commit -m 'gh pr create'",
        ];
        assert_eq!(nearly.into_iter().find(|it| opens_pull_request(it)), None);
    }
}
