//! The fold as a whole, at the edges of each rule. The scenarios in sim/ cover whole days.

use proptest::prelude::*;

use super::*;
use crate::time::{DAY, Day, HOUR, MINUTE, Stamp};

const TODAY: i32 = 20_000;
const NINE: i64 = 9 * HOUR;

fn at(seconds: i64) -> Stamp {
    Stamp { unix: i64::from(TODAY) * DAY + seconds, utc_offset: 0 }
}

fn event(seconds: i64, kind: Kind) -> Event {
    Event { at: at(seconds), kind }
}

fn command(seconds: i64) -> Event {
    event(seconds, Kind::Command { length: Length::of(12), stay: None })
}

fn commands(from: i64, every: i64, lasting: i64) -> Vec<Event> {
    (0..=lasting / every).map(|n| command(from + n * every)).collect()
}

fn act(seconds: i64, act: Act, session: u32, id: u64) -> Event {
    event(seconds, Kind::Session { act, session: SessionId(session), id: EventId::new(id) })
}

fn editor(seconds: i64, lasting: i64) -> Event {
    let stay = Stay::observed(seconds, seconds + lasting, seconds + lasting);
    event(seconds, Kind::Command { length: Length::of(12), stay })
}

fn fold_with(rules: Rules, peaks_by_age: &[(i32, Score)], events: &[Event]) -> Fold {
    let mut past = Past::default();
    peaks_by_age.iter().for_each(|&(age, peak)| past.history.insert(Day(TODAY - age), peak));
    let mut events = events.to_vec();
    events.sort_by_key(|event| event.at.unix);
    let mut fold = Fold::new(past, rules);
    fold.advance(&events);
    fold
}

fn fold(events: &[Event]) -> Fold {
    fold_with(Rules::default(), &[], events)
}

fn read(events: &[Event], seconds: i64) -> Reading {
    fold(events).reading(at(seconds))
}

fn time_term(minutes: u32) -> u32 {
    let mut load = load::Load::default();
    load.add(&load::Tally { active_seconds: minutes * 60, ..Default::default() });
    load.terms(9, &Rules::default()).time
}

#[test]
fn the_time_term_takes_its_worked_values() {
    let terms = [15, 30, 60, 120, 180, 300, 480, 720].map(time_term);
    assert_eq!(terms, [7, 14, 26, 43, 55, 72, 86, 97]);
}

#[test]
fn the_time_term_agrees_with_shell_arithmetic_for_every_minute_to_1500() {
    let script = "m=0; while [ $m -le 1500 ]; do echo $((m * 130 / (m + 240))); m=$((m + 1)); done";
    let shell = std::process::Command::new("sh").args(["-c", script]).output().unwrap();
    let ours: String = (0..=1500).map(|minutes| format!("{}\n", time_term(minutes))).collect();
    assert_eq!(ours, String::from_utf8(shell.stdout).unwrap());
}

#[test]
fn an_hour_of_commands_scores_35_by_day_and_52_by_night() {
    let hour_from = |start| read(&commands(start, 4 * MINUTE, HOUR), start + HOUR).score;
    assert_eq!([hour_from(NINE), hour_from(2 * HOUR)], [35, 52]);
}

#[test]
fn rest_takes_two_hours_of_work_down_by_its_worked_values() {
    let morning = commands(NINE, 2 * MINUTE, 2 * HOUR);
    let scores =
        [0, 5, 15, 35, 65, 110].map(|rest| read(&morning, 11 * HOUR + rest * MINUTE).score);
    assert_eq!(scores, [74, 74, 61, 42, 22, 8]);
}

#[test]
fn a_paste_of_1000_characters_scores_20() {
    let paste = event(NINE, Kind::Command { length: Length::of(1000), stay: None });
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
    assert_eq!((later.score, later.trend), (74, Trend::Stable));
}

#[test]
fn fading_never_rounds_a_whole_average_length_down() {
    let kind = Kind::Command { length: Length::of(30), stay: None };
    let events: Vec<_> = (0..77).map(|n| event(NINE + n, kind)).collect();
    assert!((400..9000).all(|rest| read(&events, NINE + rest).terms.length == 3));
}

#[test]
fn reps_weigh_at_most_five_but_are_all_tallied() {
    let mut events = vec![act(NINE, Act::Turn, 1, 1)];
    events.extend((2..10).map(|id| act(NINE + id as i64, Act::Rep, 1, id)));
    let reading = read(&events, NINE + 10);
    assert_eq!((reading.terms.reps, reading.today.reps), (10, 8));
}

#[test]
fn an_agent_counts_for_fifteen_minutes_after_a_human_event_of_its_own_session() {
    let errors = |after, session| {
        let events = [
            act(NINE, Act::Turn, 1, 1),
            command(NINE + after),
            act(NINE + after, Act::Error, session, 2),
        ];
        read(&events, NINE + after).today.errors
    };
    assert_eq!([errors(0, 1), errors(900, 1), errors(901, 1), errors(1, 2)], [1, 1, 0, 0]);
}

