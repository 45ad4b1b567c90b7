//! The aviary's screen and keys. What needs doing is handed back as a request.

use crossterm::event::KeyCode;

use super::session::Session;
use super::survey::Aviary;
use super::table::table;
use crate::text::{Size, cut_to, escaped};
use crate::time::UnixTime;

const HELP: [&str; 8] = [
    "j k, arrows   move",
    "Enter         go to the session's tmux pane or VS Code window",
    "c  C          dismiss this waiting mark, or all of them",
    "/             filter by folder, branch, kind, model or pid; Esc clears it",
    "?             this help",
    "q  Ctrl-C     quit",
    "",
    "A state that ends in ? is a guess, made from what its processes are doing.",
];

#[derive(Default)]
pub struct View {
    /// The selected pid, so that the mark stays on its session when the order changes.
    selected: Option<u32>,
    filter: String,
    is_typing: bool,
    shows_help: bool,
    pub message: Option<String>,
}

pub enum Request {
    Quit,
    Visit(Box<Session>),
    Dismiss(Vec<u32>),
}

impl View {
    pub fn press(&mut self, key: KeyCode, aviary: &Aviary) -> Option<Request> {
        let shown = self.shown(aviary);
        let index = self.index(&shown);
        self.message = None;
        let was_helping = std::mem::take(&mut self.shows_help);
        match key {
            KeyCode::Esc => {
                self.is_typing = false;
                self.filter.clear();
            }
            KeyCode::Enter if self.is_typing => self.is_typing = false,
            KeyCode::Backspace if self.is_typing => {
                self.filter.pop();
            }
            KeyCode::Char(character) if self.is_typing => self.filter.push(character),
            KeyCode::Char('q') => return Some(Request::Quit),
            // Any other key only closes the help.
            _ if was_helping => {}
            KeyCode::Down | KeyCode::Char('j') => {
                self.selected = shown.get(index + 1).or(shown.last()).map(|session| session.pid)
            }
            KeyCode::Up | KeyCode::Char('k') => {
                self.selected = shown.get(index.saturating_sub(1)).map(|session| session.pid)
            }
            KeyCode::Enter => {
                let &session = shown.get(index)?;
                return Some(Request::Visit(Box::new(session.clone())));
            }
            KeyCode::Char('c') => {
                let session = shown.get(index)?;
                return Some(Request::Dismiss(vec![session.pid]));
            }
            KeyCode::Char('C') => {
                return Some(Request::Dismiss(shown.iter().map(|session| session.pid).collect()));
            }
            KeyCode::Char('/') => self.is_typing = true,
            KeyCode::Char('?') => self.shows_help = true,
            _ => {}
        }
        None
    }

    /// Lays out the screen. `bird` is the person's own frame, which goes first if there is room for
    /// it and a session.
    pub fn rows(&self, aviary: &Aviary, bird: &str, now: UnixTime, size: Size) -> Vec<String> {
        let mut rows = Vec::new();
        if size.rows >= 10 {
            rows.extend(bird.lines().chain([""]).map(String::from));
        }
        if let Some(trouble) = &aviary.trouble {
            rows.push(trouble.clone());
        }
        let shown = self.shown(aviary);
        if self.shows_help {
            rows.extend(HELP.map(String::from));
        } else if shown.is_empty() {
            let why =
                if self.filter.is_empty() { "No agent is running." } else { "No session matches." };
            rows.push(why.into());
        } else {
            let table = table(&shown, now, size.columns.saturating_sub(2));
            let index = self.index(&shown);
            let room = size.rows.saturating_sub(rows.len() + 2).max(1);
            rows.push(format!("  {}", table[0]));
            let marked = table[1..]
                .iter()
                .enumerate()
                .map(|(at, row)| format!("{} {row}", if at == index { '>' } else { ' ' }));
            rows.extend(marked.skip((index + 1).saturating_sub(room)).take(room));
        }
        rows.resize(size.rows.saturating_sub(1), String::new());
        rows.push(self.footer(aviary));
        rows.iter().map(|row| cut_to(&escaped(row), size.columns)).collect()
    }

    fn footer(&self, aviary: &Aviary) -> String {
        let waiting = aviary.waiting().len();
        let guesses = if aviary.sessions.iter().any(|session| session.guessed) {
            "   state? is a guess"
        } else {
            ""
        };
        match &self.message {
            Some(message) => message.clone(),
            None if self.is_typing || !self.filter.is_empty() => format!("/{}", self.filter),
            None => format!("{waiting} waiting for you   ? help   q quit{guesses}"),
        }
    }

    fn shown<'a>(&self, aviary: &'a Aviary) -> Vec<&'a Session> {
        aviary.sessions.iter().filter(|session| self.passes_filter(session)).collect()
    }

    fn passes_filter(&self, session: &Session) -> bool {
        let known = [&session.folder, &session.branch, &session.model]
            .map(|text| text.as_deref().unwrap_or_default())
            .join(" ");
        let searched = format!("{known} {} {}", session.kind, session.pid);
        searched.to_lowercase().contains(&self.filter.to_lowercase())
    }

    fn index(&self, shown: &[&Session]) -> usize {
        shown.iter().position(|session| Some(session.pid) == self.selected).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Stamp;
    use crate::views::aviary::session::State;

    #[test]
    fn the_screen_at_each_size_matches_its_golden() {
        let session = |pid, state, kind: &str, folder: &str| {
            let known = kind == "claude";
            Session {
                state,
                guessed: !known,
                since: Some(Stamp { unix: 4000 - i64::from(pid), utc_offset: 0 }),
                kind: kind.into(),
                model: known.then(|| "Example\x1b[2J 5".into()),
                folder: Some(folder.into()),
                branch: known.then(|| "fix/login".into()),
                project: None,
                turns: known.then_some(41),
                errors: known.then_some(2),
                cpu_percent: 12.0,
                memory_bytes: 310 << 20,
                uptime_seconds: 90_000,
                pid,
                terminal: None,
                lineage: Vec::new(),
            }
        };
        let sessions = vec![
            session(40, State::Waiting, "claude", "/pit/api"),
            session(700, State::Working, "codex", "/pit/炭鉱\n\u{202e}"),
            session(3900, State::Stopped, "claude", "/pit/a-folder-with-a-very-long-name-indeed"),
        ];
        let mut aviary = Aviary { sessions, ..Aviary::default() };
        let mut view = View::default();
        let mut page = String::new();
        for (columns, rows, key) in
            [(100, 10, 'x'), (60, 6, 'j'), (30, 5, 'j'), (10, 3, 'k'), (80, 9, '?')]
        {
            view.press(KeyCode::Char(key), &aviary);
            aviary.trouble = (columns == 60).then(|| "cannot read the process table".into());
            page += &format!("{columns} by {rows}\n");
            let rows = view.rows(&aviary, "(the bird)", 4000, Size { columns, rows });
            page.extend(rows.iter().map(|row| format!("│{row}\n")));
        }
        insta::with_settings!({snapshot_path => "../../../goldens/other", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!("aviary", page);
        });
    }

    #[test]
    fn an_empty_screen_says_whether_a_filter_is_the_reason() {
        let size = Size { columns: 80, rows: 5 };
        for (filter, reason) in [("", "No agent is running."), ("api", "No session matches.")] {
            let view = View { filter: filter.into(), ..View::default() };
            assert_eq!(view.rows(&Aviary::default(), "", 0, size)[0], reason);
        }
    }
}
