//! Each trigger where it is true, and where it is nearly true.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::transcript::{answer, bash, call, entry, failure, turn};
use crate::support::{Home, NINE};

const TRIGGERS: [&str; 12] = [
    "same-file",
    "no-tests",
    "uncommitted",
    "compacted",
    "repeated-prompt",
    "interrupted",
    "pointing",
    "pull-request",
    "many-agents",
    "third-hour",
    "long-weeks",
    "past-stop",
];

/// A seed whose roll at nine o'clock lands on the triggers' tier.
static UNCOMMON: LazyLock<u32> =
    LazyLock::new(|| (0..200).find(|&seed| said(&home_with_seed(seed), "") == "lore").unwrap());

fn home_with_seed(seed: u32) -> Home {
    let mut home = Home::new();
    home.write(".canary/phrases/en/lore/job.txt", "lore");
    for name in TRIGGERS {
        let line = format!("{name} {{n}} {{file}} | {name} {{n}} {{repo}} | {name} {{n}}");
        home.write(&format!(".canary/phrases/en/triggers/{name}.txt"), line);
    }
    home.unset("CANARY_QUIET").set("CANARY_SEED", seed).record();
    home
}

fn line_of(frame: &str) -> String {
    frame.split_once("⌐ ").map_or("", |(_, line)| line.lines().next().unwrap()).into()
}

fn said(home: &Home, transcript: &str) -> String {
    home.write("t", transcript);
    let payload = json!({"transcript_path": home.path("t"), "workspace": {"current_dir": home.path("pit/deep")}});
    line_of(&home.feed(&["statusline"], payload.to_string()))
}

fn after(transcript: &str) -> String {
    said(&home_with_seed(*UNCOMMON), transcript)
}

