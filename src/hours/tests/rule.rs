//! The edges of each part of the rule.

use super::*;

/// Gives the work that a day at the screen from 06:00 to midnight comes to, with these lines.
fn work_at_the_screen(work_hours: &str, lines: &[Line]) -> String {
    answer(&with_hours(work_hours), &[&screen(6 * HOUR, DAY), lines].concat()).work()
}

fn by_default(lines: &[Line]) -> Answer {
    answer(&HoursRules::default(), lines)
}

#[test]
fn a_pause_is_work_up_to_the_idle_threshold() {
    let seconds = [300, 301].map(|gap| by_default(&[command(0), command(gap)]).seconds());
    assert_eq!(seconds, [300, 0]);
}

#[test]
fn the_screen_is_work_for_ten_minutes_after_a_sign() {
    assert_eq!(work_at_the_screen("auto", &[command(EVENING)]), "20:00-20:10");
}

#[test]
fn the_screen_is_work_between_signs_up_to_an_hour_apart() {
    let work = [HOUR, HOUR + MINUTE]
        .map(|gap| work_at_the_screen("auto", &[command(EVENING), command(EVENING + gap)]));
    assert_eq!(work, ["20:00-21:10", "20:00-20:10 21:01-21:11"]);
}

#[test]
fn an_idle_threshold_over_an_hour_joins_signs_that_far_apart() {
    let rules = HoursRules { idle_threshold: 2 * HOUR, ..with_hours("off") };
    assert_eq!(answer(&rules, &[command(0), command(2 * HOUR)]).seconds(), 2 * HOUR);
}

#[test]
fn only_two_imported_events_are_joined_over_fifteen_minutes() {
    let seconds =
        [[imported(0), imported(900)], [imported(0), imported(901)], [command(0), imported(900)]]
            .map(|lines| by_default(&lines).seconds());
    assert_eq!(seconds, [900, 0, 0]);
}

#[test]
fn a_working_day_needs_two_signs_fifteen_minutes_apart() {
    let work = [15 * MINUTE, 14 * MINUTE]
        .map(|gap| work_at_the_screen("auto", &[command(12 * HOUR), command(12 * HOUR + gap)]));
    assert_eq!(work, ["08:00-18:00", "12:00-12:24"]);
}

#[test]
fn a_working_day_that_is_looked_for_ends_with_the_unbroken_screen_time_after_its_last_sign() {
    let morning =
        [screen(9 * HOUR, 13 * HOUR), vec![command(10 * HOUR), command(11 * HOUR)]].concat();
    let lines =
        [morning, screen(8 * HOUR, 8 * HOUR + 30 * MINUTE), screen(14 * HOUR, 17 * HOUR)].concat();
    assert_eq!(by_default(&lines).work(), "09:00-13:00");
    assert_eq!(
        answer(&with_hours("mon 8-16"), &lines).work(),
        "08:00-08:30 09:00-13:00 14:00-16:00"
    );
}

#[test]
fn no_working_day_is_looked_for_at_the_weekend() {
    let saturday = 5 * DAY + 9 * HOUR;
    let lines =
        [screen(saturday, saturday + 5 * HOUR), vec![command(saturday), command(saturday + HOUR)]];
    assert_eq!(by_default(&lines.concat()).work(), "09:00-10:10");
}

#[test]
fn a_night_belongs_to_the_date_on_which_it_begins() {
    let signs = [command(DAY + HOUR), command(DAY + 2 * HOUR)];
    let lines = [screen(EVENING, DAY + 8 * HOUR), signs.to_vec()].concat();
    let work = ["mon 22:00-06:00", "tue 22:00-06:00"]
        .map(|hours| answer(&with_hours(hours), &lines).work());
    assert_eq!(work, ["22:00-06:00", "01:00-02:10"]);
}

#[test]
fn always_and_off_are_the_whole_day_and_none_of_it() {
    let signs = [command(12 * HOUR), command(13 * HOUR)];
    let work = ["always", "off"].map(|hours| work_at_the_screen(hours, &signs));
    assert_eq!(work, ["06:00-00:00", "12:00-13:10"]);
}

#[test]
fn a_working_day_lasts_until_its_last_sign_is_struck_out() {
    let work = [HOUR - MINUTE, HOUR].map(|length| {
        let rest = correction(12 * HOUR, Claim::Rested(length), 1);
        work_at_the_screen("auto", &[command(12 * HOUR), command(13 * HOUR), rest])
    });
    assert_eq!(work, ["08:00-12:00 12:59-18:00", "13:00-13:10"]);
}

