//! Listening to pipes and other programs without ever waiting long.

use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::world::Deadline;

const MAX_OUTPUT_BYTES: usize = 8 << 20;

/// What a program prints in the time allowed.
pub fn output_briefly(command: &mut Command, patience: Duration) -> Option<String> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().ok()?;
    let output =
        child.stdout.take().and_then(|pipe| read_briefly(pipe, MAX_OUTPUT_BYTES, patience));
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    // One stuck on a dead mount outlives even that, and must not hold the prompt.
    std::thread::spawn(move || child.wait());
    Some(String::from_utf8_lossy(&output?).into())
}

/// What a pipe gives until it closes or time runs out; none if that is more than `max_bytes`.
pub fn read_briefly(pipe: impl AsFd, max_bytes: usize, patience: Duration) -> Option<Vec<u8>> {
    let deadline = Deadline::after(patience);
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
