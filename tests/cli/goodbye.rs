//! The line for a clean close, where it is earned and where it nearly is.

use std::fs::{File, FileTimes};
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;

use crate::support::transcript::turn;
use crate::support::{BINARY, Home, NINE};

/// A second at which a day that has a goodbye begins.
static LUCKY: LazyLock<i64> = LazyLock::new(|| {
    (NINE..NINE + 40).find(|&start| says_goodbye(&after_a_session(start))).unwrap()
});

/// A session began four minutes ago, and committed its work.
fn after_a_session(start: i64) -> Home {
    let mut home = Home::new();
    home.write(".canary/phrases/en/goodbye.txt", "farewell, {repo}");
    home.unset("CANARY_QUIET").now = start;
    home.record();
    session(&mut home, "first", "");
    home
}

fn session(home: &mut Home, name: &str, pid: &str) {
    home.write(name, turn(home.now, name));
    let payload = json!({"transcript_path": home.path(name), "cwd": home.path("").canonicalize().unwrap().join("pit")});
    home.set("CLAUDE_PID", pid).feed(&["statusline"], payload.to_string());
    home.write(&format!("pit/{name}"), "work\n");
    commit(home, home.now + 100);
    home.now += 240;
}

fn commit(home: &Home, time: i64) {
    let git = format!("GIT_COMMITTER_DATE='{time} +0000' git -c user.name=a -c user.email=a@b");
    home.sh(&format!("cd pit; git init -q; git add .; {git} commit -q --allow-empty -m a"));
}

fn prompt(home: &Home, ran_for: i64, last_key_ago: i64) -> String {
    let terminal = File::create(home.path("terminal")).unwrap();
    let last_key = UNIX_EPOCH + Duration::from_secs((home.now - last_key_ago) as u64);
    terminal.set_times(FileTimes::new().set_accessed(last_key)).unwrap();
    let mut prompt = home.command(BINARY);
    prompt.args(["prompt", "--ran-for", &ran_for.to_string()]).current_dir(home.path("pit"));
    String::from_utf8(prompt.stdin(terminal).output().unwrap().stdout).unwrap()
}

fn says_goodbye(home: &Home) -> bool {
    prompt(home, 240, 0).contains("⌐ farewell, pit")
}

#[test]
fn it_comes_on_some_days_only_and_once_on_those_however_many_sessions_close() {
    let mut home = after_a_session(*LUCKY);
    assert!(says_goodbye(&home));
    session(&mut home, "second", "");
    assert!(!says_goodbye(&home));

    let mut unlucky = (NINE..).map(after_a_session).find(|it| !says_goodbye(it)).unwrap();
    for number in 0..8 {
        session(&mut unlucky, &number.to_string(), "");
        assert!(!says_goodbye(&unlucky));
    }
}

#[test]
fn it_needs_the_work_committed_the_session_over_and_the_bird_no_worse_than_tired() {
    let spoilers: [fn(&mut Home); 8] = [
        |home| home.write("pit/first", "more work\n"),
        |home| home.write("pit/new", ""),
        |home| commit(home, *LUCKY - 1),
        |home| home.sh("rm -rf pit/.git"),
        |home| home.sh("rm -r .canary/local/cursors"),
        |home| session(home, "running", &std::process::id().to_string()),
        |home| _ = home.set("CANARY_QUIET", 1),
        |home| _ = home.set("CANARY_PROMPT", "off"),
    ];
    for (index, spoil) in spoilers.into_iter().enumerate() {
        let mut home = after_a_session(*LUCKY);
        spoil(&mut home);
        assert!(!says_goodbye(&home), "{index}");
    }
    assert!(!prompt(&after_a_session(*LUCKY), 240, 240).contains('⌐'), "nothing was typed into it");

    for (minutes, is_said) in [(100, true), (260, false)] {
        let mut home = after_a_session(*LUCKY);
        home.work(minutes);
        session(&mut home, "late", "4000000");
        assert_eq!(says_goodbye(&home), is_said, "{}", home.score());
    }
}
