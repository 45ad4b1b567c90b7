//! Which processes are agent sessions.

use crate::os::processes::Process;

const INTERPRETERS: [&str; 7] = ["node", "bun", "deno", "python", "python3", "sh", "bash"];
/// A first argument that makes an agent's program a server or a one-off.
const NOT_SESSIONS: &str = "mcp mcp-server app-server serve acp auth login logout config doctor install \
    update upgrade plugin completion exec run -p --print --version --help";

/// Each with its agent's name. A launcher and the program that it starts are one session.
pub fn sessions<'a>(
    table: &'a [Process],
    agents: &'a [String],
) -> impl Iterator<Item = (&'a Process, &'a str)> {
    let is_a_launcher = move |process: &Process, name: &str| {
        let mut children = table.iter().filter(|it| it.parent == process.pid);
        children.any(|it| it.terminal == process.terminal && kind(it, agents) == Some(name))
    };
    let named = table.iter().filter_map(|process| Some((process, kind(process, agents)?)));
    named.filter(move |(process, name)| !is_a_launcher(process, name))
}

/// The agent's name, if the process is a session of one.
fn kind<'a>(process: &Process, agents: &'a [String]) -> Option<&'a str> {
    let name = |word: &String| {
        word.rsplit('/').next().unwrap_or_default().trim_end_matches(".js").to_lowercase()
    };
    let mut words = process
        .words
        .iter()
        .skip_while(|word| INTERPRETERS.contains(&name(word).as_str()) || word.starts_with("--"));
    let program = name(words.next()?);
    let is_a_session =
        words.next().is_none_or(|first| !NOT_SESSIONS.split(' ').any(|it| it == first));
    agents
        .iter()
        .find(|&agent| *agent == program && is_a_session && process.terminal.is_some())
        .map(String::as_str)
}

/// The pid and command line of the process itself, then of its parent, and so on.
pub fn lineage(process: &Process, table: &[Process]) -> Vec<(u32, String)> {
    let parent = |child: &&Process| table.iter().find(|it| it.pid == child.parent);
    let lineage = std::iter::successors(Some(process), parent).take(64);
    lineage.map(|it| (it.pid, it.words.join(" "))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_is_an_agents_program_with_a_terminal_and_no_other_errand() {
        let agents = ["claude".to_owned(), "gemini".into(), "pi".into()];
        let kind = |line: &str, terminal: Option<&str>| {
            let words = line.split(' ').map(String::from).collect();
            kind(
                &Process { words, terminal: terminal.map(String::from), ..Process::default() },
                &agents,
            )
        };
        assert_eq!(kind("/opt/claude --resume", Some("pts/1")), Some("claude"));
        assert_eq!(kind("node --no-warnings /opt/bin/gemini", Some("pts/1")), Some("gemini"));
        assert_eq!(kind("claude", None), None);
        for line in ["claude mcp serve", "claude -p hello", "vim claude", "pip install", "bash"] {
            assert_eq!(kind(line, Some("pts/1")), None, "{line}");
        }
    }

    #[test]
    fn a_launcher_and_its_child_are_one_session_unless_the_child_has_its_own_terminal() {
        let claude = |pid, parent, terminal: &str| Process {
            pid,
            parent,
            words: vec!["claude".into()],
            terminal: Some(terminal.into()),
            ..Process::default()
        };
        let table = [claude(2, 1, "pts/1"), claude(3, 2, "pts/1"), claude(4, 3, "pts/2")];
        assert!(sessions(&table, &["claude".into()]).map(|(it, _)| it.pid).eq([3, 4]));
    }
}
