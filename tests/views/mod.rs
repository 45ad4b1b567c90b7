//! The views of the days, and the two full-screen views. The tests here run those two in ptys.

mod aviary;
mod lives;
#[cfg(target_os = "linux")]
mod page;
mod rest;
mod rows;
mod stretches;
mod summary;
mod unseen_days;

use crate::shells::Terminal;
use crate::support::{BINARY, Home, eventually};

/// Runs `canary ARGUMENTS`, with its pid in the file `pid`, and then prints "ended STATUS".
fn open(home: &Home, arguments: &str) -> Terminal {
    let script = format!(
        "stty -g > before; sh -c 'echo $$ > pid; exec \"$0\" \"$@\"' \"$0\" {arguments}; status=$?
         stty -g > after; echo ended $status; read wait"
    );
    Terminal::spawn(home.command("sh").args(["-c", &script, BINARY]))
}

#[track_caller]
fn assert_restored(home: &Home, terminal: &mut Terminal) -> String {
    let screen = terminal.wait_until("the end", |screen| screen.contains("ended "));
    assert!(terminal.is_in_its_usual_modes(), "{screen}");
    assert_eq!(home.read("after"), home.read("before"));
    screen
}

#[test]
fn both_refuse_clearly_without_a_terminal() {
    assert!(Home::new().failure(&["rest"]).contains("needs a terminal; --record"));
    assert!(Home::new().failure(&["aviary"]).contains("needs a terminal; --once"));
}

#[test]
fn a_signal_restores_the_terminal_and_is_no_sign_of_anybody() {
    for (view, signal) in [("rest", "TERM"), ("rest", "HUP"), ("aviary", "INT"), ("aviary", "QUIT")]
    {
        let home = Home::new();
        let mut terminal = open(&home, view);
        terminal.wait_until("the bird", |screen| screen.contains('▐'));
        home.sh(&format!("kill -{signal} $(cat pid)"));
        assert!(assert_restored(&home, &mut terminal).ends_with("ended 0"));
        assert_eq!(home.journal(), "");
    }
}

#[test]
fn both_end_when_their_terminal_is_closed() {
    for view in ["rest", "aviary"] {
        let home = Home::new();
        open(&home, view).wait_until("the bird", |screen| screen.contains('▐'));
        // With its parent gone too, it may linger as a zombie until somebody reaps it.
        let is_running = "ps -o stat= -p $(cat pid) | grep -qv Z";
        eventually("the view's end", || {
            !home.command("sh").args(["-c", is_running]).status().unwrap().success()
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_that_reaches_it_only_through_the_terminal_is_no_crash() {
    for view in ["rest", "aviary"] {
        let home = Home::new();
        // In a session of its own it is sent no signal.
        let script = format!("trap '' HUP; setsid --wait \"$0\" {view}; echo $? > status");
        Terminal::spawn(home.command("sh").args(["-c", "sh -c \"$1\" \"$0\"; :", BINARY, &script]))
            .wait_until("the bird", |screen| screen.contains('▐'));
        eventually("the view's end", || home.read("status").ends_with('\n'));
        assert!(["0\n", "1\n"].contains(&home.read("status").as_str()), "{}", home.read("status"));
    }
}

#[test]
fn a_suspended_view_gives_the_terminal_back_and_takes_it_again() {
    for view in ["rest", "aviary"] {
        let home = Home::new();
        let mut terminal = open(&home, view);
        terminal.wait_until("the bird", |screen| screen.contains('▐'));
        home.sh("kill -TSTP $(cat pid)");
        terminal.wait_until("the shell's screen", |screen| !screen.contains('▐'));
        let is_stopped = "ps -o stat= -p $(cat pid) | grep -q T";
        eventually("the stop", || {
            home.command("sh").args(["-c", is_stopped]).status().unwrap().success()
        });

        home.sh("kill -CONT $(cat pid)");
        terminal.wait_until("the bird again", |screen| screen.contains('▐'));
        // A stop that it cannot see coming leaves the terminal to whoever wants it.
        home.sh("kill -STOP $(cat pid); kill -CONT $(cat pid)");
        eventually("the screen's return", || {
            terminal.wait_until("any output", |_| true);
            terminal.everything_written().matches("?1049h").count() == 3
        });
        terminal.press_until("q", |screen| screen.contains("ended "));
        assert!(assert_restored(&home, &mut terminal).ends_with("ended 0"));
    }
}
