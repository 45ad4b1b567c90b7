//! The chronicle of what has happened, and the forecast of what will.

use super::*;
use crate::time::Zone;

fn told(events: &[Event], until: i64) -> Timeline {
    super::told(&textbook(), &entries(events), Day(TODAY), until)
}

fn fold(events: &[Event]) -> Fold {
    fold_with(textbook(), &[], events)
}

fn changes(timeline: &Timeline) -> Vec<String> {
    let row =
        |it: &Change| format!("{} {} {} {:?}", it.at.clock(), it.to.name(), it.score, it.reason);
    timeline.changes.iter().map(row).collect()
}

fn morning_and(more: &[Event]) -> Vec<Event> {
    [&commands(NINE, 4 * MINUTE, HOUR), more].concat()
}

#[test]
fn the_parts_are_the_terms_with_the_nights_share_and_the_debt() {
    let mut events = commands(2 * HOUR, 4 * MINUTE, HOUR);
    let acts =
        [AgentEventKind::Turn, AgentEventKind::Error, AgentEventKind::Repeat].into_iter().zip(1..);
    events.extend(acts.map(|(it, id)| act(3 * HOUR, it, 1, id)));
    let reading = fold_with(Rules::default(), &[(1, 14)], &events).reading(at(3 * HOUR));
    assert_eq!(Part::ALL.map(|part| reading.points_of(part)), [26, 0, 1, 1, 2, 0, 15, 7, 0, 0]);
    assert_eq!((reading.score, reading.sessions), (52, 1));
}

#[test]
fn a_rise_is_put_down_to_the_part_that_grew_most() {
    let errors = (2..7).map(|id| act(10 * HOUR + 60, AgentEventKind::Error, 1, id));
    let trouble: Vec<_> = errors.chain([act(10 * HOUR + 60, AgentEventKind::Turn, 1, 1)]).collect();
    assert_eq!(
        changes(&told(&morning_and(&trouble), 10 * HOUR + 60)),
        ["09:00 fresh 1 Start", "09:34 chirpy 21 Mostly(Time)", "10:01 tired 50 Mostly(Errors)"]
    );
}

#[test]
fn a_fall_is_put_down_to_a_reset_or_to_rest_or_else_to_the_part_that_shrank_most() {
    let last = |events: &[Event], until| changes(&told(events, until)).pop().unwrap();
    let mut reset = entries(&morning_and(&[]));
    reset.push(correction(10 * HOUR + 600, Claim::Reset(Vec::new()), 1));
    let after_the_reset = changes(&super::told(&textbook(), &reset, Day(TODAY), 11 * HOUR));
    assert_eq!(after_the_reset.last().unwrap(), "10:10 fresh 0 Reset");
    assert_eq!(last(&morning_and(&[]), 11 * HOUR), "10:34 fresh 17 Rest");
    assert_eq!(last(&morning_and(&[command(11 * HOUR)]), 11 * HOUR), "10:34 fresh 17 Rest");
    let pause = [commands(6 * HOUR - 360, 300, HOUR), commands(7 * HOUR - 59, 59, 59)];
    assert_eq!(last(&pause.concat(), 7 * HOUR), "07:00 chirpy 39 Mostly(TimeOfDay)");
    let dawn = [commands(6 * HOUR - 900, 300, HOUR), commands(7 * HOUR - 599, 300, 600)];
    assert_eq!(
        changes(&told(&dawn.concat(), 7 * HOUR + 1))[2..],
        ["06:45 tired 46 Mostly(Time)", "07:00 chirpy 42 Mostly(TimeOfDay)"]
    );
}

#[test]
fn the_time_of_day_is_blamed_only_at_the_turn_of_an_hour() {
    for start in (6 * HOUR..13 * HOUR).step_by(1700) {
        let events = entries(&commands(start, 4 * MINUTE, 11 * HOUR));
        let timeline = super::told(&Rules::default(), &events, Day(TODAY), start + 11 * HOUR);
        for change in timeline.changes {
            let is_blamed = change.reason == Cause::Mostly(Part::TimeOfDay);
            assert!(!is_blamed || change.at.clock().ends_with(":00"), "{}", change.at.clock());
        }
    }
}

#[test]
fn errors_are_not_blamed_for_a_rise_that_comes_long_after_them() {
    let errors = (2..9).map(|id| act(NINE + 60, AgentEventKind::Error, 1, id));
    let trouble: Vec<_> = errors.chain([act(NINE + 60, AgentEventKind::Turn, 1, 1)]).collect();
    let timeline = told(&morning_and(&trouble), 10 * HOUR);
    let causes: Vec<_> = timeline.changes.iter().map(|change| change.reason).collect();
    assert_eq!(causes, [Cause::Start, Cause::Mostly(Part::Errors), Cause::Mostly(Part::Time)]);
}

#[test]
fn a_fall_with_no_rest_is_put_down_to_the_part_that_shrank() {
    let long = event(NINE, typed(200));
    let short = (1..=12).map(|second| event(NINE + 170 + second, typed(1)));
    let events: Vec<_> = [long].into_iter().chain(short).collect();
    let mut history = entries(&events);
    history.push(stored_peak(1, 10));
    let timeline = super::told(&textbook(), &history, Day(TODAY), NINE + 200);
    assert_eq!(timeline.changes[1].reason, Cause::Mostly(Part::Length));
}

