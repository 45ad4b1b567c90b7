//! The journal is a set, and the fold forgets.

use proptest::prelude::*;

use super::*;

/// Crowded enough for entries to share a second and for spans to overlap, over four days.
fn any_entries() -> impl Strategy<Value = Vec<Entry>> {
    let acts = [
        AgentEventKind::Turn,
        AgentEventKind::Touch,
        AgentEventKind::Work,
        AgentEventKind::Error,
        AgentEventKind::Repeat,
    ];
    let parts = (0..3i64, 0..40i64, 0..24usize, 0..3u32, 0..3i32, any::<bool>());
    let one = parts.prop_map(move |(day, slot, kind, n, zone, is_remote)| {
        let (time, length) = (day * DAY + NINE + slot * slot * 60, i64::from(n + 1) * HOUR);
        let (through, made) = (Day(TODAY + day as i32), kind as i64 * 3 + i64::from(n));
        let event = match kind {
            0..5 => act(time, acts[kind], n, (kind as u64 + 1) * 100 + slot as u64),
            5 => editor(time, 600),
            6 | 18..21 => event(time + i64::from(n) * 120, Kind::Here),
            7 => return correction(time, Claim::Worked(length), made),
            8 => return correction(time, Claim::Rested(length), made),
            9 => return correction(time, Claim::Reset(vec![command(0).key()]), made),
            10 => return correction(time, Claim::Undo, made - 9),
            11 => return stored_peak(-day as i32, 30 * n),
            12 => {
                let counts = PaceCounts { actions: 50 * n, errors: 0, busy_hours: 4 };
                return known(time, StoredFact::Pace(KnownPace { through, made: 0, counts }));
            }
            13 => {
                let clock = BodyClock { counters: [n; 24], decayed_on: None };
                return known(
                    time,
                    StoredFact::BodyClock(KnownBodyClock { through, made: 0, clock }),
                );
            }
            14 => {
                return known(
                    time,
                    StoredFact::Scoring(through, Scoring { offset: zone, ..Scoring::default() }),
                );
            }
            15..18 => event(time + i64::from(n) - 2, Kind::ImportedCommand(Length::of(kind))),
            _ => command(time),
        };
        Entry::Event(Event {
            at: Stamp { utc_offset: zone * 3600, ..event.at },
            site: if is_remote { Site::Remote } else { Site::InPerson },
            ..event
        })
    });
    prop::collection::vec(one, 0..150)
}

/// For each day: the hour at which work begins, how many hours it lasts, and its pace.
fn any_life() -> impl Strategy<Value = Vec<Event>> {
    prop::collection::vec((6..22i64, 0..9i64, 4..12i64), 150).prop_map(|days| {
        let day = |((start, hours, every), date): ((i64, i64, i64), i64)| {
            commands(date * DAY + start * HOUR, every * MINUTE, hours * HOUR)
        };
        days.into_iter().zip(0..).filter(|(it, _)| it.1 > 0).flat_map(day).collect()
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn shuffling_and_doubling_the_entries_changes_nothing(
        (entries, shuffled) in any_entries().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle()))
    ) {
        let twice = [&shuffled[..], &entries].concat();
        prop_assert_eq!(replayed(Rules::default(), &entries), replayed(Rules::default(), &twice));
    }

    #[test]
    fn a_replay_that_is_paused_and_resumed_equals_one_that_is_not_or_knows_that_it_would_not(
        entries in any_entries(),
        pause in prop_oneof![0..4 * DAY, NINE - 3..NINE + 3, NINE..NINE + 9 * HOUR],
        known_for in prop_oneof![0..HOUR, 0..DAY],
    ) {
        let (known, later): (Vec<_>, Vec<_>) =
            entries.iter().cloned().partition(|entry| entry.at().unix <= at(pause + known_for + SAME_ACTION).unix);
        let mut first = Replay::new(&Rules::default());
        first.add(known);
        first.read_to(at(pause).unix);
        let intake = first.intake().clone();
        first.read_to(at(pause + known_for).unix);
        let mut second = Replay::resume(first.pause_at(intake, &mut Fold::take).unwrap());
        second.add(later);
        match finished(second, 1000 * DAY, &mut Fold::take) {
            Ok(outcome) => prop_assert_eq!(outcome.fold, replayed(Rules::default(), &entries)),
            Err(Recounted) => prop_assert!(known_for < HoursRules::default().reach()),
        }
    }

    #[test]
    fn scoring_what_is_settled_as_it_comes_equals_scoring_it_all_at_once(
        entries in any_entries(),
        hours in prop::sample::select(vec!["auto", "off", "always", "daily 9-12, 22:00-08:00"]),
    ) {
        let hours = HoursRules { work_hours: WorkHours::parse(hours).unwrap(), ..HoursRules::default() };
        let rules = Rules { hours, ..Rules::default() };
        let mut at_once = Replay::new(&rules);
        let mut bit_by_bit = Replay::new(&rules);
        at_once.add(entries.clone());
        bit_by_bit.add(entries);
        for time in (0..5 * DAY).step_by(1700) {
            bit_by_bit.read_to(at(time).unix);
            let settled = bit_by_bit.intake().timesheet.settled_through();
            bit_by_bit.score_to(settled, &mut Fold::take).unwrap();
        }
        let [whole, pieced] = [at_once, bit_by_bit].map(|replay| finished(replay, 9 * DAY, &mut Fold::take).unwrap());
        prop_assert_eq!(whole, pieced);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(6))]

    #[test]
    fn a_fold_from_135_days_back_equals_one_from_the_beginning(life in any_life()) {
        let recent: Vec<_> = life.iter().copied().filter(|it| it.at >= at(15 * DAY)).collect();
        let view = |events: &[Event]| {
            let fold = fold(events);
            let days = (150 - MEMORY_DAYS..150).map(|date| fold.days.on(Day(TODAY + date)).map(|it| it.into_owned()));
            (fold.reading(at(151 * DAY)), days.collect::<Vec<_>>())
        };
        prop_assert_eq!(view(&life), view(&recent));
    }

    #[test]
    fn the_reading_the_days_and_the_telling_of_a_day_have_one_peak(life in any_life()) {
        let last = life.last().unwrap().at;
        let told = told(&Rules::default(), &entries(&life), Day(TODAY + 149), last.unix - at(0).unix).end;
        let whole = fold(&life);
        prop_assert_eq!(&told, &whole.reading(last));
        prop_assert_eq!(told.peak, whole.days.on(told.day).unwrap().peak);
    }
}
