//! Asks a question on the terminal, also when standard input is a pipe.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, stdout};
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use rustix::fs::OFlags;
use rustix::termios::{QueueSelector, tcflush, tcgetpgrp};

use crate::os::{Deadline, output};

/// A command that nobody attends must not hang.
const TIME_TO_ANSWER: Duration = Duration::from_secs(30);
const TIME_BETWEEN_TRIES: Duration = Duration::from_millis(20);

/// Asks until the answer is yes or no. A bare Enter is the usual answer.
///
/// Returns `None` if no answer comes in time, or unless standard output is a terminal that has this
/// process in its foreground.
pub fn ask_yes_or_no(question: &str, is_yes_usual: bool) -> Option<bool> {
    let foreground = tcgetpgrp(stdout()).ok()?;
    if foreground != rustix::process::getpgrp() {
        return None;
    }
    // A key that was pressed during a long build is no answer.
    tcflush(stdout(), QueueSelector::IFlush).ok()?;
    let deadline = Deadline::after(TIME_TO_ANSWER);
    let choices = if is_yes_usual { "[Y/n]" } else { "[y/N]" };
    output::print(format!("{question} {choices} ")).ok()?;
    while let Some(line) = read_line(deadline) {
        match line.trim().to_lowercase().as_str() {
            "" => return Some(is_yes_usual),
            "y" | "yes" => return Some(true),
            "n" | "no" => return Some(false),
            _ => output::print("Type y or n: ").ok()?,
        }
    }
    output::print("\n").ok()?;
    None
}

/// Tries again and again, because macOS cannot poll `/dev/tty`, and a thread that was left waiting
/// would take the next line that is typed.
fn read_line(deadline: Deadline) -> Option<String> {
    let flags = OFlags::NONBLOCK.bits() as i32;
    let terminal = File::options().read(true).custom_flags(flags).open("/dev/tty").ok()?;
    let mut lines = BufReader::new(terminal).lines();
    loop {
        match lines.next()? {
            Err(error) if error.kind() == ErrorKind::WouldBlock && !deadline.has_passed() => {
                std::thread::sleep(TIME_BETWEEN_TRIES);
            }
            line => return line.ok(),
        }
    }
}
