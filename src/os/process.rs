//! Runs other programs and reads pipes under a time limit, and detaches from a parent.

use std::os::fd::{AsFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};

use crate::os::{Deadline, files};

const MAX_OUTPUT_BYTES: usize = 8 << 20;

/// Runs a program and returns what it prints.
///
/// Returns `None` if it fails, prints too much, or runs out of time, in which case it is killed.
pub fn output_briefly(command: &mut Command, timeout: Duration) -> Option<String> {
    let deadline = Deadline::after(timeout);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().ok()?;
    let group = Pid::from_child(&child);
    let pipe = child.stdout.take().expect("the output is piped");
    // A child that is stuck on a dead mount survives even a kill, so a thread waits for it.
    let (sender, ending) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait().is_ok_and(|status| status.success())));
    let output = read_briefly(pipe, MAX_OUTPUT_BYTES, timeout);
    let Ok(has_succeeded) = ending.recv_timeout(deadline.remaining()) else {
        let _ = kill_process_group(group, Signal::KILL);
        return None;
    };
    if !has_succeeded {
        return None;
    }
    Some(String::from_utf8_lossy(&output?).into())
}

/// Reads a pipe until it closes or time runs out.
///
/// Returns `None` if the pipe fails or gives more than `max_bytes`.
pub fn read_briefly(pipe: impl AsFd, max_bytes: usize, timeout: Duration) -> Option<Vec<u8>> {
    let deadline = Deadline::after(timeout);
    let mut bytes = Vec::new();
    while bytes.len() <= max_bytes {
        let timeout = Timespec::try_from(deadline.remaining()).ok()?;
        let ready = poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&timeout)).ok()?;
        if ready == 0 {
            return Some(bytes);
        }
        bytes.reserve(4096);
        let count = rustix::io::read(&pipe, rustix::buffer::spare_capacity(&mut bytes)).ok()?;
        if count == 0 {
            return Some(bytes);
        }
    }
    None
}

/// Returns whether a process is there. No signal is sent to it.
pub fn exists(pid: u32) -> bool {
    Pid::from_raw(pid.min(i32::MAX as u32) as i32).is_some_and(|pid| test_kill_process(pid).is_ok())
}

/// Lets go of the terminal, the working folder, and every descriptor that was inherited beyond the
/// standard three. It has to come before anything is opened.
pub fn detach() {
    let _ = rustix::process::setsid();
    let _ = std::env::set_current_dir("/");
    let descriptors: Vec<RawFd> = files::paths_in(Path::new("/dev/fd"))
        .filter_map(|path| path.file_name()?.to_str()?.parse().ok())
        .collect();
    for descriptor in descriptors.into_iter().filter(|&descriptor| descriptor > 2) {
        let _ = nix::unistd::close(descriptor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_succeeds_in_time_is_heard() {
        let run = |script, milliseconds| {
            output_briefly(
                Command::new("sh").args(["-c", script]),
                Duration::from_millis(milliseconds),
            )
        };
        assert_eq!(run("echo a", 60_000).unwrap(), "a\n");
        assert_eq!(run("echo a; false", 60_000), None);
        assert_eq!(run("echo a; sleep 600", 50), None);
    }

    #[test]
    fn a_pipe_that_gives_too_much_gives_nothing() {
        let mut child = Command::new("echo").arg("abc").stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(read_briefly(child.stdout.take().unwrap(), 2, Duration::from_secs(60)), None);
        child.wait().unwrap();
    }
}
