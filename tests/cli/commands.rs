//! Each command, used as intended.

use std::process::Stdio;

use crate::support::{BINARY, FRESH_BIRD, Home, NINE};

#[test]
fn a_first_look_shows_a_fresh_bird_and_creates_nothing() {
    let home = Home::new();
    assert_eq!(home.run(&[]), format!("{FRESH_BIRD}fresh 0 · 0m today · 0m of 40h this week\n"));
    assert_eq!(home.run(&["prompt"]), FRESH_BIRD);
    assert_eq!(home.run(&["statusline"]), " fresh · 0m · 0p\n▗███▖\n▐ O ▌>  ♪");
    assert!(!home.path(".canary").exists());
}

#[test]
fn status_json_keeps_its_shape() {
    let mut home = Home::new();
    home.set("TZ", "Europe/Rome").work(60);
    home.set("CANARY_NOW", "2026-03-09T11:00:12+01:00");
    let expected = concat!(
        r#"{"schema":1,"as_of":"2026-03-09T11:00:12+01:00","band":"chirpy","kss":3,"score":27,"#,
        r#""nights":0,"trend":"worsening","resting":false,"idle_seconds":12,"terms":{"time":26,"#,
        r#""actions":0,"length":1,"errors":0,"reps":0,"long_day":0,"night_percent":100,"debt":0},"today":"#,
        r#"{"active_minutes":60,"call_minutes":0,"commands":16,"turns":0,"errors":0,"reps":0,"peak":27,"highest":27}"#,
    );
    let json = home.run(&["status", "--json"]);
    assert!(json.starts_with(expected), "{json}");
}

#[test]
fn record_counts_every_call_in_characters_and_no_blank_one() {
    let home = Home::new();
    home.run(&["record", "--", &"é".repeat(30)]);
    home.run(&["record", "--", "--help", &"x".repeat(23)]);
    home.run(&["record", &"é".repeat(30)]);
    home.run(&["record", "--", " "]);
    home.run(&["record"]);
    assert_eq!(home.journal().matches(&format!("{NINE} 0 command 30 id=")).count(), 3);
    assert_eq!(home.today("commands"), 3);
}

#[test]
fn a_pasted_command_of_1000_characters_scores_20() {
    let home = Home::new();
    home.run(&["record", "--", &"x".repeat(1000)]);
    assert_eq!(home.score(), 20);
}

#[test]
fn prompt_dates_a_command_when_it_began_and_takes_its_length_later() {
    let mut home = Home::new();
    let receipt = format!("{}\n", NINE - 90);
    assert_eq!(home.run(&["prompt", "--ran-for", "90", "--receipt"]), receipt + FRESH_BIRD);
    home.now += 60;
    home.run(&["prompt", "--late", &format!("{}:50", NINE - 90)]);
    let status = home.status();
    assert_eq!((&status["idle_seconds"], &status["terms"]["length"]), (&150.into(), &5.into()));
}

#[test]
fn hooks_draw_whatever_flags_they_are_given() {
    let home = Home::new();
    let junk = ["prompt", "--ran-for", "-3", "--late", "99999999999999999:4", "--what", "--length"];
    assert_eq!(home.run(&junk), FRESH_BIRD);
    assert!(home.run(&["statusline", "--what"]).contains("fresh"));
    assert_eq!(home.journal(), "");
}

#[test]
fn reset_says_what_is_left() {
    let mut home = Home::new();
    home.work(60);
    assert_eq!(home.run(&["reset"]), "reset: the score is 0\n");
    home.record();
    assert_eq!((home.today("commands"), home.today("peak")), (1, 27));
}

#[test]
fn chrono_says_what_it_learned_or_why_it_could_not() {
    let chrono = |active: std::ops::Range<usize>| {
        let home = Home::new();
        let counters: Vec<_> =
            (0..24).map(|it| if active.contains(&it) { "250" } else { "0" }).collect();
        home.write(".canary/chrono", format!("hours={}\nday=20520\nslot=7\n", counters.join(",")));
        home.run(&["chrono"])
    };
    assert_eq!(
        chrono(4..16),
        "····████████████········\n0     6     12    18\n\n\
         centre  09:30\nR       0.64\noffset  -5 h, learned\ntrough  21:00-23:00\n"
    );
    assert!(chrono(0..24).contains("\n\nR       0.00\noffset  +0 h, the hours are too scattered"));
    assert!(chrono(20..23).contains("offset  +0 h, the hours are too few to be a day"));
}

#[test]
fn the_version_is_the_crates() {
    let home = Home::new();
    let expected = format!("canary {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!([home.run(&["version"]), home.run(&["--version"])], [expected.clone(), expected]);
}

#[test]
fn the_help_shows_what_a_person_types_and_points_to_the_rest() {
    let home = Home::new();
    let help = home.run(&["--help"]);
    assert!(help.contains("\n  sim ") && help.contains("\n  preview "), "{help}");
    assert!(help.contains("canary help --all") && !help.contains("statusline"), "{help}");
    assert_eq!(home.run(&["help"]), help);
    assert_eq!(home.run(&["--help", "--all"]), home.run(&["help", "--all"]));
}

#[test]
fn help_and_completions_know_the_hooks_too() {
    let home = Home::new();
    assert!(home.run(&["help", "--all"]).contains("statusline"));
    assert!(home.run(&["prompt", "--help"]).contains("--ran-for"));
    for shell in ["zsh", "bash", "fish", "nu", "elvish", "powershell"] {
        assert!(home.run(&["completions", shell]).contains("statusline"));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let home = Home::new();
    for args in
        [&["status"][..], &["prompt"], &["completions", "zsh"], &["sim", "reset"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            home.command(BINARY).args(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
    }
}

#[test]
fn init_falls_back_to_the_running_file_when_its_name_leads_nowhere() {
    use std::os::unix::process::CommandExt;
    let output =
        Home::new().command(BINARY).arg0("-nowhere").args(["init", "zsh"]).output().unwrap();
    let real = std::fs::canonicalize(BINARY).unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains(real.to_str().unwrap()));
}
