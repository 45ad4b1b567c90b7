//! The plugin's SessionStart hook, run from a cached copy as Claude Code makes one.

use serde_json::Value;

use super::{INSTALLED, OLD_CANARY, SETTINGS, home_with_releases, stand_in_for_cargo};
use crate::support::{Home, eventually, in_repository};

const NEXT_STEP: &str = "run: ~/.local/bin/canary setup";

fn home_with_the_plugin() -> Home {
    let home = home_with_releases();
    home.copy_in(in_repository("plugin"), "the cache");
    home
}

/// What the hook told the person. It may tell the model nothing.
fn start_session(home: &Home) -> String {
    let hooks: Value = serde_json::from_str(&home.read("the cache/hooks/hooks.json")).unwrap();
    let command = hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let output = home
        .command("sh")
        .args(["-c", command])
        .env("CLAUDE_PLUGIN_ROOT", home.path("the cache"))
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    if output.stdout.is_empty() {
        return String::new();
    }
    let said: serde_json::Map<String, Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(said.len(), 1);
    said["systemMessage"].as_str().unwrap().into()
}

fn wait_for_the_build(home: &Home) {
    eventually("the build's end", || !home.path(".canary/plugin-setup/building").is_symlink());
}

#[test]
fn the_plugins_and_the_crate_have_one_version() {
    for path in ["plugin/.claude-plugin/plugin.json", "editors/vscode/package.json"] {
        let manifest = std::fs::read_to_string(in_repository(path)).unwrap();
        let manifest: Value = serde_json::from_str(&manifest).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn it_fetches_and_wires_once_and_respects_a_removal() {
    let home = home_with_the_plugin();
    assert!(start_session(&home).ends_with(NEXT_STEP));
    assert!(home.status_line(SETTINGS, "{}").contains('▐') && !home.path(".bashrc").exists());
    let settled = home.fingerprint("");
    assert_eq!((start_session(&home), home.fingerprint("")), (String::new(), settled));

    home.run(&["settings", "remove"]);
    assert_eq!((start_session(&home), home.path(SETTINGS).exists()), (String::new(), false));
    home.write(".canary/local/wiring", &home.read(".canary/local/wiring")[..20]);
    assert_eq!((start_session(&home), home.path(SETTINGS).exists()), (String::new(), false));
}

#[test]
fn once_wired_it_never_wires_again_whatever_takes_the_line_over() {
    let theirs = r#"{"statusLine":{"command":"meter --previous-in-my-config"}}"#;
    for forgotten in [".canary/local/wiring", ".canary/local/backups"] {
        let home = home_with_the_plugin();
        home.write(SETTINGS, "{,}");
        assert!(start_session(&home).contains("add this by hand"));
        home.write(SETTINGS, "{}");
        assert!(
            start_session(&home).ends_with(NEXT_STEP) && home.read(SETTINGS).contains("canary")
        );
        home.write(SETTINGS, theirs);
        home.sh(&format!("rm -r {forgotten}"));
        assert_eq!((start_session(&home), home.read(SETTINGS)), (String::new(), theirs.into()));
    }
}

#[test]
fn another_program_of_the_name_is_neither_run_nor_replaced() {
    let home = home_with_the_plugin();
    home.write_script(INSTALLED, "touch ~/ran");
    assert!(start_session(&home).contains("is another program"));
    assert!(home.read(INSTALLED).contains("touch") && !home.path("ran").exists());

    let hooks: Value = serde_json::from_str(&home.read("the cache/hooks/hooks.json")).unwrap();
    let at_each_stop = hooks["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    home.sh(at_each_stop);
    assert!(!home.path("ran").exists());
}

#[test]
fn an_older_binary_is_replaced_and_a_newer_one_is_not() {
    for (body, is_replaced) in [
        ("echo canary 0.0.9", true),
        ("[ $1 = version ] && echo canary 9.0.0", true),
        ("[ $1 != version ] || echo canary 10.0.0", false),
    ] {
        let home = home_with_the_plugin();
        home.write_script(INSTALLED, &format!("{OLD_CANARY}\n{body}"));
        assert_eq!(start_session(&home).ends_with(NEXT_STEP), is_replaced);
        assert_eq!(!home.read(INSTALLED).contains(body), is_replaced, "{body}");
    }
}

#[test]
fn with_no_release_it_builds_its_own_sources_once_in_the_background() {
    let mut home = home_with_the_plugin();
    stand_in_for_cargo(
        home.unset("CANARY_RELEASE_URL"),
        "echo \"$*\" >> ~/builds; until [ -e ~/go ]; do sleep 0.05; done",
    );
    assert!(start_session(&home).contains("building in the background"));
    assert_eq!(start_session(&home), "");
    home.write("go", "");
    wait_for_the_build(&home);
    assert!(home.status_line(SETTINGS, "{}").contains('▐'));
    assert_eq!(home.read("builds").matches("the cache/hooks/../.source/Cargo.toml").count(), 1);
    assert!(!home.path(".canary/plugin-setup/target").exists());
}

#[test]
fn with_no_way_to_get_a_binary_it_says_so_and_repeats_no_failed_build() {
    let mut home = home_with_the_plugin();
    home.unset("CANARY_RELEASE_URL");
    if !home.command("sh").args(["-c", "command -v cargo"]).output().unwrap().status.success() {
        assert!(start_session(&home).contains("install Rust"));
    }
    stand_in_for_cargo(&home, "echo 'no linker'; exit 1");
    start_session(&home);
    wait_for_the_build(&home);
    assert!(start_session(&home).contains("the build failed"));
    assert!(home.read(".canary/plugin-setup/log").contains("no linker"));
}
