//! A real interactive shell in a throwaway home.

use std::path::PathBuf;
use std::process::Command;

use super::terminal::Terminal;
use crate::support::{BINARY, Home, in_repository};

pub const PROMPT: &str = "ready>";
pub const BIRD: &str = " ▗███▖\n▐ O ▌>  ♪";

const NU_CONFIG: &str = if cfg!(target_os = "macos") {
    "Library/Application Support/nushell/config.nu"
} else {
    ".config/nushell/config.nu"
};
/// With this, nushell has a bare prompt, a `true` that prints nothing, and `jobs`.
const NU_LIKE_THE_OTHERS: &str = r#"$env.PROMPT_INDICATOR = ''
$env.PROMPT_COMMAND_RIGHT = ''
$env.config.show_banner = false
$env.config.hooks.display_output = {|| let output = $in; if ($output | describe) != bool { $output | table } }
def jobs [] { job list | to text }"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Zsh,
    Bash,
    Bash44,
    Fish,
    Fish4,
    Nu,
}

pub struct Shell {
    pub terminal: Terminal,
    pub home: Home,
}

/// Something that `ci/tools` fetches.
pub fn tool(path: &str) -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let tool = cache
        .unwrap_or(std::env::home_dir().unwrap().join(".cache"))
        .join("canary-tools")
        .join(path);
    assert!(tool.exists(), "{} is missing: ci/test installs it", tool.display());
    tool
}

pub fn on_path(name: &str) -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap();
    let other_bash = std::env::var_os("TEST_BASH_FOLDER").map(PathBuf::from);
    let found = other_bash
        .into_iter()
        .chain(std::env::split_paths(&folders))
        .map(|it| it.join(name))
        .find(|it| it.is_file());
    found.unwrap_or_else(|| panic!("{name} is missing: ci/test installs it"))
}

fn manuals_line_for_nushell() -> String {
    let page = std::fs::read_to_string(in_repository("docs/install.md")).unwrap();
    page.split_once("```nu\n").unwrap().1.lines().next().unwrap().into()
}

impl Flavour {
    /// The one of four spellings that this shell speaks.
    pub fn pick<T>(self, zsh: T, bash: T, fish: T, nu: T) -> T {
        match self {
            Self::Zsh => zsh,
            Self::Bash | Self::Bash44 => bash,
            Self::Fish | Self::Fish4 => fish,
            Self::Nu => nu,
        }
    }

    /// The line that gives variables to the shell's children.
    pub fn export(self, variables: &[(&str, &str)]) -> String {
        let commands = variables.iter().map(|(name, value)| match self {
            Self::Nu => format!("$env.{name} = '{value}'"),
            _ => format!("export {name}='{value}'"),
        });
        commands.collect::<Vec<_>>().join("; ")
    }

    pub fn name(self) -> &'static str {
        self.pick("zsh", "bash", "fish", "nu")
    }

    pub fn program(self) -> PathBuf {
        match self {
            Self::Bash44 | Self::Fish4 => tool(&format!("shells/bin/{}", self.name())),
            Self::Nu => tool("nushell/bin/nu"),
            _ => on_path(self.name()),
        }
    }

    /// It has no PS0, as on macOS.
    pub fn is_bash_3(self) -> bool {
        let version = || Command::new(self.program()).arg("--version").output().unwrap().stdout;
        self == Self::Bash && String::from_utf8_lossy(&version()).contains("version 3.")
    }

    /// The line that loads a tool's hook.
    pub fn load(self, command: &str) -> String {
        let command = format!("{command} {}", self.name());
        let posix = format!("eval \"$({command})\"");
        let nu = format!(
            "mkdir ($nu.user-autoload-dirs | first); ^{command} | save -f ($nu.user-autoload-dirs | first | path join tool.nu)"
        );
        self.pick(posix.clone(), posix, format!("{command} | source"), nu)
    }

    pub fn init(self) -> String {
        if self == Self::Nu { manuals_line_for_nushell() } else { self.load("canary init") }
    }

    pub fn rc_file(self) -> &'static str {
        self.pick(".zshrc", ".bashrc", ".config/fish/config.fish", NU_CONFIG)
    }

    pub fn plain_prompt(self) -> String {
        let fish = format!("set fish_greeting; function fish_prompt; echo -n '{PROMPT} '; end");
        let posix = format!("PS1='{PROMPT} '");
        self.pick(
            posix.clone(),
            posix,
            fish,
            format!("$env.PROMPT_COMMAND = '{PROMPT} '\n{NU_LIKE_THE_OTHERS}"),
        )
    }

    pub fn command(self, home: &Home) -> Command {
        // Without these, zsh would run the system's compinit and fish would index every manual.
        home.write(".zshenv", "unsetopt global_rcs\n");
        home.write(".local/share/fish/generated_completions/keep", "");
        home.write(".cache/fish/generated_completions/keep", "");
        home.write(".hushlogin", "");
        let mut command = home.command(self.program());
        command.envs([("TERM", "xterm-256color"), ("LANG", "C.UTF-8")]);
        command
    }
}

