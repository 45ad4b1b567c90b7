//! Which processes are agent sessions.

use crate::os::processes::Process;

const INTERPRETERS: [&str; 7] = ["node", "bun", "deno", "python", "python3", "sh", "bash"];
/// A first argument that makes an agent's program a server or a one-off.
const NOT_SESSIONS: &str = "mcp mcp-server app-server serve acp auth login logout config doctor install \
    update upgrade plugin completion exec run -p --print --version --help";

/// Finds the processes that are sessions, each with its agent's name. A launcher and the program
/// that it starts are one session.
pub fn sessions<'a>(
    table: &'a [Process],
    agents: &'a [String],
) -> impl Iterator<Item = (&'a Process, &'a str)> {
    let named = table.iter().filter_map(|process| Some((process, agent_of(process, agents)?)));
    named.filter(|(process, name)| !is_launcher(process, name, table, agents))
}

/// Returns whether the process has started the same agent on the same terminal.
fn is_launcher(process: &Process, name: &str, table: &[Process], agents: &[String]) -> bool {
    let mut children = table.iter().filter(|child| child.parent == process.pid);
    children
        .any(|child| child.terminal == process.terminal && agent_of(child, agents) == Some(name))
}

/// Returns the agent's name, if the process is a session of one.
fn agent_of<'a>(process: &Process, agents: &'a [String]) -> Option<&'a str> {
    let mut words = process.words.iter().skip_while(|word| {
        INTERPRETERS.contains(&program_name(word).as_str()) || word.starts_with("--")
    });
    let program = program_name(words.next()?);
    let is_errand =
        words.next().is_some_and(|first| NOT_SESSIONS.split(' ').any(|word| word == first));
    if is_errand || process.terminal.is_none() {
        return None;
    }
    agents.iter().find(|&agent| *agent == program).map(String::as_str)
}

fn program_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or_default().trim_end_matches(".js").to_lowercase()
}

/// Lists the process itself, then its parent, and so on.
pub fn lineage(process: &Process, table: &[Process]) -> Vec<Process> {
    let ancestors = std::iter::successors(Some(process), |child| {
        table.iter().find(|other| other.pid == child.parent)
    });
    ancestors.take(64).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_is_an_agents_program_with_a_terminal_and_no_other_errand() {
        let agents = ["claude".to_owned(), "gemini".into(), "pi".into()];
        let agent_of = |line: &str, terminal: Option<&str>| {
            let words = line.split(' ').map(String::from).collect();
            agent_of(
                &Process { words, terminal: terminal.map(String::from), ..Process::default() },
                &agents,
            )
        };
        assert_eq!(agent_of("/opt/claude --resume", Some("pts/1")), Some("claude"));
        assert_eq!(agent_of("node --no-warnings /opt/bin/gemini", Some("pts/1")), Some("gemini"));
        assert_eq!(agent_of("claude", None), None);
        for line in ["claude mcp serve", "claude -p hello", "vim claude", "pip install", "bash"] {
            assert_eq!(agent_of(line, Some("pts/1")), None, "{line}");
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
