//! CANARY_ON_CHANGE.

use crate::support::{BINARY, Home, eventually};

fn told(home: &Home, lines: &str) {
    eventually(lines, || home.read("told") == lines);
}

#[test]
fn it_runs_once_for_each_change_however_many_windows_see_it() {
    let mut home = Home::new();
    home.set("CANARY_ON_CHANGE", "echo $CANARY_WAS $CANARY_BAND $CANARY_SCORE >> ~/told").work(60);
    told(&home, "fresh chirpy 21\n");

    home.now += 7200;
    let windows = ["prompt", "line", "statusline"].repeat(4);
    std::thread::scope(|scope| {
        windows.iter().for_each(|hook| drop(scope.spawn(|| home.run(&[hook]))))
    });
    told(&home, "fresh chirpy 21\nchirpy fresh 7\n");

    home.work(60);
    eventually("the third", || home.read("told").lines().count() >= 3);
    assert!(home.read("told").lines().nth(2).unwrap().starts_with("fresh chirpy"));
}

#[test]
fn a_command_that_fails_shouts_or_hangs_never_reaches_a_prompt() {
    let mut home = Home::new();
    let command = "echo loud; echo loud >&2; nonesuch; echo >> ~/told; while [ -e ~/told ]; do sleep 0.1; done";
    home.set("CANARY_ON_CHANGE", command).record();
    home.run(&["worked", "1h"]);
    // A copy of the output is open as another descriptor, and has to close too.
    let output =
        home.command("sh").args(["-c", "exec \"$0\" prompt 7>&1", BINARY]).output().unwrap();
    assert_eq!((output.stdout, output.stderr), (" ▗███▖\n▐ ^ ▌>  ♪\n".into(), vec![]));
    told(&home, "\n");
}

/// The bands that `why` says the day has moved to.
fn changes_in_why(home: &Home) -> String {
    let why: serde_json::Value = serde_json::from_str(&home.run(&["why", "--json"])).unwrap();
    let changes = why["changes"].as_array().unwrap().iter().skip(1);
    changes.map(|change| format!("{}\n", change["to"].as_str().unwrap())).collect()
}

#[test]
fn it_tells_what_why_lists_through_wobbles_and_breaks_whatever_each_window_has_set() {
    let mut home = Home::new();
    home.run(&["config", "on_change", "echo $CANARY_BAND >> ~/told"]);
    // A band that lasts only until the hour turns could fall between two of these looks.
    home.run(&["config", "night_mult", "100"]);
    let windows = [("TZ", "MST7"), ("CANARY_REST_HALF_LIFE", "60"), ("CANARY_NIGHT_MULT", "900")];
    // Up to a boundary, to and fro across it, and then a long break.
    let pauses =
        [[240; 9], [660, 240, 240, 660, 240, 240, 660, 240, 240], [240; 9], [240; 9], [900; 9]];
    for pause in pauses.concat() {
        if pause < 900 {
            home.record();
        }
        home.now += pause;
        for window in windows {
            assert!(
                home.command(BINARY).arg("line").envs([window]).output().unwrap().status.success()
            );
        }
        told(&home, &changes_in_why(&home));
    }
    assert!(home.read("told").starts_with("chirpy\n") && home.read("told").ends_with("fresh\n"));
}

#[test]
fn a_change_to_the_config_is_followed_at_once() {
    let mut home = Home::new();
    home.set("CANARY_ON_CHANGE", "echo $CANARY_BAND >> ~/told").work(60);
    home.now += 1200;
    home.run(&["config", "rest_half_life", "60"]);
    home.run(&["line"]);
    told(&home, "chirpy\nfresh\n");

    // A hook that read the clock just before that one has nothing to add.
    home.now -= 1;
    home.run(&["config", "--unset", "rest_half_life"]);
    let before = home.fingerprint(".canary");
    home.run(&["line"]);
    assert_eq!(home.fingerprint(".canary"), before);
}

#[test]
fn after_a_recount_it_runs_once_for_the_band_as_it_now_is() {
    let mut home = Home::new();
    home.set("CANARY_ON_CHANGE", "echo $CANARY_WAS $CANARY_BAND >> ~/told").record();
    for _ in 0..45 {
        home.now += 240;
        home.run(&["here"]);
    }
    home.record();
    told(&home, "fresh tired\n");
}
