//! The command lines that start a shell on the other side. In the background they ask the person
//! nothing, and stay off the connections that the person's own ssh is waiting to end.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::address::shell_word;
use crate::os::process::output_briefly;

/// Each of these options overrides the person's ssh config.
const ALWAYS: [&str; 3] =
    ["RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no"];
/// A master connection of its own would outlast the watcher's, and keep the other machine awake.
const UNATTENDED: [&str; 3] = ["BatchMode=yes", "ConnectTimeout=15", "ControlMaster=no"];
/// A config may name a jump host as its own jump host.
const MOST_JUMPS: usize = 5;
/// The tokens of a `ProxyCommand`, and the keyword whose value each stands for.
const PROXY_TOKENS: [(&str, &str); 4] =
    [("%h", "hostname"), ("%n", "host"), ("%p", "port"), ("%r", "user")];
const CONFIG_TIME: Duration = Duration::from_secs(10);

/// What ssh says when no later try can succeed until the person has done something.
const REFUSALS: [&str; 3] =
    ["Permission denied (", "Too many authentication failures", "Host key verification failed"];

/// How the other side is reached when nobody is there.
#[derive(Clone, Copy)]
pub struct Background<'a> {
    /// The socket of the ssh agent to use, in place of the environment's.
    pub ssh_agent: Option<&'a Path>,
}

/// Makes ssh's command line. The other side is asked to run only `sh`, which any login shell can do.
pub fn to_host(destination: &str, background: Option<Background>) -> Command {
    let target = ["--".into(), destination.into()];
    let mut command = program("ssh", background);
    command.args(["-T", "-a", "-x"]);
    match background {
        Some(background) => command.args(background.options_for(&target, None, MOST_JUMPS)),
        None => command.args(as_options(&ALWAYS)),
    };
    command.args(target).arg("sh");
    command
}

/// Makes the command line for a shell command that runs its arguments on the other side.
pub fn through_command(text: &str, background: Option<Background>) -> Command {
    let unattended = background.and_then(|background| background.unattended_command(text));
    let mut command = program("/bin/sh", background);
    command.args(["-c", &format!("{} sh", unattended.as_deref().unwrap_or(text))]);
    command
}

pub fn is_refusal(complaint: &str) -> bool {
    REFUSALS.iter().any(|refusal| complaint.contains(refusal))
}

fn program(name: &str, background: Option<Background>) -> Command {
    let mut command = Command::new(name);
    if let Some(Background { ssh_agent }) = background {
        // Options reach only the first ssh, but every one that it starts has this environment.
        // Before OpenSSH 8.4, and for a security key's notice, the lack of a display is what counts.
        command.env("SSH_ASKPASS_REQUIRE", "never").env("SSH_ASKPASS", "false");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.envs(ssh_agent.map(|socket| ("SSH_AUTH_SOCK", socket)));
        // Outside the foreground it cannot read from the terminal of a watcher that has one.
        command.process_group(0);
    }
    command
}

impl Background<'_> {
    /// Gives the options for one ssh. ssh passes none on to a jump host, so each jump is spelt out
    /// as a command with its own. `jumps` are those before it in a list, which overrule its config.
    fn options_for(self, target: &[String], jumps: Option<&str>, jumps_left: usize) -> Vec<String> {
        let config = Config::of("ssh", target, self);
        let mut options = as_options(&[ALWAYS, UNATTENDED].concat());
        options.extend(config.master_option());
        let proxy = match jumps.or(config.get("proxyjump")) {
            Some(jumps) if jumps_left > 0 => Some(self.jump_command(jumps, jumps_left - 1)),
            _ => self.unattended_proxy(&config),
        };
        if let Some(proxy) = proxy {
            options.extend(["-o".into(), format!("ProxyCommand={proxy}")]);
        }
        options
    }

    fn jump_command(self, jumps: &str, jumps_left: usize) -> String {
        let (earlier, last) = match jumps.rsplit_once(',') {
            Some((earlier, last)) => (Some(earlier), last),
            None => (None, jumps),
        };
        let target = jump_target(last);
        let options = self.options_for(&target, earlier, jumps_left);
        let mut words = vec!["ssh".into(), "-W".into(), "[%h]:%p".into()];
        words.extend(options.iter().map(|option| escape_tokens(option)));
        words.extend(target);
        shell_words(&words)
    }

    /// Adds the background's options to a shell command. Returns `None` unless the command is ssh.
    fn unattended_command(self, command: &str) -> Option<String> {
        let (program, rest) = split_ssh(command)?;
        Some(format!("{program} {} {rest}", self.added_options(program, rest)))
    }

    /// Does likewise for a host's `ProxyCommand`, in which ssh replaces tokens.
    fn unattended_proxy(self, config: &Config) -> Option<String> {
        let (program, rest) = split_ssh(config.get("proxycommand")?)?;
        let options = self.added_options(program, &config.with_tokens_replaced(rest));
        Some(format!("{program} {} {rest}", escape_tokens(&options)))
    }

    /// Gives the options, as a shell's words, for an ssh whose arguments the person has written.
    fn added_options(self, program: &str, arguments: &str) -> String {
        let config = Config::of(program, &shlex::split(arguments).unwrap_or_default(), self);
        let mut options = as_options(&UNATTENDED);
        options.extend(config.master_option());
        shell_words(&options)
    }
}

