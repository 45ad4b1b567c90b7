//! Loads the corpus in use: the shipped one or a folder that replaces it, and the person's own lines.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::os::files;
use crate::settings::Speech;
use crate::voice::Corpus;

pub const ADDITIONS: &str = "more-phrases";
/// One level deeper than any pool, so that the linter can point at a misplaced file.
const MAX_DEPTH: usize = 4;
/// A setting that points at the wrong folder must not have a hook read all of it.
const MAX_ENTRIES: usize = 2000;
/// This is some 5,000 lines, which a hook can read without a delay that anyone would notice.
const MAX_ADDED_BYTES: u64 = 256 << 10;

/// Returns the folder that replaces the shipped corpus, if one does.
pub fn replacement(speech: &Speech) -> Option<PathBuf> {
    if let Some(folder) = &speech.phrase_dir {
        return Some(folder.clone());
    }
    if speech.own_phrases.is_dir() { Some(speech.own_phrases.clone()) } else { None }
}

/// Loads the corpus, with an error for each of the person's own files that had to be left out.
///
/// Fails if a folder replaces the shipped corpus and cannot be read.
pub fn in_use(speech: &Speech) -> Result<(Corpus, Vec<Error>)> {
    let mut corpus = match replacement(speech) {
        Some(folder) => read(&folder)?,
        None => Corpus::shipped(),
    };
    let mut left_out = Vec::new();
    for folder in speech.more_phrases.iter().filter(|folder| folder.exists()) {
        left_out.extend(add(&mut corpus, folder));
    }
    Ok((corpus, left_out))
}

pub fn read(folder: &Path) -> Result<Corpus> {
    let mut corpus = Corpus::default();
    for file in files_in(folder)? {
        let (name, path) = file?;
        corpus.insert(&name, text_of(&name, &path)?);
    }
    Ok(corpus)
}

/// Adds a folder's lines to the corpus.
///
/// Returns an error for each file that cannot be used, which costs only that file's lines.
pub fn add(corpus: &mut Corpus, folder: &Path) -> Vec<Error> {
    let files = match files_in(folder) {
        Ok(files) => files,
        Err(error) => return vec![error],
    };
    let mut errors = Vec::new();
    for file in files {
        if let Err(error) = file.and_then(|(name, path)| add_file(corpus, folder, &name, &path)) {
            errors.push(error);
        }
    }
    errors
}

fn add_file(corpus: &mut Corpus, folder: &Path, name: &str, path: &Path) -> Result<()> {
    let is_small = path.metadata()?.len() <= MAX_ADDED_BYTES;
    ensure!(is_small, "{} is over the limit of 256 KiB, so its lines are not said", path.display());
    corpus.join(&folder.to_string_lossy(), name, text_of(name, path)?);
    Ok(())
}

pub fn check_language(corpus: &Corpus, setting: &str) -> Result<()> {
    let known = Vec::from_iter(corpus.languages()).join(", ");
    let is_known = corpus.language_for(setting).is_some();
    ensure!(
        is_known,
        "CANARY_LANG={setting} names a language that the corpus lacks; it has {known}"
    );
    Ok(())
}

/// Lists each file's name below the folder, with its path.
///
/// Fails if this is not a folder, or has too many entries to be a corpus.
fn files_in(folder: &Path) -> Result<impl Iterator<Item = Result<(String, PathBuf)>>> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "{shown} is not a folder; a corpus is a folder with en/ in it");
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
    let entries: Vec<_> =
        walk.into_iter().filter_entry(may_hold_phrases).take(MAX_ENTRIES + 1).collect();
    ensure!(entries.len() <= MAX_ENTRIES, "{shown} has over {MAX_ENTRIES} files; is it a corpus?");
    let files = entries
        .into_iter()
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    Ok(files.map(move |entry| {
        let path = entry?.into_path();
        Ok((path.strip_prefix(folder)?.to_string_lossy().into_owned(), path))
    }))
}

fn may_hold_phrases(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    !name.starts_with('.') && !name.starts_with("readme")
}

/// Reads a file of phrases. One that feeds no pool counts as empty: the linter needs only its name.
fn text_of(name: &str, path: &Path) -> Result<String> {
    if !Corpus::has_pool_for(name) {
        return Ok(String::new());
    }
    Ok(files::read_text(path)?.unwrap_or_default())
}
