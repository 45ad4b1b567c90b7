//! Settings, from the environment and the config file.

use crate::shells::Terminal;
use crate::support::transcript::{bash, failure, turn};
use crate::support::{FRESH_BIRD, Home, NINE};

#[test]
fn each_setting_moves_the_score_from_either_source() {
    let mut home = Home::new();
    home.write(".canary/history", "20520 80\n");
    home.set("CANARY_TEXTBOOK", 1).work(60);
    let now = home.now;
    home.write(
        "t",
        [turn(now, "a"), bash(now, "b", "x"), bash(now, "c", "x"), failure(now, "d")].concat(),
    );
    home.refresh("t");
    home.now += 25 * 60;
    // Five eighths of 60 minutes and half of 17 actions, an error and a rep, with a length of 1 and a debt of 30.
    assert_eq!(home.score(), 17 + 4 + 1 + 1 + 1 + 30);
    for (name, value, score) in [
        ("CANARY_IDLE_THRESHOLD", "2100", 26 + 8 + 1 + 3 + 2 + 30),
        ("CANARY_REST_HALF_LIFE", "off", 26 + 8 + 1 + 3 + 2 + 30),
        ("CANARY_REST_HALF_LIFE", "600", 12 + 2 + 1 + 30),
        ("CANARY_ERR_WEIGHT", "10", 58),
        ("CANARY_REP_WEIGHT", "0", 53),
        ("CANARY_DEBT_MAX", "100", 64),
        ("CANARY_CHRONO_OFFSET", "+7", 66),
        ("CANARY_CHRONO_OFFSET", "-17", 66),
        ("CANARY_ERR_WEIGHT", "4294967295", 100),
    ] {
        assert_eq!(home.set(name, value).score(), score, "{name}={value}");
        home.unset(name).write(".canary/config", format!("{name}={value}"));
        assert_eq!(home.score(), score, "{name}={value} in the config file");
        home.write(".canary/config", "");
    }
    home.set("CANARY_CHRONO_OFFSET", 7);
    assert_eq!([100, 200].map(|it| home.set("CANARY_NIGHT_MULT", it).score()), [54, 78]);
}

#[test]
fn the_environment_wins_and_has_five_words_for_off() {
    let mut home = Home::new();
    home.write(".canary/config", "CANARY_COMPACT=1");
    assert_eq!(home.run(&["prompt"]), "▐ O ▌>  ♪\n");
    for off in ["0", "false", "No", "OFF", ""] {
        assert_eq!(home.set("CANARY_COMPACT", off).run(&["prompt"]), FRESH_BIRD, "{off}");
    }
}

#[test]
fn a_config_file_may_come_from_any_editor() {
    let home = Home::new();
    let text = "\u{feff}CANARY_COMPACT=1\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"# caf\xe9\nCANARY_COMPACT=1"] {
        home.write(".canary/config", bytes);
        assert_eq!(home.run(&["status"]).lines().count(), 1);
    }
}

#[test]
fn a_bad_value_is_silently_the_default_in_a_hook_and_named_by_a_command() {
    let mut home = Home::new();
    home.set("CANARY_MIN_SCORE", "\x1b[2Jlots")
        .set("CANARY_NOW", "noon")
        .set("CANARY_CHRONO_OFFSET", "1.5");
    assert_eq!(home.run(&["prompt"]), FRESH_BIRD);
    let output = home.output(&["score"], "");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"0\n"[..]));
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "canary: ignoring CANARY_NOW=noon: it takes Unix seconds or an RFC 3339 time\n\
         canary: ignoring CANARY_CHRONO_OFFSET=1.5: it takes a whole number of hours\n\
         canary: ignoring CANARY_MIN_SCORE=\\u{1b}[2Jlots: it takes a whole number, 0 or more\n"
    );
}

#[test]
fn disabled_hooks_print_and_record_nothing_while_commands_still_answer() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.set("CANARY_DISABLED", 1).record();
    assert_eq!(home.run(&["prompt", "--ran-for", "0"]) + &home.refresh("t"), "");
    assert_eq!((home.score(), home.journal()), (0, String::new()));
}

#[test]
fn below_the_minimum_score_work_is_still_recorded() {
    let mut home = Home::new();
    assert_eq!(home.set("CANARY_MIN_SCORE", 71).run(&["prompt", "--ran-for", "0"]), "");
    assert_eq!(home.today("commands"), 1);
}

#[test]
fn only_an_explicit_locale_other_than_utf8_means_ascii() {
    let mut home = Home::new();
    let mut is_ascii = |name, value| home.set(name, value).run(&["prompt"]).is_ascii();
    assert!(!is_ascii("LANG", ""));
    assert!(is_ascii("LANG", "en_GB.ISO-8859-1"));
    assert!(!is_ascii("LC_CTYPE", "UTF-8"));
    assert!(is_ascii("LC_ALL", "POSIX"));
    assert!(!is_ascii("LC_ALL", "de_DE.utf8@euro"));
}

#[test]
fn junk_columns_mean_eighty() {
    let mut home = Home::new();
    home.set("CANARY_RESERVE_COLS", 70);
    for junk in ["", "wide", "0", "-5"] {
        assert_eq!(
            home.set("COLUMNS", junk).run(&["statusline"]),
            " fresh\n▗███▖\n▐ O ▌>",
            "{junk}"
        );
    }
}

#[test]
fn the_state_folder_can_be_moved_and_both_old_data_files_are_found_where_they_were() {
    let mut home = Home::new();
    home.write("dotfiles/peaks", "20519 8\n");
    home.link("peaks", home.path("dotfiles/peaks"));
    home.write("state/config", "HISTORY_FILE=~/peaks\nCHRONO_FILE=\"$HOME/new/hours\"");
    home.write("new/hours", format!("hours={}\n", ["200"; 24].join(",")));
    home.set("CANARY_HOME", "~/state").work(60);
    home.now += 86_400;
    home.record();
    assert_eq!(home.column("peak"), serde_json::json!([8, null, 27, 1]));
    assert!(home.run(&["chrono"]).contains("too scattered"));
    assert_eq!(home.read("dotfiles/peaks"), "20519 8\n");
    assert!(home.path("peaks").is_symlink() && !home.path(".canary").exists());
}

#[test]
fn columns_of_zero_is_no_width_so_the_terminal_is_asked() {
    let (home, line) = (Home::new(), "x".repeat(85));
    let script = format!("COLUMNS=0 $0 preview --state fresh --phrase {line}");
    let screen = Terminal::script(&home, &script).last_screen();
    assert!(screen.contains(&format!("▌>  ⌐ {line}\n")), "{screen}");
}
