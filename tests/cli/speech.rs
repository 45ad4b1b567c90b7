//! When a hook speaks, and what a fault does to that.

use std::fs;

use crate::support::transcript::turn;
use crate::support::{FRESH_BIRD, Home, NINE};

/// One command in, with a corpus of one line, and a seed under which the next frame says it.
fn about_to_speak(line: impl AsRef<[u8]>) -> Home {
    let prepared = |seed: u32, line: &[u8]| {
        let mut home = Home::new();
        home.write(".canary/phrases/en/states/fresh.txt", line);
        home.unset("CANARY_QUIET").set("CANARY_SEED", seed).record();
        home
    };
    let seed = (0..100).find(|&seed| prepared(seed, b"hello").run(&["prompt"]).contains("hello"));
    prepared(seed.unwrap(), line.as_ref())
}

#[test]
fn after_a_first_refresh_a_hundred_more_roll_nothing_and_write_nothing() {
    let mut home = about_to_speak("hello");
    home.write("t", turn(NINE, "a"));
    assert!(home.refresh("t").ends_with("⌐ hello"));
    let before = home.fingerprint("");
    for second in 1..=100 {
        home.now = NINE + second;
        assert_eq!(home.set("CANARY_SEED", second).refresh("t").contains("⌐ hello"), second < 60);
    }
    assert_eq!(home.fingerprint(""), before);
}

#[test]
fn of_sixteen_prompts_at_once_exactly_one_speaks() {
    let home = about_to_speak("hello");
    let frames: Vec<String> = std::thread::scope(|scope| {
        let prompts: Vec<_> = (0..16).map(|_| scope.spawn(|| home.run(&["prompt"]))).collect();
        prompts.into_iter().map(|prompt| prompt.join().unwrap()).collect()
    });
    assert_eq!(frames.concat().matches("hello").count(), 1);
}

#[test]
fn a_look_a_hidden_frame_and_a_quiet_bird_use_up_no_moment() {
    let mut home = about_to_speak("hello");
    assert!(!home.run(&["status"]).contains("hello"));
    assert_eq!(home.set("CANARY_MIN_SCORE", 50).run(&["prompt"]), "");
    assert_eq!(home.unset("CANARY_MIN_SCORE").set("CANARY_QUIET", 1).run(&["prompt"]), FRESH_BIRD);
    assert_eq!(home.unset("CANARY_QUIET").run(&["prompt"]), " ▗███▖\n▐ O ▌>  ⌐ hello\n");
}

#[test]
fn a_line_that_does_not_fit_is_passed_over_for_one_that_does_or_for_the_note() {
    let mut home = about_to_speak("a line that is much too long\nhi there\ncafé");
    assert!(home.set("COLUMNS", 18).set("CANARY_ASCII", 1).run(&["statusline"]).ends_with("*"));
    let mut home = about_to_speak("a line that is much too long\nhi there\ncafé");
    assert!(
        home.set("COLUMNS", 22).set("CANARY_ASCII", 1).run(&["statusline"]).ends_with("- hi there")
    );
    assert!(home.set("COLUMNS", 17).run(&["prompt"]).ends_with("*\n"));
    assert!(home.set("COLUMNS", 18).run(&["prompt"]).ends_with("- hi there\n"));
}

#[test]
fn a_phrase_file_may_come_from_any_editor() {
    let text = "\u{feff}# mine\r\n\r\n  hello -- @me \r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert!(about_to_speak(bytes).run(&["prompt"]).ends_with("⌐ hello\n"));
    }
}

#[test]
fn an_empty_damaged_or_missing_corpus_is_a_silent_bird() {
    let too_long = "hello\n".repeat(2 << 20);
    for text in
        [&b""[..], b"\xffa\0\x1b[2J", b"a {hole}", b"{file} is unknown here", too_long.as_bytes()]
    {
        assert_eq!(about_to_speak(text).run(&["prompt"]), FRESH_BIRD);
    }
    assert_eq!(
        about_to_speak("hello").set("CANARY_PHRASE_DIR", "gone").run(&["prompt"]),
        FRESH_BIRD
    );
}

#[test]
fn damaged_bags_cost_one_silent_moment() {
    let home = about_to_speak("hello");
    home.write(".canary/local/bags", "{\"dealt\":");
    assert_eq!(home.run(&["prompt"]), FRESH_BIRD);
    home.write(".canary/local/moment", "damaged too");
    assert!(home.run(&["prompt"]).contains("hello"));
}

#[test]
fn a_bird_that_cannot_write_down_what_it_said_says_nothing() {
    for draft in ["moment.draft", "bags.draft"] {
        let home = about_to_speak("hello");
        fs::create_dir_all(home.path(".canary/local").join(draft)).unwrap();
        assert_eq!(home.run(&["prompt"]), FRESH_BIRD);
    }
}

#[test]
fn the_shipped_corpus_speaks_when_nothing_replaces_it() {
    let home = about_to_speak("hello");
    fs::remove_dir_all(home.path(".canary/phrases")).unwrap();
    assert!(home.run(&["prompt"]).contains('⌐'));
}
