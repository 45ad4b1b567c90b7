//! A tree of phrase files, in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

use super::Phrase;
use super::pool::Pool;
use crate::text::{embedded_below, meaningful_lines};

pub const ENGLISH: &str = "en";
pub const UNTRANSLATED: &str = "mine";

/// The files, by their paths from the root in lower case.
#[derive(Default)]
pub struct Corpus(BTreeMap<String, File>);

pub struct File {
    /// As it is spelt on disk.
    pub path: String,
    text: Cow<'static, str>,
}

impl Corpus {
    pub fn shipped() -> Self {
        static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/phrases");
        let mut corpus = Self::default();
        embedded_below(&SHIPPED).into_iter().for_each(|(path, text)| corpus.insert(path, text));
        corpus
    }

    pub fn insert(&mut self, path: &str, text: impl Into<Cow<'static, str>>) {
        self.0.insert(path.to_lowercase(), File { path: path.into(), text: text.into() });
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().map(|(key, file)| (key.as_str(), file))
    }

    pub fn speaks(&self, language: &str) -> bool {
        self.0.keys().any(|path| path.split_once('/').is_some_and(|(folder, _)| folder == language))
    }

    /// A pool that the language lacks comes from English.
    pub fn phrases(&self, pool: Pool, language: &str) -> Vec<Phrase<'_>> {
        let of = |file| File::phrases(file).map(|(_, phrase)| phrase);
        if pool == Pool::Untranslated {
            let files = self.files().filter(|&(key, _)| locate(key).is_some_and(|it| it.1 == pool));
            return files.flat_map(|(_, file)| of(file)).collect();
        }
        [language, ENGLISH]
            .into_iter()
            .filter_map(|language| self.0.get(&format!("{language}/{}.txt", pool.name())))
            .map(|file| of(file).collect::<Vec<_>>())
            .find(|phrases| !phrases.is_empty())
            .unwrap_or_default()
    }
}

impl File {
    /// Each with its line number.
    pub fn phrases(&self) -> impl Iterator<Item = (usize, Phrase<'_>)> {
        meaningful_lines(&self.text).map(|(number, line)| (number, Phrase::new(line)))
    }
}

/// The language and pool that a file feeds, if any.
pub fn locate(key: &str) -> Option<(&str, Pool)> {
    match key.strip_suffix(".txt")?.split_once('/')? {
        (UNTRANSLATED, _) => Some((UNTRANSLATED, Pool::Untranslated)),
        (language, name) => Some((language, Pool::named(name)?)),
    }
}
