//! What must hold of any journal.

use proptest::prelude::*;

use super::*;
use crate::time::Zone;

fn any_rules() -> impl Strategy<Value = HoursRules> {
    let hours = ["auto", "auto", "off", "always", "mon 9-12, 13-17", "daily 22:00-06:00"];
    (prop::sample::select(hours.to_vec()), prop::sample::select(vec![300, 300, 60, 5400]))
        .prop_map(|(hours, idle_threshold)| HoursRules { idle_threshold, ..with_hours(hours) })
}

/// Many times fall on whole minutes, so that they meet each other and the edges of the rule.
fn any_time() -> impl Strategy<Value = i64> {
    (6 * 60..32 * 60i64, prop_oneof![3 => Just(0), 1 => 0..60i64])
        .prop_map(|(minute, second)| minute * MINUTE + second)
}

fn any_kind() -> impl Strategy<Value = Kind> {
    let session =
        prop::sample::select(vec![AgentEventKind::Turn, AgentEventKind::Error]).prop_map(|act| {
            let agent = AgentName::new("pi").unwrap();
            Kind::Session { act, session: SessionId(1), id: EventId::new(act as u64 + 1), agent }
        });
    prop_oneof![
        Just(Kind::Here),
        Just(Kind::Call),
        Just(Kind::ImportedCommand(Length::of(3))),
        Just(Kind::Command { id: 0, length: Length::of(3), interactive: None }),
        session,
    ]
}

/// A few events of one kind, at a steady pace.
fn any_burst() -> impl Strategy<Value = Vec<Line>> {
    (any_time(), any_kind(), 1..40i64, prop::sample::select(vec![60, 240, 300, 840])).prop_map(
        |(start, kind, count, pace)| {
            let count = if kind == Kind::Here { 3 * count } else { count % 4 + 1 };
            (0..count).map(|index| event(start + index * pace, kind)).collect()
        },
    )
}

fn any_length() -> impl Strategy<Value = i64> {
    prop_oneof![1..600i64, (1..600i64).prop_map(|minutes| minutes * MINUTE)]
}

fn any_correction() -> impl Strategy<Value = Line> {
    let claim = prop_oneof![
        any_length().prop_map(Claim::Worked),
        any_length().prop_map(Claim::Rested),
        Just(Claim::Reset(Vec::new())),
    ];
    (any_time(), claim, 0..1000i64).prop_map(|(time, claim, made)| correction(time, claim, made))
}

fn any_journal() -> impl Strategy<Value = Vec<Line>> {
    (prop::collection::vec(any_burst(), 0..20), prop::collection::vec(any_correction(), 0..4))
        .prop_map(|(bursts, corrections)| [bursts.concat(), corrections].concat())
}

fn plus(lines: &[Line], line: Line) -> Vec<Line> {
    [lines, &[line]].concat()
}

fn in_zone(mut lines: Vec<Line>, utc_offset: i32) -> Vec<Line> {
    for line in &mut lines {
        let (Line::Event(Event { at, .. }) | Line::Correction(Correction { at, .. })) = line;
        *at = Stamp { unix: at.unix - i64::from(utc_offset), utc_offset };
    }
    lines
}

