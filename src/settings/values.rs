//! Finds each setting's text: from the environment, or else from the first config file that has it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::{Kind, Name};
use crate::hours::WorkHours;
use crate::os::{World, ignoring};
use crate::text::means_off;

pub struct Values<'a> {
    world: &'a World,
    heeds_environment: bool,
    configs: Vec<Config>,
    /// The state folder and the XDG one, in that order of rank.
    pub folders: [PathBuf; 2],
    pub warnings: Vec<String>,
    pub unreadable: Option<anyhow::Error>,
}

impl<'a> Values<'a> {
    pub fn read(world: &'a World) -> Self {
        let state = world
            .non_empty(Name::Home.variable())
            .map_or_else(|| world.home().join(".canary"), |path| world.expand_home(path));
        let folders = [state, world.folder("XDG_CONFIG_HOME", ".config").join("canary")];
        let mut configs = Vec::new();
        let mut unreadable = None;
        for folder in &folders {
            match Config::read(&folder.join("config")) {
                Ok(config) => configs.push(config),
                Err(error) => unreadable = Some(error),
            }
        }
        let mut warnings = world.warnings.clone();
        warnings.extend(configs.iter().flat_map(|config| config.warnings.clone()));
        Self { world, heeds_environment: true, configs, folders, warnings, unreadable }
    }

    /// Finds a setting's value and the file that it is in, or no file if it is in the environment.
    /// An empty value still outranks another, and asks for the default.
    pub fn find(&self, name: Name) -> Option<(&OsStr, Option<&Path>)> {
        if self.heeds_environment
            && let Some(value) = self.world.variable(name.variable())
        {
            return Some((value, None));
        }
        self.configs
            .iter()
            .find_map(|config| Some((config.get(name)?.as_ref(), Some(config.path.as_path()))))
    }

    pub fn files_with(&self, name: Name) -> impl Iterator<Item = &Path> {
        self.configs
            .iter()
            .filter(move |config| config.get(name).is_some())
            .map(|config| config.path.as_path())
    }

    /// Chooses the file for a new value: the one with the setting, or else the first that exists.
    pub fn file_for(&self, name: Name) -> PathBuf {
        let files = self.folders.each_ref().map(|folder| folder.join("config"));
        let existing = files.iter().find(|file| file.exists()).unwrap_or(&files[0]);
        self.files_with(name).next().unwrap_or(existing).to_owned()
    }

    /// Returns the values as a program without the shell's exports would see them.
    pub fn without_environment(self) -> Self {
        Self { heeds_environment: false, ..self }
    }

    /// Returns a setting's trimmed text, or `None` if it is unset or blank.
    pub fn text(&self, name: Name) -> Option<String> {
        let text = self.find(name)?.0.to_string_lossy().trim().to_owned();
        if text.is_empty() { None } else { Some(text) }
    }

    pub(super) fn switch(&self, name: Name) -> bool {
        self.text(name).is_some_and(|text| !means_off(&text))
    }

    pub(super) fn number<T: TryFrom<i64>>(&mut self, name: Name) -> Option<T> {
        self.parsed(name, Kind::number)?.try_into().ok()
    }

    pub(super) fn word(&mut self, name: Name) -> Option<&'static str> {
        self.parsed(name, Kind::word)
    }

    pub(super) fn work_hours(&mut self) -> Option<WorkHours> {
        self.parsed(Name::WorkHours, |_, text| WorkHours::parse(text).ok())
    }

    /// Parses a setting.
    ///
    /// Returns `None` if it is not set, or if its value is bad, which also leaves a warning.
    fn parsed<T>(&mut self, name: Name, parse: fn(Kind, &str) -> Option<T>) -> Option<T> {
        let text = self.text(name)?;
        let value = parse(name.kind(), &text);
        if value.is_none() {
            self.warnings.push(ignoring(name.variable(), &text, &name.kind().wanted()));
        }
        value
    }

    /// Splits a setting into peers. An unclosed quote gives none, and a warning.
    pub(super) fn peers(&mut self, name: Name) -> Vec<String> {
        let text = self.text(name).filter(|text| !means_off(text)).unwrap_or_default();
        let Some(mut peers) = self.peers_in(&text) else {
            self.warnings.push(ignoring(name.variable(), &text, "words whose quotes are closed"));
            return Vec::new();
        };
        // Each process would take a relative folder from wherever it happened to run.
        if matches!(self.find(name), Some((_, Some(_file)))) {
            for folder in peers.extract_if(.., |peer| is_relative_folder(peer)) {
                self.warnings.push(ignoring(name.variable(), &folder, "a folder's full path"));
            }
        }
        peers
    }

    /// Splits a list of peers into words as a shell would, and joins again those that are plainly
    /// parts of one folder's name, or of one command.
    ///
    /// Returns `None` if a quote is not closed.
    pub fn peers_in(&self, text: &str) -> Option<Vec<String>> {
        let Some(words) = shlex::split(text) else {
            // The quote may be an apostrophe in a folder's name.
            return is_full_path(text).then(|| vec![text.into()]);
        };
        let mut peers = Vec::new();
        let mut rest = &words[..];
        while let [first, ..] = rest {
            let length = if first.starts_with("via:") {
                words_in_command(rest)
            } else if is_full_path(first) {
                self.words_in_folder(rest)
            } else {
                1
            };
            peers.push(rest[..length].join(" "));
            rest = &rest[length..];
        }
        Some(peers)
    }

    /// Counts the first words that make one folder: up to the last that could only be a path's
    /// end, or to a later one if there is such a folder.
    fn words_in_folder(&self, words: &[String]) -> usize {
        let loose = words[1..].iter().take_while(|word| !begins_peer(word)).count();
        let longer = (2..=loose + 1).rev().find(|&length| {
            words[length - 1].contains('/')
                || self.world.expand_home(words[..length].join(" ")).is_dir()
        });
        longer.unwrap_or(1)
    }

    pub(super) fn path(&self, name: Name) -> Option<PathBuf> {
        let (path, _) = self.find(name)?;
        if path.is_empty() { None } else { Some(self.world.expand_home(path)) }
    }
}

/// Counts the first words that make one command. No host's name looks like an option or a variable.
fn words_in_command(words: &[String]) -> usize {
    let loose = words[1..].iter().take_while(|word| !word.starts_with("via:")).count();
    let has_option =
        words[1..=loose].iter().any(|word| word.starts_with('-') || word.contains('='));
    if has_option && !words[0].contains(' ') { loose + 1 } else { 1 }
}

fn begins_peer(word: &str) -> bool {
    is_full_path(word)
        || ["./", "../", "via:", "ssh://"].iter().any(|start| word.starts_with(start))
}

fn is_full_path(word: &str) -> bool {
    ["/", "~/", "$HOME/", "${HOME}/"].iter().any(|start| word.starts_with(start))
}

fn is_relative_folder(peer: &str) -> bool {
    let is_path = peer.contains('/') || peer == "." || peer == "..";
    is_path && !is_full_path(peer) && !peer.starts_with("via:") && !peer.starts_with("ssh://")
}
