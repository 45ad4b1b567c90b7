//! The edges of the bird's remarks on a session. `tests/cli/triggers.rs` has each remark itself.

use super::*;
use crate::sources::agents::SessionState;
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
fn of_two_files_edited_six_times_the_later_is_named() {
    assert_eq!(live(&edits(["a/b.rs", "c.rs"].repeat(6)), 0), ["same-file 6c.rs"]);
}

#[test]
fn source_files_are_counted_up_to_128() {
    let sources = |count| live(&edits((0..count).map(|n| format!("{n}.rs"))), 0);
    assert_eq!([sources(128), sources(129)], [vec!["no-tests 128"], vec![]]);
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
fn different_prompts_are_no_repeats() {
    let texts = ["twenty letters, just", "twenty letters, too."];
    assert_eq!(live(&texts.map(|text| prompt(NOW, "", text)), 0), [""; 0]);
}
