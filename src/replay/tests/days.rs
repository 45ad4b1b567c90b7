use super::*;

#[test]
fn a_day_ends_after_three_hours_without_events_and_not_before_four() {
    let commands_today =
        |last, now| read(&[command(20 * HOUR), command(last)], now).today.counts.commands;
    assert_eq!(commands_today(26 * HOUR, 29 * HOUR - 1), 2);
    assert_eq!(commands_today(26 * HOUR, 29 * HOUR), 0);
    assert_eq!(commands_today(22 * HOUR, 28 * HOUR - 1), 2);
    assert_eq!(commands_today(22 * HOUR, 28 * HOUR), 0);
}

#[test]
fn after_24_hours_the_day_turns_and_the_load_carries_on() {
    let fold = fold(&commands(NINE, 4 * MINUTE, DAY));
    let reading = fold.reading(at(NINE + DAY));
    assert_eq!((reading.today.counts.commands, reading.terms.raw(), reading.nights), (1, 100, 2));
    assert_eq!(peaks(&fold), [(0, 100), (1, 100)]);
}

#[test]
fn flying_west_reopens_no_earlier_day() {
    let landed = Stamp { utc_offset: -11 * 3600, ..at(13 * HOUR) };
    let fold = fold(&[command(5 * HOUR), Event { at: landed, ..command(0) }]);
    assert_eq!(landed.waking_day(), Day(TODAY - 1));
    assert_eq!((fold.reading(landed).today.counts.commands, peaks(&fold).len()), (2, 1));
}

#[test]
fn a_usual_day_is_held_at_90_unless_it_is_a_streak_or_the_rule_is_off() {
    let morning = commands(NINE, 2 * MINUTE, 2 * HOUR);
    let score = |dead_absolute, peaks: &[(i32, Score)]| {
        let reading = fold_with(Rules { dead_absolute, ..textbook() }, peaks, &morning)
            .reading(at(11 * HOUR));
        assert_eq!((reading.terms.raw(), reading.debt), (74, 30));
        reading.score
    };
    assert_eq!(score(false, &[(1, 80), (2, 68)]), 90);
    assert_eq!(score(false, &[(1, 80), (2, 67)]), 100);
    assert_eq!(score(false, &[(1, 95)]), 90);
    assert_eq!(score(false, &[(1, 95), (2, 95)]), 100);
    assert_eq!(score(true, &[(1, 80), (2, 68)]), 100);
}

#[test]
fn the_trend_goes_by_what_the_score_was_ten_minutes_ago_even_within_a_break() {
    let mut events = commands(NINE, 2 * MINUTE, 2 * HOUR);
    assert_eq!(read(&[], NINE).trend, Trend::Stable);
    assert_eq!(read(&events, 11 * HOUR).trend, Trend::Worsening);
    events.push(command(12 * HOUR));
    assert_eq!(read(&events, 12 * HOUR).trend, Trend::Easing);
    events.extend(commands(12 * HOUR, 2 * MINUTE, 8 * MINUTE));
    assert_eq!(read(&events, 12 * HOUR + 9 * MINUTE).trend, Trend::Worsening);
}

#[test]
fn recovery_is_the_ten_minutes_after_a_night_or_a_break_that_lowered_the_band() {
    let recovering = |hours, away, since| {
        let (back, mut events) =
            (NINE + hours * HOUR + away, commands(NINE, 2 * MINUTE, hours * HOUR));
        events.extend([command(back), command(back + since)]);
        read(&events, back + since).is_recovering()
    };
    assert!(recovering(2, HOUR, 0) && recovering(2, HOUR, 600) && recovering(0, DAY, 0));
    assert!(!recovering(2, HOUR, 601), "too long ago");
    assert!(!recovering(0, HOUR, 0), "the band did not move");
    assert!(!recovering(3, 15 * MINUTE, 0), "from dead to worn");
    assert!(!read(&[command(NINE)], NINE).is_recovering(), "a first event ends no break");
}

#[test]
fn a_day_that_turns_without_sleep_starts_its_own_peak_hours_and_sessions_and_closes_in_turn() {
    let morning =
        [vec![act(NINE, AgentEventKind::Turn, 1, 1)], commands(NINE, 2 * MINUTE, 2 * HOUR)];
    let vigil = commands(13 * HOUR, 2 * HOUR, 20 * HOUR);
    let mut events = [morning.concat(), vigil].concat();
    let turned = fold(&events).reading(at(NINE + DAY));
    assert_eq!((turned.day, turned.peak, turned.sessions), (Day(TODAY + 1), 15, 0));

    events.push(command(NINE + 2 * DAY));
    let fold = fold(&events);
    let clock = fold.days.before(Day(TODAY + 2)).body_clock();
    let active_on_both_days = (0..24).filter(|&hour| clock.counters[hour] > 16);
    assert_eq!((peaks(&fold).len(), active_on_both_days.collect()), (3, vec![9]));
}

