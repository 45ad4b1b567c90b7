//! What a bare `canary setup` does beyond the wiring, however the binary got there.

use super::{SETTINGS, both_streams};
use crate::support::transcript::turn;
use crate::support::{BINARY, Home, NINE, real_now};

const WATCH: &str = "CANARY_PRESENCE=watch";
const PROGRAMS: &str = "CANARY_PROGRAMS=on";
const MANUAL: &str = ".local/share/man/man1/canary.1";
const MORE: &str = "there is more, which `canary import` reads";

fn home() -> Home {
    let mut home = Home::new();
    home.set("SHELL", "/bin/zsh");
    home
}

/// An hour of commands on each of the 20 mornings before `now`, and one that has just ended.
fn history(now: i64) -> String {
    let times =
        (0..=20).rev().flat_map(|day| (0..16).map(move |n| now - day * 86_400 - 3660 + n * 240));
    times.map(|time| format!(": {time}:0;make install\n")).collect()
}

#[test]
fn it_says_each_thing_in_a_line_and_ends_with_two_weeks_and_the_bird() {
    let home = home();
    home.write(".zsh_history", history(NINE));
    home.sh("mkdir .claude .codex");
    let said = home.run(&["setup"]).replace(home.path("").to_str().unwrap(), "~/");
    crate::days::assert_golden("goldens/other", "setup", &said);
}

#[test]
fn straight_after_it_the_watcher_runs_and_doctor_has_no_finding() {
    for folders in [".", ".claude .codex .gemini .copilot .config/opencode .pi/agent"] {
        let mut home = home();
        home.on_the_real_clock().sh(&format!("mkdir -p {folders}"));
        home.write(".zsh_history", history(real_now()));
        home.run(&["setup"]);
        let report = home.run(&["doctor", "--fail-on-findings"]);
        assert!(report.ends_with("findings: 0 (0 new), could not run: 0\n"), "{report}");
        crate::support::eventually("a watcher", || {
            home.run(&["watch", "--status"]).starts_with("the watcher (pid")
        });
        assert!(home.run(&["setup", "--remove"]).ends_with("the watcher is stopped\n"));
    }
}

#[test]
fn the_watcher_is_switched_on_unless_the_person_has_a_say() {
    for (args, variable, config, after) in [
        (&[][..], "", "", format!("{WATCH}\n{PROGRAMS}\n")),
        (
            &["--claude-only"],
            "",
            "QUIET=1\r\nASCII=1",
            format!("QUIET=1\r\nASCII=1\r\n{WATCH}\r\n{PROGRAMS}\r\n"),
        ),
        (&["--claude-only", "--no-watch"], "", "", "CANARY_PRESENCE=off\n".into()),
        (&["zsh", "--no-watch"], "off", "presence=watch", "presence=off".into()),
        (&["--no-watch"], "watch", "presence=off", "presence=off".into()),
        (&["zsh"], "", "", String::new()),
        (&[], "on", "", String::new()),
        (&[], "", "presence = 'Off'", "presence = 'Off'".into()),
    ] {
        let mut home = home();
        home.write(".canary/config", config);
        if !variable.is_empty() {
            home.set("CANARY_PRESENCE", variable);
        }
        let said = home.run(&[&["setup"], args].concat());
        assert_eq!(home.read(".canary/config"), after);
        assert_eq!(said.contains("a background watcher is on"), after.contains(WATCH), "{said}");
    }
    let said = home().set("CANARY_CALLS", "off").set("CANARY_PROGRAMS", "off").run(&["setup"]);
    assert!(said.contains("when you give input, never"), "{said}");
}

#[test]
fn a_step_that_fails_is_named_and_costs_neither_the_others_nor_the_status() {
    let home = home();
    home.write(".canary/config", b"\xff\xfe#\0");
    home.write(MANUAL, "aviary");
    home.sh(&format!("chmod 444 {MANUAL}"));
    home.write(".canary/journal", "");
    home.write(".zsh_history", history(NINE));
    let output = home.output(&["setup"], "");
    let said = both_streams(&output);
    for words in
        ["add CANARY_PRESENCE=watch to it by hand: it is not UTF-8", MANUAL, ".canary/journal"]
    {
        assert!(said.contains(words), "{said}");
    }
    assert!(output.status.success() && home.read(".zshrc").contains("init zsh"));
}

