//! The terminal layer of the full-screen views: rows out, keys in, and everything put back.

use std::io::{IsTerminal, Stdout, stdin, stdout};
use std::mem::{ManuallyDrop, take};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal::{self, ClearType};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Style;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::text::Size;

pub enum Input {
    Key(KeyCode),
    CtrlC,
    /// A signal asked the program to end, or the terminal has gone.
    Stop,
    /// The time ran out, or the size changed.
    Nothing,
}

pub struct Screen {
    /// It is never dropped, because that panics once the terminal has hung up. `restore` cleans up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>,
    messages: Receiver<Message>,
    /// The SIGCONT that is on its way has been acted on already.
    has_resumed: bool,
}

enum Message {
    Event(Event),
    Signal(i32),
}

impl Screen {
    /// `instead` is what to suggest when there is no terminal.
    pub fn open(instead: &str) -> Result<Self> {
        ensure!(
            stdin().is_terminal() && stdout().is_terminal(),
            "this needs a terminal; {instead}"
        );
        restore_on_a_panic();
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(stdout()))?);
        let mut screen = Self { terminal, messages: listen()?, has_resumed: false };
        screen.take_over()?;
        Ok(screen)
    }

    pub fn size(&self) -> Result<Size> {
        let size = self.terminal.size()?;
        Ok(Size { columns: size.width.into(), rows: size.height.into() })
    }

    /// Only the cells that changed are sent, which keeps it light over ssh.
    pub fn draw(&mut self, rows: impl FnOnce(Size) -> Vec<String>) -> Result<()> {
        let paint = |frame: &mut ratatui::Frame| {
            let area = frame.area();
            let size = Size { columns: area.width.into(), rows: area.height.into() };
            for (y, row) in (0..area.height).zip(rows(size)) {
                let text = row.trim_start_matches(' ');
                let x = (row.len() - text.len()).min(size.columns) as u16;
                frame.buffer_mut().set_string(x, y, text, Style::new());
            }
        };
        self.terminal.draw(paint)?;
        Ok(())
    }

    pub fn next_input(&mut self, timeout: Duration) -> Input {
        match self.messages.recv_timeout(timeout).ok() {
            _ if !stdin().is_terminal() => Input::Stop,
            Some(Message::Signal(SIGTSTP)) => {
                restore();
                let _ = emulate_default_handler(SIGTSTP);
                self.has_resumed = true;
                self.resume()
            }
            // Resuming twice could lose a key that was pressed in between.
            Some(Message::Signal(SIGCONT)) if take(&mut self.has_resumed) => Input::Nothing,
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

    /// After any stop, the shell has had the terminal and set it up its own way.
    fn resume(&mut self) -> Input {
        let _ = terminal::disable_raw_mode();
        self.take_over().map_or(Input::Stop, |()| Input::Nothing)
    }

    fn take_over(&mut self) -> std::io::Result<()> {
        terminal::enable_raw_mode()?;
        // Forgets what was drawn, so that the next frame is sent whole.
        self.terminal.swap_buffers();
        execute!(stdout(), terminal::EnterAlternateScreen, terminal::Clear(ClearType::All))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Once the terminal has hung up, crossterm retries its read for ever, so it gets a thread of its own.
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

/// A release build aborts on a panic, and so drops nothing.
fn restore_on_a_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
}

fn restore() {
    // If the terminal has gone, there is nothing left to put back.
    let _ = terminal::disable_raw_mode();
    let _ = execute!(stdout(), terminal::LeaveAlternateScreen, cursor::Show);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_in_a_view_gives_back_the_screen_and_the_cursor_and_is_reported() {
        let output = crate::testing::after_a_panic(restore_on_a_panic);
        assert!(String::from_utf8_lossy(&output.stdout).contains("\x1b[?1049l\x1b[?25h"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("a bug"));
    }
}
