use super::*;

#[test]
fn a_day_ends_after_three_hours_without_events_and_not_before_four() {
    let commands_today = |last, now| read(&[command(20 * HOUR), command(last)], now).today.commands;
    assert_eq!(commands_today(26 * HOUR, 29 * HOUR - 1), 2);
    assert_eq!(commands_today(26 * HOUR, 29 * HOUR), 0);
    assert_eq!(commands_today(22 * HOUR, 28 * HOUR - 1), 2);
    assert_eq!(commands_today(22 * HOUR, 28 * HOUR), 0);
}

#[test]
fn after_24_hours_the_day_turns_and_the_load_carries_on() {
    let fold = fold(&commands(NINE, 4 * MINUTE, DAY));
    let reading = fold.reading(at(NINE + DAY));
    assert_eq!((reading.today.commands, reading.terms.raw(), reading.nights), (1, 100, 2));
    assert_eq!(fold.past.history.peaks().collect::<Vec<_>>(), [(Day(TODAY), 100)]);
}

#[test]
fn flying_west_reopens_no_earlier_day() {
    let landed = Stamp { utc_offset: -11 * 3600, ..at(13 * HOUR) };
    let fold = fold(&[command(5 * HOUR), Event { at: landed, ..command(0) }]);
    assert_eq!(landed.waking_day(), Day(TODAY - 1));
    assert_eq!((fold.reading(landed).today.commands, fold.closings.len()), (2, 0));
}

#[test]
fn a_closed_day_takes_no_more_events() {
    let mut fold = fold(&[command(NINE), command(NINE + DAY)]);
    fold.walk = fold.closings.pop().unwrap().walk;
    let closed = fold.walk.clone();
    fold.advance(&[command(NINE + HOUR)]);
    assert_eq!(fold.walk, closed);
}

#[test]
fn a_usual_day_is_worn_instead_of_dead_unless_it_is_a_streak_or_the_rule_is_off() {
    let morning = commands(NINE, 2 * MINUTE, 2 * HOUR);
    let band = |dead_absolute, peaks: &[(i32, Score)]| {
        let rules = Rules { dead_absolute, ..Rules::default() };
        let reading = fold_with(rules, peaks, &morning).reading(at(11 * HOUR));
        assert_eq!((reading.terms.raw(), reading.score), (74, 100));
        reading.band
    };
    assert_eq!(band(false, &[(1, 80), (2, 68)]), Band::Worn);
    assert_eq!(band(false, &[(1, 80), (2, 67)]), Band::Dead);
    assert_eq!(band(false, &[(1, 95)]), Band::Worn);
    assert_eq!(band(false, &[(1, 95), (2, 95)]), Band::Dead);
    assert_eq!(band(true, &[(1, 80), (2, 68)]), Band::Dead);
}

#[test]
fn the_trend_worsens_with_work_and_eases_through_a_break_and_just_after() {
    let mut events = commands(NINE, 2 * MINUTE, 2 * HOUR);
    assert_eq!(read(&[], NINE).trend, Trend::Stable);
    assert_eq!(read(&events, 11 * HOUR).trend, Trend::Worsening);
    assert_eq!(read(&events, 12 * HOUR).trend, Trend::Easing);
    events.extend(commands(12 * HOUR, 2 * MINUTE, 8 * MINUTE));
    assert_eq!(read(&events, 12 * HOUR + 9 * MINUTE).trend, Trend::Easing);
    assert_eq!(read(&events, 12 * HOUR + 10 * MINUTE).trend, Trend::Worsening);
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