#[test]
fn an_import_that_fails_at_a_later_setup_is_named_and_costs_no_status() {
    let home = home();
    home.run(&["setup", "zsh"]);
    home.write(".canary/journal", "");
    home.write(".zsh_history", history(NINE));
    let output = home.output(&["setup"], "");
    let said = both_streams(&output);
    assert!(output.status.success() && said.contains(".canary/journal"), "{said}");
    assert!(!said.contains("importing the times"), "{said}");
}

#[test]
fn it_does_not_wait_for_ever_for_a_watcher_that_cannot_start() {
    let mut home = home();
    home.write(".canary/local/watchers", "");
    assert!(home.on_the_real_clock().run(&["setup"]).contains("fresh 0"));
}

#[test]
fn it_makes_no_config_file_that_would_outrank_the_persons() {
    let home = home();
    home.write(".config/canary/config", "quiet=1\n");
    home.run(&["setup"]);
    assert_eq!(home.read(".config/canary/config"), format!("quiet=1\n{WATCH}\n{PROGRAMS}\n"));
    assert!(!home.path(".canary/config").exists());
}

#[test]
fn each_refusal_outlasts_the_next_setup() {
    let home = home();
    home.write(".zsh_history", history(NINE));
    home.sh("mkdir .claude");
    home.run(&["setup", "--no-watch", "--no-import"]);
    home.run(&["setup", "--remove", "claude"]);
    let said = home.run(&["setup"]);
    for words in ["Claude Code is left out", "the watcher stays off", "history stays unread"] {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!((home.journal(), home.path(SETTINGS).exists()), (String::new(), false));
    assert!(home.run(&["doctor"]).contains("passed         status-line: you took canary out"));

    home.run(&["setup", "claude"]);
    assert!(home.run(&["setup"]).contains("the bird is already in the status line"));
}

#[test]
fn a_watcher_whose_setting_was_deleted_or_that_an_earlier_installer_left_off_stays_off() {
    let (deleted, declined) = (home(), home());
    deleted.run(&["setup"]);
    deleted.run(&["config", "--unset", "presence"]);
    declined.write(".canary/installed", "file /somewhere/canary.1\n");
    for home in [deleted, declined] {
        assert!(home.run(&["setup"]).contains("the watcher stays off"));
        home.run(&["uninstall"]);
        home.run(&["setup"]);
        assert_eq!(home.run(&["config", "presence"]), "off\n");
    }
}

#[test]
fn no_later_setup_imports_the_time_since_the_first() {
    let mut home = home();
    home.run(&["setup"]);
    home.write(".zsh_history", format!(": {}:0;before\n: {NINE}:0;while disabled\n", NINE - 60));
    home.write(".claude/projects/shop/a.jsonl", turn(NINE + 60, "later"));
    home.now += 120;
    for _ in 0..2 {
        assert_eq!(home.run(&["setup"]).matches("1 event from after canary was set up").count(), 2);
        assert_eq!((home.today("commands"), home.today("turns")), (1, 0));
        home.run(&["uninstall"]);
    }
}

#[test]
fn an_earlier_releases_setup_counts_as_the_first() {
    let mut home = home();
    home.run(&["setup", "zsh"]);
    home.sh("rm .canary/local/hook-start");
    home.write(".zsh_history", format!(": {}:0;while disabled\n", NINE + 60));
    home.now += 120;
    home.run(&["setup"]);
    assert_eq!(home.journal(), "");
}

#[test]
fn a_first_day_with_no_past_takes_one_line_and_no_chart() {
    let home = home();
    home.write(".zsh_history", "ls\n".repeat(1000));
    home.write("Library/Application Support/Knowledge/knowledgeC.db", "locked");
    let said = home.run(&["setup"]);
    let (_, rest) = said.split_once("stops it\n").unwrap();
    let lines: Vec<_> = rest.lines().collect();
    assert!(lines[0].starts_with("found no past with times to import"), "{said}");
    assert!(lines[1].starts_with("to name your working hours"), "{said}");
    assert_eq!(lines[2..4], ["", " ▗███▖"]);
}

#[test]
fn the_command_that_began_setup_is_no_reason_for_a_chart() {
    let home = home();
    home.write(".zsh_history", format!(": {NINE}:0;canary setup\n"));
    let said = home.run(&["setup"]);
    assert!(said.contains("1 new event") && !said.contains("active stretch"), "{said}");
}

#[test]
fn a_killed_setups_drafts_are_cleared_by_the_next_or_by_uninstall() {
    for command in ["setup", "uninstall"] {
        let home = home();
        home.write("dotfiles/zshrc", "");
        home.link(".zshrc", "dotfiles/zshrc");
        home.sh("mkdir .claude");
        home.run(&["setup"]);
        let drafts = ["dotfiles", ".claude", ".canary", ".local/share/man/man1"]
            .map(|folder| format!("{folder}/.canary-draftAb12Cd"));
        drafts.iter().for_each(|draft| home.write(draft, "half"));
        home.run(&[command]);
        assert!(drafts.iter().all(|draft| !home.path(draft).exists()), "{command}");
    }
}

#[test]
fn a_long_history_gives_its_latest_days_and_leaves_the_rest_to_import() {
    let home = home();
    let old = format!(": {}:0;ls\n", NINE - 400 * 86_400);
    home.write(
        ".zsh_history",
        old + &format!("{}\n", "x".repeat(1023)).repeat(17 << 10) + &history(NINE),
    );
    home.write(".claude/projects/shop/a.jsonl", turn(NINE, "a"));
    let transcript =
        std::fs::File::options().append(true).open(home.path(".claude/projects/shop/a.jsonl"));
    transcript.unwrap().set_len(257 << 20).unwrap();
    let said = home.run(&["setup"]);
    assert!(
        said.contains(&format!("to 9 Mar 2026; 336 new events; {MORE}\nclaude: {MORE}\n")),
        "{said}"
    );
    assert!(
        home.run(&["import", "zsh"])
            .contains("337 commands from 2 Feb 2025 to 9 Mar 2026; 1 new event; left out ")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_source_is_cut_short_and_costs_the_others_nothing() {
    let mut home = home();
    home.write(".zsh_history", history(NINE));
    home.write(".histfile", history(NINE - 30 * 86_400));
    home.write(".bash_history", format!("#{}\nls\n", NINE + 3600));
    // Opening the first file takes longer than a source is given.
    let mut strace = home.on_the_real_clock().command("strace");
    strace.args(["-o", "/dev/null", "-e", "inject=/^open:delay_exit=1100000", "-P"]);
    strace.arg(home.path(".zsh_history")).args([BINARY, "setup", "--no-watch"]);
    let said = both_streams(&strace.output().unwrap());
    assert!(said.contains(&format!("336 new events; {MORE}\nbash: 1 command")), "{said}");
}

#[test]
fn the_manual_page_and_completions_come_and_go_and_another_programs_stay() {
    let home = home();
    let theirs = ".local/share/bash-completion/completions/canary";
    home.write(theirs, "theirs");
    home.link(".cargo/bin/canary", BINARY);
    let before = home.everything();
    let output = home.command(home.path(".cargo/bin/canary")).arg("setup").output().unwrap();
    assert!(both_streams(&output).contains(&format!("{theirs} is not setup's")));
    let page = home.read(MANUAL);
    assert!(page.starts_with(".TH CANARY 1") && page.contains(r"\-\-html <FILE>"), "{page}");
    assert_eq!(home.read(".cargo/share/man/man1/canary.1"), page);
    assert!(home.read(".local/share/fish/vendor_completions.d/canary.fish").contains("aviary"));

    home.run(&["uninstall", "--purge"]);
    assert!(home.everything() == before);
}

#[test]
fn a_setup_for_claude_alone_does_not_cut_off_the_shells_history() {
    let mut home = home();
    home.run(&["setup", "--claude-only"]);
    home.write(".zsh_history", format!(": {}:0;later\n", NINE + 60));
    home.now += 120;
    assert!(home.run(&["import"]).contains("1 new event"));
}

#[test]
fn commands_with_no_time_are_counted_as_left_out_after_a_timed_one_too() {
    for (file, timed) in
        [(".zsh_history", ": TIME:0;a \\\nb\n"), (".bash_history", "#TIME\na 'b\nc'\n#TIME\nd\n")]
    {
        let home = home();
        home.write(file, timed.replace("TIME", &(NINE - 60).to_string()) + "ls\n\npwd\n");
        let said = home.run(&["import"]);
        assert!(said.contains("left out 2 "), "{said}");
    }
}

#[test]
fn doctor_makes_no_state_folder() {
    let home = home();
    assert!(home.run(&["doctor"]).contains("is made at the first use"));
    assert!(!home.path(".canary").exists());
}
