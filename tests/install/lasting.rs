//! Setup that is run from a versioned folder or a cache survives the next upgrade.

use std::path::Path;

use super::{INSTALLED, SETTINGS, both_streams};
use crate::shells::{BIRD, Flavour, Shell};
use crate::support::{BINARY, Home};

const UNDER_MISE: &str = "mise/installs/canary/0.3.0/bin/canary";
const IN_CACHE: &str = ".cache/runner/abc/canary";

in_shells!(all: the_hook_is_loaded_from_the_next_version_on_the_path);

/// Makes a home with a copy of the binary, whose folder is on the PATH.
fn home_with(binary: &str) -> Home {
    let mut home = Home::new();
    home.sh(&format!("mkdir -p \"$(dirname {binary})\" && cp '{BINARY}' {binary}"));
    put_on_path(&mut home, binary);
    home
}

fn put_on_path(home: &mut Home, binary: &str) {
    let folder = home.path(binary).with_file_name("");
    home.set("PATH", format!("{}:/usr/bin:/bin", folder.display()));
}

fn run(home: &Home, binary: &str, args: &[&str]) -> String {
    both_streams(&home.command(home.path(binary)).args(args).output().unwrap())
}

fn the_hook_is_loaded_from_the_next_version_on_the_path(flavour: Flavour) {
    let mut home = home_with(UNDER_MISE);
    home.write(flavour.rc_file(), flavour.plain_prompt());
    home.link(".bash_profile", flavour.rc_file());
    run(&home, UNDER_MISE, &["setup", flavour.name()]);
    home.sh("cd mise/installs/canary && mv 0.3.0 0.3.1");
    put_on_path(&mut home, &UNDER_MISE.replace("0.3.0", "0.3.1"));
    let mut shell = Shell::open(home, flavour);
    assert_eq!(shell.run("true"), BIRD);

    shell.home.run(&["setup", "--remove"]);
    assert_eq!(shell.home.read(flavour.rc_file()), flavour.plain_prompt());
}

#[test]
fn nothing_is_written_of_a_versioned_folder_or_into_it() {
    for binary in [".nvm/versions/node/v22.1.0/bin/canary", ".store/abc-canary-0.3.0/bin/canary"] {
        let mut home = home_with(binary);
        home.sh("mkdir .claude .codex");
        let top = binary.split('/').next().unwrap();
        run(home.set("SHELL", "/bin/zsh"), binary, &["setup"]);
        for file in [".zshrc", SETTINGS, ".codex/hooks.json"] {
            assert!(home.read(file).contains("canary") && !home.read(file).contains(top), "{file}");
        }
        assert_eq!((home.fingerprint(top).len(), home.path(INSTALLED).exists()), (1, false));
        assert!(home.status_line(SETTINGS, "{}").contains("fresh"));
    }
}

#[test]
fn a_lasting_link_or_shim_is_written_where_there_is_one() {
    for (binary, lasting) in [
        (UNDER_MISE, "mise/installs/canary/latest/bin/canary"),
        (UNDER_MISE, "mise/shims/canary"),
        (UNDER_MISE, INSTALLED),
        ("brew/Cellar/canary/0.3.0/bin/canary", "brew/bin/canary"),
    ] {
        let home = home_with(binary);
        home.link(lasting, home.path(binary));
        run(&home, binary, &["setup", "zsh", "claude"]);
        let folder = Path::new(lasting).parent().unwrap().to_str().unwrap();
        assert!(home.read(".zshrc").contains(&format!("\"$HOME/{lasting}\"")), "{lasting}");
        assert!(home.read(SETTINGS).contains(&format!("$HOME/{folder}:")), "{lasting}");
    }
}

#[test]
fn setups_own_line_that_names_a_version_is_replaced() {
    let home = home_with(UNDER_MISE);
    let program = format!("\"$HOME/{UNDER_MISE}\"");
    let line = format!("if [ -x {program} ]; then eval \"$({program} init zsh)\"; fi # canary\n");
    home.write(".zshrc", line);
    run(&home, UNDER_MISE, &["setup", "zsh"]);
    assert!(home.read(".zshrc").starts_with("if command -v canary"));
    assert!(run(&home, UNDER_MISE, &["setup", "zsh"]).contains("already above"));
}

#[test]
fn a_binary_in_a_cache_is_copied_to_where_it_lasts() {
    for binary in [IN_CACHE, ".npm/_npx/abc/node_modules/.bin/canary"] {
        let home = home_with(binary);
        assert!(run(&home, binary, &["setup", "claude"]).contains("so it is copied to"));
        home.sh(&format!("rm {binary}"));
        assert!(home.status_line(SETTINGS, "{}").contains("fresh"));
        run(&home, INSTALLED, &["uninstall", "--purge"]);
        assert!(!home.path(".local").exists());
    }
}

#[test]
fn a_dry_run_makes_no_copy() {
    let home = home_with(IN_CACHE);
    assert!(run(&home, IN_CACHE, &["setup", "zsh", "--dry-run"]).contains("would be copied"));
    assert!(!home.path(".local").exists());
}

#[test]
fn nothing_is_wired_if_the_copy_cannot_be_made() {
    for (in_the_way, cause) in [(INSTALLED, "is another program"), (".local/bin", "cannot write")] {
        let home = home_with(IN_CACHE);
        home.write(in_the_way, "theirs");
        assert!(run(&home, IN_CACHE, &["setup", "zsh"]).contains(cause));
        assert_eq!((home.read(in_the_way), home.read(".zshrc")), ("theirs".into(), String::new()));
    }
}
