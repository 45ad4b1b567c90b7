#![expect(clippy::disallowed_methods, reason = "that is how cargo speaks to this script")]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn main() {
    // It names this build's snapshots, which no other build may take for its own.
    let mut hasher = DefaultHasher::new();
    hash_below(Path::new("src"), &mut hasher).expect("the source can be read");
    println!("cargo::rustc-env=CANARY_SOURCE_HASH={:016x}", hasher.finish());
    println!("cargo::rerun-if-changed=src");

    // `include_dir!` cannot tell cargo that a file was added to a folder that it embeds.
    println!("cargo::rerun-if-changed=sim");
    println!("cargo::rerun-if-changed=phrases");

    list_scenarios().expect("the scenarios can be listed");

    let is = |name: &str, ending: &str| std::env::var(name).is_ok_and(|it| it.ends_with(ending));
    if is("TARGET", "linux-gnu") && is("PROFILE", "release") {
        // Most of a hook's time is its start: this spares it one library, and every relocation.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

fn hash_below(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if !path.is_dir() {
        return std::fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut paths: Vec<_> = path.read_dir()?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().try_for_each(|path| hash_below(path, hasher))
}

/// Writes a line for each scenario, from which tests/days.rs makes a test of its own.
fn list_scenarios() -> std::io::Result<()> {
    let mut lines = String::new();
    for entry in Path::new("sim").read_dir()? {
        if let Some(name) = entry?.file_name().to_string_lossy().strip_suffix(".day") {
            lines += &format!("scenario!(r#{}, {name:?});\n", name.replace('-', "_"));
        }
    }
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&folder).join("scenarios.rs"), lines)
}
