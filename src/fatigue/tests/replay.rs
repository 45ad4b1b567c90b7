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
            6 => event(time, Kind::Here),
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
            is_remote,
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
    fn a_replay_that_is_stopped_and_resumed_equals_one_that_is_not(entries in any_entries(), stop in prop_oneof![0..4 * DAY, NINE - 3..NINE + 3]) {
        let mut first = Replay::new(Rules::default());
        let (read, unread): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(|it| it.at().unix <= at(stop + HOUR).unix);
        first.add(read);
        first.advance_to(at(stop).unix);
        let mut second = Replay::resume(first.fold.clone(), first.through);
        second.add(first.waiting().chain(unread));
        second.advance_to(at(1000 * DAY).unix);
        prop_assert_eq!(second.fold, replayed(Rules::default(), &entries));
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
        let date = Day(TODAY + 149);
        let (zone, mut replay) = (crate::time::Zone::utc(), Replay::new(Rules::default()));
        let (mut builder, last) = (TimelineBuilder::of(date, &zone), life.last().unwrap().at);
        replay.add(entries(&life));
        replay.observe_to(last.unix, &mut |fold, events| builder.take(fold, events));
        let (told, whole) = (builder.finish(replay.fold, last).end, fold(&life));
        prop_assert_eq!(&told, &whole.reading(last));
        prop_assert_eq!(told.peak, whole.days.on(told.day).unwrap().peak);
    }
}
