//! "Wired" means that it will run, and that the agent's other settings still work.

use serde_json::{Value, json};

use crate::support::Home;

fn doctor(home: &Home) -> String {
    String::from_utf8(home.output(&["doctor"], "").stdout).unwrap()
}

const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const ENABLEMENT: &str = ".gemini/extensions/extension-enablement.json";
const PI: &str = ".pi/agent/settings.json";

#[test]
fn setup_and_doctor_name_each_setting_that_switches_canary_off() {
    for (agent, file, text, setting) in [
        (
            "claude",
            ".claude/settings.json",
            r#"{"disableAllHooks": true}"#,
            Some("disableAllHooks"),
        ),
        (
            "claude",
            ".claude/settings.json",
            r#"{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}"#,
            Some("CLAUDE_CODE_SAFE_MODE"),
        ),
        (
            "codex",
            CODEX,
            "\u{feff}[features]\r\nhooks = false # why\r\n",
            Some("features.hooks = false"),
        ),
        (
            "codex",
            CODEX,
            "features = { codex_hooks = false }",
            Some("features.codex_hooks = false"),
        ),
        ("codex", CODEX, "features = { codex_hooks = false, hooks = true }", None),
        (
            "codex",
            CODEX,
            "[hooks.state.'~/.codex/hooks.json:post_tool_use:0:0']\nenabled = false",
            Some(":post_tool_use:0:0.enabled = false"),
        ),
        ("codex", CODEX, "[hooks.state.'~/.codex/hooks.json:stop:1:0']\nenabled = false", None),
        (
            "gemini",
            GEMINI,
            "// mine\n{\"hooksConfig\": {\"enabled\": false}}",
            Some("hooksConfig.enabled"),
        ),
        (
            "gemini",
            GEMINI,
            r#"{"hooksConfig": {"disabled": ["canary"]}}"#,
            Some("hooksConfig.disabled"),
        ),
        (
            "gemini",
            GEMINI,
            r#"{"security": {"allowedExtensions": [".*"]}}"#,
            Some("security.allowedExtensions"),
        ),
        ("gemini", ENABLEMENT, r#"{"canary": {"overrides": ["!/home/*"]}}"#, Some("!/home/*")),
        ("gemini", ENABLEMENT, r#"{"canary": {"overrides": ["!/home/*", "/home/*"]}}"#, None),
        (
            "copilot",
            ".copilot/settings.json",
            r#"{"footer": {"showCustom": false}}"#,
            Some("footer.showCustom"),
        ),
        (
            "opencode",
            ".config/opencode/tui.json",
            r#"{"plugin_enabled": {"canary": false}}"#,
            Some("plugin_enabled.canary"),
        ),
        (
            "opencode",
            ".local/state/opencode/kv.json",
            r#"{"plugin_enabled": {"canary": true}}"#,
            None,
        ),
        (
            "pi",
            PI,
            r#"{"extensions": ["-./extensions/canary.js"]}"#,
            Some("-./extensions/canary.js"),
        ),
        ("pi", PI, r#"{"extensions": ["!*.js"]}"#, Some("!*.js")),
        ("pi", PI, r#"{"extensions": ["!*.js", "+extensions/canary.js"]}"#, None),
        ("pi", ".pi/agent/extensions/.gitignore", "*.js\r\n", Some("*.js")),
        ("pi", ".pi/agent/extensions/.ignore", "*.js\n!canary.js\n", None),
        ("pi", ".pi/agent/extensions/index.ts", "", Some("index.ts")),
    ] {
        let home = Home::new();
        home.write(file, text.replace("~/", &home.path("").to_string_lossy()));
        for said in [home.run(&["setup", agent]), doctor(&home)] {
            let named = said.lines().find(|line| line.contains("switches canary off"));
            assert_eq!(named.is_some(), setting.is_some(), "{text}: {said}");
            assert!(named.zip(setting).is_none_or(|(line, it)| line.contains(it)), "{said}");
        }
    }
    for (agent, variable) in [("opencode", "OPENCODE_PURE"), ("claude", "CLAUDE_CODE_SAFE_MODE")] {
        let said = Home::new().set(variable, "true").run(&["setup", agent]);
        assert!(said.contains(&format!("{variable} in the environment switches")), "{said}");
    }
}

#[test]
fn setup_tells_of_the_warning_for_codex_hooks_in_two_files_and_doctor_lets_it_pass() {
    let home = Home::new();
    home.write(CODEX, "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = 'mine'\n");
    assert!(home.run(&["setup", "codex"]).contains("Codex warns at each start"));
    assert!(doctor(&home).contains("passed         agent-wiring: Codex is wired"));
}

#[test]
fn a_codex_hook_that_follows_canarys_keeps_its_place_at_removal() {
    let home = Home::new();
    home.run(&["setup", "codex"]);
    let hooks = || serde_json::from_str::<Value>(&home.read(".codex/hooks.json")).unwrap();
    let (mut edited, own) = (hooks(), json!({"hooks": [{"command": "mine"}]}));
    edited["hooks"]["Stop"].as_array_mut().unwrap().push(own.clone());
    home.write(".codex/hooks.json", edited.to_string());
    home.run(&["setup", "--remove", "codex"]);
    assert_eq!(hooks(), json!({"hooks": {"Stop": [{"hooks": []}, own]}}));
}

#[test]
fn a_line_of_the_persons_that_ends_like_canarys_stays() {
    let (home, own) = (Home::new(), "[gateway] # canary\nurl = 'next' # canary\n");
    home.write(CODEX, own);
    home.run(&["setup", "codex", "--footer"]);
    home.sh("rm -r .canary");
    home.run(&["setup", "--remove"]);
    assert_eq!(home.read(CODEX), own);
}

#[test]
fn a_second_gemini_extension_of_the_name_is_never_made() {
    let home = Home::new();
    home.write(".gemini/extensions/theirs/gemini-extension.json", r#"{"name": "canary"}"#);
    assert!(home.failure(&["setup", "gemini"]).contains("theirs is also named canary"));
    assert!(!home.path(".gemini/extensions/canary").exists());
}

#[test]
fn opencode_can_still_move_its_theme_and_the_bird_is_found_in_either_file() {
    let home = Home::new();
    let file = |name: &str| format!(".config/opencode/{name}");
    home.write(&file("opencode.json"), r#"{"theme": "nord"}"#);
    assert!(!home.run(&["setup", "opencode"]).contains("hides"));
    assert!(!home.path(&file("tui.json")).exists());

    home.sh("cd .config/opencode; mv tui.jsonc tui.json; echo '{\"a\": 1}' > tui.jsonc");
    assert!(home.run(&["setup", "opencode"]).contains("tui.json hides the theme and keys"));
    home.run(&["setup", "--remove", "opencode"]);
    assert_eq!(home.read(&file("tui.json")) + &home.read(&file("tui.jsonc")), "{}\n{\"a\": 1}\n");
}
