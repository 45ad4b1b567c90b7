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

    /// Splits a setting into words as a shell would. An unclosed quote gives none, and a warning.
    pub(super) fn words(&mut self, name: Name) -> Vec<String> {
        let text = self.text(name).filter(|text| !means_off(text)).unwrap_or_default();
        let Some(words) = shlex::split(&text) else {
            self.warnings.push(ignoring(name.variable(), &text, "words whose quotes are closed"));
            return Vec::new();
        };
        words
    }

    pub(super) fn path(&self, name: Name) -> Option<PathBuf> {
        let (path, _) = self.find(name)?;
        if path.is_empty() { None } else { Some(self.world.expand_home(path)) }
    }
}
