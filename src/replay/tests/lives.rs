//! What must hold of the score over many made-up lives.

use proptest::prelude::*;

use super::*;

/// `TODAY` is a Friday.
const FIRST_MONDAY: i64 = 3;

/// Someone who keeps regular hours by daylight, with half an hour's lunch near the middle.
#[derive(Clone, Copy, Debug)]
struct Habits {
    start: i64,
    hours_in_minutes: i64,
    lunch_off_middle: i64,
    seconds_between_commands: i64,
    command_length: usize,
}

fn any_habits() -> impl Strategy<Value = Habits> {
    (7 * 60..=10 * 60i64, 4 * 60..=8 * 60i64, -30..=30i64, 60..=300i64, 5..30usize).prop_map(
        |(start, hours_in_minutes, lunch_off_middle, seconds_between_commands, command_length)| {
            Habits {
                start,
                hours_in_minutes,
                lunch_off_middle,
                seconds_between_commands,
                command_length,
            }
        },
    )
}

impl Habits {
    fn day(self, date: i64, minutes: i64) -> Vec<Event> {
        let start = (FIRST_MONDAY + date) * DAY + self.start * MINUTE;
        let lunch = start + (minutes / 2 + self.lunch_off_middle) * MINUTE;
        let spans = [(start, lunch), (lunch + 30 * MINUTE, start + (minutes + 30) * MINUTE)];
        let times = spans.into_iter().flat_map(|(from, to)| {
            (from..to).step_by(self.seconds_between_commands as usize).chain([to])
        });
        times.map(|time| event(time, typed(self.command_length))).collect()
    }

    fn weeks(self, count: i64) -> Vec<Event> {
        let dates = (0..7 * count).filter(|date| date % 7 < 5);
        dates.flat_map(|date| self.day(date, self.hours_in_minutes)).collect()
    }
}

fn date_of(day: i64) -> Day {
    Day(TODAY + (FIRST_MONDAY + day) as i32)
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn regular_hours_never_kill_the_bird_nor_leave_more_than_five_of_debt(habits in any_habits()) {
        let mut replay = Replay::new(&Rules::default());
        replay.add(entries(&habits.weeks(5)));
        let mut debts = Vec::new();
        let outcome = finished(replay, 60 * DAY, &mut |fold, happening| {
            fold.take(happening);
            if let Happening::Step(step) = happening
                && step.at.unix == step.day.began
                && step.day.date >= date_of(14)
            {
                debts.push(fold.reading(step.at).debt);
            }
        });
        let fold = outcome.unwrap().fold;
        let highest = fold.days.all().iter().skip(10).map(|day| day.highest).max();
        prop_assert!(highest.is_some_and(|highest| highest <= 90), "{highest:?}");
        prop_assert!(debts.len() == 15 && debts.iter().all(|&debt| debt <= 5), "{debts:?}");
    }

    #[test]
    fn after_such_weeks_twelve_hours_kill_it_and_peak_well_above_five(habits in any_habits()) {
        let [long, short] = [12, 5].map(|hours| {
            let fold = fold(&[habits.weeks(3), habits.day(21, hours * 60)].concat());
            fold.days.on(date_of(21)).unwrap().into_owned()
        });
        prop_assert_eq!(Band::of(long.highest), Band::Dead);
        prop_assert!(long.peak >= short.peak + 10, "{} and {}", long.peak, short.peak);
    }

    #[test]
    fn the_last_change_names_the_band_of_the_score_unless_that_is_at_an_edge(
        habits in any_habits(), days in prop::collection::vec(60..14 * 60i64, 6), later in 0..8 * HOUR
    ) {
        let events: Vec<Event> = (0..).zip(days).flat_map(|(date, minutes)| habits.day(date, minutes)).collect();
        let now = events.last().unwrap().at.unix + later - 4 * HOUR - at(0).unix;
        let date = read(&events.iter().copied().filter(|event| event.at <= at(now)).collect::<Vec<_>>(), now).day;
        let Timeline { end, changes, .. } = told(&Rules::default(), &entries(&events), date, now);
        prop_assert_eq!(end.band, Band::of(end.score));
        prop_assert_eq!(Part::ALL.map(|part| end.points_of(part)).iter().sum::<i64>(), i64::from(end.score));
        let is_at_an_edge = Band::of(end.score.saturating_sub(2)) != Band::of(end.score + 2);
        prop_assert!(is_at_an_edge || changes.last().is_none_or(|last| last.to == end.band));
    }
}

#[test]
fn each_example_day_is_what_its_prompts_would_score() {
    for band in Band::ALL {
        let example = example_day(band, 0);
        let end = example.at.unix;
        let times =
            (0..example.today.counts.turns).map(|index| end - i64::from(index) * 2 * MINUTE);
        let turns: Vec<_> =
            times.map(|time| act(time, AgentEventKind::Turn, 1, time as u64)).collect();
        let real = read(&turns, end);
        assert_eq!((real.band, real.score, real.today), (band, example.score, example.today));
    }
}
