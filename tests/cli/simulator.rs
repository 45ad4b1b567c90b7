//! The simulator as a command. Its scenarios are replayed in `days`.

use crate::support::Home;

#[test]
fn a_failed_expectation_names_its_line_after_the_frames_so_far() {
    let home = Home::new();
    home.write("my.day", "shell ls\n\nexpect band dead\nshell pwd\n");
    assert_eq!(
        home.failure(&["sim", "my.day"]),
        "canary: my.day:3: expected band dead, but it is fresh\n"
    );
    let frames = String::from_utf8(home.output(&["sim", "my.day"], "").stdout).unwrap();
    assert!(frames.contains("▐ O ▌>") && !frames.contains("pwd"));
}

#[test]
fn a_bad_scenario_is_refused_before_it_starts() {
    let home = Home::new();
    home.write("my.day", "shell ls\nevery 1s for 100d enter\n");
    assert!(home.failure(&["sim", "my.day"]).starts_with("canary: my.day:2: past the limit"));
    assert_eq!(home.output(&["sim", "my.day"], "").stdout, b"");
    assert!(home.failure(&["sim", "ofice-day"]).contains("(did you mean office-day?)"));
}

#[test]
fn a_call_that_fails_or_complains_stops_the_replay() {
    let home = Home::new();
    for (line, cause) in [
        ("canary inspect gone", "cannot read gone"),
        ("set DEBT_MAX=lots\nexpect score 0", "ignoring CANARY_DEBT_MAX=lots"),
        ("clock -30000d", "between 1970 and 9999"),
    ] {
        home.write("my.day", line);
        assert!(home.failure(&["sim", "my.day"]).contains(cause), "{line}");
    }
}

#[test]
fn a_replay_ignores_the_callers_settings_and_leaves_nothing_behind() {
    let plain = Home::new().run(&["sim", "office-day"]);
    let mut home = Home::new();
    home.write(".canary/config", "COMPACT=1");
    home.write("tmp/keep", "");
    let (state, tmp) = (home.path(".canary"), home.path("tmp"));
    home.set("CANARY_HOME", state.display()).set("TMPDIR", tmp.display()).set("CANARY_DISABLED", 1);
    home.set("TZ", "Asia/Tokyo").set("LC_ALL", "C").set("COLUMNS", 5).set("CANARY_NOW", "junk");
    let before = home.fingerprint("");
    assert_eq!(home.run(&["sim", "office-day"]), plain);
    assert_eq!(home.fingerprint(""), before);
}

#[test]
fn an_empty_frame_is_shown_as_such_and_a_scenarios_text_stays_text() {
    let home = Home::new();
    home.write("my.day", "set DISABLED=1\nshell \x1b[2J");
    let log = home.run(&["sim", "my.day", "--seed", "3"]);
    assert!(log.ends_with("shell \\u{1b}[2J\n  Mar 09 09:00:00 │ (nothing)\n"), "{log}");
}
