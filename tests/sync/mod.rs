//! `canary sync`: through a command, a folder and a real sshd.

mod folder;
mod peers;
#[cfg(target_os = "linux")]
mod ssh;

use std::collections::BTreeSet;

use crate::support::{BINARY, Home};

/// A machine with canary where the installer puts it.
fn machine() -> Home {
    let home = Home::new();
    home.link(".local/bin/canary", BINARY);
    home
}

/// The peer that is this machine.
fn via(home: &Home) -> String {
    format!("via:env HOME='{}' CANARY_NOW={}", home.path("").display(), home.now)
}

fn lines(home: &Home) -> BTreeSet<String> {
    home.journal().lines().map(String::from).collect()
}

/// What a sync says, less the peer's name.
fn sync(home: &Home, peer: &str) -> String {
    home.run(&["sync", peer]).replace(&format!("{peer}: "), "").trim_end().into()
}