impl Shell {
    pub fn with_hook(flavour: Flavour) -> Self {
        Self::start(flavour, &[&flavour.init()])
    }

    pub fn start(flavour: Flavour, rc: &[&str]) -> Self {
        Self::start_in(Home::new(), flavour, rc)
    }

    pub fn start_in(home: Home, flavour: Flavour, rc: &[&str]) -> Self {
        home.link("bin/canary", BINARY);
        home.write(flavour.rc_file(), format!("{}\n{}\n", flavour.plain_prompt(), rc.join("\n")));
        Self::open(home, flavour)
    }

    pub fn open(home: Home, flavour: Flavour) -> Self {
        let mut shell = Self { terminal: Terminal::spawn(&flavour.command(&home)), home };
        shell.wait_for_prompt_after(0);
        shell
    }

    pub fn screen(&self) -> String {
        self.terminal.screen()
    }

    pub fn prompts(&self) -> usize {
        self.screen().matches(PROMPT).count()
    }

    pub fn birds(&self) -> usize {
        self.screen().matches('▐').count()
    }

    pub fn commands(&self) -> u64 {
        self.home.today("commands")
    }

    pub fn wait_for_prompt_after(&mut self, prompts: usize) {
        self.terminal.wait_until("a new prompt", |screen| {
            screen.ends_with(PROMPT) && screen.matches(PROMPT).count() > prompts
        });
    }

    /// Types a line, and gives the rows that appeared between it and the next prompt.
    pub fn run(&mut self, line: &str) -> String {
        let (prompts, rows) = (self.prompts(), self.screen().lines().count());
        self.terminal.send(&format!("{line}\r"));
        self.wait_for_prompt_after(prompts);
        let screen = self.screen();
        let new_rows: Vec<_> = screen.lines().skip(rows).collect();
        new_rows[..new_rows.len() - 1].join("\n")
    }

    /// What a line printed, which a bird must follow.
    pub fn output_of(&mut self, line: &str) -> String {
        let rows = self.run(line);
        let output =
            rows.strip_suffix(BIRD).unwrap_or_else(|| panic!("no bird:\n{}", self.screen()));
        output.trim_end().into()
    }

    /// Loads the hook once more, from a file, since its line may be longer than a row.
    pub fn load_again(&mut self, flavour: Flavour) -> String {
        self.home.write("again", flavour.init());
        self.run("source ~/again")
    }

    /// From now on, each call of the binary leaves its parent, arguments and environment in `calls`.
    pub fn spy(&self) {
        let log = r#"{ echo "call from $PPID: $*"; env; } >> "$HOME/calls""#;
        self.home.write_script("spy", &format!("{log}\nexec '{BINARY}' \"$@\""));
        self.home.link("bin/canary", self.home.path("spy"));
    }
}
