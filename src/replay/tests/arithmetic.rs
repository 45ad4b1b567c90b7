use super::*;

#[test]
fn an_hour_of_commands_scores_27_by_day_and_40_by_night() {
    let hour_from = |start| read(&commands(start, 4 * MINUTE, HOUR), start + HOUR).score;
    assert_eq!([hour_from(NINE), hour_from(2 * HOUR)], [27, 40]);
}

#[test]
fn rest_takes_two_hours_of_work_down_by_its_worked_values() {
    let morning = commands(NINE, 2 * MINUTE, 2 * HOUR);
    let scores =
        [0, 5, 15, 35, 65, 110].map(|rest| read(&morning, 11 * HOUR + rest * MINUTE).score);
    assert_eq!(scores, [44, 44, 37, 27, 19, 16]);
}

#[test]
fn a_paste_of_1000_characters_scores_20() {
    let paste = event(NINE, typed(1000));
    assert_eq!(read(&[paste], NINE).score, 20);
}

#[test]
fn peaks_of_40_yesterday_and_100_the_day_before_leave_a_debt_of_25() {
    assert_eq!(fold_with(Rules::default(), &[(1, 40), (2, 100)], &[]).reading(at(NINE)).score, 25);
}

#[test]
fn bands_change_at_their_boundaries() {
    let kss = [0, 20, 21, 45, 46, 70, 71, 90, 91, 100].map(|score| Band::of(score).kss());
    assert_eq!(kss, [1, 1, 3, 3, 5, 5, 7, 7, 9, 9]);
}

#[test]
fn each_hour_has_its_place_on_the_curve_moved_by_the_offset() {
    let percent = |offset, night_multiplier, hour| {
        let rules = Rules { chrono_offset: Some(offset), night_multiplier, ..Rules::default() };
        fold_with(rules, &[], &[]).reading(at(hour * HOUR)).terms.night_percent
    };
    let hours = [0, 1, 2, 4, 5, 6, 7, 8, 12, 13, 15, 16, 17, 21, 22, 23];
    let expected = [125, 125, 150, 150, 140, 140, 115, 100, 100, 115, 115, 105, 100, 100, 105, 115];
    assert_eq!(hours.map(|hour| percent(0, 150, hour)), expected);
    assert_eq!([percent(5, 150, 8), percent(-4, 200, 23), percent(0, 50, 3)], [150, 200, 100]);
}

#[test]
fn a_gap_of_the_threshold_is_work_and_one_second_more_is_a_break() {
    let active = |gap| read(&[command(NINE), command(NINE + gap)], NINE + gap).today.active_seconds;
    assert_eq!([active(300), active(301)], [300, 0]);
    assert_eq!([300, 301].map(|idle| read(&[command(NINE)], NINE + idle).resting), [false, true]);
}

#[test]
fn with_no_half_life_a_break_only_stops_the_clock() {
    let rules = Rules { rest_half_life: 0, ..Rules::default() };
    let later = fold_with(rules, &[], &commands(NINE, 2 * MINUTE, 2 * HOUR)).reading(at(18 * HOUR));
    assert_eq!(later.score, 44);
}

#[test]
fn fading_never_rounds_a_whole_average_length_down() {
    let kind = typed(30);
    let events: Vec<_> = (0..77).map(|n| event(NINE + n, kind)).collect();
    assert!((400..6000).all(|rest| read(&events, NINE + rest).terms.length == 3));
}

#[test]
fn reps_weigh_at_most_five_but_are_all_tallied() {
    let mut events = vec![act(NINE, AgentEventKind::Turn, 1, 1)];
    events.extend((2..10).map(|id| act(NINE + id as i64, AgentEventKind::Repeat, 1, id)));
    let reading = read(&events, NINE + 10);
    assert_eq!((reading.terms.reps, reading.today.counts.reps), (10, 8));
}

#[test]
fn actions_count_only_beyond_thirty_an_hour_and_up_to_ten_points() {
    let actions = [120, 60, 30, 10]
        .map(|every| read(&commands(NINE, every, 2 * HOUR), 11 * HOUR).terms.actions);
    assert_eq!(actions, [0, 4, 10, 10]);
}

#[test]
fn errors_lose_two_points_for_each_recent_hour() {
    let errors = [0, 1, 5].map(|hours| {
        let end = NINE + hours * HOUR;
        let mut events = commands(NINE, 4 * MINUTE, hours * HOUR);
        events.push(act(end, AgentEventKind::Turn, 1, 1));
        events.extend((2..5).map(|id| act(end, AgentEventKind::Error, 1, id)));
        read(&events, end).terms.errors
    });
    assert_eq!(errors, [9, 7, 0]);
}

#[test]
fn by_the_textbook_a_first_day_of_unbroken_work_has_the_plain_formula() {
    for minutes in [2, 60, 150, 500, 600] {
        let rules = Rules { night_multiplier: 100, ..textbook() };
        let fold = fold_with(rules, &[], &commands(NINE, 2 * MINUTE, minutes * MINUTE));
        let reading = fold.reading(at(NINE + minutes * MINUTE));
        let plain = minutes * 130 / (minutes + 240) + (minutes / 2 + 1) / 2 + 12 / 10;
        assert_eq!(i64::from(reading.terms.points()), plain, "{minutes}");
    }
}
