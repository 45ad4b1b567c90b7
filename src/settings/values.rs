//! Each setting's text: from the environment, or else from the first config file that has it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::Name;
use super::config::Config;
use crate::os::{World, ignoring};
use crate::text::means_off;

pub struct Values<'a> {
    world: &'a World,
    heeds_the_environment: bool,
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
        let (mut configs, mut warnings, mut unreadable) =
            (Vec::new(), world.warnings.clone(), None);
        for folder in &folders {
            match Config::read(&folder.join("config")) {
                Ok(config) => configs.push(config),
                Err(error) => unreadable = Some(error),
            }
        }
        warnings.extend(configs.iter().flat_map(|config| config.warnings.clone()));
        Self { world, heeds_the_environment: true, configs, folders, warnings, unreadable }
    }

    /// With the file that it is in, unless it is in the environment. An empty value still
    /// outranks another, and asks for the default.
    pub fn find(&self, name: Name) -> Option<(&OsStr, Option<&Path>)> {
        if self.heeds_the_environment
            && let Some(value) = self.world.variable(name.variable())
        {
            return Some((value, None));
        }
        self.configs.iter().find_map(|it| Some((it.get(name)?.as_ref(), Some(it.path.as_path()))))
    }

    pub fn files_with(&self, name: Name) -> impl Iterator<Item = &Path> {
        self.configs.iter().filter(move |it| it.get(name).is_some()).map(|it| it.path.as_path())
    }

    /// Where a new value goes: the file that has the setting, or else the first that exists.
    pub fn file_for(&self, name: Name) -> PathBuf {
        let files = self.folders.each_ref().map(|folder| folder.join("config"));
        let existing = files.iter().find(|file| file.exists()).unwrap_or(&files[0]);
        self.files_with(name).next().unwrap_or(existing).to_owned()
    }

    /// As a program that has none of the shell's exports would see them.
    pub fn without_the_environment(self) -> Self {
        Self { heeds_the_environment: false, ..self }
    }

    pub fn text(&self, name: Name) -> Option<String> {
        let text = self.find(name)?.0.to_string_lossy().trim().to_owned();
        (!text.is_empty()).then_some(text)
    }

    pub(super) fn switch(&self, name: Name) -> bool {
        self.text(name).is_some_and(|text| !means_off(&text))
    }

    pub(super) fn number<T: TryFrom<i64>>(&mut self, name: Name) -> Option<T> {
        let text = self.text(name)?;
        let number = name.kind().number(&text);
        if number.is_none() {
            self.warnings.push(ignoring(name.variable(), &text, &name.kind().wanted()));
        }
        number?.try_into().ok()
    }

    /// `choices` are in the order of the setting's words. A bad value is the first.
    pub(super) fn choice<T: Copy>(&mut self, name: Name, choices: &[T]) -> Option<T> {
        self.text(name)?;
        Some(choices[self.number(name).unwrap_or(0)])
    }

    /// Split as a shell would split them.
    pub(super) fn words(&mut self, name: Name) -> Vec<String> {
        let text = self.text(name).filter(|text| !means_off(text)).unwrap_or_default();
        shlex::split(&text).unwrap_or_else(|| {
            self.warnings.push(ignoring(name.variable(), &text, "words whose quotes are closed"));
            Vec::new()
        })
    }

    pub(super) fn path(&self, name: Name) -> Option<PathBuf> {
        let (path, _) = self.find(name)?;
        (!path.is_empty()).then(|| self.world.expand_home(path))
    }
}
