//! Each day's work is drawn whole, on its own row.

use super::lives::{Life, SEEN};

/// Counts the shaded cells in the row of a day.
fn shaded(page: &str, day: &str) -> usize {
    let row = page.lines().find(|row| row.starts_with(day)).unwrap();
    row.matches(['░', '▒', '▓', '█', '✕']).count()
}

#[test]
fn an_early_start_is_not_drawn_on_the_day_off_before_it() {
    let life = Life::new();
    life.add(3, 9.0..=9.9, SEEN);
    life.add(1, 2.5..=8.9, SEEN);
    let page = life.home.run(&["days"]);
    assert_eq!(["Tue 10", "Wed 11"].map(|day| shaded(&page, day)), [0, 13], "{page}");
}

#[test]
fn days_that_span_more_than_24_hours_between_them_still_fit_the_terminal() {
    let life = Life::new();
    life.add(5, 3.0..=8.9, SEEN);
    life.add(3, 20.0..=35.9, SEEN);
    let page = life.home.run(&["days"]);
    assert_eq!(["Sat 07", "Mon 09", "Tue 10"].map(|day| shaded(&page, day)), [6, 16, 0], "{page}");
    assert!(page.lines().all(|row| row.chars().count() <= 80), "{page}");
}

#[test]
fn the_uncounted_time_takes_its_room_from_the_empty_hours() {
    let life = Life::new();
    life.add(1, 9.0..=11.9, SEEN);
    life.add(1, 20.0..=21.5, "here");
    let page = life.home.run(&["days"]);
    assert_eq!(shaded(&page, "Wed 11"), 6);
    assert!(page.lines().nth(1).unwrap().ends_with(" 1h30"), "{page}");
    assert!(page.lines().all(|row| row.chars().count() <= 80), "{page}");
}
