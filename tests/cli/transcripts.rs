//! Reading Claude Code's transcripts, whole and piece by piece.

use std::fs;
use std::os::unix::fs::FileExt;

use serde_json::{Value, json};

use crate::support::transcript::{answer, bash, call, failure, turn};
use crate::support::{Home, NINE, files_below, in_repository, real_now};

fn session() -> String {
    fs::read_to_string(in_repository("tests/fixtures/session.jsonl")).unwrap()
}

fn inspect(home: &Home, transcript: &str) -> Value {
    serde_json::from_str(&home.run(&["inspect", transcript, "--json"])).unwrap()
}

fn just_after_the_session() -> Home {
    let mut home = Home::new();
    home.set("CANARY_NOW", "2026-12-25T11:41:00Z");
    home
}

fn counts(home: &Home) -> [u64; 3] {
    ["turns", "errors", "reps"].map(|count| home.today(count))
}

#[test]
fn inspect_counts_a_whole_session_and_touches_no_state() {
    let home = Home::new();
    home.write("t", session().repeat(2));
    assert_eq!(
        home.run(&["inspect", "t", "--json"]),
        "{\"schema\":1,\"turns\":15,\"errors\":3,\"reps\":2,\"interruptions\":2,\"compactions\":1,\"skipped_lines\":0}\n"
    );
    assert!(home.run(&["inspect", "t"]).starts_with("turns          15\nerrors         3\n"));
    assert!(!home.path(".canary").exists());
    assert!(
        home.failure(&["inspect", "gone"]).starts_with("canary: cannot read gone: No such file")
    );
    assert!(home.failure(&["inspect", "."]).contains("not a regular file"));
}

#[test]
fn a_session_of_15_turns_3_errors_and_2_reps_scores_12() {
    let home = just_after_the_session();
    home.write("t", session());
    assert!(home.refresh("t").starts_with(" fresh · 0m · 15t\n"));
    assert_eq!((home.score(), counts(&home)), (12, [15, 3, 2]));
}

#[test]
fn a_session_read_in_pieces_cut_mid_line_leaves_the_same_events() {
    let (whole, pieces) = (just_after_the_session(), just_after_the_session());
    whole.write("t", session());
    whole.refresh("t");
    for piece in session().as_bytes().chunks(311) {
        pieces.append("t", piece);
        pieces.refresh("t");
    }
    assert_eq!(pieces.status(), whole.status());
    assert_eq!(pieces.journal().lines().count(), whole.journal().lines().count());
}

#[test]
fn a_refresh_killed_before_it_moved_the_cursor_counts_nothing_twice() {
    let home = just_after_the_session();
    home.write("t", session());
    home.refresh("t");
    let journal = home.journal();
    fs::remove_dir_all(home.path(".canary/local/cursors")).unwrap();
    home.refresh("t");
    assert_eq!((home.journal(), counts(&home)), (journal, [15, 3, 2]));
}

#[test]
fn a_refresh_reads_only_what_is_new() {
    let home = Home::new();
    let padding = answer(NINE, "pad", &"x".repeat(10_000));
    home.write("t", turn(NINE, "a") + &padding);
    home.refresh("t");
    // A reader that went back would find a turn that it had not counted.
    let file = fs::File::options().write(true).open(home.path("t")).unwrap();
    file.write_all_at(turn(NINE, "b").as_bytes(), 0).unwrap();
    home.append("t", turn(NINE, "c"));
    assert!(home.refresh("t").contains("2t"));
}

#[test]
fn a_long_cold_read_saves_its_place_and_ends_with_everything() {
    let (mut home, now) = (Home::new(), real_now());
    home.on_the_real_clock();
    // Reading is cut off by real time, so the file grows until one refresh is not enough.
    let mut padding = answer(now, "pad", "x").repeat(20_000);
    for attempt in 0.. {
        let name = format!("t{attempt}");
        let (first, last) = (turn(now, &format!("a{attempt}")), turn(now, &format!("z{attempt}")));
        home.write(&name, first + &padding + &last);
        home.refresh(&name);
        let all = 2 * (attempt + 1);
        if home.today("turns") == all - 1 {
            assert!((0..1000).any(|_| home.refresh(&name).contains(&format!(" {all}t"))));
            return;
        }
        assert!(padding.len() < 500 << 20, "no refresh ever stopped early");
        padding = padding.repeat(2);
    }
}

