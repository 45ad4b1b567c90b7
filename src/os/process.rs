//! Running other programs and reading pipes under a time limit, and detaching from a parent.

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

/// What a program prints, if it succeeds in the time allowed.
pub fn output_briefly(command: &mut Command, timeout: Duration) -> Option<String> {
    let deadline = Deadline::after(timeout);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().ok()?;
    let group = Pid::from_child(&child);
    let pipe = child.stdout.take();
    // A child that is stuck on a dead mount survives even a kill, so a thread waits for it.
    let (sender, ending) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait().is_ok_and(|status| status.success())));
    let output = pipe.and_then(|pipe| read_briefly(pipe, MAX_OUTPUT_BYTES, timeout));
    let succeeded = ending.recv_timeout(deadline.remaining());
    if succeeded.is_err() {
        let _ = kill_process_group(group, Signal::KILL);
    }
    if succeeded == Ok(true) { Some(String::from_utf8_lossy(&output?).into()) } else { None }
}

/// What a pipe gives until it closes or time runs out; none if that is more than `max_bytes`.
pub fn read_briefly(pipe: impl AsFd, max_bytes: usize, timeout: Duration) -> Option<Vec<u8>> {
    let deadline = Deadline::after(timeout);
    let mut bytes = Vec::new();
    while bytes.len() <= max_bytes {
        let timeout = Timespec::try_from(deadline.remaining()).ok()?;
        let ready = poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&timeout)).ok()?;
        bytes.reserve(4096);
        if ready == 0
            || rustix::io::read(&pipe, rustix::buffer::spare_capacity(&mut bytes)).ok()? == 0
        {
            return Some(bytes);
        }
    }
    None
}

/// Whether a process is there. No signal is sent to it.
pub fn exists(pid: u32) -> bool {
    Pid::from_raw(pid.min(i32::MAX as u32) as i32).is_some_and(|pid| test_kill_process(pid).is_ok())
}

/// Lets go of the terminal, and of every descriptor that was inherited beyond the standard three.
/// It has to come before anything is opened.
pub fn detach() {
    let _ = rustix::process::setsid();
    let open = files::paths_in(Path::new("/dev/fd"));
    let open: Vec<RawFd> =
        open.filter_map(|path| path.file_name()?.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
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
}
