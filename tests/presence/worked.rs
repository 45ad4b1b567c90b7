//! The ways to tell the bird by hand. The scenarios hold their arithmetic.

use super::heres;
use crate::support::{Home, NINE};

#[test]
fn here_is_stored_once_a_minute_and_a_touch_once_a_second() {
    let mut home = Home::new();
    for second in [5, 5, 59, 60] {
        home.now = NINE + second;
        assert_eq!([home.run(&["here"]), home.run(&["touch"])], ["", ""]);
    }
    assert_eq!(
        (heres(&home), home.journal().matches("presence").count()),
        (vec![NINE, NINE + 60], 3)
    );
}

#[test]
fn a_span_that_is_junk_nothing_or_too_long_is_refused_and_adds_nothing() {
    let home = Home::new();
    for (span, message) in [
        ("90", "such as 90s"),
        ("-5m", "such as 90s"),
        ("0m", "from 1m to 12h"),
        ("12h1s", "from 1m to 12h"),
    ] {
        let output = home.output(&["worked", span], "");
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(message)
        );
    }
    assert_eq!(home.journal(), "");
}

#[test]
fn saying_it_twice_stores_nothing_more_and_a_damaged_past_is_named() {
    let home = Home::new();
    for _ in 0..2 {
        assert_eq!(home.run(&["worked", "1H"]), "worked from 08:00 to 09:00: chirpy at 26\n");
        assert_eq!(home.journal().lines().count(), 61);
    }
    home.sh("mkdir .canary/v1/pace");
    assert!(home.failure(&["worked", "2h"]).contains("cannot read ~/.canary/v1/pace"));
}