#[test]
fn rested_strikes_out_the_counts_at_both_its_ends() {
    let mut lines: Vec<Line> = (0..5).map(|index| command(index * 120)).collect();
    lines.push(correction(120, Claim::Rested(240), 1));
    let answer = by_default(&lines);
    assert_eq!((answer.seconds(), answer.commands()), (240, 2));
}

#[test]
fn of_two_corrections_that_overlap_the_later_made_wins() {
    let work = [1, 3].map(|made| {
        let rest = correction(11 * HOUR, Claim::Rested(HOUR), 2);
        by_default(&[correction(10 * HOUR, Claim::Worked(3 * HOUR), made), rest]).work()
    });
    assert_eq!(work, ["10:00-11:00 12:00-13:00", "10:00-13:00"]);
}

#[test]
fn an_undo_takes_back_the_line_with_its_start_and_id() {
    let work = [1, 2].map(|id| {
        by_default(&[correction(0, Claim::Worked(HOUR), 1), correction(0, Claim::Undo, id)])
            .seconds()
    });
    assert_eq!(work, [0, HOUR]);
}

#[test]
fn a_duplicate_is_joined_though_it_is_not_counted() {
    let answer = by_default(&[command(0), imported(2), imported(902)]);
    assert_eq!((answer.seconds(), answer.commands()), (902, 2));
}

#[test]
fn a_day_is_an_estimate_until_the_bird_sees_some_of_it_first_hand() {
    let turn = Kind::Session {
        act: AgentEventKind::Turn,
        session: SessionId(1),
        id: EventId::new(1),
        agent: AgentName::new("claude").unwrap(),
    };
    let others =
        [event(HOUR, turn), event(HOUR, Kind::Here), event(HOUR, Kind::Call), command(HOUR)];
    let marks =
        others.map(|other| by_default(&[imported(0), imported(600), other]).notes[0].is_estimate());
    assert_eq!(marks, [true, true, false, false]);
}

#[test]
fn a_lone_imported_command_makes_no_estimate() {
    assert!(!by_default(&[imported(0)]).notes[0].is_estimate());
}

#[test]
fn screen_time_that_is_not_work_is_added_up_for_its_day() {
    let mut lines =
        [screen(EVENING, EVENING + HOUR), screen(DAY + EVENING, DAY + EVENING + 600)].concat();
    lines.extend([command(EVENING), correction(EVENING, Claim::Rested(4 * MINUTE), 1)]);
    let notes = by_default(&lines).notes;
    let figures = notes.iter().map(|day| (day.uncounted_minutes(), day.far_from_work_seconds / 60));
    assert_eq!(figures.collect::<Vec<_>>(), [(54, 50), (10, 10)]);
}

#[test]
fn input_sets_no_zone() {
    let abroad = Line::Event(Event::new(Stamp { utc_offset: 3600, ..at(120) }, Kind::Here));
    assert!(by_default(&[command(0), abroad]).steps().all(|step| step.at.utc_offset == 0));
}

#[test]
fn work_before_the_first_sign_after_a_journey_is_in_the_new_zone() {
    let mut lines = [vec![command(-DAY)], screen(15 * HOUR, 17 * HOUR)].concat();
    for time in [16 * HOUR, 17 * HOUR] {
        lines.push(Line::Event(Event::new(
            Stamp { utc_offset: -6 * 3600, ..at(time) },
            Kind::Touch,
        )));
    }
    assert_eq!(by_default(&lines).steps().nth(1).unwrap().at.clock(), "09:00");
}

#[test]
fn an_events_key_never_changes() {
    let agent = AgentName::new("claude").unwrap();
    let session = SessionId(1);
    let kinds = [
        Kind::Command { id: 0, length: Length::of(1), interactive: None },
        Kind::LateLength { id: 0, length: Length::of(1) },
        Kind::Here,
        Kind::Touch,
        Kind::Session { act: AgentEventKind::Turn, session, id: EventId::new(1), agent },
        Kind::Session { act: AgentEventKind::Work, session, id: None, agent },
        Kind::Call,
    ];
    assert_eq!(
        kinds.map(|kind| Event::new(at(0), kind).key()),
        [1506520136, 791231233, 3698327879, 3399127875, 4138342927, 1028466176, 3855825571]
    );
}
