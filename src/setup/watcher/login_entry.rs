//! The file by which a desktop starts the watcher at login: an autostart entry, or on macOS a
//! LaunchAgent.

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use crate::os::World;
use crate::settings::{self, Name};
use crate::setup::uninstall::holds;
use crate::setup::user_file::UserFile;
use crate::setup::{Outcome, Setup, lasting};
use crate::text::{is_disruptive, numbered_lines};
use crate::watcher::autostart::ARGUMENTS;
use crate::watcher::presence::Desktop;

const AUTOSTART_ENTRY: &str = "autostart/canary.desktop";
const LAUNCH_AGENT: &str = "Library/LaunchAgents/local.canary.watch.plist";
/// A file without this word is the person's own.
const IN_OUR_ENTRY: &str = ARGUMENTS[1];
/// A desktop's settings write one of these when the person switches an entry off.
const SWITCHED_OFF: [&str; 2] = ["Hidden=true", "X-GNOME-Autostart-enabled=false"];
/// Launchers disagree on how to escape these.
const UNQUOTABLE: [char; 5] = ['%', '$', '"', '\\', '`'];

/// What the entry runs. A login sees none of the shell's exports.
struct Launch {
    binary: String,
    variables: Vec<(&'static str, String)>,
}

/// Gives the place of this desktop's entry. Returns `None` with no desktop, and on WSL, which has
/// no login.
pub fn path_here(world: &World) -> Option<PathBuf> {
    let desktop = Desktop::of(world);
    if !desktop.is_real() || desktop.is_windows() {
        return None;
    }
    let [autostart_entry, launch_agent] = possible_paths(world);
    Some(if desktop.is_mac() { launch_agent } else { autostart_entry })
}

pub fn possible_paths(world: &World) -> [PathBuf; 2] {
    let config = world.folder("XDG_CONFIG_HOME", ".config");
    [config.join(AUTOSTART_ENTRY), world.home().join(LAUNCH_AGENT)]
}

impl Setup<'_> {
    /// Writes the entry. Returns `None` if there is no login to start the watcher.
    pub fn add_login_entry(&mut self) -> Option<Outcome> {
        let path = path_here(self.world)?;
        let outcome = self.write_login_entry(&path);
        Some(outcome.context("the watcher will start at your first prompt, and not at login"))
    }

    fn write_login_entry(&mut self, path: &Path) -> Outcome {
        let shown = path.display();
        let file = UserFile::read(path)?;
        if file.exists() && !holds(path, IN_OUR_ENTRY) {
            return Ok(format!("{shown} is not setup's, and stays as it is"));
        }
        let launch = Launch::of(self.world)?;
        let is_mac = path.ends_with(LAUNCH_AGENT);
        let kept = lines_that_switch_off(file.bytes());
        let text =
            if is_mac { launch.as_launch_agent() } else { launch.as_autostart_entry(&kept)? };
        if file.bytes() != text.as_bytes() {
            self.write(&file, text.as_bytes()).with_context(|| format!("cannot write {shown}"))?;
        }
        self.installed.login_entries.insert(file.path);
        if !kept.is_empty() {
            return Ok(format!("the watcher does not start at login, as you chose in {shown}"));
        }
        let notice = if is_mac {
            "; macOS will say \"Background Items Added\""
        } else if self.world.non_empty("SWAYSOCK").is_some() {
            "; sway ignores that, so add to its config: exec canary watch --detached"
        } else {
            ""
        };
        Ok(format!("the watcher {} started at each login, by {shown}{notice}", self.is()))
    }

    /// Deletes the entries that are canary's, and returns an outcome for each.
    pub fn remove_login_entries(&mut self) -> Vec<Outcome> {
        let mut paths = std::mem::take(&mut self.installed.login_entries);
        paths.extend(possible_paths(self.world));
        paths.retain(|path| holds(path, IN_OUR_ENTRY));
        paths.iter().map(|path| self.remove_own_file(path)).collect()
    }
}

fn lines_that_switch_off(entry: &[u8]) -> Vec<&'static str> {
    let text = String::from_utf8_lossy(entry).replace([' ', '\t'], "");
    let mut found = Vec::from(SWITCHED_OFF);
    found.retain(|known| numbered_lines(&text).any(|(_, line)| line.eq_ignore_ascii_case(known)));
    found
}

impl Launch {
    fn of(world: &World) -> Result<Self> {
        let binary = lasting::binary_path(world)?;
        let binary = binary.context("only your shells can find canary after an upgrade")?;
        let mut variables = Vec::new();
        if world.non_empty(Name::Home.variable()).is_some() {
            variables.push((Name::Home.variable(), as_text(&settings::load(world).paths.folder)?));
        }
        if let Some(config) = world.non_empty("XDG_CONFIG_HOME") {
            variables.push(("XDG_CONFIG_HOME", as_text(config.as_ref())?));
        }
        Ok(Self { binary: as_text(&binary)?, variables })
    }

    /// Fails if a path cannot be written so that every launcher reads it.
    fn as_autostart_entry(&self, kept: &[&str]) -> Result<String> {
        let mut words = Vec::new();
        if !self.variables.is_empty() {
            ensure!(!self.binary.contains('='), "env cannot run {}", self.binary);
            words.push("env".to_owned());
        }
        for (name, value) in &self.variables {
            words.push(quoted(&format!("{name}={value}"))?);
        }
        words.push(quoted(&self.binary)?);
        words.extend(ARGUMENTS.map(String::from));
        let command = words.join(" ");
        let binary = &self.binary;
        let kept: String = kept.iter().map(|line| format!("{line}\n")).collect();
        Ok(format!(
            "[Desktop Entry]\n\
             Type=Application\n\
             Name=canary\n\
             Comment=Notes when you work, for the bird in your prompt\n\
             TryExec={binary}\n\
             Exec={command}\n\
             {kept}"
        ))
    }

    /// It has no `KeepAlive`, which would undo `canary watch --stop`.
    fn as_launch_agent(&self) -> String {
        let words = [self.binary.as_str()].into_iter().chain(ARGUMENTS);
        let words: String =
            words.map(|word| format!("\n    <string>{}</string>", xml_escaped(word))).collect();
        let mut variables = String::new();
        for (name, value) in &self.variables {
            variables += &format!("\n    <key>{name}</key><string>{}</string>", xml_escaped(value));
        }
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>local.canary.watch</string>
  <key>ProgramArguments</key>
  <array>{words}
  </array>
  <key>EnvironmentVariables</key>
  <dict>{variables}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
"#
        )
    }
}

fn as_text(path: &Path) -> Result<String> {
    let path = absolute(path)?;
    let text = path.to_str().filter(|text| !text.contains(is_disruptive));
    Ok(text.with_context(|| format!("{} is not plain text", path.display()))?.into())
}

fn quoted(word: &str) -> Result<String> {
    ensure!(!word.contains(UNQUOTABLE), "a login entry cannot hold the % $ \" \\ or ` in {word}");
    Ok(format!("\"{word}\""))
}

fn xml_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
