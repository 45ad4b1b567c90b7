//! CANARY_ON_CHANGE.

use crate::support::{BINARY, Home, eventually};

fn told(home: &Home, lines: &str) {
    eventually(lines, || home.read("told") == lines);
}

#[test]
fn it_runs_once_for_each_change_however_many_windows_see_it() {
    let mut home = Home::new();
    home.set("CANARY_ON_CHANGE", "echo $CANARY_WAS $CANARY_BAND $CANARY_SCORE >> ~/told").work(60);
    told(&home, "fresh chirpy 22\n");

    home.now += 7200;
    let windows = ["prompt", "line", "statusline"].repeat(4);
    std::thread::scope(|scope| {
        windows.iter().for_each(|hook| drop(scope.spawn(|| home.run(&[hook]))))
    });
    told(&home, "fresh chirpy 22\nchirpy fresh 3\n");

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