#[test]
fn a_forked_turn_counts_once_and_keeps_both_sessions_watched() {
    let turns = [act(NINE, Act::Turn, 1, 1), act(NINE, Act::Turn, 2, 1)];
    let errors = [act(NINE + 5, Act::Error, 1, 2), act(NINE + 5, Act::Error, 2, 3)];
    let today = read(&[turns, errors].concat(), NINE + 5).today;
    assert_eq!((today.turns, today.errors), (1, 2));
}

#[test]
fn at_most_an_hour_in_an_editor_is_neither_work_nor_rest() {
    let idle_after = |lasting| read(&[editor(NINE, lasting)], NINE + lasting + 7).idle_seconds;
    assert_eq!([idle_after(HOUR), idle_after(HOUR + 600)], [7, 607]);
    let back = read(&[editor(NINE, HOUR), command(NINE + HOUR + 7)], NINE + HOUR + 7);
    assert_eq!((back.today.active_seconds, back.terms.actions), (7, 1));
}

#[test]
fn another_event_from_the_start_to_the_end_of_a_stay_voids_it() {
    let idle_with_other_event_at = |after| {
        let events = [editor(NINE, HOUR), command(NINE + after)];
        let reading = read(&events, NINE + HOUR + 1);
        (reading.idle_seconds, reading.terms.actions)
    };
    assert_eq!(idle_with_other_event_at(0), (HOUR + 1, 0));
    assert_eq!(idle_with_other_event_at(HOUR), (1, 0));
    assert_eq!(idle_with_other_event_at(HOUR + 1), (0, 1));
}

#[test]
fn a_stay_ends_with_the_last_input() {
    assert_eq!(Stay::observed(0, 3000, 20), Some(Stay { ran_seconds: 3000, typed_seconds: 28 }));
    assert_eq!([1, 3001].map(|input| Stay::observed(0, 3000, input)), [None, None]);
}

#[test]
fn a_late_length_scores_as_if_it_came_with_its_command_and_is_nothing_alone() {
    let bare = event(NINE, Kind::Command { length: Length::default(), stay: None });
    let length = event(NINE, Kind::LateLength(Length::of(12)));
    assert_eq!(read(&[bare, length], NINE + 60), read(&[command(NINE)], NINE + 60));
    assert_eq!(read(&[length], NINE + HOUR), read(&[], NINE + HOUR));
}

#[test]
fn a_reset_zeroes_what_came_before_it_even_within_the_second_and_spares_the_peak() {
    let mut events = commands(NINE, 2 * MINUTE, 2 * HOUR);
    events.push(event(11 * HOUR, Kind::Reset));
    let reading = read(&events, 11 * HOUR);
    assert_eq!((reading.score, reading.today.commands, reading.peak), (0, 0, 74));
    let tally_with = |next| read(&[events.as_slice(), &[command(next)]].concat(), next).today;
    assert_eq!(tally_with(11 * HOUR).commands, 1);
    assert_eq!(tally_with(11 * HOUR + 120).active_seconds, 0);
}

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

#[test]
fn an_agents_work_is_not_presence_and_typing_into_an_editor_is() {
    let agent = [act(NINE, Act::Turn, 1, 1), act(NINE + 290, Act::Work, 1, 0)];
    assert_eq!(
        [300, 301].map(|it| read(&agent, NINE + it).present_since),
        [Some(at(NINE).unix), None]
    );
    assert_eq!(read(&[editor(NINE, HOUR)], NINE + HOUR).present_since, Some(at(NINE + HOUR).unix));
}

fn any_events() -> impl Strategy<Value = Vec<Event>> {
    let acts = [Act::Turn, Act::Decision, Act::Work, Act::Error, Act::Rep];
    let one =
        (0..60i64, 0..7usize, 0..3u32, 1..u64::MAX).prop_map(move |(slot, kind, session, id)| {
            let time = NINE + slot * slot * 40;
            match kind {
                0..5 => act(time, acts[kind], session, id),
                5 => editor(time, 600),
                _ => command(time),
            }
        });
    prop::collection::vec(one, 0..150)
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn neither_the_order_of_arrival_nor_a_second_read_changes_the_reading(
        (events, shuffled) in any_events().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle()))
    ) {
        let again = events.iter().filter(|event| matches!(event.kind, Kind::Session { .. }));
        let twice: Vec<_> = shuffled.iter().chain(again).copied().collect();
        let now = NINE + 40 * HOUR;
        prop_assert_eq!(read(&events, now), read(&twice, now));
        prop_assert_eq!(fold(&events).past, fold(&twice).past);
    }
}
