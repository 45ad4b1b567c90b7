//! One command's peak memory. The system reports only the largest child so far, so each command
//! gets a new copy of this program as its parent.

use std::ffi::OsString;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};

use crate::MEGABYTE;
use crate::race::time;

pub const AS_A_PARENT: &str = "--peak-memory-of";

pub fn peak_megabytes(command: Command) -> f64 {
    let mut parent = Command::new(std::env::current_exe().unwrap());
    parent.arg(AS_A_PARENT).arg(command.get_program()).args(command.get_args()).env_clear();
    parent.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    String::from_utf8(parent.output().unwrap().stdout).unwrap().trim().parse().unwrap()
}

pub fn be_the_parent(call: &[OsString]) {
    time(Command::new(&call[0]).args(&call[1..]));
    println!("{}", megabytes_of_the_largest_child());
}

pub fn megabytes_of_the_largest_child() -> f64 {
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64 * unit / MEGABYTE as f64
}
