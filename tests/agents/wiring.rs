//! What `canary setup` adds to each agent's files, and that removal leaves no trace.

use serde_json::{Value, json};

use super::NAMES;
use crate::support::{BINARY, Home};

const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";
const TUI: &str = ".config/opencode/tui.jsonc";

fn home_with(file: &str, text: &str) -> Home {
    let home = Home::new();
    home.write(".canary/config", "");
    home.write(file, text);
    home
}

fn others_files(home: &Home) -> Vec<(std::path::PathBuf, (u32, Vec<u8>))> {
    home.everything()
        .into_iter()
        .filter(|(path, _)| !path.starts_with(home.path(".canary")))
        .collect()
}

/// Wires, shows the file to `check`, wires again, and unwires.
#[track_caller]
fn assert_round_trip(args: &[&str], file: &str, text: &str, check: impl Fn(&str)) {
    let home = home_with(file, text);
    let before = others_files(&home);
    home.run(&[&["setup", "--dry-run"], args].concat());
    assert!(others_files(&home) == before);
    home.run(&[&["setup"], args].concat());
    check(&home.read(file));
    let wired = others_files(&home);
    assert!(home.run(&[&["setup"], args].concat()).lines().all(|it| it.contains("already")));
    home.run(&["setup", "--remove", "--dry-run"]);
    assert!(others_files(&home) == wired);
    home.run(&["setup", "--remove"]);
    assert_eq!(home.read(file), text);
    assert!(others_files(&home) == before, "{text}");
}

#[test]
fn each_installed_agent_is_wired_and_removal_leaves_no_trace() {
    let home = home_with(".gemini/settings.json", "{}");
    NAMES
        .iter()
        .filter(|&&it| it != "gemini")
        .for_each(|name| home.write_script(&format!("bin/{name}"), "true"));
    let before = others_files(&home);
    let said = home.run(&["setup"]);
    assert!(
        said.contains("one step is yours: start codex")
            && !home.path(CONFIG).exists()
            && !home.path(".claude").exists()
    );
    assert!(NAMES.iter().all(|name| said.contains(name)));
    home.run(&["setup", "codex", "--footer"]);
    home.run(&["setup", "--remove"]);
    assert!(others_files(&home) == before);
}

#[test]
fn canarys_hooks_go_after_the_persons_own() {
    let own = json!({"hooks": [{"type": "command", "command": "canary hook codex"}]});
    for text in [
        String::new(),
        "\u{feff}{ \"hooks\" : {} }\r\n".into(),
        format!("{:#}", json!({"hooks": {"Stop": [own], "Interrupt": [], "Other": [own]}})),
        json!({"hooks": null, "description": "mine"}).to_string(),
    ] {
        assert_round_trip(&["codex"], HOOKS, &text, |wired| {
            let wired: Value = serde_json::from_str(wired.trim_start_matches('\u{feff}')).unwrap();
            let groups = wired["hooks"]["Stop"].as_array().unwrap();
            assert_eq!(groups.len(), 1 + usize::from(text.contains("Stop")));
            assert!(
                groups.last().unwrap()["hooks"][0]["command"]
                    .as_str()
                    .unwrap()
                    .ends_with(" >/dev/null 2>&1 || true")
            );
        });
    }
}