/// Makes a correction after all that `any_journal` has.
fn latest(time: i64, claim: Claim) -> Line {
    correction(time, claim, 1000)
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn one_more_event_never_lowers_the_hours(
        rules in any_rules(), lines in any_journal(), time in any_time(), kind in any_kind()
    ) {
        let more = answer(&rules, &plus(&lines, event(time, kind)));
        prop_assert!(more.seconds() >= answer(&rules, &lines).seconds());
    }

    #[test]
    fn worked_adds_exactly_its_span(
        rules in any_rules(), lines in any_journal(), time in any_time(), length in any_length()
    ) {
        let before = answer(&rules, &lines);
        let after = answer(&rules, &plus(&lines, latest(time, Claim::Worked(length))));
        prop_assert!((0..=length).contains(&(after.seconds() - before.seconds())));
        let span = spans::Spans::from(at(time).unix..at(time + length).unix);
        prop_assert_eq!(after.hours.work, before.hours.work | span);
    }

    #[test]
    fn rested_takes_only_its_span_unless_it_ends_a_working_day(
        rules in any_rules(), lines in any_journal(), time in any_time(), length in any_length()
    ) {
        let before = answer(&rules, &lines).hours;
        let after = answer(&rules, &plus(&lines, latest(time, Claim::Rested(length)))).hours;
        let outside = before.work - spans::Spans::from(at(time).unix..at(time + length).unix);
        if after.working_day_starts == before.working_day_starts {
            prop_assert_eq!(after.work, outside);
        } else {
            prop_assert!(after.work.is_subset(&outside));
        }
    }

    #[test]
    fn input_that_is_far_from_any_work_changes_no_step(rules in any_rules(), lines in any_journal()) {
        let mut events = lines.clone();
        events.retain(|line| matches!(line, Line::Event(_)));
        let work = answer(&rules, &events).hours.work;
        let mut near = lines.clone();
        near.retain(|line| match line {
            Line::Event(Event { at, kind: Kind::Here, .. }) => {
                work.intersects(&spans::Spans::from(at.unix - rules.idle_threshold - 1..at.unix + rules.idle_threshold + 1))
            }
            _ => true,
        });
        prop_assert_eq!(answer(&rules, &near).happenings, answer(&rules, &lines).happenings);
    }

    #[test]
    fn what_is_near_work_on_a_date_follows_from_the_dates_around_it(
        rules in any_rules(), days in prop::collection::vec((0..12i64, any_journal(), any::<bool>()), 1..4), day in 0..12i32
    ) {
        let mut events = Vec::new();
        for (later, lines, is_remote) in days {
            for line in in_zone(lines, if is_remote { 0 } else { -7 * 3600 }) {
                if let Line::Event(event) = line {
                    let at = Stamp { unix: event.at.unix + later * DAY, ..event.at };
                    let site = if is_remote { Site::Remote } else { Site::InPerson };
                    events.push(Event { at, site, ..event });
                }
            }
        }
        let work = answer(&rules, &events.iter().copied().map(Line::Event).collect::<Vec<_>>()).hours.work;
        let date = MONDAY.plus(day);
        let around = NearWork::dates_bearing_on(date, &rules);
        let near = NearWork::on(around.start().through(*around.end()), &rules, |date| {
            Ok(events.iter().copied().filter(|event| Day::of(event.at.unix) == date).collect())
        }).unwrap();
        for time in (date.start()..date.next().start()).step_by(60) {
            let close = spans::Spans::from(time - rules.idle_threshold - 1..time + rules.idle_threshold + 1);
            prop_assert_eq!(near.holds(time), work.intersects(&close));
        }
    }

    #[test]
    fn the_order_of_the_lines_and_repeats_change_nothing(
        rules in any_rules(),
        (lines, shuffled) in any_journal().prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
    ) {
        prop_assert_eq!(answer(&rules, &[shuffled, lines.clone()].concat()), answer(&rules, &lines));
    }

    #[test]
    fn a_day_reads_the_same_by_the_clock_wherever_it_was_lived(
        rules in any_rules(), lines in any_journal(), quarters in -48..56i32
    ) {
        let [at_home, abroad] = [0, quarters * 900].map(|utc_offset| {
            let answer = answer(&rules, &in_zone(lines.clone(), utc_offset));
            let steps = answer.steps().map(|step| (step.at.wall_clock(), step.day.date, step.worked_seconds));
            steps.collect::<Vec<_>>()
        });
        prop_assert_eq!(at_home, abroad);
    }

    #[test]
    fn a_clock_time_on_a_past_day_is_placed_alike_from_any_zone(
        lived in -48..56i32, machine in -48..56i32, time_of_day in 4 * HOUR..28 * HOUR
    ) {
        let lived = Zone::fixed(lived * 900);
        let machine = Zone::fixed(machine * 900);
        let work = [9 * HOUR, 17 * HOUR].map(|time| lived.time_on(MONDAY, time));
        let now = machine.stamp(at(5 * DAY).unix);
        let zone = LivedZone::new(&machine, vec![now, work[1], work[0]]);
        let expected = lived.time_on(MONDAY, time_of_day);
        prop_assert_eq!([zone.time_on(MONDAY, time_of_day), zone.stamp(expected.unix)], [expected; 2]);
    }
}
