//! `canary doctor`.

use serde_json::Value;

use crate::support::transcript::{answer, turn};
use crate::support::{BINARY, Home, NINE};

const TRANSCRIPT: &str = ".claude/projects/pit/a.jsonl";

fn wired_home() -> Home {
    let mut home = Home::new();
    home.on_the_real_clock().set("SHELL", "/bin/zsh").link("bin/canary", BINARY);
    home.write("dots/.zshrc", "\neval \"$(canary init zsh)\"");
    home.write(".zshenv", "ZDOTDIR=~/dots");
    let config = home.path("config");
    home.set("CLAUDE_CONFIG_DIR", config.display());
    home.link("config/projects", home.path(".claude/projects"));
    home.run(&["settings", "install"]);
    home
}

fn healthy_home() -> Home {
    let home = wired_home();
    home.write(TRANSCRIPT, turn(NINE, "a") + &answer(NINE, "b", "ok"));
    home.refresh(TRANSCRIPT);
    home.record();
    home
}

/// The checks that did not pass, as "id outcome: detail".
fn troubles(home: &Home) -> Vec<String> {
    let report: Value =
        serde_json::from_slice(&home.output(&["doctor", "--json"], "").stdout).unwrap();
    let describe = |check: &Value| {
        assert_eq!(check["remedy"].is_string(), check["outcome"] == "finding");
        format!("{} {}: {}", check["id"], check["outcome"], check["detail"]).replace('"', "")
    };
    report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["outcome"] != "passed")
        .map(describe)
        .collect()
}

#[track_caller]
fn assert_only(home: &Home, check: &str, detail: &str) {
    let troubles = troubles(home);
    assert!(
        matches!(&troubles[..], [it] if it.starts_with(check) && it.contains(detail)),
        "{troubles:#?}"
    );
}

#[test]
fn a_healthy_home_passes_and_says_what_hides_the_bird() {
    let mut home = healthy_home();
    let text = home
        .set("CANARY_MIN_SCORE", 71)
        .set("CANARY_DEPLOYMENT", 1)
        .run(&["doctor", "--fail-on-findings"]);
    assert!(text.contains("dots/.zshrc:2\n") && text.contains("hides the bird below 71"), "{text}");
    assert!(text.ends_with("\npassed: 14, findings: 0 (0 new), could not run: 0\n"));
    assert!(home.set("CANARY_MIN_SCORE", 101).run(&["doctor"]).contains("at every score"));
}

#[test]
fn each_file_that_stops_the_bird_is_found() {
    let other = r#"{"statusLine":{"type":"command","command":"echo canary statusline"}}"#;
    let gone = r#"{"statusLine":{"type":"command","command":"~/gone/canary statusline"}}"#;
    let starved = r#"{"statusLine":{"command":"badge; canary statusline"}}"#;
    let (worked, junk) = (answer(NINE, "b", "ok"), turn(NINE, "a") + "junk\njunk\njunk\n");
    for (file, text, check, detail) in [
        ("dots/.zshrc", "# eval \"$(canary init zsh)\"", "shell-hook finding", "no start-up file"),
        (
            "dots/.zprofile",
            "if true; then . ~/.canary/canary.sh; fi",
            "shell-hook finding",
            "the earlier tool",
        ),
        (
            "dots/.zshrc",
            "$HOME/.local/bin/canary init zsh",
            "shell-hook finding",
            "which is not there",
        ),
        ("dots/.zshrc", "eval $(canary init zsh)", "shell-hook finding", "lacks the double quotes"),
        (
            "dots/.zshrc",
            "eval \"$(canary init zsh)\"; exec fish",
            "shell-hook finding",
            "no start-up",
        ),
        (
            "config/settings.json",
            starved,
            "status-line finding",
            "badge gets the status line's payload",
        ),
        (".canary/config", "LANG=xx", "settings finding", "CANARY_LANG=xx names a language"),
        ("dots/.zlogin/a folder", "", "shell-hook could_not_run", "not a regular file"),
        ("config/settings.json", "{}", "status-line finding", "has no status line"),
        ("config/settings.json", other, "status-line finding", "does not run canary"),
        ("config/settings.json", gone, "status-line finding", "a canary that is not there"),
        ("config/settings.json", "{,}", "status-line could_not_run", "not strict JSON"),
        (
            ".claude/settings.local.json",
            other,
            "status-line finding",
            "settings.local.json outranks",
        ),
        (
            ".claude/settings.json",
            r#"{"disableAllHooks":true}"#,
            "status-line finding",
            "disableAllHooks in",
        ),
        (".canary/history/a folder", "", "state-folder finding", "cannot read"),
        (".canary/local/probe.draft/a folder", "", "state-folder finding", "cannot write"),
        (".canary/config", "MIN_SCORE=lots", "settings finding", "CANARY_MIN_SCORE=lots"),
        (".canary/config", "DISABLED=1", "settings finding", "CANARY_DISABLED is on"),
        (".canary/config", "PHRASE_DIR=gone", "settings finding", "gone is not a folder"),
        (".canary/config/a folder", "", "settings finding", "cannot read"),
        (TRANSCRIPT, &worked, "transcript-turns finding", "no turns"),
        (
            TRANSCRIPT,
            &worked.replace("timestamp", "when"),
            "transcript-times finding",
            "no timestamps",
        ),
        (TRANSCRIPT, &junk, "transcript-lines finding", "unreadable lines"),
    ] {
        let home = healthy_home();
        home.write(file, text);
        assert_only(&home, check, detail);
        let status = home.output(&["doctor"], "").status.code();
        assert_eq!(status, Some(check.contains("could_not_run").into()), "{check}");
    }
}

