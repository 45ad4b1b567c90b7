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
