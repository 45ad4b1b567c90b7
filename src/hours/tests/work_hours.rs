//! The ways to write the setting.

use proptest::prelude::*;

use super::*;

/// Lists the hours of each day of a week, from Monday.
fn week(text: &str) -> String {
    let hours = WorkHours::parse(text).unwrap();
    let days = MONDAY.through(MONDAY.plus(6)).map(|date| {
        let ranges = hours.on(date, 0).map(|range| {
            [range.start, range.end]
                .map(|time| ((time - date.start()) / HOUR).to_string())
                .join("-")
        });
        ranges.collect::<Vec<_>>().join("+")
    });
    days.collect::<Vec<_>>().join("|")
}

#[test]
fn each_usual_spelling_of_an_office_week_is_read() {
    for text in [
        "mon-fri 09:00-17:00",
        "Mon–Fri: 9am to 5pm",
        "monday to friday 9-5",
        "weekdays 9h-17h",
        "mon,tue, wed-fri 9-17;",
    ] {
        assert_eq!(week(text), "9-17|9-17|9-17|9-17|9-17||", "{text}");
    }
}

#[test]
fn days_can_have_hours_of_their_own() {
    assert_eq!(week("mon-thu 7-15, sat 10-13"), "7-15|7-15|7-15|7-15||10-13|");
    assert_eq!(week("weekends noon-3"), "|||||12-15|12-15");
}

#[test]
fn times_alone_take_the_days_before_them() {
    assert_eq!(week("tue 9-12, 13-17"), "|9-12+13-17|||||");
}

#[test]
fn days_and_hours_can_both_wrap_around() {
    assert_eq!(week("sun-tue 22:00-06:00"), "22-30|22-30|||||22-30");
}

#[test]
fn the_words_for_a_switch_mean_auto_and_off() {
    assert_eq!(WorkHours::parse("On").unwrap(), WorkHours::Auto);
    assert_eq!(week("no"), "||||||");
    assert_eq!(week("daily 0-24"), ["0-24"; 7].join("|"));
}

#[test]
fn what_cannot_be_read_is_named() {
    for (text, cause) in [
        ("9-17", "`9-17` has no days"),
        ("mon-fri", "the days have no times"),
        ("mon 9-17, sat", "the days have no times"),
        ("mon-fry 9-17", "`mon-fry` is not days"),
        ("mon 9", "`9` is not two times"),
        ("mon 2-15", "add am or pm"),
    ] {
        let message = WorkHours::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn no_date_has_hours_that_last_two_days(text in "((mon|fri|é)(-sun)? ?([0-9]{1,2}-[0-9]{1,2})?,?){1,3}") {
        prop_assert!(WorkHours::parse(&text).iter().all(|hours| hours.longest_day() < 2 * DAY));
    }
}