#[test]
fn the_plot_has_a_sample_for_each_minute_and_one_for_the_end() {
    let samples = told(&[command(NINE), command(NINE + 7 * MINUTE)], NINE + 8 * MINUTE).samples;
    let expected = (0..=8).map(|minute| (at(NINE + minute * MINUTE), minute == 6));
    assert!(samples.iter().map(|it| (it.at, it.resting)).eq(expected));
    let unwatched = told(&[act(NINE, AgentEventKind::Work, 1, 0)], 10 * HOUR);
    assert!(unwatched.samples.is_empty() && unwatched.changes.is_empty());
}

#[test]
fn an_earlier_day_is_told_to_its_last_event_and_no_further() {
    let events = [vec![command(NINE - DAY)], morning_and(&[command(NINE + DAY)])].concat();
    let Timeline { end, samples, .. } = told(&events, 10 * HOUR);
    assert_eq!((end.at, end.score, samples.len()), (at(10 * HOUR), 35, 61));
}

#[test]
fn a_forecast_is_the_first_second_at_which_the_band_is_as_wanted() {
    let nights = [(1, 100), (2, 100)];
    for (start, peaks) in [(NINE, &[][..]), (22 * HOUR + 7, &[]), (NINE, &nights)] {
        let fold = fold_with(textbook(), peaks, &commands(start, 2 * MINUTE, 2 * HOUR));
        let now = at(start + 2 * HOUR).unix;
        let band = |unix| fold.reading(Stamp { unix, utc_offset: 0 }).band;
        for wanted in [Band::Tired, Band::Chirpy, Band::Fresh] {
            let time = fold.first_time(now, &Zone::utc(), |band| band <= wanted).unwrap();
            let earlier = (now..time).rev().step_by(61);
            assert!(band(time) <= wanted && earlier.map(band).all(|band| band > wanted));
        }
    }
    assert_eq!(fold(&[]).first_time(at(NINE).unix, &Zone::utc(), |it| it > Band::Fresh), None);
}

#[test]
fn a_forecast_sees_a_rise_that_comes_with_the_hour_or_with_the_end_of_the_day() {
    let next_rise = |start, lasting| {
        let fold = fold(&commands(start, 4 * MINUTE, lasting));
        let now = at(start + lasting);
        let band = fold.reading(now).band;
        fold.first_time(now.unix, &Zone::utc(), |it| it > band).map(|time| time - at(0).unix)
    };
    assert_eq!(next_rise(12 * HOUR + 26 * MINUTE, 32 * MINUTE), Some(13 * HOUR));

    let rules = Rules { debt_max: 100, ..Rules::default() };
    let night = fold_with(rules, &[], &commands(23 * HOUR + 7, 30, 3 * HOUR));
    let rested = at(28 * HOUR + 30 * MINUTE).unix;
    assert_eq!(
        night.first_time(rested, &Zone::utc(), |it| it > Band::Chirpy),
        Some(at(29 * HOUR + 7).unix)
    );
}

#[test]
fn the_fold_knows_when_today_began_its_peak_and_what_rest_has_saved() {
    let fold = fold(&morning_and(&[]));
    let began = [11 * HOUR, NINE + DAY].map(|now| fold.today_began(at(now)));
    assert_eq!(began, [at(NINE).unix, at(NINE + DAY).unix]);
    assert_eq!(peaks(&fold), [(0, 35)]);
    assert_eq!(fold.score_without_rest(&fold.reading(at(12 * HOUR))), 35);
}

#[test]
fn each_example_day_stops_in_the_middle_of_its_band() {
    assert_eq!(Band::ALL.map(|band| example_day(band, 0).score), [10, 33, 58, 82, 95]);
    assert_eq!(example_day(Band::Tired, 600).idle_seconds, 600);
}

#[test]
fn names_are_as_the_json_and_the_manual_spell_them() {
    let json = |value: serde_json::Value| value.as_str().unwrap().replace('_', " ");
    assert!(Part::ALL.iter().all(|it| it.name() == json(serde_json::json!(Cause::Mostly(*it)))));
    let trends = [Trend::Worsening, Trend::Stable, Trend::Easing];
    assert!(trends.iter().all(|it| it.name() == json(serde_json::json!(it))));
    let anchors = Band::ALL.map(Band::label).join(" | ");
    assert!(
        include_str!("../../../docs/scripting.md").contains(&format!("| `anchor` | {anchors} |"))
    );
}

#[test]
fn a_forecast_sees_a_band_that_lasts_only_until_the_turn_of_the_hour() {
    // This fades to fresh a few minutes before 13:00, when the afternoon's dip lifts it again.
    let fold = fold(&commands(12 * HOUR + 14 * MINUTE, 4 * MINUTE, 36 * MINUTE));
    let band = |seconds| fold.reading(at(seconds)).band;
    let fresh =
        fold.first_time(at(12 * HOUR + 50 * MINUTE).unix, &Zone::utc(), |it| it == Band::Fresh);
    assert_eq!([band(13 * HOUR - 1), band(13 * HOUR)], [Band::Fresh, Band::Chirpy]);
    assert!(fresh.unwrap() < at(13 * HOUR).unix);
}
