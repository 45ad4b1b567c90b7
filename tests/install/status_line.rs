//! `canary settings install` and `remove`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{INSTALLED, SETTINGS, both_streams};
use crate::support::transcript::turn;
use crate::support::{BINARY, Home, NINE, files_below};

const BIRD: &str = " fresh · 0m · 0t\n▗███▖\n▐ O ▌>  ♪";

fn install_as(home: &Home, binary: &str) {
    home.link(binary, BINARY);
    let output = home.command(home.path(binary)).args(["settings", "install"]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

fn installed_over(settings: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    home.write(SETTINGS, settings);
    install_as(&home, INSTALLED);
    home
}

fn beside(command: &str) -> Home {
    installed_over(json!({"statusLine": {"type": "command", "command": command}}).to_string())
}

fn backup(home: &Home) -> String {
    fs::read_to_string(files_below(&home.path(".canary/local/backups")).pop().unwrap()).unwrap()
}

fn status_line(home: &Home) -> Value {
    serde_json::from_str::<Value>(&home.read(SETTINGS)).unwrap()["statusLine"].take()
}

#[test]
fn the_new_member_is_laid_out_like_the_rest_of_the_file() {
    let home = installed_over("{\r\n\t\"z\" : [1,  2],\r\n\t\"a\" : 1.50\r\n}");
    let expected = r#"{
	"z" : [1,  2],
	"a" : 1.50,
	"statusLine" : {
		"type" : "command",
		"command" : "sh -c 'PATH=\"$HOME/.local/bin:$PATH\" canary statusline 2>/dev/null || :'",
		"refreshInterval" : 1
	}
}"#;
    assert_eq!(home.read(SETTINGS), expected.replace('\n', "\r\n"));
}

#[test]
fn install_is_idempotent_and_remove_gives_back_every_byte() {
    for original in [
        "",
        "{}",
        " { } \n\n",
        "\u{feff}{\r\n  \"model\": \"é\\ud83d\"\r\n}\r\n",
        r#"{"statusLine":null,"a":1}"#,
        r#"{"statusLine":{"padding":0}}"#,
        r#"{"statusLine":{"command":"true \u0026\u0026 true","type":"command","refreshInterval":5},"a":{}}"#,
    ] {
        let home = installed_over(original);
        assert_eq!(backup(&home), original);
        let once = home.fingerprint(".claude");
        install_as(&home, INSTALLED);
        assert_eq!(home.fingerprint(".claude"), once, "{original}");

        install_as(&home, "upgraded/canary");
        assert!(home.read(SETTINGS).contains("upgraded"));
        assert!(home.run(&["settings", "remove"]).contains("is out of"));
        assert_eq!((home.read(SETTINGS), home.fingerprint(".claude").len()), (original.into(), 1));
        assert!(home.run(&["settings", "remove"]).contains("was not in"));
    }
}

#[test]
fn an_upgrade_after_an_edit_keeps_the_backup_from_before_the_bird() {
    let home = installed_over(r#"{"a":1}"#);
    home.write(SETTINGS, home.read(SETTINGS).replacen('1', "2", 1));
    install_as(&home, "upgraded/canary");
    assert_eq!(backup(&home), r#"{"a":1}"#);
    home.run(&["settings", "remove"]);
    assert_eq!((home.read(SETTINGS), home.fingerprint(".claude").len()), (r#"{"a":2}"#.into(), 1));
}

#[test]
fn a_file_and_folder_that_install_made_are_removed_again() {
    let mut home = Home::new();
    let folder = home.path("elsewhere/claude");
    home.set("CLAUDE_CONFIG_DIR", folder.display()).run(&["settings", "install"]);
    assert_eq!(home.status_line("elsewhere/claude/settings.json", "{}"), BIRD);
    home.run(&["settings", "remove"]);
    assert!(!home.path("elsewhere").exists() && !home.path(".claude").exists());
}

#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    let home = Home::new();
    home.write("dotfiles/settings.json", "{}");
    fs::set_permissions(home.path("dotfiles/settings.json"), fs::Permissions::from_mode(0o640))
        .unwrap();
    home.link(SETTINGS, "../dotfiles/settings.json");
    for (action, is_wired) in [("install", true), ("remove", false)] {
        home.run(&["settings", action]);
        assert_eq!(home.read("dotfiles/settings.json").contains("canary"), is_wired);
        assert!(home.path(SETTINGS).is_symlink());
        assert_eq!(home.path(SETTINGS).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_neighbour_gets_the_whole_payload_goes_first_and_cannot_blank_the_bird() {
    let payload = "{\"note\":\"it's 100% $HOME \\n\"}\n\n";
    let home = beside("cat > seen; printf '[it'\\''s %s]' \"$(echo me)\"; exit 3 # why");
    assert_eq!(home.status_line(SETTINGS, payload), format!("[it's me]{BIRD}"));
    assert_eq!(home.read("seen"), payload);
    assert_eq!(beside("if broken").status_line(SETTINGS, "{}"), BIRD);

    fs::remove_file(home.path(INSTALLED)).unwrap();
    assert_eq!(home.status_line(SETTINGS, payload), "[it's me]");
}

#[test]
fn on_a_machine_with_no_canary_the_command_is_silent_and_succeeds() {
    let home = installed_over("{}");
    fs::remove_file(home.path(INSTALLED)).unwrap();
    let command = status_line(&home)["command"].as_str().unwrap().to_owned();
    let output = home.command("sh").args(["-c", &command]).output().unwrap();
    assert_eq!((output.status.code(), &*both_streams(&output)), (Some(0), ""));
}

#[test]
fn what_version_0_2_wrote_is_upgraded_or_removed_and_a_bare_call_is_the_persons_to_remove() {
    let old = r#"sh -c 'PATH="$HOME/.local/bin:$PATH" canary statusline'"#;
    assert_eq!(status_line(&beside(old)), status_line(&installed_over("{}")));
    for (command, stays) in [(old, false), ("canary statusline", true)] {
        let home = Home::new();
        home.write(SETTINGS, json!({"statusLine": {"command": command}}).to_string());
        assert_eq!(home.run(&["settings", "remove"]).contains("yours to change"), stays);
        assert_eq!(status_line(&home).is_object(), stays);
    }
}

#[test]
fn the_refresh_interval_is_set_only_where_there_is_none() {
    assert_eq!(status_line(&installed_over("{}"))["refreshInterval"], 1);
    assert_eq!(status_line(&beside("badge"))["refreshInterval"], 29);
    let own = json!({"statusLine": {"type": "command", "command": "badge", "refreshInterval": 29}});
    let home = installed_over(own.to_string());
    home.sh("rm -r .canary/local/backups");
    home.run(&["settings", "remove"]);
    assert_eq!(status_line(&home), own["statusLine"]);
}

#[test]
fn after_an_edit_remove_takes_out_only_our_part() {
    let home = beside("badge 'a b' ");
    home.write(SETTINGS, home.read(SETTINGS).replacen('{', "{\"model\":\"x\",", 1));
    home.run(&["settings", "remove"]);
    assert_eq!(
        home.read(SETTINGS),
        r#"{"model":"x","statusLine":{"command":"badge 'a b' ","type":"command"}}"#
    );

    let home = installed_over("{\n  \"a\": 1\n}\n");
    home.write(SETTINGS, home.read(SETTINGS).replace("\"a\": 1", "\"a\": 2"));
    home.run(&["settings", "remove"]);
    assert_eq!(home.read(SETTINGS), "{\n  \"a\": 2\n}\n");
}

#[test]
fn a_bare_call_is_replaced_and_variables_put_into_ours_survive_an_upgrade() {
    let home = beside("~/old/canary statusline");
    home.write(SETTINGS, home.read(SETTINGS).replace("'PATH", "'CANARY_COMPACT=1 PATH"));
    install_as(&home, "upgraded/canary");
    assert_eq!(home.status_line(SETTINGS, "{}"), " fresh · 0m · 0t  ▐ O ▌>  ♪");
    assert!(home.run(&["settings", "remove"]).contains("the command from before setup is in"));
    assert_eq!(status_line(&home), Value::Null);
}

#[test]
fn a_command_that_runs_canary_is_left_alone_and_one_that_mentions_it_is_wrapped_whole() {
    for (command, runs_it) in [
        ("export CANARY_ASCII=1; canary statusline", true),
        ("[ -n \"$TMUX\" ] && env A=1 canary statusline | sed 1d # mine", true),
        ("echo \"$(canary statusline)\"", true),
        ("meter 'sh -c \"canary statusline\"'", true),
        ("sh ~/line.sh", true),
        ("echo 'a; canary statusline' # canary statusline", false),
        ("cat <<END\ncanary statusline\nEND", false),
        ("my-canary statusline; cat ~/line.sh", false),
    ] {
        let home = Home::new();
        let settings = json!({"statusLine": {"type": "command", "command": command}}).to_string();
        home.write("line.sh", "badge\n$HOME/.local/bin/canary statusline\n");
        home.write(SETTINGS, &settings);
        install_as(&home, INSTALLED);
        assert_eq!(home.read(SETTINGS) == settings, runs_it, "{command}");
        assert_eq!(home.run(&["settings", "remove"]).contains("yours to change"), runs_it);
        assert_eq!(home.read(SETTINGS), settings);
    }
}

#[test]
fn another_tool_can_put_itself_in_front_and_the_command_is_then_its_own() {
    for home in [installed_over("{}"), beside("printf badge")] {
        home.write_script("bin/meter", "tee seen | \"$@\"");
        home.write("t", turn(NINE, "a"));
        let prefixed = home.read(SETTINGS).replace("\"sh -c", "\"meter sh -c");
        home.write(SETTINGS, &prefixed);
        assert!(home.status_line(SETTINGS, &home.payload("t")).contains(" 1t\n"));
        for action in ["install", "remove"] {
            home.run(&["settings", action]);
            assert_eq!(home.read(SETTINGS), prefixed);
        }
    }
}

#[test]
fn the_command_works_from_any_path_and_on_another_machine() {
    for binary in ["it's \"$(touch owned)\" `a`/canary", "a:b/canary", "bin/canary-next"] {
        let home = Home::new();
        install_as(&home, binary);
        assert_eq!(home.status_line(SETTINGS, "{}"), BIRD, "{binary}");
        assert!(!home.path("owned").exists());
        assert!(home.run(&["settings", "remove"]).contains("is out of"));
    }
    let (here, mut there) = (Home::new(), Home::new());
    install_as(&here, ".cargo/bin/canary");
    there.write(SETTINGS, here.read(SETTINGS));
    there.link("my home/.local/bin/canary", BINARY);
    let with_a_space = there.path("my home");
    drop(here);
    assert_eq!(there.set("HOME", with_a_space.display()).status_line(SETTINGS, "{}"), BIRD);
}

#[test]
fn anything_but_strict_json_is_left_alone_with_what_to_add_by_hand() {
    let home = Home::new();
    for (text, cause) in [
        ("{\n// mine\n}", "line 2"),
        ("{\"a\":1,}", "trailing comma"),
        ("[]", "not a strict JSON object"),
        (r#"{"statusLine":"badge"}"#, "not an object"),
        (r#"{"statusLine":{"type":"text"}}"#, "not a command"),
        (r#"{"statusLine":{"command":["a"]}}"#, "not text"),
    ] {
        home.write(SETTINGS, text);
        let message = home.failure(&["settings", "install"]);
        assert!(
            message.contains(cause) && message.contains("add this by hand: \"statusLine\": {"),
            "{message}"
        );
        assert_eq!((home.read(SETTINGS), home.fingerprint("").len()), (text.into(), 1));
    }
    assert!(home.run(&["settings", "remove"]).contains("was not in"));
    home.write(SETTINGS, r#"{"statusLine":{"command":"canary statusline""#);
    assert!(home.failure(&["settings", "remove"]).contains("by hand"));
    home.write(SETTINGS, b"\xff\xfe{\0}\0");
    assert!(home.failure(&["settings", "install"]).contains("is not UTF-8"));
}

#[test]
fn a_backup_that_cannot_be_written_stops_the_install_and_a_broken_state_folder_does_not() {
    let home = Home::new();
    home.write(SETTINGS, "{}");
    home.write(".canary/local/backups", "in the way");
    let said = both_streams(&home.output(&["settings", "install"], ""));
    assert!(said.contains("its backup cannot be written: cannot write"), "{said}");
    assert_eq!(home.read(SETTINGS), "{}");

    for (obstacle, cause) in [
        (".canary", "cannot write"),
        (".canary/local/wiring.draft/in the way", "cannot write"),
        (".canary/local/lock", "is held by another canary"),
    ] {
        let home = Home::new();
        home.write(obstacle, "");
        let held = fs::File::open(home.path(obstacle)).unwrap();
        held.lock().unwrap();
        let output = home.output(&["settings", "install"], "");
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}

#[test]
fn ccstatusline_is_left_alone_and_doctor_looks_in_its_widgets() {
    for (command, file) in [
        ("npx -y ccstatusline@latest", ".config/ccstatusline/settings.json"),
        ("/opt/bin/ccstatusline --config ~/own.json", "own.json"),
    ] {
        let home = Home::new();
        let settings = json!({"statusLine": {"type": "command", "command": command}}).to_string();
        home.write(SETTINGS, &settings);
        home.link("bin/canary", BINARY);
        const WIDGET: &str = "CANARY_COMPACT=1 canary statusline";
        assert!(home.run(&["setup", "claude"]).contains(WIDGET));
        assert!(home.run(&["doctor"]).contains(WIDGET));

        let widgets = json!([{"type": "model"}, {"type": "custom-command", "commandPath": WIDGET}]);
        home.write(file, json!({"lines": [[], widgets]}).to_string());
        assert!(home.run(&["setup", "claude"]).contains("already runs canary"));
        assert!(home.run(&["doctor"]).contains("wired in"));
        assert_eq!(home.read(SETTINGS), settings);
    }
}

#[test]
fn a_tool_that_runs_canary_out_of_sight_gets_no_second_bird() {
    let theirs = r#"{"statusLine":{"command":"meter --previous-in-my-config"}}"#;
    let transcript = ".claude/projects/shop/a.jsonl";
    for (hook, is_left_alone) in [(&["statusline"][..], true), (&["hook", "claude"], false)] {
        let home = Home::new();
        home.run(&["setup", "claude"]);
        home.write(SETTINGS, theirs);
        home.sh(&format!("touch -t 202001010000 {SETTINGS}"));
        home.write(transcript, crate::support::transcript::turn(home.now, "a"));
        home.feed(hook, home.payload(transcript));
        assert_eq!(home.run(&["doctor"]).contains("through another tool"), is_left_alone);
        home.run(&["setup"]);
        assert_eq!(home.read(SETTINGS) == theirs, is_left_alone);
    }
}