#[test]
fn oddities_of_real_files_lose_no_entry() {
    let home = Home::new();
    let odd = [
        format!("\u{feff}{}", turn(NINE, "after a byte order mark")),
        turn(NINE - 960, "sixteen minutes back"),
        turn(NINE, "lone surrogate").replace("secret", r"\ud83d"),
        turn(NINE, "spaced").replace("\":", "\": ").replace('\n', "\r\n\n"),
        format!("{{\"type\":\"us{}{}", "\0".repeat(70_000), turn(NINE, "after NULs")),
        turn(NINE, "a megabyte").replace("secret", &"x".repeat(1 << 20)),
        turn(NINE, "no uuid").replace("uuid", "other").repeat(2),
        turn(NINE, "subagent").replacen('{', r#"{"isSidechain":true,"#, 1),
        turn(NINE, "undated").replace("timestamp", "other"),
        json!({"type": "future", "message": 7}).to_string() + "\n",
        "not json\n".into(),
        turn(NINE, "no final newline").trim_end().into(),
    ];
    home.write("t", odd.concat());
    assert!(home.refresh("t").contains(" 9t"));
    let found = inspect(&home, "t");
    assert_eq!((&found["turns"], &found["skipped_lines"]), (&9.into(), &2.into()));
}

#[test]
fn a_line_past_16_mib_is_skipped_and_one_at_the_limit_is_not() {
    let home = Home::new();
    let sized = |id, bytes: usize| {
        let line = turn(NINE, id);
        line.replace("secret", &"x".repeat(bytes + "secret\n".len() - line.len()))
    };
    home.write("t", sized("a", 16 << 20) + &sized("b", (16 << 20) + 1) + &sized("c", 17 << 20));
    home.append("t", turn(NINE, "d"));
    let found = inspect(&home, "t");
    assert_eq!((&found["turns"], &found["skipped_lines"]), (&2.into(), &2.into()));
    assert!((0..1000).any(|_| home.refresh("t").contains("2t")));
}

#[test]
fn a_file_that_shrank_or_was_replaced_is_read_afresh() {
    let home = Home::new();
    for (ids, turns) in [(&["a", "b"][..], 2), (&["c"], 3), (&["d", "a", "e"], 5)] {
        home.write("t", ids.iter().map(|id| turn(NINE, id)).collect::<String>());
        home.refresh("t");
        assert_eq!(home.today("turns"), turns);
    }
}

#[test]
fn the_path_may_be_missing_empty_a_folder_or_a_link() {
    let home = Home::new();
    home.write("folder/t", turn(NINE, "a"));
    home.write("empty", "");
    home.link("link", home.path("folder/t"));
    for path in ["missing", "empty", "folder"] {
        assert!(home.refresh(path).contains("0t"), "{path}");
    }
    assert!(home.feed(&["statusline"], r#"{"transcript_path":""}"#).contains("0t"));
    assert!(home.refresh("link").contains("1t") && home.refresh("folder/t").contains("1t"));
}

#[test]
fn an_edit_between_two_equal_commands_makes_them_no_rep() {
    let home = Home::new();
    let reps_around = |tool| {
        let between = call(NINE, "b", tool, json!({"file_path": "a.rs"}));
        home.write("t", bash(NINE, "a", "make") + &between + &bash(NINE, "c", "make"));
        inspect(&home, "t")["reps"].as_u64().unwrap()
    };
    assert_eq!(
        ["Edit", "Write", "MultiEdit", "NotebookEdit", "Read"].map(reps_around),
        [0, 0, 0, 0, 1]
    );
}

#[test]
fn repeating_more_entries_than_a_cursor_remembers_makes_no_rep_and_hides_no_late_turn() {
    let mut home = Home::new();
    home.now += 600;
    let calls = (0..200).map(|n| bash(NINE + n, &format!("c{n}"), &format!("echo {}", n % 199)));
    let entries = turn(NINE, "a") + &failure(NINE, "b") + &calls.collect::<String>();
    home.write("t", &entries);
    home.refresh("t");
    home.append("t", entries + &turn(NINE + 1, "stepped back"));
    home.refresh("t");
    assert_eq!(counts(&home), [2, 1, 0]);
}

#[test]
fn work_is_thinned_and_an_agent_alone_for_weeks_makes_no_day_and_loses_none() {
    let mut home = Home::new();
    let work = |from: i64| (0..60).map(move |n| answer(from + n, &format!("{from}-{n}"), "ok"));
    home.work(60);
    for day in 0..45 {
        home.append("t", work(home.now).collect::<String>());
        home.refresh("t");
        assert!(day > 0 || home.journal().matches("work").count() == 3);
        home.now += 86_400;
    }
    let days = home.days();
    assert_eq!(
        (&days[0]["peak"], days.iter().filter(|day| day["first"].is_string()).count()),
        (&27.into(), 1)
    );
}

#[test]
fn only_the_512_newest_cursors_are_kept() {
    let home = Home::new();
    (0..510).for_each(|name| home.write(&format!(".canary/local/cursors/{name}"), ""));
    for name in ["a", "b", "c", "d"] {
        home.write(name, turn(NINE, name));
        home.refresh(name);
    }
    let cursors = files_below(&home.path(".canary/local/cursors"));
    let in_use = cursors.iter().filter(|it| it.metadata().unwrap().len() > 0).count();
    assert_eq!((cursors.len(), in_use), (512, 4));
}

#[test]
fn under_a_fake_clock_a_slow_payload_still_counts() {
    let home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.write("payload", home.payload("t"));
    home.sh(&format!("(sleep 1; cat payload) | '{}' statusline", crate::support::BINARY));
    assert_eq!(home.today("turns"), 1);
}

#[test]
fn an_edit_dated_before_all_that_a_cursor_remembers_still_prevents_a_rep() {
    let mut home = Home::new();
    home.now += 600;
    let calls = (0..70).map(|n| bash(NINE + 5 * n, &format!("c{n}"), &format!("echo {n}")));
    home.write("t", turn(NINE, "a") + &calls.collect::<String>());
    home.refresh("t");
    home.append("t", call(NINE, "edit", "Edit", json!({})) + &bash(NINE + 400, "again", "echo 69"));
    home.refresh("t");
    assert_eq!(home.today("reps"), 0);
}
