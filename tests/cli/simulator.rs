//! The simulator as a command. Its scenarios are replayed in `days`.

use serde_json::Value;

use crate::shells::Terminal;
use crate::support::{BINARY, Home, NINE, in_repository};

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
fn the_audit_notices_a_person_at_a_desktop_with_no_watcher() {
    for step in ["input", "call 5m"] {
        let home = Home::new();
        home.write("my.day", format!("audit\nlogin\ncrash\nwait 1h\n{step}\n"));
        assert!(home.failure(&["sim", "my.day"]).ends_with(
            "my.day:5: broken invariant, while someone is at a desktop, a watcher is there: \
             there was none at 10:00\n"
        ));
    }
}

#[test]
fn nobody_gives_input_at_a_desktop_that_they_have_logged_out_of() {
    let home = Home::new();
    home.write("my.day", "reboot\npresent\n");
    assert!(home.failure(&["sim", "my.day"]).ends_with("say `login` first\n"));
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
        assert!(home.failure(&["sim", "my.day", "--record", "a.cast"]).contains(cause), "{line}");
    }
    assert!(home.failure(&["sim", "reset", "--binary", "gone"]).contains("cannot run `gone "));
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

#[test]
fn a_short_soak_is_clean_repeatable_and_shows_its_progress_in_a_terminal() {
    let home = Home::new();
    let summary = home.run(&["sim", "--soak", "2", "--seed", "4"]);
    assert!(
        summary.starts_with("seed 4: 2 days, ") && summary.contains("\neditor dweller  "),
        "{summary}"
    );
    let mut terminal = Terminal::script(&home, "$0 sim --soak 2 --seed 4");
    assert_eq!(terminal.last_screen(), summary);
    assert!(terminal.everything_written().contains("seed 4: 2 of 2 days"));
}

