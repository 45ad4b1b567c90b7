//! Talks to the program that leads to the other side, without ever waiting for long.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, ErrorKind, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};

use super::ssh;
use crate::os::Deadline;

/// A read or a write waits this long before it looks at the deadline again.
const WAITING_STEP: Duration = Duration::from_secs(1);
const LEAVING_TIME: Duration = Duration::from_secs(2);
const COMPLAINT_BYTES: u64 = 1024;

/// A child whose standard input and output are one socket.
pub struct Transport {
    child: Child,
    socket: UnixStream,
    complaints: Receiver<Complaints>,
    pub deadline: Cell<Deadline>,
}

/// The lines worth keeping, of those that a child wrote to its standard error.
#[derive(Default)]
pub struct Complaints {
    /// The first that tells of a refusal, which a jump host follows with others.
    pub refusal: Option<String>,
    pub last_other: Option<String>,
}

impl Transport {
    pub fn start(mut command: Command, deadline: Deadline) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        // These are set only once. When the other end has closed, macOS refuses to set them, and
        // that error would hide the last thing that was said.
        socket.set_read_timeout(Some(WAITING_STEP))?;
        socket.set_write_timeout(Some(WAITING_STEP))?;
        let (errors, their_errors) = io::pipe()?;
        let child = command
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(their_errors)
            .spawn()
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (sender, complaints) = mpsc::channel();
        std::thread::spawn(move || listen(errors, &sender));
        Ok(Self { child, socket, complaints, deadline: Cell::new(deadline) })
    }

    /// Hangs up, and gives what the child complained of.
    pub fn hang_up(&self) -> Complaints {
        let _ = self.socket.shutdown(Shutdown::Write);
        self.complaints.recv_timeout(LEAVING_TIME).unwrap_or_default()
    }

    /// Reads or writes, and fails once the deadline has passed.
    fn in_time(&self, mut act: impl FnMut(&UnixStream) -> io::Result<usize>) -> io::Result<usize> {
        while !self.deadline.get().has_passed() {
            match act(&self.socket) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // A child that leaves without reading all that it was sent has simply left.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => return Ok(0),
                outcome => return outcome,
            }
        }
        Err(io::Error::other("the other side took too long"))
    }
}

/// Reads all that the child complains of, or it would be stopped for saying too much.
fn listen(errors: PipeReader, sender: &Sender<Complaints>) {
    let mut errors = BufReader::new(errors);
    let mut complaints = Complaints::default();
    let mut bytes = Vec::new();
    while (&mut errors).take(COMPLAINT_BYTES).read_until(b'\n', &mut bytes).unwrap_or(0) > 0 {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        if ssh::is_refusal(&line) {
            complaints.refusal.get_or_insert(line);
        } else if !line.is_empty() {
            complaints.last_other = Some(line);
        }
        bytes.clear();
    }
    let _ = sender.send(complaints);
}

impl Read for &Transport {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.in_time(|mut socket| socket.read(buffer))
    }
}

impl Write for &Transport {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.in_time(|mut socket| socket.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.hang_up();
        // In the background the child leads a group, which holds its jump hosts too.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