#[test]
fn the_environment_and_an_untrusted_folder_are_checked_too() {
    assert_only(healthy_home().set("CANARY_NOW", NINE), "fake-clock finding", "CANARY_NOW is set");
    assert_only(
        healthy_home().set("CANARY_QUITE", 1),
        "settings finding",
        "did you mean CANARY_QUIET",
    );
    assert_only(healthy_home().set("CANARY_ascii", 1), "settings finding", "mean CANARY_ASCII");
    assert_only(
        healthy_home().set("CANARY_NOW", "junk"),
        "settings finding",
        "ignoring CANARY_NOW",
    );
    let mut fish = healthy_home();
    assert_only(fish.set("SHELL", "fish"), "shell-hook finding", "no start-up file");
    fish.write(".config/fish/conf.d/bird.fish", "canary init fish | source");
    assert_eq!(troubles(&fish), [""; 0]);
    assert_eq!(troubles(healthy_home().unset("SHELL")), [""; 0]);

    let home = healthy_home();
    let project = std::fs::canonicalize(home.path("")).unwrap();
    let distrust = serde_json::json!({"projects": {project.to_str().unwrap(): {"hasTrustDialogAccepted": false}}});
    home.write("config/.claude.json", distrust.to_string());
    assert_only(&home, "status-line finding", "does not trust");
}

#[test]
fn a_day_after_setup_silence_is_a_finding_whatever_was_imported() {
    let mut home = wired_home();
    assert_eq!(troubles(&home), [""; 0]);
    home.run(&["settings", "remove"]);
    home.set("CANARY_NOW", NINE + 3600).run(&["settings", "install"]);
    home.write(TRANSCRIPT, turn(NINE, "a") + &answer(NINE, "b", "ok"));
    assert!(home.run(&["import"]).starts_with("claude: 1 prompt"));
    assert_eq!(troubles(home.on_the_real_clock()).len(), 2);
    home.record();
    assert_only(&home, "status-line-reports finding", "never reported");
}

#[test]
fn one_odd_transcript_is_no_change_of_format_and_one_that_cannot_be_read_is_said_so() {
    let home = healthy_home();
    home.write(".claude/projects/pit/b.jsonl", home.read(TRANSCRIPT));
    home.write(".claude/projects/pit/scripted.jsonl", answer(NINE, "b", "ok"));
    assert_eq!(troubles(&home), [""; 0]);
    home.write(".claude/projects/pit/c.jsonl/a folder", "");
    assert!(troubles(&home)[0].starts_with("transcript-turns could_not_run"));
}

