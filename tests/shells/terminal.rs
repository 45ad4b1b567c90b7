//! A program in a pty, with a terminal emulator reading its screen.

use std::io::{ErrorKind, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use expectrl::session::OsSession;
use signal_hook::consts::SIGINT;
use signal_hook::flag::register_conditional_default;

use crate::support::{BINARY, Home};

/// Tall enough that nothing scrolls away.
const ROWS: NonZeroU16 = NonZeroU16::new(200).unwrap();
const COLUMNS: u16 = 100;
const PATIENCE: Duration = Duration::from_secs(60);
const END_OF_SCRIPT: &str = "(the script has ended)";

pub struct Terminal {
    session: OsSession,
    emulator: vt100::Parser<Replies>,
    written: Vec<u8>,
}

/// fish 4 stalls unless the terminal says what it is and where its cursor stands.
#[derive(Default)]
struct Replies(String);

impl vt100::Callbacks for Replies {
    fn unhandled_csi(
        &mut self,
        screen: &mut vt100::Screen,
        marker: Option<u8>,
        _: Option<u8>,
        parameters: &[&[u16]],
        action: char,
    ) {
        let (row, column) = screen.cursor_position();
        match (marker, parameters, action) {
            (None, _, 'c') => self.0 += "\x1b[?62c",
            (None, [[6]], 'n') => self.0 += &format!("\x1b[{};{}R", row + 1, column + 1),
            _ => {}
        }
    }
}

/// A suite that was started in the background ignores SIGINT, and every child would inherit that.
/// A handler is not inherited.
fn stop_ignoring_ctrl_c() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| _ = register_conditional_default(SIGINT, Arc::new(true.into())).unwrap());
}

impl Terminal {
    /// The program starts only once the pty has its size and echoes, as a real terminal's does.
    pub fn spawn(program: &Command) -> Self {
        stop_ignoring_ctrl_c();
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", "read go && stty echo && exec \"$@\"", "sh"])
            .arg(program.get_program())
            .args(program.get_args())
            .env_clear()
            .envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .current_dir(program.get_current_dir().unwrap());
        let emulator =
            vt100::Parser::new_with_callbacks(ROWS, NonZeroU16::MIN, 0, Replies::default());
        let mut terminal = Self {
            session: expectrl::Session::spawn(command).unwrap(),
            emulator,
            written: Vec::new(),
        };
        terminal.resize(COLUMNS);
        terminal.send("\n");
        terminal
    }

    /// Starts a script in which `$0` is canary.
    pub fn script(home: &Home, script: &str) -> Self {
        let script = format!("{script}\necho '{END_OF_SCRIPT}'; read wait");
        Self::spawn(home.command("sh").args(["-c", &script, BINARY]))
    }

    /// The screen that the script leaves. To stop at the first sight of some output instead would
    /// hang up on a program that is still running.
    pub fn last_screen(&mut self) -> String {
        let screen = self.wait_until("the script's end", |screen| screen.ends_with(END_OF_SCRIPT));
        screen.replace(END_OF_SCRIPT, "")
    }

    pub fn send(&mut self, keys: &str) {
        self.session.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, columns: u16) {
        self.emulator.screen_mut().set_size(ROWS, columns.try_into().unwrap());
        self.session.get_process_mut().set_window_size(columns, ROWS.get()).unwrap();
    }

    /// The rows, without trailing blanks.
    pub fn screen(&self) -> String {
        let rows = self.emulator.screen().rows(0, u16::MAX);
        rows.map(|row| format!("{}\n", row.trim_end())).collect::<String>().trim_end().into()
    }

    pub fn everything_written(&self) -> String {
        String::from_utf8_lossy(&self.written).into()
    }

    pub fn is_in_its_usual_modes(&self) -> bool {
        let screen = self.emulator.screen();
        !screen.hide_cursor() && !screen.alternate_screen()
    }

    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&str) -> bool) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.take_output();
            let screen = self.screen();
            if holds(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "never saw {what}:\n{screen}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// A shell can miss a signal that comes at an awkward instant, so press again as a person would.
    pub fn press_until(&mut self, keys: &str, holds: impl Fn(&str) -> bool) {
        for _ in 0..10 {
            self.send(keys);
            let again = Instant::now() + Duration::from_secs(5);
            if holds(&self.wait_until("", |screen| holds(screen) || Instant::now() > again)) {
                return;
            }
        }
        panic!("{keys:?} had no effect:\n{}", self.screen());
    }

    fn take_output(&mut self) {
        let mut bytes = [0; 4096];
        loop {
            match self.session.try_read(&mut bytes) {
                Ok(count @ 1..) => {
                    self.emulator.process(&bytes[..count]);
                    self.written.extend(&bytes[..count]);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => break,
            }
        }
        let replies = std::mem::take(&mut self.emulator.callbacks_mut().0);
        self.send(&replies);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // An interactive shell ignores the gentler signals, each of which would be waited on.
        let _ = self.session.get_process_mut().kill(expectrl::process::unix::Signal::SIGKILL);
        let _ = self.session.get_process().wait();
    }
}
