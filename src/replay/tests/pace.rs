//! Presence, the person's pace and the night's relief.

use super::*;

fn here(seconds: i64) -> Event {
    event(seconds, Kind::Here)
}

fn shares_after(days: &[Vec<Event>]) -> PaceWeights {
    let on_its_day = |(events, day): (&Vec<Event>, i64)| {
        let later =
            move |it: Event| Event { at: Stamp { unix: it.at.unix + day * DAY, ..it.at }, ..it };
        events.clone().into_iter().map(later)
    };
    let events: Vec<_> = days.iter().zip(0..).flat_map(on_its_day).collect();
    read(&events, days.len() as i64 * DAY + NINE).pace_weights
}

#[test]
fn input_far_from_any_work_changes_neither_the_score_nor_the_body_clock() {
    let nudges = [here(5 * HOUR), here(24 * HOUR), here(27 * HOUR), here(30 * HOUR)];
    let work = [command(20 * HOUR), command(NINE + DAY)];
    assert_eq!(fold(&[&nudges[..], &work].concat()), fold(&work));
}

#[test]
fn long_weeks_are_debt_and_from_15_hours_over_no_day_is_spared() {
    let fortnight = (-14..0).flat_map(|day| commands(day * DAY + NINE, 5 * MINUTE, 8 * HOUR));
    let events: Vec<_> = fortnight.chain(commands(NINE, 5 * MINUTE, 7 * HOUR)).collect();
    let read = |week_hours, textbook| {
        let rules = Rules { week_hours, textbook, night_multiplier: 100, ..Rules::default() };
        fold_with(rules, &[], &events).reading(at(16 * HOUR))
    };
    assert_eq!(read(40, false).weeks, Weeks { hours: 56, limit: 40, days_since_day_off: 15 });
    assert_eq!([41, 10, 0].map(|limit| read(limit, false).weeks.points()), [15, 46, 0]);
    assert_eq!((read(10, false).debt, read(40, true).weeks.points()), (30, 0));
    assert_eq!([41, 42].map(|limit| read(limit, false).weeks.are_long()), [true, false]);
}

#[test]
fn a_pace_takes_four_busy_hours_among_the_last_64_days() {
    let hours = |count: i64| commands(NINE, MINUTE, count * HOUR - 1);
    let unbusy = || vec![event(NINE, Kind::Touch), here(10 * HOUR)];
    assert_eq!(shares_after(&[hours(3), unbusy()]), PaceWeights::UNLEARNED);
    assert_eq!(
        shares_after(&[hours(3), hours(1)]),
        PaceWeights { actions: 2.0 / 30.0, errors: 1.0 }
    );
    let after = |quiet_days| shares_after(&[vec![hours(4)], vec![unbusy(); quiet_days]].concat());
    assert_eq!([63, 64].map(|days| after(days) != PaceWeights::UNLEARNED), [true, false]);
}

#[test]
fn a_slow_pace_is_never_scaled_up() {
    assert_eq!(shares_after(&[commands(NINE, HOUR, 8 * HOUR)]), PaceWeights::default());
}

#[test]
fn a_stored_pace_serves_until_earlier_days_hold_four_busy_hours() {
    let counts = PaceCounts { actions: 40, errors: 0, busy_hours: 1 };
    let share_after = |hours: i64| {
        let mut entries = entries(&commands(NINE, 3 * MINUTE, hours * HOUR - 1));
        entries.push(known(
            0,
            StoredFact::Pace(KnownPace { through: Day(TODAY - 1), made: 0, counts }),
        ));
        replayed(Rules::default(), &entries).reading(at(NINE + DAY)).pace_weights.actions
    };
    assert_eq!([3, 4].map(share_after), [0.1, 0.2]);
}

#[test]
fn only_an_earlier_peak_is_carried_and_not_for_ever() {
    let debt =
        |peaks: &[(i32, Score)]| fold_with(Rules::default(), peaks, &[]).reading(at(NINE)).debt;
    assert_eq!([debt(&[(0, 100), (-1, 100)]), debt(&[(64, 100)]), debt(&[(1, 59)])], [0, 0, 29]);
}

#[test]
fn relief_takes_its_worked_values() {
    let relief = |minutes: i64| {
        CarriedPeak { days_ago: 1, peak: 100, time_off: Some(minutes * MINUTE) }
            .overnight_recovery()
    };
    assert_eq!([0, 303, 304, 619, 620, 9999].map(relief), [0, 0, 1, 79, 80, 80]);
}
