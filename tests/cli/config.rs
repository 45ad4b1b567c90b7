//! `canary config`, and the two files.

use crate::support::Home;

const STATE: &str = ".canary/config";
const XDG: &str = ".config/canary/config";

fn row(home: &Home, name: &str) -> String {
    let list = home.run(&["config"]).replace(home.path("").to_str().unwrap(), "");
    let row = list.lines().find(|row| row.starts_with(&format!("CANARY_{name} "))).unwrap();
    row.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_list_gives_each_value_and_the_source_that_won() {
    let mut home = Home::new();
    assert_eq!(row(&home, "DEBT_MAX"), "30 default");
    assert_eq!(row(&home, "AGENTS"), "claude,codex,gemini,copilot,opencode,pi default");
    home.write(XDG, "\u{feff}Debt_Max = \"1\"\r\n");
    assert_eq!(row(&home, "DEBT_MAX"), format!("1 {XDG}"));
    home.write(STATE, "DEBT_MAX=2");
    assert_eq!(row(&home, "DEBT_MAX"), format!("2 {STATE}"));
    assert_eq!(row(home.set("CANARY_DEBT_MAX", 3), "DEBT_MAX"), "3 environment");
    assert_eq!(home.run(&["config", "debt_max"]), "3\n");

    home.write("elsewhere/canary/config", "compact=yes");
    let elsewhere = home.path("elsewhere");
    assert_eq!(home.set("XDG_CONFIG_HOME", elsewhere.display()).run(&["prompt"]), "▐ O ▌>  ♪\n");
}

#[test]
fn the_list_and_the_manual_say_what_each_setting_does() {
    let home = Home::new();
    assert!(home.run(&["config"]).contains("default\n    Draw on one row\nCANARY_DAY_HOURS "));
    assert!(home.run(&["man"]).contains(".B CANARY_COMPACT\n\\&Draw on one row\n"));
}

#[test]
fn the_listed_defaults_are_the_real_ones() {
    let mut home = Home::new();
    home.write(".canary/history", "20520 80\n");
    home.now += 15 * 3600;
    home.work(60);
    home.now += 1200;
    let looks = || [home.run(&["why", "--json"]), home.run(&["prompt"])];
    let before = looks();
    let list = home.run(&["config"]);
    for row in list.lines().filter(|row| !row.starts_with("CANARY_RESET ")) {
        if let [name, value, "default"] = row.split_whitespace().collect::<Vec<_>>()[..] {
            home.run(&["config", name, value]);
        }
    }
    assert!(home.read(STATE).lines().count() > 15);
    assert_eq!(looks(), before);
}

#[test]
fn a_setting_goes_to_the_file_that_has_it_or_exists_and_comes_out_of_both() {
    let home = Home::new();
    home.write(XDG, "# mine\nascii=1 # for now\n");
    home.run(&["config", "chrono_offset", "-2"]);
    assert!(!home.path(STATE).exists());
    home.write(STATE, "");
    home.run(&["config", "ascii", "off"]);
    home.run(&["config", "Prompt", "Change"]);
    assert_eq!(home.read(XDG), "# mine\nascii=off # for now\nCANARY_CHRONO_OFFSET=-2\n");
    assert_eq!(home.read(STATE), "CANARY_PROMPT=Change\n");

    home.write(STATE, "ASCII=1\n");
    assert_eq!(home.run(&["config", "--unset", "ascii"]).lines().count(), 2);
    assert_eq!(home.read(STATE) + &home.read(XDG), "# mine\n# for now\nCANARY_CHRONO_OFFSET=-2\n");
    assert_eq!(home.run(&["config", "--unset", "ascii"]), "CANARY_ASCII was in no file\n");
    let warning = home.output(&["config", "quiet", "off"], "").stderr;
    assert_eq!(warning, b"canary: CANARY_QUIET is set in the environment, and that wins\n");
}

#[test]
fn a_relative_path_is_stored_whole() {
    let home = Home::new();
    let stored = |path| {
        [home.run(&["config", "history_file", path]), home.run(&["config", "history_file"])][1]
            .clone()
    };
    assert_eq!(
        stored("peaks"),
        format!("{}/peaks\n", home.path("").canonicalize().unwrap().display())
    );
    assert_eq!(stored("~/peaks"), "~/peaks\n");
}

#[test]
fn a_bad_name_or_value_gets_what_is_allowed_and_touches_nothing() {
    let home = Home::new();
    home.write(STATE, b"# caf\xe9\n");
    let before = home.fingerprint("");
    for (name, value, message) in [
        ("promt", "off", "promt is not a setting (did you mean CANARY_PROMPT?)"),
        ("prompt", "left", "CANARY_PROMPT takes always, change, variable or off, not `left`"),
        ("ascii", "please", "CANARY_ASCII takes on or off, not `please`"),
        ("min_score", "-1", "CANARY_MIN_SCORE takes a whole number, 0 or more, not `-1`"),
        ("chrono_offset", "1.5", "CANARY_CHRONO_OFFSET takes a whole number of hours, not `1.5`"),
        ("on_change", "a\nb", r"CANARY_ON_CHANGE takes one line of text, not `a\nb`"),
        ("lang", "de", "CANARY_LANG=de names a language that the corpus lacks; it has en, fr, it"),
        ("now", "5", "CANARY_NOW works only in the environment"),
        ("ascii", "on", "left ~/.canary/config alone: it is not UTF-8"),
    ] {
        assert_eq!(home.failure(&["config", name, value]), format!("canary: {message}\n"));
    }
    assert_eq!(home.fingerprint(""), before);
}

#[test]
fn settings_that_are_made_side_by_side_all_stay() {
    let names = ["quiet", "ascii", "compact", "show_score", "textbook", "no_anim"];
    for _ in 0..10 {
        let mut home = Home::new();
        let home = &*home.unset("CANARY_QUIET");
        std::thread::scope(|scope| {
            names.iter().for_each(|name| drop(scope.spawn(|| home.run(&["config", name, "on"]))))
        });
        assert_eq!(home.read(".canary/config").lines().count(), names.len());
    }
}

#[test]
fn an_hour_for_stopping_has_to_be_unmistakable() {
    let home = Home::new();
    for wrong in ["10", "25:00", "late"] {
        assert!(
            home.failure(&["config", "stop_at", wrong]).contains("a time such as 22:00 or 10pm"),
            "{wrong}"
        );
    }
    for right in ["22", "10 PM", "0:30", "off"] {
        home.run(&["config", "stop_at", right]);
    }
}

#[test]
fn a_bird_that_is_drawn_only_on_a_change_is_drawn_when_that_hour_comes() {
    let mut home = Home::new();
    home.set("CANARY_PROMPT", "change").set("CANARY_STOP_AT", "09:02").work(4);
    let is_drawn = |last: i64| {
        home.run(&["prompt", "--showed", &format!("fresh:{last}")]).contains("past 09:02")
    };
    assert_eq!([119, 120].map(|seconds| is_drawn(crate::support::NINE + seconds)), [true, false]);
}

#[test]
fn work_hours_can_be_typed_without_quotes() {
    let home = Home::new();
    assert_eq!(home.run(&["config", "work_hours"]), "auto\n");
    home.run(&["config", "work_hours", "mon-thu", "7-15,", "sat", "10-13"]);
    assert_eq!(home.run(&["config", "work_hours"]), "mon-thu 7-15, sat 10-13\n");
}

#[test]
fn work_hours_that_cannot_be_read_are_refused_with_the_cause() {
    let complaint = Home::new().failure(&["config", "work_hours", "9-17"]);
    assert!(complaint.contains("such as mon-fri 9:00-17:30: `9-17` has no days"), "{complaint}");
}

#[test]
fn any_other_setting_takes_one_value() {
    assert!(Home::new().failure(&["config", "lang", "it", "fr"]).contains("takes one value"));
}

#[test]
fn a_bare_hour_for_stopping_is_never_one_of_the_night() {
    let mut home = Home::new();
    home.now += 9 * 3600;
    home.set("CANARY_STOP_AT", "5:30").record();
    assert!(home.run(&["status"]).contains("past 17:30"));
}
