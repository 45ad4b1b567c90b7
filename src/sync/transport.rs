//! Starts a shell on the other side, and talks to it without ever waiting for long.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::os::Deadline;

/// Each of these options overrides the person's ssh config.
const ALWAYS: [&str; 3] =
    ["RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no"];
/// A master connection of its own would outlast the watcher's, and keep the other machine awake.
const UNATTENDED: [&str; 3] = ["BatchMode=yes", "ConnectTimeout=15", "ControlMaster=no"];
const LEAVING_TIME: Duration = Duration::from_secs(2);
const COMPLAINT_BYTES: u64 = 4096;

/// Makes ssh's command line. The other side is asked to run only `sh`, which any login shell can do.
pub fn over_ssh(destination: &str, is_by_hand: bool) -> Vec<String> {
    let mut options = ALWAYS.to_vec();
    if !is_by_hand {
        options.extend(UNATTENDED);
    }
    let mut words = vec!["ssh", "-T", "-a", "-x"];
    words.extend(options.into_iter().flat_map(|option| ["-o", option]));
    words.extend(["--", destination, "sh"]);
    words.into_iter().map(String::from).collect()
}

/// Makes the command line for a shell command that runs its arguments on the other side.
pub fn via(command: &str) -> Vec<String> {
    vec!["/bin/sh".into(), "-c".into(), format!("{command} sh")]
}

/// A child whose standard input and output are one socket.
pub struct Transport {
    child: Child,
    socket: UnixStream,
    complaints: Receiver<String>,
    pub deadline: Cell<Deadline>,
}

impl Transport {
    pub fn start(words: &[String], deadline: Deadline) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let (mut errors, their_errors) = io::pipe()?;
        let child = Command::new(&words[0])
            .args(&words[1..])
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(their_errors)
            .spawn()
            .with_context(|| format!("cannot run {}", words[0]))?;
        let (sender, complaints) = mpsc::channel();
        std::thread::spawn(move || {
            let mut start = Vec::new();
            let _ = (&mut errors).take(COMPLAINT_BYTES).read_to_end(&mut start);
            let _ = sender.send(String::from_utf8_lossy(&start).into_owned());
            // The rest is drained, or the child would be stopped for saying too much.
            io::copy(&mut errors, &mut io::sink())
        });
        Ok(Self { child, socket, complaints, deadline: Cell::new(deadline) })
    }

    /// Hangs up, and gives the last thing that the child complained of.
    pub fn hang_up(&self) -> Option<String> {
        let _ = self.socket.shutdown(Shutdown::Write);
        let complaints = self.complaints.recv_timeout(LEAVING_TIME).ok()?;
        complaints.lines().map(str::trim).rfind(|line| !line.is_empty()).map(String::from)
    }

    /// Reads or writes, and fails once the deadline has passed.
    fn in_time(&self, act: impl FnOnce(&UnixStream) -> io::Result<usize>) -> io::Result<usize> {
        let timeout = Some(self.deadline.get().remaining());
        let outcome = self
            .socket
            .set_read_timeout(timeout)
            .and(self.socket.set_write_timeout(timeout))
            .and_then(|()| act(&self.socket));
        match outcome {
            Err(_) if self.deadline.get().has_passed() => {
                Err(io::Error::other("the other side took too long"))
            }
            // A child that leaves without reading all that it was sent has simply left.
            Err(error) if error.kind() == ErrorKind::ConnectionReset => Ok(0),
            outcome => outcome,
        }
    }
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
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