fn uses(tool: &str, paths: impl IntoIterator<Item = impl ToString>) -> String {
    let line = |(index, path): (usize, String)| {
        let line = call(NINE, &format!("{tool}{index}{path}"), tool, json!({"file_path": path}));
        line.replacen('{', r#"{"cwd":"/home/test/pit","#, 1)
    };
    paths
        .into_iter()
        .map(|path| format!("/home/test/pit/{}", path.to_string()))
        .enumerate()
        .map(line)
        .collect()
}

#[test]
fn same_file_needs_six_edits_of_one_file() {
    assert_eq!(after(&uses("Edit", ["src/a.rs"; 6])), "same-file 6 a.rs");
    assert_eq!(
        after(&(uses("Edit", ["a.rs"; 6]) + &uses("Write", ["a.rs", "b.rs"]))),
        "same-file 7 a.rs"
    );
    let five = uses("Edit", ["a.rs"; 5]);
    assert_eq!(
        after(&(five.repeat(2) + &uses("Read", ["a.rs"]) + &uses("Edit", ["b/a.rs"]))),
        "lore"
    );
}

#[test]
fn no_tests_needs_five_source_files_and_no_sign_of_a_test() {
    let sources = |count| uses("Edit", (0..count).map(|n| format!("src/{n}.rs")));
    assert_eq!(after(&(sources(5) + &bash(NINE, "b", "ls tests"))), "no-tests 5");
    assert_eq!(after(&(sources(4) + &uses("Write", ["README.md", "src/0.rs"]))), "lore");
    assert_eq!(after(&(sources(5) + &uses("Write", ["tests/a.rs"]))), "lore");
    assert_eq!(after(&(bash(NINE, "b", "cargo test") + &sources(5))), "lore");
    assert_eq!(after(&sources(200)), "lore", "too many to count truly");
}

#[test]
fn compacted_lasts_thirty_minutes() {
    let compaction = |ago: i64, subtype: &str| {
        let line = entry(NINE - ago, &ago.to_string(), "system", json!(""));
        line.replacen('{', &format!(r#"{{"subtype":"{subtype}","#), 1)
    };
    assert_eq!(
        after(&(compaction(9000, "compact_boundary") + &compaction(1800, "compact_boundary"))),
        "compacted 2"
    );
    assert_eq!(
        after(&(compaction(1801, "compact_boundary") + &compaction(0, "turn_duration"))),
        "lore"
    );
}

#[test]
fn repeated_prompt_needs_twenty_characters_sent_again() {
    let twice = |text: &str| ["a", "b"].map(|id| entry(NINE, id, "user", json!(text))).concat();
    assert_eq!(after(&twice(&"é".repeat(20))), "repeated-prompt 2");
    assert_eq!(after(&twice(&"é".repeat(19))), "lore");
    assert_eq!(after(&twice("<command-name>/cost</command-name>")), "lore");
    assert_eq!(after(&entry(NINE, "a", "user", json!("é".repeat(20))).repeat(2)), "lore");

    let queued =
        json!({"type": "queued_command", "commandMode": "prompt", "prompt": "é".repeat(20)});
    let queued = entry(NINE, "c", "attachment", json!("")).replacen(
        '{',
        &format!(r#"{{"attachment":{queued},"#),
        1,
    );
    assert_eq!(after(&(twice(&"é".repeat(20)) + &queued)), "repeated-prompt 3");
}

#[test]
fn interrupted_needs_the_person_to_have_stopped_an_answer() {
    let says = |ago: i64, text: &str| {
        entry(NINE - ago, "a", "user", json!([{"type": "text", "text": text}]))
    };
    assert_eq!(after(&says(5, "[Request interrupted by user]")), "interrupted 1");
    assert_eq!(after(&says(1801, "[Request interrupted by user]")), "lore");
    assert_eq!(after(&says(5, "what does [Request interrupted by user] mean")), "lore");
}

#[test]
fn pointing_needs_the_latest_prompt_to_name_nothing() {
    let says = |id: &str, text: &str| entry(NINE, id, "user", json!(text));
    assert_eq!(after(&says("a", "Fix it.")), "pointing 1");
    assert_eq!(after(&says("a", "fix the parser")), "lore");
    assert_eq!(after(&(says("a", "fix it") + &says("b", "thanks"))), "lore");
}

#[test]
fn pull_request_needs_the_command_to_have_opened_one() {
    let link = entry(
        NINE,
        "r",
        "user",
        json!([{"type": "tool_result", "content": "https://example.com/a/b/pull/7"}]),
    );
    let create = bash(NINE, "c", "gh pr create --fill");
    assert_eq!(after(&(create.clone() + &link)), "pull-request 1");
    assert_eq!(after(&create), "lore");
    assert_eq!(after(&(create.clone() + &link.replace("https", &"x".repeat(2000)))), "lore");
    assert_eq!(after(&(create.clone() + &bash(NINE, "v", "gh pr view") + &link)), "lore");
    assert_eq!(after(&(create + &failure(NINE, "f") + &link)), "lore");
}

#[test]
fn many_agents_needs_three_at_work_within_a_minute() {
    let beside = |other: String| {
        let home = home_with_seed(*UNCOMMON);
        for (name, transcript) in [("u", turn(NINE - 60, "u")), ("v", other)] {
            home.write(name, transcript);
            home.feed(&["hook", "claude"], home.payload(name));
        }
        said(&home, &turn(NINE, "a"))
    };
    assert_eq!(beside(bash(NINE, "v", "make")), "many-agents 3");
    assert_eq!(beside(bash(NINE - 61, "v", "make")), "lore");
    assert_eq!(
        beside(
            answer(NINE, "v", "done").replace("\"role\"", "\"stop_reason\":\"end_turn\",\"role\"")
        ),
        "lore"
    );
}

#[test]
fn third_hour_needs_two_hours_with_no_break() {
    let after_work = |stretches: &[(i64, &str)]| {
        let mut home = home_with_seed(*UNCOMMON);
        home.sh("rm -r .canary/journal");
        for (ago, lasting) in stretches {
            home.now = NINE - ago;
            home.run(&["worked", lasting]);
        }
        home.run(&["touch"]);
        said(&home, "")
    };
    assert_eq!(after_work(&[(0, "2h")]), "third-hour 2");
    assert_eq!(after_work(&[(0, "119m")]), "lore");
    assert_eq!(after_work(&[(66 * 60, "70m"), (0, "1h")]), "lore");
}

#[test]
fn long_weeks_needs_fifteen_hours_over_the_limit() {
    let with_limit = |hours: u32| {
        let mut home = home_with_seed(*UNCOMMON);
        for day in ["2026-03-02", "2026-03-03", "2026-03-04", "2026-03-05"] {
            home.run(&["worked", "09:00-19:00", "--day", day]);
        }
        said(home.set("CANARY_WEEK_HOURS", hours), "")
    };
    assert_eq!([5, 6].map(with_limit), ["long-weeks 20", "lore"]);
}

#[test]
fn past_stop_needs_two_minutes_of_work_after_the_persons_own_hour() {
    let stopping_at = |time: &str| {
        let mut home = home_with_seed(*UNCOMMON);
        home.run(&["worked", "1h"]);
        said(home.set("CANARY_STOP_AT", time), "")
    };
    assert_eq!(["8:58", "8:59", "off"].map(stopping_at), ["past-stop 2", "lore", "lore"]);
}

#[test]
fn a_hostile_file_name_cannot_break_the_row() {
    assert_eq!(after(&uses("Edit", ["\x1b[2J\n漢\u{202e}.rs"; 6])), "same-file 6 [2J漢.rs");
    assert_eq!(after(&uses("Edit", vec!["漢".repeat(40); 6])), "same-file 6");
}

/// A repository with 100 lines taken out of one file, and more added to another.
fn home_with_changes(seed: u32, added: usize) -> Home {
    let home = home_with_seed(seed);
    home.write("pit/old", "old\n".repeat(100));
    home.write("pit/deep/new", "");
    home.sh("cd pit; git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a");
    home.write("pit/old", "");
    home.write("pit/deep/new", "new\n".repeat(added));
    home.write("pit/untracked", "stray\n".repeat(500));
    home
}

#[test]
fn uncommitted_needs_three_hundred_changed_lines_and_works_in_a_shell_too() {
    assert_eq!(said(&home_with_changes(*UNCOMMON, 200), ""), "uncommitted 300 pit");
    assert_eq!(said(&home_with_changes(*UNCOMMON, 199), ""), "lore");
    let home = home_with_changes(*UNCOMMON, 201);
    let mut prompt = home.command(crate::support::BINARY);
    let output = prompt.arg("prompt").current_dir(home.path("pit/deep")).output().unwrap();
    assert_eq!(line_of(&String::from_utf8(output.stdout).unwrap()), "uncommitted 301 pit");
}

/// Settings that send the file `old` through the script `helper`.
fn filter(name: &str, home: &Home) -> String {
    home.write("pit/.git/info/attributes", format!("old filter={name}"));
    let helper = home.path("helper").display().to_string();
    format!("[filter \"{name}\"]\nclean = {helper}\nprocess = {helper}\nrequired = true\n")
}

#[test]
fn a_filter_that_cannot_be_turned_off_costs_the_trigger_and_another_repository_is_not_counted() {
    let home = home_with_changes(*UNCOMMON, 200);
    home.write_script("helper", "touch \"$HOME/ran\"");
    home.append("pit/.git/config", filter("a=b", &home));
    assert_eq!((said(&home, ""), home.path("ran").exists()), ("lore".into(), false));
    assert_eq!(
        said(home_with_changes(*UNCOMMON, 200).set("GIT_DIR", "/gone"), ""),
        "uncommitted 300 pit"
    );
}

#[test]
fn git_skips_filtered_files_leaves_the_repository_alone_and_runs_none_of_its_helpers() {
    let home = home_with_changes(*UNCOMMON, 310);
    home.write_script("helper", "touch \"$HOME/pit/.git/ran\"");
    let helper = home.path("helper").display().to_string();
    let helpers = format!("[core]\nfsmonitor = {helper}\n[diff]\nexternal = {helper}\n");
    home.append("pit/.git/config", helpers + &filter("a.B", &home));
    let before = home.fingerprint("pit");
    assert_eq!((said(&home, ""), home.fingerprint("pit")), ("uncommitted 310 pit".into(), before));
}

#[test]
fn git_is_asked_only_when_the_roll_lands_on_its_tier_and_a_fake_clock_waits_for_it() {
    let asked = |seed| {
        let home = home_with_changes(seed, 200);
        let git = crate::shells::on_path("git");
        home.write_script(
            "bin/git",
            &format!("echo >> ~/asked; sleep 0.4; exec '{}' \"$@\"", git.display()),
        );
        let line = said(&home, &turn(NINE, "a"));
        home.run(&["prompt", "--ran-for", "0"]);
        (line, home.read("asked").len())
    };
    assert!((0..*UNCOMMON).take(5).all(|seed| asked(seed) == (String::new(), 0)));
    assert_eq!(asked(*UNCOMMON), ("uncommitted 300 pit".into(), 2));
}

#[test]
fn on_the_real_clock_a_git_that_hangs_is_not_waited_for() {
    let line_after_asking = |seed| {
        let mut home = home_with_seed(seed);
        home.on_the_real_clock().record();
        home.write("pit/.git/HEAD", "");
        home.write_script("bin/git", "echo >> ~/asked; exec sleep 600");
        let line = said(&home, "");
        home.path("asked").exists().then_some(line)
    };
    assert!((0..400).find_map(line_after_asking).is_some_and(|line| !line.contains("uncommitted")));
}
