//! The conversation with another canary, and with things that are not one.

use std::collections::BTreeSet;

use serde_json::json;

use super::{NOTHING, assert_idle_round_reads_nothing, lines, machine, sync, via};
use crate::shells::Terminal;
use crate::support::{BINARY, Home, NINE};

const TODAY: &str = ".canary/journal/2026-03-09";
const TOOK: &str = r#"echo 'took {"lines":1,"copies":0,"days":[]}'"#;

/// The one line with which a sync fails, when the other side runs this script.
fn failure_against(home: &Home, script: &str) -> String {
    home.write_script("peer", &format!("read -r start\n{script}"));
    home.failure(&["sync", "--via", "./peer"])
}

/// The other side introduces itself, claims to differ, and goes on like this.
fn differing(script: &str) -> String {
    let introduction = json!({
        "id": 1, "folder": "far", "time": NINE, "is_synced_with_others": false, "settings": {},
    });
    format!(
        "echo canary-sync 2; read -r hello; echo 'introduction {introduction}'; read -r join
         totals() {{ read -r since; echo 'totals {{\"since\":0,\"work\":1,\"input\":1}}'; read -r dates; }}
         totals; {script}"
    )
}

#[test]
fn each_side_gets_what_it_lacks_and_a_second_round_reads_no_journal_file() {
    let (mut here, mut there) = (machine(), machine());
    here.work(60);
    there.now -= 86_400;
    there.work(20);
    there.now = here.now;
    there.append(TODAY, format!("{NINE} 0 nap minutes=20\r\n{NINE} 0 note /etc/passwd\n{NINE} 0 comm{NINE} 0 here\n{NINE} 0 he"));
    assert_eq!(sync(&here, &via(&there)), "sent 16 events, received 8 events");
    assert_eq!(here.answers(), there.answers());
    assert!(here.journal().contains(" nap ") && !here.journal().contains("passwd"));

    assert_idle_round_reads_nothing(&here, &via(&there));
}

#[test]
fn a_purge_names_the_peer_that_still_has_the_days() {
    let (here, there) = (machine(), machine());
    here.record();
    let peer = via(&there);
    sync(&here, &peer);
    assert!(here.run(&["uninstall", "--purge"]).contains(&format!("\n{peer} still has copies\n")));
}

#[test]
fn what_one_side_has_forgotten_travels_neither_way_and_forget_names_the_peer() {
    let (mut here, mut there) = (machine(), machine());
    here.work(20);
    there.now += 3600;
    there.work(20);
    here.now += 86_400;
    there.now = here.now;
    let peer = via(&there);
    sync(&here, &peer);
    assert!(
        here.run(&["forget", "--before", "today", "--yes"])
            .ends_with(&format!("{peer} still has copies\n"))
    );
    assert_eq!(sync(&here, &peer), NOTHING);
    assert_eq!(sync(&there, &via(&here)), NOTHING);
    assert_eq!((lines(&here), lines(&there).len()), (BTreeSet::new(), 12));
}

#[test]
fn the_status_and_doctor_tell_of_the_last_success_an_error_and_a_wrong_clock() {
    let (mut here, mut there) = (machine(), machine());
    assert!(
        here.failure(&["sync"]).contains("no peer is set")
            && here.run(&["sync", "--status"]).contains("no peer is set")
    );
    there.now -= 150;
    here.run(&["config", "sync", &format!("\"{}\" '~/cloud drive/'", via(&there))]);
    assert_eq!(here.run(&["sync", "--status"]).matches(": never synced\n").count(), 2);
    assert_eq!(here.run(&["sync"]).matches(NOTHING).count(), 2);
    assert!(here.path("cloud drive").is_dir());

    here.now += 600;
    let doctor = |home: &Home| String::from_utf8(home.output(&["doctor"], "").stdout).unwrap();
    assert!(
        doctor(&here).contains("its clock is 2 min behind this one")
            && doctor(&here).contains("drive/: synced 10 min ago")
    );
    here.sh("rmdir 'cloud drive'; : > 'cloud drive'");
    here.failure(&["sync", "~/cloud drive/"]);
    assert!(here.run(&["sync", "--status"]).contains("drive/: synced 10 min ago; cannot read"));
    let warning = here.set("CANARY_SYNC", "'open").output(&["status"], "").stderr;
    assert!(String::from_utf8(warning).unwrap().contains("words whose quotes are closed"));
}

#[test]
fn a_side_that_is_missing_old_new_or_broken_gets_a_clear_message() {
    let home = Home::new();
    assert!(
        home.failure(&["sync", "--via", "env"])
            .contains("canary is missing or too old there; install")
    );
    for (script, message) in [
        ("echo Welcome; echo canary-sync 3", "canary is newer there"),
        ("echo canary-sync 1", "canary is older there"),
        ("echo 'No route.' >&2", "the connection broke off: No route."),
        (
            "yes notice | head -n 9000 >&2; echo 'No route.' >&2",
            "the connection broke off: No route.",
        ),
        ("head -c 9000 /dev/zero >&2; printf cut", "the connection broke off"),
        ("yes \"$(printf %099d 0)\"", "does not talk as canary does"),
        ("cat /dev/zero", "does not talk as canary does"),
        (&differing("yes '2026-03-09 1' | head -n 20001; echo end"), "more than 20000 dates"),
        (
            &differing(&format!("echo 2026-03-09 1; echo end; {TOOK}; yes \"$(printf %0999d 0)\"")),
            "more than 8 MiB",
        ),
        (&differing("printf 'canary-error \\033[2Jfull\\n'"), "on the other side: \\u{1b}[2Jfull"),
        (
            &differing(&format!(
                "while echo 2026-03-09 1; echo end; read -r merge; do
                   read -r date; read -r end; read -r end; {TOOK}; echo end; totals
                 done"
            )),
            "there is always more to exchange",
        ),
    ] {
        let complaint = failure_against(&home, script);
        assert!(complaint.contains(message), "{script}: {complaint}");
    }
    assert_eq!(home.journal(), "");
}