#[test]
fn a_soak_that_cannot_start_or_save_its_failure_says_why() {
    let mut home = Home::new();
    home.write("soak-4.day/in the way", "");
    let output = home.set("TMPDIR", "/dev/null").output(&["sim", "--soak", "1", "--seed", "4"], "");
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(complaint.contains("set TMPDIR") && complaint.contains("cannot save the scenario"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn the_readmes_pictures_are_what_the_binary_draws_today() {
    let home = Home::new();
    for (scenario, picture) in
        [("docs/showcase.day", "docs/showcase.gif"), ("sim/days-fortnight.day", "docs/days.gif")]
    {
        home.run(&["sim", in_repository(scenario).to_str().unwrap(), "--record", "a.gif"]);
        let [drawn, shown] = [home.path("a.gif"), in_repository(picture)].map(std::fs::read);
        assert!(drawn.unwrap() == shown.unwrap(), "run ci/pictures, and look at {picture}");
    }
}

fn soak_a_buggy_binary(home: &Home, bug: &str) -> std::process::Output {
    home.write_script("buggy", &format!("{bug}\nexec '{BINARY}' \"$@\""));
    let args = ["sim", "--soak", "1", "--seed", "4", "--binary", "buggy"];
    home.output(&args, "")
}

#[test]
fn a_failure_shrinks_to_a_short_scenario_that_fails_in_the_same_way() {
    let home = Home::new();
    let output = soak_a_buggy_binary(
        &home,
        &format!("[ \"$2 $3\" != '--ran-for 0' ] || '{BINARY}' record -- twice"),
    );
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(
        complaint.contains("seed 4: broken invariant, no event is lost or counted twice"),
        "{complaint}"
    );
    assert!(complaint.contains("`canary sim soak-4.day`") && output.status.code() == Some(1));
    assert_eq!(home.read("soak-4.day").lines().count(), 6, "{}", home.read("soak-4.day"));
    assert!(
        home.failure(&["sim", "soak-4.day", "--binary", "buggy"])
            .contains("soak-4.day:6: broken invariant, no event")
    );
    home.run(&["sim", "soak-4.day"]);
}

#[test]
fn each_invariant_catches_a_binary_that_breaks_it() {
    let speaks = |line| {
        format!(
            "[ $1 != prompt ] || [ -n \"$CANARY_QUIET\" ] || {{ $real \"$@\" | sed 's,>  .*,>  ⌐ {line},'; exit; }}"
        )
    };
    let home = Home::new();
    home.write(
        "my.day",
        "audit\npeak 80 yesterday\nshell git grep secret\nwait 1m\nshell ls\nwait 1d\nshell ls\nwait 1h\nenter",
    );
    for (bug, invariant) in [
        ("[ $1 != prompt ] || echo oops >&2".into(), "said: oops"),
        (r"[ $1 != prompt ] || printf '\033[1m'".into(), "frames are plain and fit"),
        ("[ $1 != prompt ] || printf '%081d\\n' 0".into(), "frames are plain and fit"),
        ("[ $1 != prompt ] || echo '▐ x ▌v'".into(), "all surfaces agree"),
        ("[ $1 != score ] || exec echo 99".into(), "all surfaces agree"),
        ("[ $1 != score ] || echo >> ~/.canary/config".into(), "an extra look changes no later score"),
        ("[ $1 != prompt ] || echo 'git grep secret' > ~/.canary/log".into(), "no typed text on disk"),
        ("[ $1 != prompt ] || head -c 3000000 /dev/zero > ~/.canary/log".into(), "state stays bounded"),
        (r#"[ $1 != status ] || { $real "$@" | sed '/resting":true/s/"time":0/"time":9/'; exit; }"#.into(), "a longer rest"),
        ("export CANARY_DEBT_MAX=0".into(), "the debt should be 30"),
        ("export CANARY_IDLE_THRESHOLD=30".into(), "the active time should be 1"),
        ("export CANARY_NIGHT_MULT=160".into(), "the term `night_percent` should be"),
        (r#"[ $1 != days ] || { $real "$@" | sed 's/"commands":1/"commands":2/'; exit; }"#.into(), "`commands` of 2026-03-09 should be 1"),
        (r#"[ "$2" != --day ] || { $real "$@" | sed 's/"breaks":0/"breaks":1/'; exit; }"#.into(), "status, why and days agree"),
        ("[ $1 != days ] || [ -d ~/.canary/phrases ] || exec echo 0".into(), "only the set of the journal's lines matters"),
        (r#"[ $1 != status ] || { $real "$@" | sed 's/seconds":[0-9]*/seconds":0/'; exit; }"#.into(), "ages nobody"),
        (r#"[ $1 != why ] || { $real "$@" | sed 's/"points":0/"points":1/'; exit; }"#.into(), "the terms add up"),
        (r#"[ $1 != why ] || { $real "$@" | sed 's/until":null/until":"2026-03-09T10:00:00Z"/'; exit; }"#.into(), "a forecast comes true"),
        (r#"[ $1 != why ] || { $real "$@" | sed 's/"to":"[a-z]*"/"to":"dead"/g'; exit; }"#.into(), "the last change names the band"),
        (r#"[ $1 != status ] || { $real "$@" | sed 's/"trend":"[a-z]*"/"trend":"odd"/'; exit; }"#.into(), "the trend should be"),
        (speaks("at '$CANARY_NOW'"), "speech only at moments"),
        (speaks("lore/cage 10"), "rare lines only in recovery"),
        (format!("[ $CANARY_NOW = {} ] || {}", NINE + 60, speaks("again")), "no repeat within ten"),
    ] {
        home.write_script("buggy", &format!("real='{BINARY}'\n{bug}\nexec $real \"$@\""));
        let complaint = home.failure(&["sim", "my.day", "--binary", "buggy"]);
        assert!(complaint.contains(invariant), "{bug}: {complaint}");
    }
}

#[test]
fn a_recording_is_the_same_bytes_each_time_and_needs_no_terminal() {
    let home = Home::new();
    for file in ["a.gif", "a.cast"] {
        let record = || {
            assert_eq!(home.run(&["sim", "frames", "--record", file]), "");
            std::fs::read(home.path(file)).unwrap()
        };
        assert!(record() == record());
    }
    let cast: Vec<Value> =
        home.read("a.cast").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cast[0]["version"], 2);
    assert!(
        cast[1][2].as_str().unwrap().contains("\r\n\r\n~/project $ \r\n ▗███▖\r\n"),
        "{}",
        cast[1]
    );

    let mut gif = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(home.path("a.gif")).unwrap())
        .unwrap();
    assert_eq!(u64::from(gif.width()), (cast[0]["width"].as_u64().unwrap() + 4) * 10);
    assert_eq!(
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count(),
        cast.len() - 2
    );

    assert!(
        home.failure(&["sim", "frames", "--record", "a.mp4"]).contains("name a .cast or a .gif")
    );
    assert!(
        home.failure(&["sim", "frames", "--record", "gone/a.gif"])
            .contains("cannot write gone/a.gif")
    );
}

#[test]
fn play_shows_the_day_in_place() {
    let home = Home::new();
    assert!(home.failure(&["sim", "reset", "--play"]).contains("needs a terminal"));
    home.write(
        "my.day",
        format!(
            "# A {} day.\naudit\nset QUIET=1\nevery 1m during 09:00-09:03 shell ls",
            "long ".repeat(30)
        ),
    );
    let screen = Terminal::script(&home, "$0 sim my.day --play").last_screen();
    assert!(
        screen.ends_with("l\n\n~/project $ ls\n ▗███▖\n▐ O ▌>  ♪\n~/project $ █\n"),
        "{screen}"
    );
    assert_eq!(screen.lines().count(), 6);
}

#[test]
fn the_model_follows_a_learned_body_clock_a_usual_day_a_reset_and_a_doubtful_day() {
    let home = Home::new();
    let week = "until 15:00\nevery 1h for 8h touch\n".repeat(7);
    let last_day = "until 15:00\npeak 90 yesterday\nset TEXTBOOK=1\nevery 5s for 12m shell ls\nexpect band worn\n\
                    expect score 90\ncanary reset\nask a\nfork b\npresent\nclock +1m\nclock -1m\naway\nshell ls\ndamage journal\nwait 1d\nenter\n\
                    restore\nwait 65d\nenter\nshell ls\nsession p in pi\nkilled ask a\nshell ls\n";
    let peaks: String = (2..8).map(|ago| format!("peak 90 {ago} days ago\n")).collect();
    let last_day = last_day.replacen("peak", &(peaks + "peak"), 1);
    home.write("my.day", format!("audit\nenter\n{week}canary chrono\n{last_day}"));
    assert!(home.run(&["sim", "my.day"]).contains(" h, learned"));
}

#[test]
fn the_model_follows_a_forgetting_through_a_sync() {
    let home = Home::new();
    home.write(
        "my.day",
        "audit\npeak 90 4 days ago\npeak 80 yesterday\nworked 9:00-10:00 3 days ago\n\
         worked 9:00-10:00 2 days ago\nrested 2 days ago\nforget before 2 days ago\n\
         machine second\nsync first\nshell ls\nexpect debt 30\n",
    );
    home.run(&["sim", "my.day"]);
}

#[test]
fn the_model_counts_once_a_command_that_one_machine_saw_and_another_imported() {
    let home = Home::new();
    home.write(
        "my.day",
        "audit\ntouch\nwait 1s\nunseen shell ls\nimport\nmachine second\nshell ls\nsync first\n\
         enter\nexpect commands 1\n",
    );
    home.run(&["sim", "my.day"]);
}

#[test]
fn the_audit_lets_the_bird_speak_under_a_wrong_clock() {
    let home = Home::new();
    home.write("my.day", "seed 3\naudit\nclock +1m\nshell ls\nexpect shows ⌐\n");
    home.run(&["sim", "my.day"]);
}

#[test]
fn a_hook_that_fails_or_prints_stops_a_session_in_another_agent() {
    let home = Home::new();
    home.write("my.day", "session a in pi\nask go\n");
    for (body, message) in
        [("exit 3", "`odd hook pi` ended with"), ("echo hello", "could reach a model")]
    {
        home.write_script("odd", body);
        assert!(home.failure(&["sim", "my.day", "--binary", "odd"]).contains(message));
    }
    for (text, message) in [
        ("session a in cursor", "one of: claude, codex"),
        ("session a in pi\nfork b", "in Claude Code"),
    ] {
        home.write("my.day", text);
        assert!(home.failure(&["sim", "my.day"]).contains(message));
    }
}

#[test]
fn a_sync_stops_the_replay_if_the_machine_is_unknown_or_the_two_then_differ() {
    let home = Home::new();
    home.write("my.day", "machine second\nsync third\n");
    assert!(home.failure(&["sim", "my.day"]).contains("there is no other machine called third"));

    let own_days = r#"echo "{\"days\":[{\"first\":\"$HOME\"}]}""#;
    home.write_script(
        "odd",
        &format!("if [ \"$1 $2\" = 'days 100' ]; then {own_days}; else exec {BINARY} \"$@\"; fi"),
    );
    home.write("my.day", "audit\nshell ls\nmachine second\nsync first\n");
    let failure = home.failure(&["sim", "my.day", "--binary", "odd"]);
    assert!(failure.contains("machines that have synced agree"), "{failure}");
}
