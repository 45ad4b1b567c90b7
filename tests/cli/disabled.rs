//! Time spent disabled is not read from a transcript afterwards.

use crate::support::Home;
use crate::support::transcript::turn;

/// A prompt now and the status line's refresh, and then two minutes pass.
fn talk(home: &mut Home, transcript: &str) {
    home.append(transcript, turn(home.now, &format!("{transcript} {}", home.now)));
    home.refresh(transcript);
    home.now += 120;
}

#[test]
fn what_was_said_under_the_setting_is_left_out_however_it_was_made_and_whenever_it_is_read() {
    let by_command = |home: &mut Home, value: &str| drop(home.run(&["config", "disabled", value]));
    let by_hand =
        |home: &mut Home, value: &str| home.write(".canary/config", format!("disabled={value}"));
    let exported = |home: &mut Home, value: &str| _ = home.set("CANARY_DISABLED", value);
    for set in [&by_command as &dyn Fn(&mut Home, &str), &by_hand, &exported] {
        let mut home = Home::new();
        talk(&mut home, "t");
        set(&mut home, "on");
        (0..5).for_each(|_| talk(&mut home, "t"));
        home.feed(&["hook", "claude"], home.payload("t"));
        home.run(&["line"]);
        home.now += 120;
        set(&mut home, "off");
        talk(&mut home, "t");
        assert_eq!(home.today("turns"), 2);

        home.write("fork", home.read("t"));
        talk(&mut home, "fork");
        assert_eq!(home.today("turns"), 3);
    }
}

#[test]
fn a_session_whose_hooks_never_ran_meanwhile_loses_that_time_too() {
    let mut home = Home::new();
    home.run(&["config", "disabled", "on"]);
    home.append("t", turn(home.now + 60, "unseen"));
    home.now += 120;
    home.run(&["config", "--unset", "disabled"]);
    home.append("t", turn(home.now + 60, "after"));
    home.now += 120;
    home.refresh("t");
    assert_eq!(home.today("turns"), 1);
}

#[test]
fn one_sessions_exported_setting_costs_another_nothing() {
    let mut home = Home::new();
    for _ in 0..3 {
        talk(home.unset("CANARY_DISABLED"), "watched");
        talk(home.set("CANARY_DISABLED", 1), "private");
        home.now -= 100;
    }
    assert_eq!(home.today("turns"), 3);
}

#[test]
fn the_bird_and_its_explanation_say_so() {
    let mut home = Home::new();
    for is_disabled in [false, true] {
        home.set("CANARY_DISABLED", is_disabled);
        for args in [&[][..], &["why"], &["why", "--markdown"]] {
            assert_eq!(home.run(args).contains("The bird is disabled"), is_disabled, "{args:?}");
        }
        assert_eq!(home.status()["disabled"], is_disabled);
    }
}
