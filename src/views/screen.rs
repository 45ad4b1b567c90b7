//! The terminal layer of the full-screen views: rows out, keys in, and everything put back.

use std::io::{IsTerminal, stdin, stdout};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::{cursor, execute, terminal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::os::output;
use crate::text::Size;

const ERASE_SCREEN: &str = "\x1b[2J";
const ERASE_ROW: &str = "\x1b[2K";

pub enum Input {
    Key(KeyCode),
    CtrlC,
    /// A signal asked the program to end, or the terminal has gone.
    Stop,
    /// The time ran out, or the size changed.
    Nothing,
}

pub struct Screen {
    /// The size at the last frame. It is `None` when the next frame has to be sent whole.
    drawn_at: Option<Size>,
    rows: Vec<String>,
    messages: Receiver<Message>,
    /// The SIGCONT that is on its way has been acted on already.
    has_resumed: bool,
}

enum Message {
    Event(Event),
    Signal(i32),
}

impl Screen {
    /// Takes the terminal over until the screen is dropped.
    ///
    /// Fails if there is no terminal, with a message that suggests `instead`.
    pub fn open(instead: &str) -> Result<Self> {
        ensure!(
            stdin().is_terminal() && stdout().is_terminal(),
            "this needs a terminal; {instead}"
        );
        restore_on_panic();
        let messages = listen()?;
        let mut screen = Self { drawn_at: None, rows: Vec::new(), messages, has_resumed: false };
        screen.take_over()?;
        Ok(screen)
    }

    pub fn size(&self) -> Result<Size> {
        let (columns, rows) = terminal::size()?;
        Ok(Size { columns: columns.into(), rows: rows.into() })
    }

    /// Draws a frame. Only the rows that changed are sent, which keeps it light over ssh.
    pub fn draw(&mut self, rows: impl FnOnce(Size) -> Vec<String>) -> Result<()> {
        let size = self.size()?;
        let mut text = String::new();
        if self.drawn_at != Some(size) {
            self.drawn_at = Some(size);
            self.rows = vec![String::new(); size.rows];
            text += ERASE_SCREEN;
        }
        for (y, (shown, row)) in (0..).zip(self.rows.iter_mut().zip(rows(size))) {
            if *shown != row {
                text += &format!("{}{ERASE_ROW}{row}", cursor::MoveTo(0, y));
                *shown = row;
            }
        }
        output::print(text)
    }

    pub fn next_input(&mut self, timeout: Duration) -> Input {
        let message = self.messages.recv_timeout(timeout).ok();
        if !stdin().is_terminal() {
            return Input::Stop;
        }
        match message {
            Some(Message::Signal(SIGTSTP)) => {
                restore();
                let _ = emulate_default_handler(SIGTSTP);
                self.has_resumed = true;
                self.resume()
            }
            // Resuming twice could lose a key that was pressed in between.
            Some(Message::Signal(SIGCONT)) if self.has_resumed => {
                self.has_resumed = false;
                Input::Nothing
            }
            Some(Message::Signal(SIGCONT)) => self.resume(),
            Some(Message::Signal(_)) => Input::Stop,
            Some(Message::Event(Event::Key(key)))
                if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL =>
            {
                Input::CtrlC
            }
            Some(Message::Event(Event::Key(key))) => Input::Key(key.code),
            _ => Input::Nothing,
        }
    }

    /// Takes the terminal back after a stop, in which the shell has set it up its own way.
    fn resume(&mut self) -> Input {
        let _ = terminal::disable_raw_mode();
        if self.take_over().is_ok() { Input::Nothing } else { Input::Stop }
    }

    fn take_over(&mut self) -> std::io::Result<()> {
        terminal::enable_raw_mode()?;
        self.drawn_at = None;
        // A terminal may take a character to be wider than we do, and the row must not spill over.
        execute!(stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Starts to listen for keys and signals. Once the terminal has hung up, crossterm retries its read
/// for ever, so it gets a thread of its own.
fn listen() -> Result<Receiver<Message>> {
    let (keys, messages) = mpsc::channel();
    let sender = keys.clone();
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
    thread::spawn(move || {
        signals.forever().try_for_each(|signal| sender.send(Message::Signal(signal)))
    });
    let events = std::iter::from_fn(|| event::read().ok()).map(Message::Event);
    thread::spawn(move || {
        events.chain([Message::Signal(SIGHUP)]).try_for_each(|message| keys.send(message))
    });
    Ok(messages)
}

/// Has a panic put the terminal back, since a release build aborts and so drops nothing.
fn restore_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
}

fn restore() {
    // If the terminal has gone, there is nothing left to put back.
    let _ = terminal::disable_raw_mode();
    let _ =
        execute!(stdout(), terminal::EnableLineWrap, terminal::LeaveAlternateScreen, cursor::Show);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_in_a_view_gives_back_the_screen_and_the_cursor_and_is_reported() {
        let output = crate::testing::after_panic(restore_on_panic);
        assert!(String::from_utf8_lossy(&output.stdout).contains("\x1b[?7h\x1b[?1049l\x1b[?25h"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("a bug"));
    }
}
