//! The terminal layer of the full-screen views: rows out, keys in, and everything put back.

use std::io::{IsTerminal, Stdout, stdin, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal::{self, ClearType};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Style;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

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
    terminal: Terminal<CrosstermBackend<Stdout>>,
    events: Receiver<Event>,
    stopped: Arc<AtomicBool>,
}

impl Screen {
    /// `instead` is what to suggest when there is no terminal.
    pub fn open(instead: &str) -> Result<Self> {
        ensure!(
            stdin().is_terminal() && stdout().is_terminal(),
            "this needs a terminal; {instead}"
        );
        let stopped = Arc::new(AtomicBool::new(false));
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register(signal, stopped.clone())?;
        }
        restore_on_a_panic();
        let terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
        terminal::enable_raw_mode()?;
        let screen = Self { terminal, events: listen(), stopped };
        execute!(stdout(), terminal::EnterAlternateScreen, terminal::Clear(ClearType::All))?;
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

    pub fn next_input(&self, patience: Duration) -> Input {
        let event = self.events.recv_timeout(patience);
        let has_hung_up = event == Err(RecvTimeoutError::Disconnected) || !stdin().is_terminal();
        match event.ok() {
            _ if has_hung_up || self.stopped.load(Ordering::Relaxed) => Input::Stop,
            Some(Event::Key(key))
                if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL =>
            {
                Input::CtrlC
            }
            Some(Event::Key(key)) => Input::Key(key.code),
            _ => Input::Nothing,
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Once the terminal has hung up, crossterm retries its read for ever, so it gets a thread of its own.
fn listen() -> Receiver<Event> {
    let (sender, events) = mpsc::channel();
    let next = || event::read().ok();
    std::thread::spawn(move || std::iter::from_fn(next).try_for_each(|event| sender.send(event)));
    events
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
