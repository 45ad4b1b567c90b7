//! Which entries of a transcript count, and that none counts twice.

use proptest::prelude::*;

use super::*;
use crate::agents::Inspection;
use crate::agents::seen::{Seen, SeenBefore};
use crate::time::HOUR;

fn inspect(text: impl AsRef<[u8]>) -> Inspection {
    Inspection::of(TRANSCRIPTS, file_of(text).path(), None).unwrap()
}

fn counts(found: &Inspection) -> [u64; 5] {
    [found.turns, found.errors, found.reps, found.interruptions, found.compactions]
}

fn one_of_everything() -> [Value; 7] {
    [
        prompt(NOW, "a", "go"),
        bash(NOW, "b", "make"),
        result(NOW, "c", "Exit code 2", true),
        bash(NOW, "d", "make"),
        prompt(NOW, "e", "[Request interrupted by user]"),
        system(NOW, "f", "compact_boundary"),
        system(NOW, "g", "turn_duration"),
    ]
}

#[test]
fn an_entry_counts_once_however_often_it_is_repeated_and_never_in_a_sidechain() {
    let text = lines(&one_of_everything());
    let found = inspect(text.repeat(2));
    assert_eq!((counts(&found), found.lines, found.answers), ([1; 5], 14, 4));
    let aside = one_of_everything().map(|entry| with(entry, "isSidechain", true));
    assert_eq!(counts(&inspect(lines(&aside))), [0; 5]);
}

#[test]
fn entries_without_a_uuid_are_told_apart_by_their_place() {
    assert_eq!(inspect(lines(&[with(prompt(NOW, "", "go"), "uuid", ())]).repeat(2)).turns, 2);
}

#[test]
fn only_junk_and_misshapen_entries_of_a_known_type_are_skipped() {
    let readable = "\n \r\n{\"type\":\"mode\",\"message\":7}\n";
    assert_eq!(inspect(readable).skipped_lines, 0);
    assert_eq!(inspect("[]\n{\"type\":\"user\",\"message\":7}\n{\"type\"\n").skipped_lines, 3);
    assert_eq!(inspect(lines(&[entry(NOW, "a", "user", json!(7))])).skipped_lines, 1);
    let undated = inspect(lines(&[with(answer(NOW, "a"), "timestamp", "today")]));
    assert_eq!((undated.answers, undated.undated_answers), (0, 1));
}

#[test]
fn a_rep_is_the_same_command_again_with_no_edit_between() {
    let reps = |between: Value| {
        inspect(lines(&[bash(NOW, "a", "make"), between, bash(NOW, "c", "make")])).reps
    };
    assert_eq!(reps(call(NOW, "b", "Read", json!({"file_path": "a.rs"}))), 1);
    assert_eq!([reps(edit(NOW, "b", "a.rs")), reps(bash(NOW, "b", "ls"))], [0, 0]);
}

#[test]
fn long_commands_and_refusals_are_read_to_their_last_word() {
    let middle = |word: &str| format!("{0} {word} {0}", "padding ".repeat(100));
    let commands = [("a", "one"), ("b", "two"), ("c", "two")];
    assert_eq!(inspect(lines(&commands.map(|it| bash(NOW, it.0, &middle(it.1))))).reps, 1);
    let refusal = format!("The user doesn't want to {}", middle("the user said:"));
    assert_eq!(inspect(lines(&[result(NOW, "a", &refusal, true)])).turns, 1);
}

/// What a later refresh makes of an unknown entry, after one for each time.
fn sighting_after(times: impl IntoIterator<Item = UnixTime>, time: UnixTime) -> SeenBefore {
    let mut seen = Seen::default();
    times.into_iter().zip(1..).for_each(|(time, id)| _ = seen.check(time, id));
    seen.recall(NOW + 100);
    seen.check(time, 0)
}

#[test]
fn an_entry_is_unsure_only_if_it_is_no_later_than_one_that_has_been_forgotten() {
    assert_eq!(sighting_after(NOW..NOW + 64, NOW), SeenBefore::First);
    assert_eq!(sighting_after(NOW..NOW + 65, NOW), SeenBefore::Unsure);
    assert_eq!(sighting_after(NOW..NOW + 65, NOW + 1), SeenBefore::First);
}

#[test]
fn entries_from_a_clock_that_was_ahead_are_kept_if_few_and_set_no_horizon_if_not() {
    let after = |ahead: usize, time| {
        let times = std::iter::repeat_n(time, ahead).chain(std::iter::repeat_n(NOW, 65 - ahead));
        sighting_after(times, NOW)
    };
    assert_eq!(after(31, NOW + HOUR + 1), SeenBefore::Unsure);
    assert_eq!([after(32, NOW + HOUR + 1), after(1, NOW + HOUR)], [SeenBefore::First; 2]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn a_damaged_line_never_costs_another(index: prop::sample::Index, junk: Vec<u8>) {
        let mut damaged = result(NOW, "z", &"a \"line\"\n".repeat(30), false).to_string().into_bytes();
        let at = index.index(damaged.len());
        damaged.splice(at..=at, junk);
        let text = [&damaged, &b"\n"[..], lines(&one_of_everything()).as_bytes()].concat();
        prop_assert_eq!(counts(&inspect(text)), [1; 5]);
    }

    #[test]
    fn what_a_tool_prints_decides_nothing(output in "(\\PC|[\\\\\"\n]|\"type\":\"user\",){0,200}", failed: bool) {
        let entry = result(NOW, "a", &format!("$ {output}"), failed);
        let found = inspect(lines(&[with(entry, "toolUseResult", json!({"stdout": output}))]));
        prop_assert_eq!((counts(&found), found.skipped_lines), ([0, failed.into(), 0, 0, 0], 0));
    }
}
