use serde_json::Value;

use super::{assert_restored, open};
use crate::days::assert_golden;
use crate::shells::{Terminal, on_path};
use crate::support::{BINARY, Home};

fn has_a_flock(screen: &str) -> bool {
    screen.contains(|it| ('\u{2801}'..='\u{28ff}').contains(&it))
}

#[test]
fn the_last_frame_of_each_seeded_recording_matches_its_golden() {
    let mut home = Home::new();
    home.work(60);
    let mut page = String::new();
    for options in [&["--hawks", "1"][..], &["--say", "back at three"], &["--clock"]] {
        home.run(
            &[&["rest", "--seed", "1", "--for", "16s", "--record", "a.cast"], options].concat(),
        );
        let frame: Value =
            serde_json::from_str(home.read("a.cast").lines().nth_back(1).unwrap()).unwrap();
        page += &format!(
            "{}\n{}",
            options.join(" "),
            frame[2].as_str().unwrap().replace("\x1b[H\x1b[J", "").replace('\r', "")
        );
    }
    assert_golden("goldens/other", "rest", &page);
    home.run(&["rest", "--for", "1s", "--record", "a.gif"]);
    assert!(home.path("a.gif").exists() && !home.journal().contains("presence"));
}

#[test]
fn the_bird_really_recovers_and_a_key_ends_it_with_a_touch_and_one_line() {
    let mut home = Home::new();
    home.work(60);
    home.set("CANARY_REST_HALF_LIFE", 1).now += 299;
    let mut terminal = open(&home, "rest");
    terminal.wait_until("a fresh bird", |screen| screen.contains("▐ O ▌>") && has_a_flock(screen));
    terminal.resize(10);
    terminal.wait_until("a narrow frame", |screen| {
        screen.contains('▐') && screen.lines().all(|row| row.chars().count() <= 10)
    });
    terminal.resize(100);
    terminal.press_until("x", |screen| screen.contains("ended"));
    let screen = assert_restored(&home, &mut terminal);
    assert!(
        screen.contains("rested 0 min ") && screen.contains(" s: from chirpy at 27 to fresh at "),
        "{screen}"
    );
    assert_eq!(home.journal().matches("presence").count(), 1);
}

#[test]
fn the_keystroke_that_opened_it_does_not_close_it() {
    let home = Home::new();
    // The newline is waiting before the program starts, as the Enter that launched it might be.
    let mut terminal = Terminal::script(&home, "echo ready; sleep 1; $0 rest --for 2s");
    terminal.send("\n");
    let screen = terminal.last_screen();
    assert!(
        screen.contains(" s: still fresh at 0") && !screen.contains("rested 0 min 0 s"),
        "{screen}"
    );
    assert_eq!(home.journal(), "");
}

#[test]
fn ctrl_c_ends_it_from_the_first_frame_on() {
    let home = Home::new();
    let mut terminal = open(&home, "rest");
    terminal.wait_until("the flock", has_a_flock);
    terminal.send("\x03");
    assert!(assert_restored(&home, &mut terminal).contains("rested"));
}

#[test]
fn it_serves_as_tmuxs_lock_command() {
    let mut home = Home::new();
    home.write(".tmux.conf", format!("set -g exit-unattached on\nset -g lock-command \"'{BINARY}' rest\"\nbind l lock-client\n"));
    home.set("TERM", "xterm-256color");
    let mut terminal = Terminal::spawn(home.command(on_path("tmux")).args([
        "-u",
        "-S",
        "socket",
        "new",
        "echo at work; cat",
    ]));
    terminal.wait_until("the pane", |screen| screen.contains("at work"));
    terminal.send("\x02l");
    terminal.wait_until("the flock", has_a_flock);
    terminal.press_until("x", |screen| screen.contains("at work"));
    assert!(home.journal().contains("presence"));
}

#[test]
fn absurd_requests_get_a_clear_message() {
    let home = Home::new();
    for option in ["--birds=0", "--birds=99999999999", "--hawks=21", "--for=soon"] {
        let output = home.output(&["rest", option], "");
        assert!(
            output.status.code() == Some(2) && output.stderr.starts_with(b"error: invalid value"),
            "{option}"
        );
    }
    for (option, cause) in [
        ("--say=antidisestablishmentarianism", "do not fit in 80 by 24"),
        ("--say=\x1b[2J", "only Latin"),
        ("--for=1d", "1s to 10m"),
    ] {
        assert!(home.failure(&["rest", option, "--record", "a.cast"]).contains(cause), "{option}");
    }
    let mut terminal = open(&home, "rest --say antidisestablishmentarianism");
    assert!(assert_restored(&home, &mut terminal).contains("do not fit in 100 by 200"));
}
