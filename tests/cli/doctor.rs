//! `canary doctor`.

use serde_json::Value;

use crate::support::transcript::{answer, turn};
use crate::support::{BINARY, Home, NINE};

const TRANSCRIPT: &str = ".claude/projects/pit/a.jsonl";

fn wired_home() -> Home {
    let mut home = Home::new();
    home.set("CANARY_NOW", "").set("SHELL", "/bin/zsh").link("bin/canary", BINARY);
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
    assert!(text.ends_with("\npassed: 10, findings: 0 (0 new), could not run: 0\n"));
    assert!(home.set("CANARY_MIN_SCORE", 101).run(&["doctor"]).contains("at every score"));
}

#[test]
fn each_file_that_stops_the_bird_is_found() {
    let other = r#"{"statusLine":{"type":"command","command":"echo canary statusline"}}"#;
    let gone = r#"{"statusLine":{"type":"command","command":"~/gone/canary statusline"}}"#;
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
        (".canary/v1/probe.draft/a folder", "", "state-folder finding", "cannot write"),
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
fn a_wired_surface_that_never_reported_is_a_finding() {
    let home = wired_home();
    assert_eq!(troubles(&home).len(), 2);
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
