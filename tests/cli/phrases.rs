//! `lint`, `preview` and `demo`.

use std::fs;

use crate::days::assert_golden;
use crate::shells::Terminal;
use crate::support::{FRESH_BIRD, Home, files_below, in_repository};

fn home_with_a_copy_of_the_corpus() -> Home {
    let home = Home::new();
    home.copy_in(in_repository("phrases"), "mine");
    home
}

#[test]
fn lint_passes_the_shipped_and_the_frozen_corpus() {
    let home = home_with_a_copy_of_the_corpus();
    home.write("mine/README.md", "Notes!");
    home.write("mine/en/.DS_Store", "\0");
    assert!(home.run(&["lint"]).ends_with(" lines, and nothing wrong with them\n"));
    assert_eq!(home.run(&["lint", "mine"]), home.run(&["lint"]));
    home.run(&["lint", in_repository("sim/phrases").to_str().unwrap()]);
}

#[test]
fn lint_reports_path_and_line_for_the_corpus_in_use() {
    let mut home = home_with_a_copy_of_the_corpus();
    home.write("mine/en/time/late.txt", "fine.\n\nYou should sleep.\n");
    home.write("mine/en/time/a\nb.doc", "");
    let output = home.set("CANARY_PHRASE_DIR", "mine").output(&["lint"], "");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "mine/en/time/a\\nb.doc:1: nothing draws from this file; check its name and folder\n\
         mine/en/time/late.txt:3: a leading capital\n\
         mine/en/time/late.txt:3: advice: `should`\n"
    );
}

#[test]
fn lint_refuses_what_is_no_corpus() {
    let home = Home::new();
    assert!(home.failure(&["lint", "gone"]).starts_with("canary: gone is not a folder"));
    assert!(
        home.failure(&["lint", in_repository("phrases/en").to_str().unwrap()])
            .contains("has nothing in en/")
    );
    home.write("big/en/time/late.txt", "\n".repeat((8 << 20) + 1));
    assert!(home.failure(&["lint", "big"]).contains("late.txt: larger than the limit"));
    (0..2001).for_each(|name| home.write(&format!("many/{name}"), ""));
    assert!(home.failure(&["lint", "many"]).contains("over 2000 files"));
}

#[test]
fn every_shipped_line_drawn_once_matches_its_golden() {
    let (home, root) = (Home::new(), in_repository("phrases"));
    let mut page = String::new();
    for file in files_below(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let band = ["chirpy", "tired", "worn", "dead"].into_iter().find(|band| name.contains(band));
        page += &format!("{name}\n");
        for line in fs::read_to_string(&file).unwrap().lines().filter(|line| !line.starts_with('#'))
        {
            let frame =
                home.run(&["preview", "--state", band.unwrap_or("fresh"), "--phrase", line]);
            page += &format!("  {}\n", frame.lines().last().unwrap());
        }
    }
    assert_golden("goldens/other", "every-line", &page);
    assert!(!home.path(".canary").exists());
}

#[test]
fn preview_picks_a_line_for_the_band_or_the_direction() {
    let mut home = Home::new();
    home.set("CANARY_PHRASE_DIR", in_repository("sim/phrases").display())
        .set("CANARY_MIN_SCORE", 99);
    assert_eq!(
        home.run(&["preview", "--state", "Worn", "--note", "falling"]),
        " ▗▓▓▓▖\n▐ ~ ▌>  ⌐ on the way down.\n"
    );
    assert!(home.run(&["preview", "--state", "tired"]).contains("tired line."));
    assert!(
        home.set("CANARY_LANG", "DE")
            .run(&["preview", "--state", "dead", "--note", "rising"])
            .contains("letzten")
    );
}

#[test]
fn preview_says_why_a_line_would_be_passed_over() {
    let mut home = Home::new();
    let mut cause = |ascii, phrase: &str| {
        let output = home
            .set("CANARY_ASCII", ascii)
            .output(&["preview", "--state", "fresh", "--phrase", phrase], "");
        assert!(ascii || output.stdout == FRESH_BIRD.as_bytes());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(cause(false, &"x".repeat(71)).ends_with("there is room for 70 cells\n"));
    assert!(cause(false, "a {hole}").contains("a broken slot"));
    assert!(cause(false, "\x1b[2J").contains("a control character"));
    assert!(cause(true, "café").ends_with("the frame is in ASCII\n"));
}

#[test]
fn with_no_seed_given_the_dice_differ_from_run_to_run() {
    let mut home = Home::new();
    home.unset("CANARY_QUIET").set("CANARY_SEED", "");
    let preview = || home.run(&["preview", "--state", "fresh"]);
    let first = preview();
    assert!((0..100).any(|_| preview() != first));
}

fn demo_home() -> Home {
    let mut home = Home::new();
    home.unset("CANARY_QUIET").set("CANARY_PHRASE_DIR", in_repository("sim/phrases").display());
    home
}

#[test]
fn the_demo_in_a_pipe_matches_its_golden() {
    let home = demo_home();
    assert_golden("goldens/other", "demo", &home.run(&["demo"]));
    assert_eq!(home.run(&["demo", "--state", "dead"]), " ▗░░░▖\n▐ x ▌v  ⌐ the last words.\n");
    assert!(!home.path(".canary").exists());
}

#[test]
fn the_demo_animates_in_place_unless_told_not_to() {
    let mut home = demo_home();
    let script = "echo above; $0 demo --state chirpy; echo below";
    let mut terminal = Terminal::script(&home, script);
    let screen = terminal.last_screen();
    assert!(
        screen.starts_with("above\n ▗███▖\n▐ ^ ▌>  ⌐ ") && screen.lines().count() == 4,
        "{screen}"
    );
    assert!(terminal.everything_written().contains("♬··"));

    for (name, value) in [("NO_COLOR", "1"), ("CANARY_NO_ANIM", "1"), ("TERM", "dumb")] {
        let mut terminal = Terminal::script(home.set(name, value), script);
        terminal.last_screen();
        assert!(!terminal.everything_written().contains('\x1b'), "{name}");
        home.unset(name);
    }
}

#[test]
fn ctrl_c_in_the_demo_leaves_the_terminal_as_it_was() {
    let home = demo_home();
    let script = "trap : INT; stty -g > before; $0 demo; stty -g > after";
    let mut terminal = Terminal::script(&home, script);
    terminal.wait_until("a bird", |screen| screen.contains('▐'));
    terminal.send("\x03");
    let screen = terminal.last_screen();
    assert!(terminal.is_in_its_usual_modes() && screen.matches('▐').count() <= 1, "{screen}");
    assert_eq!(home.read("after"), home.read("before"));
}
