use super::*;
use crate::time::HOUR;

/// Gives the reason for which it leaves within a day, and after how long.
fn fate(desk: &mut Desk, sense: impl Fn() -> Sensed) -> Option<(Leaving, Seconds)> {
    let began = desk.now();
    (0..24 * HOUR / ROUND).find_map(|_| {
        let elapsed = desk.now() - began;
        Some((desk.round(sense()).leaving?, elapsed))
    })
}

fn in_terminal() -> Sensed {
    Sensed { has_terminal: true, ..Sensed::default() }
}

fn idle_desktop() -> Sensed {
    desktop(99_999, Front::Unknown)
}

#[test]
fn it_stays_for_as_long_as_a_desktop_answers() {
    let fates =
        [Origin::Local, Origin::Ssh].map(|origin| fate(&mut Desk::new(origin), idle_desktop));
    assert_eq!(fates, [None, None]);
}

#[test]
fn with_no_desktop_it_leaves_three_hours_after_the_person() {
    let sense = || Sensed { last_seen: Some(NINE + HOUR), ..in_terminal() };
    assert_eq!(fate(&mut Desk::new(Origin::Ssh), sense), Some((Leaving::NobodyThere, 4 * HOUR)));
}

#[test]
fn after_a_nights_suspend_a_desktop_has_ten_minutes_to_answer() {
    let mut desk = Desk::new(Origin::Local);
    desk.round(idle_desktop());
    desk.clocks.wall += 14 * HOUR * 1000;
    assert_eq!(fate(&mut desk, Sensed::default), Some((Leaving::NobodyThere, 10 * MINUTE - ROUND)));
}

#[test]
fn only_one_from_ssh_leaves_with_the_last_terminal() {
    let fates = [Origin::Ssh, Origin::Local, Origin::Hand]
        .map(|origin| fate(&mut Desk::new(origin), Sensed::default));
    assert_eq!(
        fates,
        [Some((Leaving::LoggedOut, ROUND)), Some((Leaving::NobodyThere, 3 * HOUR)), None]
    );
}

#[test]
fn a_binary_that_is_away_for_one_round_of_an_upgrade_still_has_a_successor() {
    let fates = [Binary::Replaced, Binary::Missing, Binary::Same].map(|binary| {
        let mut desk = Desk::new(Origin::Local);
        assert_eq!(desk.round(Sensed { binary: Binary::Missing, ..idle_desktop() }).leaving, None);
        desk.round(Sensed { binary, ..idle_desktop() }).leaving
    });
    assert_eq!(fates, [Some(Leaving::Upgraded), Some(Leaving::Uninstalled), None]);
}

#[test]
fn each_reason_has_its_own_words() {
    use Leaving::*;
    let reasons = [Upgraded, Uninstalled, NobodyThere, LoggedOut, SwitchedOff, Stopped];
    assert_eq!(std::collections::BTreeSet::from(reasons.map(Leaving::in_words)).len(), 6);
}
