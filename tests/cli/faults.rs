//! Whatever is wrong, hooks draw in silence, commands say why, and the bird is right afterwards.
//! Root ignores permissions, so a file stands where a folder belongs, and the other way round.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::support::transcript::turn;
use crate::support::{BINARY, FRESH_BIRD, Home, NINE, files_below, real_now};

const DAY: i64 = 86_400;

fn assert_hooks_draw(home: &Home) {
    home.append("t", turn(home.now, &home.now.to_string()));
    home.record();
    assert!(home.run(&["prompt", "--ran-for", "0"]).contains('▐'));
    assert!(home.refresh("t").contains('▐'));
}

/// Yesterday has a peak of 35, and today is long enough to have a snapshot.
fn lived_in_home() -> Home {
    let mut home = Home::new();
    home.work(60);
    home.now = NINE + DAY;
    home.write("t", turn(home.now, "first"));
    home.refresh("t");
    home.work(160);
    home.refresh("t");
    home
}

#[test]
fn with_no_folder_to_write_in_the_frame_still_counts_what_it_was_told() {
    let mut home = Home::new();
    home.write(".canary", "a file");
    home.write("t", turn(NINE, "a") + &turn(NINE, "b"));
    assert!(home.refresh("t").contains("2t"));
    let frame =
        home.set("CANARY_SHOW_SCORE", 1).run(&["prompt", "--ran-for", "0", "--length", "70"]);
    assert!(frame.contains("▖  7\n"), "{frame}");
    assert!(
        home.failure(&["status"])
            .starts_with("canary: cannot read ~/.canary/config: Not a directory")
    );

    fs::remove_file(home.path(".canary")).unwrap();
    assert!(home.refresh("t").contains("2t"));
}

#[test]
fn turns_wait_in_the_transcript_while_the_journal_cannot_be_written() {
    let home = Home::new();
    home.write(".canary/journal", "a file");
    home.write("t", turn(NINE, "a"));
    assert!(home.refresh("t").contains("1t"));
    assert!(home.failure(&["why", "--day", "2020-01-01"]).contains("read ~/.canary/journal: "));
    for command in ["reset", "score"] {
        assert!(home.failure(&[command]).starts_with("canary: cannot read ~/.canary/journal/"));
    }

    fs::remove_file(home.path(".canary/journal")).unwrap();
    home.refresh("t");
    assert_eq!(home.today("turns"), 1);
}

#[test]
fn any_one_file_outside_the_journal_may_be_damaged_and_the_bird_is_right_by_the_next_day() {
    let lived_in = lived_in_home();
    let damages: [fn(&std::path::Path); 5] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file, b"\xff\0\0 1 2\n{\"").unwrap(),
        |file| {
            fs::write(file, fs::read(file).map(|it| it[..it.len() / 2].to_vec()).unwrap()).unwrap()
        },
        |file| {
            let bytes = fs::read(file).unwrap().into_iter().map(|it| it + 2 * u8::from(it == b'7'));
            fs::write(file, bytes.collect::<Vec<_>>()).unwrap()
        },
        |file| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
    ];
    for file in
        [".canary/local", ".canary/cache"].iter().flat_map(|it| files_below(&lived_in.path(it)))
    {
        for damage in damages {
            let mut home = Home::new();
            home.set("CANARY_TEXTBOOK", 1).copy_in(lived_in.path("."), ".");
            let file = home.path("").join(file.strip_prefix(lived_in.path("")).unwrap());
            damage(&file);
            home.now = lived_in.now;
            assert_hooks_draw(&home);

            let _ = fs::remove_dir(&file);
            home.now = NINE + 2 * DAY;
            home.work(8);
            assert_eq!((home.today("commands"), home.today("peak")), (3, 6), "{file:?}");
            assert_eq!(home.column("peak")[0], 35, "{file:?}");
        }
    }
}

#[test]
fn turns_read_under_a_fast_clock_count_once_it_is_right() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.now = NINE + 3 * DAY;
    assert!(home.refresh("t").contains("0t"));
    home.now = NINE;
    assert!(home.refresh("t").contains("1t"));
}

#[test]
fn a_torn_line_is_no_event_even_if_it_parses_and_costs_only_itself() {
    let home = Home::new();
    home.record();
    home.append(".canary/journal/2026-03-09", "1773046800 0 command 1 id=1");
    assert_eq!(home.today("commands"), 1);
    home.record();
    assert_eq!(home.today("commands"), 2);
}

#[test]
fn a_disk_that_fills_at_any_byte_of_a_line_loses_nothing_that_was_written() {
    let (block, file) = (Home::block_bytes(), ".canary/journal/2026-03-09");
    for room in [0, 1, 5, 11, 23, 28, 31] {
        let mut home = Home::new();
        home.work(8);
        home.append(file, "\n".repeat(block - room - home.read(file).len()));
        let frame = home
            .set("CANARY_SHOW_SCORE", 1)
            .with_files_limited_to(1, &["prompt", "--ran-for", "0"]);
        assert!(frame.status.success() && frame.stderr.is_empty() && !frame.stdout.is_empty());
        let refusal = home.with_files_limited_to(1, &["worked", "1h"]);
        assert!(String::from_utf8(refusal.stderr).unwrap().contains("cannot write"), "{room}");
        assert_eq!(home.read(file).len(), block);

        home.record();
        assert_eq!(["commands", "active_minutes"].map(|it| home.today(it)), [4, 8], "{room}");
    }
}