#[test]
fn a_day_that_has_run_out_ends_with_sleep_even_on_its_own_date_and_never_on_an_earlier_one() {
    let landed = Stamp { utc_offset: -23 * 3600, ..at(5 * HOUR + DAY) };
    let reading = fold(&[command(5 * HOUR)]).reading(landed);
    assert_eq!(landed.waking_day(), Day(TODAY));
    assert_eq!((reading.day, reading.score, reading.today.counts.commands), (Day(TODAY), 0, 1));
    let further = Stamp { utc_offset: -23 * 3600, ..at(DAY) };
    let east = Event { at: Stamp { utc_offset: 5 * 3600, ..at(0) }, ..command(0) };
    assert_eq!(
        (further.waking_day(), fold(&[east]).reading(further).day),
        (Day(TODAY - 1), Day(TODAY))
    );
}

#[test]
fn a_day_can_end_24_hours_after_it_began_or_three_or_eight_after_its_last_event() {
    let day = WakingDay { last_active: at(10 * HOUR).unix, ..WakingDay::first(at(NINE)) };
    assert_eq!(day.possible_ends(), [NINE + DAY, 13 * HOUR, 18 * HOUR].map(|it| at(it).unix));
}

#[test]
fn a_comeback_is_from_the_longest_break_of_the_last_ten_minutes() {
    let away = |gaps: &[i64]| {
        let times = gaps.iter().scan(NINE, |time, gap| Some(*time + gap).inspect(|it| *time = *it));
        let events: Vec<_> = [NINE].into_iter().chain(times).map(command).collect();
        read(&events, NINE + gaps.iter().sum::<i64>()).comeback.map(|it| it.away)
    };
    assert_eq!([away(&[300]), away(&[301])], [None, Some(301)]);
    assert_eq!([away(&[HOUR, 600]), away(&[HOUR, 601])], [Some(HOUR), Some(601)]);
    assert_eq!([away(&[400, 500]), away(&[400, 400, 300])], [Some(500), Some(400)]);
    assert_eq!([away(&[400, 300, 300]), away(&[400, 300, 300, 1])], [Some(400), None]);
}

#[test]
fn whether_a_break_lowered_the_band_is_judged_with_the_debt() {
    // A quarter of an hour's rest takes a raw score of 35 to 28.
    let events =
        [commands(NINE, 4 * MINUTE, HOUR), vec![command(10 * HOUR + 15 * MINUTE)]].concat();
    let restored = |peak| {
        let fold = fold_with(textbook(), &[(1, peak)], &events);
        fold.reading(at(10 * HOUR + 15 * MINUTE)).comeback.unwrap().restored
    };
    assert_eq!([0, 24, 60].map(restored), [false, true, false]);
}

#[test]
fn a_break_with_nothing_left_to_ease_is_stable() {
    let bare = event(NINE, typed(0));
    assert_eq!(read(&[bare], 10 * HOUR).trend, Trend::Stable);
}

#[test]
fn a_remote_event_is_scored_in_the_zone_of_the_latest_local_one_of_the_past_week() {
    let offset_after = |seconds| {
        let local = Event { at: Stamp { utc_offset: 7200, ..at(NINE) }, ..command(0) };
        fold(&[local, Event { site: Site::Remote, ..command(NINE + seconds) }])
            .last_active()
            .unwrap()
            .utc_offset
    };
    assert_eq!([7 * DAY, 7 * DAY + 1].map(offset_after), [7200, 0]);
}

#[test]
fn an_hour_is_busy_once_however_often_the_zone_changes() {
    let in_turn = |(event, n): (Event, i32)| Event {
        at: Stamp { utc_offset: n % 2 * 3600, ..event.at },
        ..event
    };
    let events: Vec<_> =
        commands(NINE, 2 * MINUTE, 4 * HOUR).into_iter().zip(0..).map(in_turn).collect();
    assert_eq!(fold(&events).days.on(Day(TODAY)).unwrap().busy_hours, 5);
}
