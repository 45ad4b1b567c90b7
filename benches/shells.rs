//! What a command costs inside a real shell: from Enter to the next prompt, less a bare shell's time.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Instant, SystemTime};

use expectrl::session::OsSession;

use crate::race::{empty_process, median, time};
use crate::workload::{Person, WORKDAY};

const ROUNDS: usize = 200;
/// starship ends its prompt with this, and so do the plain prompts below.
const PROMPT: &str = "❯";

struct Terminal {
    session: OsSession,
    seconds: Vec<f64>,
}

pub fn measure(binary: &Path, starship: &Path) {
    // The hooks run on the real clock, so the day of work has to end now.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    let person = Person::after_a_day_from(binary, now - WORKDAY, 600);
    let mut shells = ["zsh", "bash", "fish"].map(|shell| {
        (
            shell,
            [None, Some(binary), Some(starship)].map(|tool| Terminal::open(&person, shell, tool)),
        )
    });
    let mut unit = Vec::new();
    for _ in 0..ROUNDS {
        for terminal in shells.iter_mut().flat_map(|(_, terminals)| terminals) {
            unit.push(time(&mut empty_process()));
            terminal.run_a_command();
        }
    }
    let unit = median(&mut unit);
    println!("  {:<44} canary starship", "added to a command in a shell");
    for (shell, terminals) in &mut shells {
        let [bare, ours, theirs] = terminals.each_mut().map(|it| median(&mut it.seconds) / unit);
        println!("  {shell:<44} {:>6.2} {:>8.2}", ours - bare, theirs - bare);
    }
}

impl Terminal {
    fn open(person: &Person, shell: &str, tool: Option<&Path>) -> Self {
        let init = tool.map_or("true".into(), |tool| format!("'{}' init {shell}", tool.display()));
        let (file, text) = match shell {
            "fish" => (
                ".config/fish/config.fish".into(),
                format!("function fish_prompt; echo -n '{PROMPT} '; end; {init} | source"),
            ),
            _ => (format!(".{shell}rc"), format!("PS1='{PROMPT} '; eval \"$({init})\"")),
        };
        // Without the last three, zsh would run the system's compinit and fish would index every manual.
        for (file, text) in [
            (file.as_str(), text.as_str()),
            (".zshenv", "unsetopt global_rcs"),
            (".local/share/fish/generated_completions/keep", ""),
            (".cache/fish/generated_completions/keep", ""),
        ] {
            let path = person.home().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut command = person.program(shell.as_ref());
        command.current_dir(person.home()).env("PATH", std::env::var_os("PATH").unwrap());
        command.envs([("TERM", "xterm-256color"), ("LANG", "C.UTF-8")]);
        let mut terminal =
            Self { session: expectrl::Session::spawn(command).unwrap(), seconds: Vec::new() };
        terminal.read_past(&[PROMPT]);
        terminal
    }

    fn run_a_command(&mut self) {
        let began = Instant::now();
        self.session.write_all(b"printf '%s%s\\n' fin ished\r").unwrap();
        self.read_past(&["finished", PROMPT]);
        self.seconds.push(began.elapsed().as_secs_f64());
    }

    fn read_past(&mut self, marks: &[&str]) {
        let (mut output, mut bytes) = (Vec::new(), [0; 4096]);
        let has_them_all = |output: &str| {
            marks.iter().try_fold(output, |rest, mark| Some(rest.split_once(mark)?.1)).is_some()
        };
        while !has_them_all(&String::from_utf8_lossy(&output)) {
            let count = self.session.read(&mut bytes).unwrap();
            assert!(count > 0, "the shell ended: {}", String::from_utf8_lossy(&output));
            output.extend(&bytes[..count]);
            // fish 4 stalls unless the terminal says what it is.
            if bytes[..count].windows(4).any(|it| it == b"\x1b[0c") {
                self.session.write_all(b"\x1b[?62c").unwrap();
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.session.get_process_mut().kill(expectrl::process::unix::Signal::SIGKILL);
    }
}