#[test]
fn a_moved_binary_keeps_the_hooks_place_and_what_was_added_since_stays() {
    let home = home_with(HOOKS, "{}");
    home.link("it's \"old\"/canary", BINARY);
    assert!(
        home.command(home.path("it's \"old\"/canary"))
            .args(["setup", "codex", "pi"])
            .output()
            .unwrap()
            .status
            .success()
    );
    let mut wired: Value = serde_json::from_str(&home.read(HOOKS)).unwrap();
    wired["hooks"]["Stop"].as_array_mut().unwrap().push(json!({"hooks": []}));
    wired["hooks"]["Interrupt"] = json!([{"hooks": []}]);
    wired["hooks"].as_object_mut().unwrap().remove("PostToolUse");
    home.write(HOOKS, wired.to_string());
    let command = wired["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    home.sh(&format!("echo '{{}}' | {command}; [ -e .canary/local/misread/codex ]"));
    home.sh(&format!("rm -r it*; [ -z \"$({command})\" ]"));
    assert!(home.run(&["doctor"]).contains("canary.js runs a canary that is not there"));

    let edited = home.read(HOOKS);
    home.run(&["setup", "--remove", "codex"]);
    assert_eq!(
        home.read(HOOKS),
        r#"{"hooks":{"Interrupt":[{"hooks":[]}],"Stop":[{"hooks":[]},{"hooks":[]}]}}"#
    );
    home.write(HOOKS, edited);
    home.run(&["setup", "codex"]);
    let wired: Value = serde_json::from_str(&home.read(HOOKS)).unwrap();
    assert!(
        wired["hooks"]["Stop"][1] == json!({"hooks": []}) && !wired.to_string().contains("old")
    );
}

#[test]
fn comments_and_trailing_commas_are_kept() {
    for text in [
        "// mine\r\n{\r\n  \"theme\": \"a//b\", // dark\r\n}\r\n",
        "{ /* nothing yet */ }",
        "{\"plugin\": [\n  \"./a.js\" // first\n]}",
        "{\"plugin\": []}",
    ] {
        let keeps_it = |wired: &str| {
            assert!(
                ["mine", "nothing yet", "first", "dark"]
                    .iter()
                    .all(|it| wired.contains(it) == text.contains(it))
            )
        };
        assert_round_trip(&["opencode"], TUI, text, keeps_it);
        assert_round_trip(&["copilot"], ".copilot/settings.json", text, keeps_it);
    }
    let home = home_with(TUI, "{\"plugin\": [\"./a.js\"]}");
    home.run(&["setup", "opencode"]);
    home.write(TUI, home.read(TUI).replace(",", ", /* later */"));
    home.run(&["setup", "--remove", "opencode"]);
    assert_eq!(home.read(TUI), "{\"plugin\": [\"./a.js\" /* later */]}");
}

#[test]
fn the_footers_entries_join_the_tables_that_are_there() {
    for (text, line) in [
        (
            "model = 'a' # no newline",
            "newline\n[features] # canary\ntui_extensions_statusline = true # canary\n",
        ),
        (
            "[tui] # mine\r\na = [\r\n1]\r\n\r\n[tui.more]\r\nb = 2\r\n",
            "1]\r\nstatus_line_provider = {",
        ),
        (
            "\u{feff}features.a = true\n[x]\n",
            "true\nfeatures.tui_extensions_statusline = true # canary\n[x]",
        ),
        (
            "[features]\ntui_extensions_statusline=true # mine\n",
            "# mine\n[mcp_servers.canary_bird] # canary\n",
        ),
    ] {
        assert_round_trip(&["codex", "--footer"], CONFIG, text, |wired| {
            assert!(wired.contains(line) && wired.contains("\"CANARY_HOME\""), "{wired}")
        });
    }

    let home = home_with(CONFIG, "a = 1\n");
    home.run(&["setup", "codex", "--footer"]);
    home.append(CONFIG, "seen = true\n");
    home.run(&["setup", "--remove", "codex", "--footer"]);
    assert!(
        home.read(CONFIG) == "a = 1\n[tui]\nseen = true\n" && home.read(HOOKS).contains("canary")
    );
    assert!(home.failure(&["setup", "pi", "--footer"]).contains("goes with the target codex"));
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_alone_with_what_to_add() {
    for (target, file, text, words) in [
        ("codex", HOOKS, "{} // mine", ["not a strict JSON", "\"UserPromptSubmit\":[{"]),
        ("codex", HOOKS, "{\"hooks\": {\"Stop\": {}}}", ["its Stop is not an array", "hook codex"]),
        ("codex", CONFIG, "a = 1\n[tui\n", ["at line 2", "\ntui.status_line_provider = {"]),
        (
            "codex",
            CONFIG,
            "features = { a = true }",
            ["it sets features already", "statusline = true"],
        ),
        (
            "codex",
            CONFIG,
            "[tui.status_line_provider]\nserver = 'a'",
            ["sets tui.status_line_provider already", "by hand"],
        ),
        (
            "opencode",
            TUI,
            "{\"plugin\": \"a",
            ["not a JSON object", "\"plugin\": [\"./canary-bird.jsx\"]"],
        ),
        ("opencode", TUI, "7", ["not a JSON object (it does not start with {)", "by hand"]),
        (
            "pi",
            ".pi/agent/extensions/canary.js",
            "// my own canary",
            ["setup did not write it", "move it away"],
        ),
    ] {
        let home = home_with(file, text);
        let output = home.output(&["setup", target, "codex", "--footer"], "");
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && words.iter().all(|it| said.contains(it)), "{said}");
        home.run(&["setup", "--remove"]);
        assert_eq!(home.read(file), text);
    }
    let home = home_with(HOOKS, "{\"hooks\": canary");
    assert!(
        home.failure(&["setup", "--remove", "codex"]).contains("take canary out of it by hand")
    );
    home.write(TUI, "{\"theme\": \"canary\"}");
    home.run(&["setup", "--remove", "opencode"]);
}

#[test]
fn removal_finds_a_folder_that_the_environment_no_longer_names() {
    let mut home = home_with("elsewhere/keep", "");
    let (before, folder) = (others_files(&home), home.path("elsewhere"));
    home.set("PI_CODING_AGENT_DIR", folder.display())
        .set("GEMINI_CLI_HOME", folder.display())
        .run(&["setup", "pi", "gemini"]);
    assert!(home.path("elsewhere/.gemini/extensions/canary/hooks/hooks.json").exists());
    home.unset("PI_CODING_AGENT_DIR").unset("GEMINI_CLI_HOME").run(&["setup", "--remove"]);
    assert!(others_files(&home) == before);
}

#[test]
fn a_binary_whose_path_no_file_could_hold_is_refused() {
    let home = Home::new();
    home.link("a\nb/canary", BINARY);
    let output = home.command(home.path("a\nb/canary")).args(["setup", "pi"]).output().unwrap();
    assert!(
        String::from_utf8(output.stderr).unwrap().contains("is not one line of UTF-8")
            && !home.path(".pi").exists()
    );
}
