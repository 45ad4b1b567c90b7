//! What corrections do to the score. What they do to the hours is tested there.

use super::*;

/// An hour of commands from nine, with these corrections, read at noon.
fn corrected(corrections: &[Entry]) -> Reading {
    let entries = [&entries(&commands(NINE, 2 * MINUTE, HOUR)), corrections].concat();
    replayed(Rules::default(), &entries).reading(at(12 * HOUR))
}

#[test]
fn rest_ends_the_typing_in_an_editor() {
    let entries =
        [Entry::Event(editor(NINE, HOUR)), correction(NINE + 600, Claim::Rested(HOUR), 1)];
    assert_eq!(replayed(Rules::default(), &entries).reading(at(10 * HOUR)).idle_seconds, 3000);
}

#[test]
fn a_reset_zeroes_only_those_events_of_its_own_second_that_it_names() {
    let reset = correction(10 * HOUR, Claim::Reset(vec![command(10 * HOUR).key()]), 1);
    let other = event(10 * HOUR, Kind::Command { id: 1, length: Length::of(0), interactive: None });
    let reading = corrected(&[reset, Entry::Event(other)]);
    assert_eq!((reading.today.counts.commands, reading.peak), (1, 27));
}

#[test]
fn a_reset_within_a_stretch_of_work_leaves_the_score_the_time_after_it() {
    let reset = correction(10 * HOUR - 30, Claim::Reset(Vec::new()), 1);
    assert_eq!(corrected(&[reset]).today.active_seconds, 30);
}
