//! A tree of phrase files, in memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use include_dir::{Dir, include_dir};

use super::Phrase;
use super::language::without_region;
use super::pool::Pool;
use crate::text::{embedded_below, meaningful_lines};

pub const ENGLISH: &str = "en";
pub const UNTRANSLATED: &str = "mine";

/// The files, by their paths from the root in lower case. A person's own may share a path.
#[derive(Default)]
pub struct Corpus(BTreeMap<String, Vec<File>>);

pub struct File {
    /// The path as messages show it.
    pub path: String,
    text: Cow<'static, str>,
}

impl Corpus {
    pub fn shipped() -> Self {
        static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/phrases");
        let mut corpus = Self::default();
        for (path, text) in embedded_below(&SHIPPED) {
            corpus.insert(path, text);
        }
        corpus
    }

    pub fn insert(&mut self, path: &str, text: impl Into<Cow<'static, str>>) {
        self.0.insert(path.to_lowercase(), vec![File { path: path.into(), text: text.into() }]);
    }

    /// Adds a file from another folder, beside any file that already has its path.
    pub fn join(&mut self, root: &str, path: &str, text: String) {
        let file = File { path: format!("{root}/{path}"), text: text.into() };
        self.0.entry(path.to_lowercase()).or_default().push(file);
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().flat_map(|(key, files)| files.iter().map(move |file| (key.as_str(), file)))
    }

    pub fn has_pool_for(path: &str) -> bool {
        locate(&path.to_lowercase()).is_some()
    }

    pub fn languages(&self) -> BTreeSet<&str> {
        let folders = self.0.keys().filter_map(|key| Some(key.split_once('/')?.0));
        folders.filter(|&folder| folder != UNTRANSLATED).collect()
    }

    /// Finds the folder for a setting such as `it` or `it_IT.UTF-8`.
    ///
    /// Returns `None` if the corpus lacks that language.
    pub fn language_for<'a>(&self, setting: &'a str) -> Option<&'a str> {
        let languages = self.languages();
        let barest = without_region(setting);
        let with_region = setting.split(['.', '@']).next().unwrap_or_default();
        let found =
            [setting, with_region, barest].into_iter().find(|name| languages.contains(name));
        let names_no_language = matches!(barest, "" | "c" | "posix");
        if found.is_none() && names_no_language { Some(ENGLISH) } else { found }
    }

    /// Lists a pool's phrases in the chosen language. A pool that it lacks comes from English.
    pub fn phrases(&self, pool: Pool, setting: &str) -> Vec<Phrase<'_>> {
        let language = self.language_for(setting).unwrap_or(ENGLISH);
        if pool == Pool::Untranslated {
            return self.untranslated_phrases(language);
        }
        [language, without_region(language), ENGLISH]
            .into_iter()
            .filter_map(|language| self.0.get(&format!("{language}/{}.txt", pool.name())))
            .map(phrases_in)
            .find(|phrases| !phrases.is_empty())
            .unwrap_or_default()
    }

    /// Lists the untranslated phrases of every language but this one.
    fn untranslated_phrases(&self, language: &str) -> Vec<Phrase<'_>> {
        let own_key = format!("{UNTRANSLATED}/{}.txt", without_region(language));
        let mut phrases = Vec::new();
        for (key, files) in &self.0 {
            if *key != own_key && matches!(locate(key), Some((_, Pool::Untranslated))) {
                phrases.extend(phrases_in(files));
            }
        }
        phrases
    }
}

impl File {
    /// Lists the file's phrases, each with its line number.
    pub fn phrases(&self) -> impl Iterator<Item = (usize, Phrase<'_>)> {
        meaningful_lines(&self.text).map(|(number, line)| (number, Phrase::new(line)))
    }
}

/// Gives the language and the pool that a file feeds, or `None` if it feeds none.
pub fn locate(key: &str) -> Option<(&str, Pool)> {
    match key.strip_suffix(".txt")?.split_once('/')? {
        (UNTRANSLATED, _) => Some((UNTRANSLATED, Pool::Untranslated)),
        (language, name) => Some((language, Pool::named(name)?)),
    }
}

fn phrases_in<'a>(files: impl IntoIterator<Item = &'a File>) -> Vec<Phrase<'a>> {
    files.into_iter().flat_map(File::phrases).map(|(_, phrase)| phrase).collect()
}
