//! When a session's entries set off the bird's remarks.

use super::*;
use crate::agents::SessionState;
use crate::time::Zone;

/// The triggers that are live `later` seconds after `NOW`, each with its figure and file.
fn live(entries: &[Value], later: UnixTime) -> Vec<String> {
    let numbered = entries.iter().zip(0..).map(|(it, n)| with(it.clone(), "uuid", n.to_string()));
    let file = file_of(lines(&numbered.collect::<Vec<_>>()));
    let mut state = SessionState::default();
    while state
        .advance(HookCall::of(&ClaudeCode, naming(file.path()), &Zone::utc(), NOW).unwrap())
        .is_some()
    {}
    let live = state.trigger_stats().unwrap().live(NOW + later).into_iter();
    live.map(|it| format!("{} {}{}", it.trigger.name(), it.n, it.file.unwrap_or_default()))
        .collect()
}

fn edits(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Value> {
    paths.into_iter().map(|path| edit(NOW, "", path.as_ref())).collect()
}

#[test]
fn the_sixth_edit_of_a_file_is_remarkable() {
    assert_eq!(live(&edits(["a/b.rs", "c/b.rs"].repeat(5)), 0), [""; 0]);
    assert_eq!(live(&edits(["a/b.rs", "c.rs"].repeat(6)), 0), ["same-file 6c.rs"]);
}

#[test]
fn the_fifth_source_file_is_remarkable_until_a_test_is_touched_or_the_count_is_lost() {
    let sources = |count, more: &[Value]| {
        live(&[&edits((0..count).map(|n| format!("{n}.rs"))), more].concat(), 0)
    };
    assert_eq!(sources(4, &edits(["0.rs", "a.md"])), [""; 0]);
    assert_eq!(sources(5, &[bash(NOW, "", "ls")]), ["no-tests 5"]);
    assert_eq!(sources(5, &[bash(NOW, "", "cargo test")]), [""; 0]);
    assert_eq!(sources(5, &edits(["tests/a.rs", "tests/b.rs"])), [""; 0]);
    assert_eq!(sources(4, &[with(edit(NOW, "", "/test/a.rs"), "cwd", "/test")]), ["no-tests 5"]);
    assert_eq!([sources(128, &[]), sources(129, &[])], [vec!["no-tests 128"], vec![]]);
}

#[test]
fn compactions_repeats_and_interruptions_are_counted_and_last_half_an_hour() {
    let round = [
        system(NOW, "", "compact_boundary"),
        prompt(NOW, "", "twenty letters, just"),
        prompt(NOW, "", "[Request interrupted by user]"),
    ];
    assert_eq!(live(&round, 0), ["compacted 1", "interrupted 1"]);
    let thrice = [&round[..]; 3].concat();
    assert_eq!(live(&thrice, 1800), ["compacted 3", "repeated-prompt 3", "interrupted 3"]);
    assert_eq!([live(&thrice, 1801), live(&thrice, -1)], [[""; 0]; 2]);
}

#[test]
fn short_prompts_slash_commands_and_different_prompts_are_no_repeats() {
    let after = |texts: [&str; 2]| live(&texts.map(|text| prompt(NOW, "", text)), 0);
    assert_eq!(after(["nineteen letters, a"; 2]), [""; 0]);
    assert_eq!(after(["<command-name>/cost</command-name>"; 2]), [""; 0]);
    assert_eq!(after(["twenty letters, just", "twenty letters, too."]), [""; 0]);
}
