//! Everything between a stranger and a working bird.

mod first_run;
mod lasting;
mod plugin;
mod purge;
mod scripts;
mod setup;
mod status_line;
mod uninstall;
mod upgrade;

use std::process::{Command, Output};
use std::sync::LazyLock;

use crate::support::{BINARY, Home};

const SETTINGS: &str = ".claude/settings.json";
const INSTALLED: &str = ".local/bin/canary";
/// What every release of the binary holds.
const OLD_CANARY: &str = "# A fatigue gauge in the shape of a bird";

/// A folder of releases, holding the binary under test for whichever platform this is.
static RELEASES: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/releases", env!("CARGO_TARGET_TMPDIR"));
    // Under nextest each test is a process, so several make the same files at once.
    let script = r#"mkdir -p "$1" && new=$(mktemp -d "$1/new.XXXXXX") && cd "$new"
        tar -c -C "$(dirname "$2")" canary | gzip -1n > archive
        for platform in linux-amd64 linux-arm64 macos-amd64 macos-arm64; do ln archive canary-$platform.tar.gz; done
        shasum -a 256 canary-*.tar.gz > SHA256SUMS
        mv canary-*.tar.gz SHA256SUMS "$1" && rm -r "$new""#;
    assert!(
        Command::new("sh").args(["-ec", script, "sh", &folder, BINARY]).status().unwrap().success()
    );
    folder
});

fn home_with_releases() -> Home {
    let mut home = Home::new();
    home.set("CANARY_RELEASE_URL", format!("file://{}", *RELEASES)).set("SHELL", "/bin/bash");
    home
}

/// A cargo that "builds" by copying the binary under test, after running `first`.
fn stand_in_for_cargo(home: &Home, first: &str) {
    let copy = format!(
        r#"mkdir -p "$CARGO_TARGET_DIR/release" && cp '{BINARY}' "$CARGO_TARGET_DIR/release""#
    );
    home.write_script("bin/cargo", &format!("{first}\n{copy}"));
}

fn both_streams(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
