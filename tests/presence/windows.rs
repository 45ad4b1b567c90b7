//! WSL, with a stand-in for PowerShell. `ci/desktops` runs the real script.

use std::fs::File;

use super::watcher::while_watched;
use super::{doctors_word, heres, home, times_of, until_doctor_says};
use crate::support::{BINARY, Home, eventually};

/// It answers each question from the file of that name, with Windows' line ends and other chatter.
const ANSWERING: &str = r#"printf '#< CLIXML\r\ncanary:ready:\r\n'
    while read -r question && [ ! -e ~/closed ]; do
      echo "$question" >> ~/questions
      printf '%s\r\ncanary:answer:%s\r\n' "$question" "$(cat ~/"$question" 2>/dev/null)"
    done
    rm -f ~/closed"#;

pub fn wsl(script: &str) -> Home {
    let mut home = home();
    home.set("WSL_DISTRO_NAME", "Ubuntu").set("WAYLAND_DISPLAY", "wayland-0").set("DISPLAY", ":0");
    let note =
        r#"echo "${WSL_INTEROP##*/}" >> ~/starts; for n in 0 1 2; do [ ! -t $n ] || exit; done"#;
    home.write_script("bin/powershell.exe", &format!("{note}\n{script}"));
    home.write("idle", "0");
    home
}

fn allowed(home: Home) -> Home {
    home.write(".canary/config", "presence=watch\nprograms=on\nwindows=on\n");
    home
}

fn starts(home: &Home) -> usize {
    home.read("starts").lines().count()
}

#[test]
fn input_and_calls_come_through_one_powershell() {
    let mut home = allowed(wsl(ANSWERING));
    home.write("front", "msedge");
    home.write("recorders", "Discord|Zoom");
    while_watched(&mut home, |home| {
        eventually("a here", || !heres(home).is_empty());
        eventually("a call", || !times_of(home, "call").is_empty());
        eventually("another round", || home.read("questions").matches("front").count() > 1);
        let status = home.run(&["watch", "--status"]);
        assert!(status.contains("through Windows") && status.ends_with("is asked about calls\n"));
    });
    assert_eq!(starts(&home), 1);
}

#[test]
fn powershell_is_not_started_until_the_person_allows_it() {
    let mut home = wsl(ANSWERING);
    home.write(".canary/config", "presence=watch\nprograms=on\n");
    while_watched(&mut home, |home| {
        let status = home.run(&["watch", "--status"]);
        assert!(
            status.contains("run `canary config windows on`, which keeps a PowerShell running")
        );
        assert!(status.ends_with("without asking Windows\n") && !status.contains("Wayland"));
        assert!(doctors_word(home).starts_with("passed"));
        assert!(home.failure(&["watch", "--programs"]).contains("`canary config windows on`"));
    });
    assert_eq!(starts(&home), 0);
}

#[test]
fn one_refusal_ends_it_until_the_person_sets_it_anew() {
    for (script, reason) in [
        ("echo 'canary:refused:Cannot add type.'; exit 1", "(Cannot add type.)"),
        ("echo 'It was blocked.' >&2; echo 'At line:1' >&2", "(It was blocked.)"),
        ("kill -KILL $$", "(it ended without a word)"),
    ] {
        let mut home = allowed(wsl(script));
        for _ in 0..2 {
            while_watched(&mut home, |home| until_doctor_says(home, &["finding: ", reason]));
        }
        assert_eq!(starts(&home), 1);
        home.run(&["config", "windows", "on"]);
        while_watched(&mut home, |home| until_doctor_says(home, &["finding: ", reason]));
        assert_eq!(starts(&home), 2);
    }
}

#[test]
fn a_powershell_that_cannot_be_run_is_a_finding() {
    let mut home = allowed(wsl(""));
    home.sh("echo '#!/none' > bin/powershell.exe");
    while_watched(&mut home, |home| until_doctor_says(home, &["finding: ", "No such file"]));
}

#[test]
fn a_dead_link_to_windows_is_no_refusal() {
    let mut home = allowed(wsl("echo '<3>WSL (9) ERROR: connect failed 111' >&2; exit 1"));
    while_watched(&mut home, |home| {
        assert!(home.failure(&["watch", "--programs"]).contains("until a new shell is opened"));
        until_doctor_says(home, &["passed: ", "PowerShell has not answered yet"]);
    });
}

#[test]
fn one_that_a_closed_console_ends_is_started_again_through_a_later_prompts_socket() {
    let mut home = allowed(wsl(ANSWERING));
    home.sh("touch first second");
    let [first, second] = ["first", "second"].map(|name| home.path(name));
    while_watched(home.set("WSL_INTEROP", first.display()), |home| {
        until_doctor_says(home, &["through Windows"]);
        eventually("word of the socket", || {
            home.set("WSL_INTEROP", second.display()).run(&["prompt"]);
            !home.fingerprint(".canary/local/sockets").is_empty()
        });
        home.write("closed", "");
        eventually("another start", || starts(home) == 2);
    });
    assert_eq!(home.read("starts"), "first\nsecond\n");
}

#[test]
fn the_programs_are_listed_and_the_lock_screen_is_none() {
    let home = allowed(wsl(ANSWERING));
    home.write("front", "LockApp");
    home.write("recorders", "Zoom");
    let mut command = home.command(BINARY);
    command.args(["watch", "--programs"]).stdout(File::create(home.path("seen")).unwrap());
    let mut log = command.spawn().unwrap();
    eventually("the recorder", || home.read("seen") == "recording  work     zoom\n");
    home.write("front", "Code");
    eventually("the editor", || home.read("seen").ends_with("in front   work     code\n"));
    home.write("idle", "junk");
    assert!(log.wait().unwrap().success());
}