#[test]
fn a_side_that_hangs_is_given_up_on() {
    assert!(failure_against(&Home::new(), "exec sleep 60").contains("took too long"));
}

#[test]
fn a_peer_can_add_only_plain_lines_and_cannot_crowd_out_this_machines_own() {
    let home = machine();
    let merging = |lines: &str| {
        home.feed(
            &["sync", "--stdio"],
            format!("PATH=x\nsince 0\nmerge work\n2026-03-09\nend\n{lines}end\n"),
        )
    };
    let mixed = format!(
        "{NINE} 0 here\n{NINE} 0 note \x1b[2J\n{} 0 here\n{NINE} 0\nrm -rf\n",
        NINE + 86_400
    );
    assert!(merging(&mixed).ends_with("took {\"lines\":1,\"copies\":0,\"days\":[20521]}\nend\n"));
    let flood: String = (0..3000).map(|n| format!("{NINE} 0 noise {n:01999}\n")).collect();
    assert!(merging(&flood).contains("error cannot write"));
    home.record();
    assert_eq!(home.journal().lines().count(), 2);
}

#[test]
fn a_fault_on_the_other_side_is_told_here_also_in_a_terminal() {
    let (mut here, there) = (machine(), machine());
    here.work(4);
    there.link(TODAY, "nowhere/file");
    here.write("peer", via(&there));
    let screen =
        Terminal::script(&here, "$0 sync \"$(cat peer)\" | cat; :").last_screen().replace('\n', "");
    assert!(screen.contains("on the other side: cannot write"), "{screen}");
}

#[test]
fn a_side_that_leaves_with_words_unread_has_simply_broken_off() {
    let home = Home::new();
    home.write_script("peer", "dd bs=1 count=1 >/dev/null 2>&1");
    assert_eq!(
        home.failure(&["sync", "--via", "./peer"]),
        "canary: via:./peer: the connection broke off\n"
    );
}

#[test]
fn a_connection_that_is_open_brings_nothing_back_after_an_uninstall() {
    let there = Home::new();
    there.sh(&format!(
        "mkdir -p .canary .local/bin; cp '{BINARY}' .local/bin/canary; mkfifo asked answered
         .local/bin/canary sync --stdio <asked >answered &
         exec 3>asked 4<answered
         echo since 0 >&3; read -r blank <&4; read -r greeting <&4; read -r state <&4
         .local/bin/canary uninstall --purge
         printf 'merge work\\n2026-03-09\\nend\\n{NINE} 0 here\\n' >&3; exec 3>&-
         cat <&4 >said; wait"
    ));
    assert_eq!(there.read("said"), "canary-error canary has been uninstalled there\n");
    assert!(!there.path(".canary").exists());
}

#[test]
fn a_request_that_makes_no_sense_is_a_fault() {
    for request in ["since soon", "dates all", "events ../../etc", "join nobody"] {
        let said = machine().feed(&["sync", "--stdio"], format!("{request}\n"));
        assert!(
            said.ends_with("canary-error the other side does not talk as canary does\n"),
            "{said}"
        );
    }
}

#[test]
fn a_login_may_print_anything_before_and_during_a_sync() {
    let (here, there) = (machine(), machine());
    here.record();
    let banner = r"yes hello | head -n 500; printf '%070000d\n' 0; printf 'error \377\0 end\nend\nno newline'";
    let noise = r#"while read -r line; do echo 'You have mail.'; echo "$line"; done"#;
    let far = via(&there).replace("via:", "");
    here.write_script("login", &format!("{banner}; {far} \"$@\" | {noise}"));
    assert_eq!(sync(&here, "via:./login"), "sent 1 event, received 0 events");
}

#[cfg(target_os = "linux")]
#[test]
fn the_reason_is_told_where_a_socket_takes_no_option_once_it_has_been_used() {
    let home = Home::new();
    home.write_script("peer", "read -r start; echo 'No route.' >&2");
    // macOS refuses every option once the other end has closed.
    let mut traced = home.command("strace");
    traced.args(["-o", "trace", "-e", "inject=setsockopt:error=EINVAL:when=3+", BINARY]);
    let output = traced.args(["sync", "via:./peer"]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().ends_with("broke off: No route.\n"));
}

#[test]
fn a_last_line_that_an_editor_left_open_travels_unless_it_is_cut_short() {
    for (rest, said) in
        [("call", "sent 1 event, received 0 events"), ("command 9 id=1", super::NOTHING)]
    {
        let [here, there] = [machine(), machine()];
        here.write(".canary/journal/2026-03-09", format!("{} 0 {rest}", here.now));
        assert_eq!(sync(&here, &via(&there)), said);
    }
}

#[test]
fn a_refusal_that_the_login_printed_does_not_make_a_later_drop_one() {
    let mut home = machine();
    home.write_script(
        "drop",
        "echo 'git@hub: Permission denied (publickey).' >&2; read -r start; echo canary-sync 2
        read -r hello; echo 'Broken pipe' >&2",
    );
    let peer = format!("via:{}", home.path("drop").display());
    home.set("CANARY_SYNC", peer).failure(&["sync"]);
    let status = home.run(&["sync", "--status"]);
    assert!(status.ends_with("the connection broke off: Broken pipe\n"), "{status}");
}