/// The person's config for one host, as `ssh -G` prints it. It is empty if that fails.
struct Config(String);

impl Config {
    fn of(ssh: &str, arguments: &[String], background: Background) -> Self {
        let mut command = program(ssh, Some(background));
        Self(output_briefly(command.arg("-G").args(arguments), CONFIG_TIME).unwrap_or_default())
    }

    fn get(&self, keyword: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '))
    }

    fn with_tokens_replaced(&self, text: &str) -> String {
        PROXY_TOKENS.iter().fold(text.into(), |text, (token, keyword)| {
            text.replace(token, self.get(keyword).unwrap_or(token))
        })
    }

    fn master_option(&self) -> [String; 2] {
        ["-S".into(), escape_tokens(self.lasting_master().unwrap_or("none"))]
    }

    /// Gives the socket of a master connection that is safe to share: one that runs on by itself
    /// once the person's session has ended, and that asks them nothing.
    fn lasting_master(&self) -> Option<&str> {
        if self.get("controlpersist")? == "no" || self.get("controlmaster")?.ends_with("ask") {
            return None;
        }
        self.get("controlpath")
    }
}

/// Turns a jump host, `[USER@]HOST[:PORT]` or an ssh URI, into ssh's arguments.
fn jump_target(jump: &str) -> Vec<String> {
    if jump.starts_with("ssh://") {
        return vec!["--".into(), jump.into()];
    }
    let mut words = Vec::new();
    let mut destination = jump;
    if let Some((before, port)) = jump.rsplit_once(':').filter(|_| !jump.ends_with(']')) {
        words.extend(["-p".into(), port.into()]);
        destination = before;
    }
    words.extend(["--".into(), destination.replace(['[', ']'], "")]);
    words
}

/// Splits a shell command into its program and the rest. Returns `None` unless the program is ssh.
fn split_ssh(command: &str) -> Option<(&str, &str)> {
    let (program, rest) = command.trim_start_matches("exec ").split_once(' ')?;
    Path::new(program).ends_with("ssh").then_some((program, rest))
}

fn shell_words(words: &[String]) -> String {
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

fn as_options(settings: &[&str]) -> Vec<String> {
    settings.iter().flat_map(|&setting| ["-o".into(), setting.into()]).collect()
}

/// Keeps ssh from taking a `%` for the start of a token.
fn escape_tokens(text: &str) -> String {
    text.replace('%', "%%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_jump_host_becomes_arguments() {
        for (jump, arguments) in [
            ("gate", "-- gate"),
            ("me@gate:2222", "-p 2222 -- me@gate"),
            ("[::1]", "-- ::1"),
            ("me@[::1]:22", "-p 22 -- me@::1"),
            ("ssh://me@gate:22", "-- ssh://me@gate:22"),
        ] {
            assert_eq!(jump_target(jump).join(" "), arguments);
        }
    }

    #[test]
    fn only_a_master_that_runs_on_and_asks_nothing_is_shared() {
        for (master, persist, socket) in
            [("auto", "600", Some("/cm")), ("auto", "no", None), ("autoask", "yes", None)]
        {
            let text = format!("controlmaster {master}\ncontrolpath /cm\ncontrolpersist {persist}");
            assert_eq!(Config(text).lasting_master(), socket);
        }
    }

    #[test]
    fn the_background_uses_the_agent_that_it_is_given() {
        let background = Background { ssh_agent: Some(Path::new("/agent")) };
        let command = through_command("enter", Some(background));
        let wanted = ("SSH_AUTH_SOCK".as_ref(), Some("/agent".as_ref()));
        assert!(command.get_envs().any(|variable| variable == wanted));
    }

    #[test]
    fn only_a_command_that_is_ssh_gets_options() {
        assert_eq!(
            split_ssh("exec /usr/bin/ssh -W %h:%p gate"),
            Some(("/usr/bin/ssh", "-W %h:%p gate"))
        );
        assert_eq!(split_ssh("cloudflared access ssh --hostname %h"), None);
    }
}