#[test]
fn a_finding_is_new_once_and_can_be_muted_but_not_hidden() {
    let mut home = healthy_home();
    home.set("CANARY_NOW", NINE);
    let doctor = |home: &Home, args: &[&str]| {
        let output = home.output(&[&["doctor", "--fail-on-findings"], args].concat(), "");
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let (status, text) = doctor(&home, &["--ignore", "fake-clock,settings"]);
    assert!(
        status == 0 && text.ends_with("ignored: fake-clock\n") && !text.contains("CANARY_NOW"),
        "{text}"
    );
    let (status, text) = doctor(&home, &[]);
    assert!(
        status == 2
            && text.contains("finding, new   fake-clock: ")
            && text.contains("  unset CANARY_NOW\n")
    );
    let (status, text) = doctor(&home, &[]);
    assert!(status == 0 && text.contains("finding, seen  fake-clock: "));

    home.write(".canary/doctor-ignore", "\u{feff}\r\n\"Fake-Clock\" # on purpose\r\nsetings\r\n");
    let (_, text) = doctor(&home, &[]);
    assert!(
        text.contains("ignored: fake-clock\n")
            && text.contains(":3: setings is not a check (did you mean settings?)")
    );
    home.sh("rm .canary/doctor-ignore; mkdir .canary/doctor-ignore");
    assert!(doctor(&home, &[]).1.contains("doctor-ignore: not a regular file"));
}

#[test]
fn only_a_hook_that_bash_would_read_and_could_run_passes() {
    let mut home = healthy_home();
    home.set("SHELL", "/bin/bash").write(".profile", "eval \"$(canary init bash)\"");
    home.write(".bash_profile", "");
    assert_only(&home, "shell-hook finding", "no start-up file");
    home.write(".bashrc.d/bird", home.read(".profile"));
    assert_eq!(troubles(&home), [""; 0]);
    std::fs::remove_file(home.path("bin/canary")).unwrap();
    assert_only(&home, "shell-hook finding", "which is not there");
}

#[test]
fn what_keeps_the_hook_out_of_bash_is_named() {
    let load = "eval \"$(canary init bash)\"";
    for (before, after, detail) in [
        ("readonly PROMPT_COMMAND=audit", "", ":1 makes PROMPT_COMMAND readonly"),
        ("declare -rx PROMPT_COMMAND", "", ":1 makes PROMPT_COMMAND readonly"),
        ("", "export PROMPT_COMMAND='history -a'", ":3 overwrites PROMPT_COMMAND"),
        ("PROMPT_COMMAND=a", "PROMPT_COMMAND=\"$PROMPT_COMMAND; b\"; readonly PROMPT_COMMAND", ""),
    ] {
        let mut home = healthy_home();
        home.set("SHELL", "/bin/bash").write(".bashrc", [before, load, after].join("\n"));
        match detail {
            "" => assert_eq!(troubles(&home), [""; 0]),
            _ => assert_only(&home, "shell-hook finding", detail),
        }
    }
}

#[test]
fn a_shell_with_no_bird_by_design_passes_and_says_why() {
    for (name, value) in [("CURSOR_AGENT", "1"), ("TERM", "dumb")] {
        let text = healthy_home().set(name, value).run(&["doctor", "--fail-on-findings"]);
        assert!(text.lines().next().unwrap().contains(name), "{text}");
    }
}

#[test]
fn a_status_line_is_judged_by_who_gets_the_payload_even_inside_a_script() {
    for (command, trouble) in [
        ("p=$(cat); echo \"$p\" | badge; echo \"$p\" | canary statusline", ""),
        ("git branch; date; \"$CANARY\" statusline", ""),
        ("badge; canary statusline <<< \"$p\"", ""),
        ("meter sh -c 'PATH=$HOME/bin canary statusline'", ""),
        ("meter sh -c 'PATH=$HOME/gone canary statusline'", "not there"),
        ("badge | canary statusline", "badge gets"),
        ("bash ~/line.sh", "cat gets"),
        ("~/loop.sh", "does not run canary"),
    ] {
        let home = healthy_home();
        home.write("line.sh", "input=$(cat)\ncanary statusline\n");
        home.write("loop.sh", "~/loop.sh canary");
        home.write(
            "config/settings.json",
            serde_json::json!({"statusLine": {"command": command}}).to_string(),
        );
        match trouble {
            "" => assert_eq!(troubles(&home), [""; 0], "{command}"),
            _ => assert_only(&home, "status-line finding", trouble),
        }
    }
}

#[test]
fn the_repositorys_settings_count_from_a_folder_below_it() {
    let home = healthy_home();
    home.write("pit/.claude/settings.json", r#"{"statusLine":{"command":"badge"}}"#);
    home.write("pit/deep/file", "");
    let finds_it = || {
        let output = home.command(BINARY).arg("doctor").current_dir(home.path("pit/deep")).output();
        String::from_utf8(output.unwrap().stdout).unwrap().contains("outranks")
    };
    assert!(!finds_it());
    home.write("pit/.git/HEAD", "");
    assert!(finds_it());
}

#[test]
fn a_disk_that_takes_only_empty_files_is_found() {
    let output = healthy_home().with_files_limited_to(0, &["doctor"]);
    assert!(String::from_utf8(output.stdout).unwrap().contains("state-folder: cannot write"));
}
