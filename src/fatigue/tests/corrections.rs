use super::*;

/// An hour of commands from nine, with these corrections, read at noon.
fn corrected(corrections: &[Entry]) -> Reading {
    let entries = [&entries(&commands(NINE, 2 * MINUTE, HOUR)), corrections].concat();
    replayed(Rules::default(), &entries).reading(at(12 * HOUR))
}

fn minutes(corrections: &[Entry]) -> u32 {
    corrected(corrections).today.active_minutes()
}

#[test]
fn work_fills_its_span_and_counts_no_minute_twice() {
    assert_eq!(minutes(&[correction(11 * HOUR + 7, Claim::Worked(30 * MINUTE), 1)]), 90);
    assert_eq!(minutes(&[correction(NINE + 30 * MINUTE, Claim::Worked(HOUR), 1)]), 90);
}

#[test]
fn rest_strikes_out_both_ends_of_its_span_and_is_not_work_however_short() {
    let film = corrected(&[correction(NINE + 10 * MINUTE, Claim::Rested(20 * MINUTE), 1)]);
    assert_eq!((film.today.commands, film.today.active_minutes()), (20, 36));
    assert_eq!(minutes(&[correction(NINE + 30, Claim::Rested(MINUTE), 1)]), 58);
}

#[test]
fn rest_ends_a_stay_in_an_editor() {
    let entries =
        [Entry::Event(editor(NINE, HOUR)), correction(NINE + 600, Claim::Rested(HOUR), 1)];
    assert_eq!(replayed(Rules::default(), &entries).reading(at(10 * HOUR)).idle_seconds, 3000);
}

#[test]
fn of_two_that_overlap_the_later_made_wins_until_it_is_taken_back() {
    let work = |made| correction(10 * HOUR, Claim::Worked(2 * HOUR), made);
    let rest = |claim| correction(10 * HOUR + 30 * MINUTE, claim, 2);
    assert_eq!(minutes(&[work(1), rest(Claim::Rested(HOUR))]), 120);
    assert_eq!(minutes(&[work(3), rest(Claim::Rested(HOUR))]), 180);
    assert_eq!(minutes(&[work(1), rest(Claim::Undo), rest(Claim::Rested(HOUR))]), 180);
}

#[test]
fn a_reset_zeroes_the_events_that_it_names_in_its_own_second_and_spares_the_peak() {
    let reset = correction(10 * HOUR, Claim::Reset(vec![command(10 * HOUR).key()]), 1);
    let with = |event| corrected(&[reset.clone(), Entry::Event(event)]);
    let same_second =
        with(event(10 * HOUR, Kind::Command { id: 1, length: Length::of(0), interactive: None }));
    assert_eq!((same_second.today.commands, same_second.peak), (1, 42));
    assert_eq!(with(command(10 * HOUR + 120)).today.active_seconds, 0);
}

#[test]
fn an_events_key_never_changes() {
    let kinds =
        [typed(1), Kind::LateLength { id: 0, length: Length::of(1) }, Kind::Here, Kind::Touch];
    let acts = [act(0, AgentEventKind::Turn, 1, 1), act(0, AgentEventKind::Work, 1, 0)];
    let keys: Vec<_> =
        kinds.map(|kind| event(0, kind)).iter().chain(&acts).map(Event::key).collect();
    assert_eq!(event(0, Kind::Call).key(), 3855825571);
    assert_eq!(keys, [1506520136, 791231233, 3698327879, 3399127875, 4138342927, 1028466176]);
}