#[test]
fn a_journal_file_at_its_limit_takes_no_more_and_stays_readable() {
    let (home, file) = (Home::new(), ".canary/journal/2026-03-09");
    home.record();
    home.append(file, "~".repeat((8 << 20) - home.read(file).len() - 1) + "\n");
    assert!(home.failure(&["reset"]).contains("under the limit of 8 MiB"));
    assert_eq!(home.today("commands"), 1);
}

#[test]
fn a_file_past_the_limit_is_ignored_by_hooks_refused_by_name_and_left_whole() {
    for name in ["config", "history", "chrono", "journal/2026-03-10"] {
        let mut home = Home::new();
        home.record();
        let path = format!(".canary/{name}");
        home.write(&path, "\n".repeat((8 << 20) + 1));
        home.now += DAY;
        assert_hooks_draw(&home);
        assert_eq!(
            home.failure(&["status"]),
            format!(
                "canary: cannot read ~/{path}: larger than the limit of 8 MiB; repair it or move it away\n"
            )
        );
        assert_eq!(home.read(&path).len(), (8 << 20) + 1);
    }
}

#[test]
fn a_held_lock_is_not_waited_for_and_loses_nothing() {
    let mut home = Home::new();
    home.set("CANARY_TEXTBOOK", 1).work(60);
    home.score();
    let lock = fs::File::create(home.path(".canary/local/lock")).unwrap();
    lock.lock().unwrap();
    home.now = NINE + DAY;
    assert_hooks_draw(&home);
    home.refresh("t");
    assert_eq!((home.status()["terms"]["debt"].as_u64(), home.today("turns")), (Some(17), 1));
    assert_eq!(home.journal().matches("turn").count(), 1);
}

#[test]
fn a_named_pipe_in_any_place_blocks_nothing() {
    let home = Home::new();
    home.record();
    home.score();
    home.sh("cd .canary; for f in config history local/lock cache/* journal/* pipe; do rm -f $f; mkfifo $f; done");
    assert_hooks_draw(&home);
    assert!(home.refresh(".canary/pipe").contains("0t"));
}

#[test]
fn junk_on_standard_input_is_no_payload() {
    let home = Home::new();
    home.write("t", turn(NINE, "a"));
    let too_long = home.payload("t") + &" ".repeat(1 << 20);
    for junk in [&b"\xff\xfe\0"[..], b"{", b"[null]", b"null", b"{}{}", too_long.as_bytes()] {
        assert!(home.feed(&["statusline"], junk).starts_with(" fresh · 0m · 0p\n"));
    }
    for odd in ["{}", r#"{"transcript_path":null,"cwd":"\ud83d"}"#, r#"{"transcript_path":7}"#] {
        assert!(home.feed(&["statusline"], odd).starts_with(" fresh · 0m · 0t\n"), "{odd}");
    }
    assert!(home.feed(&["statusline"], &too_long[..1 << 20]).contains("1t"));
}

#[test]
fn a_host_that_never_closes_the_pipe_still_gets_its_bird() {
    let mut home = Home::new();
    home.on_the_real_clock().write("t", turn(real_now(), "a"));
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(home.payload("t").as_bytes()).unwrap();
    let output =
        home.command(BINARY).arg("statusline").stdin(reader).stderr(Stdio::inherit()).output();
    assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains("1t"));
}

#[test]
fn root_writes_nothing_in_another_users_home() {
    let home = Home::new();
    let is_root = rustix::process::geteuid().is_root();
    if is_root {
        std::os::unix::fs::chown(home.path(""), Some(1000), None).unwrap();
    }
    assert_hooks_draw(&home);
    assert_eq!(home.path(".canary").exists(), !is_root);
    if is_root {
        assert!(home.failure(&["reset"]).contains("is another user's"));
    }
}

#[test]
fn the_earlier_tools_files_do_no_harm_and_its_history_counts() {
    let home = Home::new();
    for name in
        ["canary-state", "phrase-state", "recent", "bag.json", "sessions", "active", "git-cache"]
    {
        home.write(&format!(".canary/{name}"), "prompt_count=900\n");
    }
    assert_eq!(home.run(&["prompt", "--ran-for", "0"]), FRESH_BIRD);
    home.write(".canary/history", "20520 40\n20519 100\n");
    assert_eq!(home.score(), 25);
}

#[test]
fn the_ends_of_time_still_draw() {
    let mut home = Home::new();
    for (now, zone) in [(0, "America/Adak"), (253_402_000_000, "Pacific/Kiritimati")] {
        home.now = now;
        home.set("TZ", zone);
        assert_hooks_draw(&home);
        assert_eq!(home.today("commands"), 2, "{now}");
    }
}

/// Linux has a regular file that opens and then cannot be read.
#[test]
#[cfg(target_os = "linux")]
fn a_file_that_fails_while_it_is_read_is_named_or_passed_over() {
    let home = Home::new();
    home.link(".bash_history", "/proc/self/mem");
    assert!(home.failure(&["inspect", ".bash_history"]).contains("(os error 5)"));
    assert!(home.run(&["chrono", "--bootstrap"]).contains("(os error 5)"));
    assert!(home.refresh(".bash_history").contains("0t"));
}
