//! The two full-screen views, in ptys.

mod aviary;
mod rest;

use crate::shells::Terminal;
use crate::support::{BINARY, Home};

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
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        // With its parent gone too, it may linger as a zombie until somebody reaps it.
        let is_running = "ps -o stat= -p $(cat pid) | grep -qv Z";
        while home.command("sh").args(["-c", is_running]).status().unwrap().success() {
            assert!(std::time::Instant::now() < deadline, "{view} outlived its terminal");
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }
}
