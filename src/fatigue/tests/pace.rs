//! Presence, the person's pace and the night's relief.

use super::*;

fn here(seconds: i64) -> Event {
    event(seconds, Kind::Here)
}

fn shares_after(days: &[Vec<Event>]) -> Shares {
    let on_its_day = |(events, day): (&Vec<Event>, i64)| {
        let later =
            move |it: Event| Event { at: Stamp { unix: it.at.unix + day * DAY, ..it.at }, ..it };
        events.clone().into_iter().map(later)
    };
    let events: Vec<_> = days.iter().zip(0..).flat_map(on_its_day).collect();
    read(&events, days.len() as i64 * DAY + NINE).shares
}

#[test]
fn the_screen_is_work_for_exactly_half_an_hour_after_a_sign_of_it() {
    let tally = |first: i64| {
        let heres = (1..=40).map(|minute| here(NINE + minute * MINUTE));
        read(&heres.chain([command(first)]).collect::<Vec<_>>(), 10 * HOUR).today
    };
    assert_eq!((tally(NINE).active_seconds, tally(NINE).unworked_seconds), (1800, 600));
    assert_eq!(tally(NINE - 1).active_seconds, 1741);
    assert_eq!((tally(NINE).minutes_here, tally(NINE).commands), (40, 1));
}

#[test]
fn being_here_alone_keeps_a_day_going_and_teaches_the_body_clock() {
    let evening = (0..10).map(|hour| here((20 + hour) * HOUR));
    let fold = fold(&evening.chain([here(NINE + DAY)]).collect::<Vec<_>>());
    assert_eq!(
        (peaks(&fold).len(), fold.days.before(Day(TODAY + 1)).body_clock().counters[5]),
        (2, 16)
    );
    assert_eq!(fold.reading(at(NINE + DAY)).present_since, Some(at(NINE + DAY).unix));
}

#[test]
fn a_pace_takes_four_busy_hours_among_the_last_64_days() {
    let hours = |count: i64| commands(NINE, MINUTE, count * HOUR - 1);
    let unbusy = || vec![event(NINE, Kind::Touch), here(10 * HOUR)];
    assert_eq!(shares_after(&[hours(3), unbusy()]), Shares::default());
    assert_eq!(shares_after(&[hours(3), hours(1)]), Shares { actions: 2.0 / 30.0, errors: 1.0 });
    let after = |quiet_days| shares_after(&[vec![hours(4)], vec![unbusy(); quiet_days]].concat());
    assert_eq!([63, 64].map(|days| after(days).actions < 1.0), [true, false]);
}

#[test]
fn a_slow_pace_is_never_scaled_up() {
    assert_eq!(shares_after(&[commands(NINE, HOUR, 8 * HOUR)]), Shares::default());
}

#[test]
fn a_survey_serves_until_earlier_days_hold_four_busy_hours() {
    let times: Vec<_> = (0..40).flat_map(|minute| [at(minute * MINUTE - DAY); 2]).collect();
    let counts = Counts::surveyed(&times);
    assert_eq!(counts, Counts { actions: 40, errors: 0, busy_hours: 1 });
    let share_after = |hours: i64| {
        let mut entries = entries(&commands(NINE, 3 * MINUTE, hours * HOUR - 1));
        entries.push(known(
            0,
            Knowledge::Pace(KnownPace { through: Day(TODAY - 1), made: 0, counts }),
        ));
        replayed(Rules::default(), &entries).reading(at(NINE + DAY)).shares.actions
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
        Carried { days_ago: 1, peak: 100, time_off: Some(minutes * MINUTE) }.relief()
    };
    assert_eq!([0, 303, 304, 579, 580, 9999].map(relief), [0, 0, 1, 69, 70, 70]);
}

/// The scenarios named `week-` hold the scores of the same weeks.
#[test]
fn a_thursdays_minutes_fall_into_the_bands_as_an_independent_model_has_them() {
    let ordinary = [540..645, 660..750, 810..930, 945..1050];
    for (every, spans, textbook, expected) in [
        (15, &ordinary[..], false, [8, 29, 50, 13, 0]),
        (3, &ordinary, false, [8, 26, 51, 16, 0]),
        (1, &ordinary, false, [8, 26, 51, 16, 0]),
        (3, &[540..750, 810..1050], false, [5, 17, 37, 41, 0]),
        (3, std::slice::from_ref(&(540..1050)), false, [2, 11, 16, 18, 53]),
        (3, &ordinary, true, [0, 5, 13, 24, 58]),
    ] {
        let mut fold = Fold::new(Rules { textbook, ..Rules::default() });
        let mut bands = Vec::new();
        for day in 0..4 {
            bands.clear();
            for minute in spans.iter().flat_map(|it| it.start..=it.end) {
                let time = day * DAY + minute * MINUTE;
                let command = event(time, typed(20));
                fold.advance(&[here(time), command][..1 + usize::from(minute % every == 0)]);
                bands.push(fold.reading(at(time)).band);
            }
        }
        let shares = Band::ALL
            .map(|band| 100 * bands.iter().filter(|&&it| it == band).count() / bands.len());
        assert!(
            shares.iter().zip(expected).all(|(it, wanted)| it.abs_diff(wanted) <= 2),
            "{shares:?}"
        );
    }
}
