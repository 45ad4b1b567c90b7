//! When the bird has a chance to speak.

use super::*;

#[test]
fn a_score_must_go_three_points_back_over_a_boundary_to_make_a_moment() {
    let mut last = None;
    let mut chances = Vec::new();
    for (second, score) in (0..).zip([20, 21, 20, 19, 21, 18, 21, 22, 23, 46, 71, 70, 45, 46, 45]) {
        let mut reading =
            Reading { score, ..reading(Band::of(score), "2026-03-09T12:00:00Z", true) };
        reading.at.unix += second;
        reading.present_since = Some(reading.at.unix);
        if let Some((speech, direction)) = LastSpeech::after(last.as_ref(), &reading) {
            chances.push(format!("{score} {}", direction.name()));
            last = Some(speech);
        }
    }
    let expected = "20 unknown, 21 falling, 18 rising, 23 falling, 46 falling, 71 falling, 45 rising, 46 falling";
    assert_eq!(chances.join(", "), expected);
}

#[test]
fn a_moment_needs_someone_there_since_the_last_one() {
    let first = reading(Band::Fresh, "2026-03-09T12:00:00Z", false);
    let (last, _) = LastSpeech::after(None, &first).unwrap();
    let direction = |reading: Reading| LastSpeech::after(Some(&last), &reading).map(|it| it.1);
    let later = reading(Band::Tired, "2026-03-09T12:01:00Z", false);
    assert_eq!(direction(later.clone()), Some(Direction::Tiring));
    assert_eq!(direction(Reading { present_since: None, ..later.clone() }), None);
    assert_eq!(direction(Reading { present_since: first.present_since, ..later.clone() }), None);
    assert_eq!(
        direction(Reading { day: first.day.next(), band: Band::Fresh, ..later }),
        Some(Direction::Steady)
    );
    assert_eq!(
        direction(reading(Band::Fresh, "2025-03-09T12:00:00Z", false)),
        Some(Direction::Unknown)
    );
}

#[test]
fn a_lower_band_is_rising_only_after_a_break_and_a_higher_one_falling_only_within_a_day() {
    let (last, _) =
        LastSpeech::after(None, &reading(Band::Tired, "2026-03-09T12:00:00Z", false)).unwrap();
    let direction = |band, day| {
        let reading = Reading { day: Day(day), ..reading(band, "2026-03-09T13:00:00Z", false) };
        LastSpeech::after(Some(&last), &reading).unwrap().1
    };
    assert_eq!([direction(Band::Fresh, 0), direction(Band::Worn, 1)], [Direction::Unknown; 2]);
}

#[test]
fn a_line_stands_for_a_minute_and_only_in_its_own_band() {
    let (speech, _) =
        LastSpeech::after(None, &reading(Band::Tired, "2026-03-09T12:00:00Z", false)).unwrap();
    let speech = speech.saying(Some("hm.".into()));
    let line =
        |band, time| speech.current_line(&reading(band, &format!("2026-03-09T{time}Z"), false));
    let times = ["11:59:59", "12:00:00", "12:00:59", "12:01:00"];
    assert_eq!(times.map(|time| line(Band::Tired, time)), [None, Some("hm."), Some("hm."), None]);
    assert_eq!(line(Band::Worn, "12:00:00"), None);
}
