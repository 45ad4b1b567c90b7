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

/// The folder that replaces the shipped corpus, if one does.
pub fn replacement(speech: &Speech) -> Option<PathBuf> {
    speech
        .phrase_dir
        .clone()
        .or_else(|| Some(speech.own_phrases.clone()).filter(|folder| folder.is_dir()))
}

/// The corpus, and an error for each of the person's own files that had to be left out.
pub fn in_use(speech: &Speech) -> Result<(Corpus, Vec<Error>)> {
    let mut corpus =
        replacement(speech).map_or_else(|| Ok(Corpus::shipped()), |folder| read(&folder))?;
    let folders = speech.more_phrases.iter().filter(|folder| folder.exists());
    let left_out = folders.flat_map(|folder| add(&mut corpus, folder)).collect();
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

/// A file that cannot be used costs only its own lines, and is given back as an error.
pub fn add(corpus: &mut Corpus, folder: &Path) -> Vec<Error> {
    let add_one = |file: Result<(String, PathBuf)>| {
        let (name, path) = file?;
        let is_small = path.metadata()?.len() <= MAX_ADDED_BYTES;
        ensure!(
            is_small,
            "{} is over the limit of 256 KiB, so its lines are not said",
            path.display()
        );
        corpus.join(&folder.to_string_lossy(), &name, text_of(&name, &path)?);
        Ok(())
    };
    match files_in(folder) {
        Ok(files) => files.map(add_one).filter_map(Result::err).collect(),
        Err(error) => vec![error],
    }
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

/// Each file's name below the folder, and its path.
fn files_in(folder: &Path) -> Result<impl Iterator<Item = Result<(String, PathBuf)>>> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "{shown} is not a folder; a corpus is a folder with en/ in it");
    let is_for_the_bird = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !name.starts_with('.') && !name.starts_with("readme")
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
    let entries: Vec<_> =
        walk.into_iter().filter_entry(is_for_the_bird).take(MAX_ENTRIES + 1).collect();
    ensure!(entries.len() <= MAX_ENTRIES, "{shown} has over {MAX_ENTRIES} files; is it a corpus?");
    let files = entries
        .into_iter()
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    Ok(files.map(move |entry| {
        let path = entry?.into_path();
        Ok((path.strip_prefix(folder)?.to_string_lossy().into_owned(), path))
    }))
}

/// A file that feeds no pool is not read, because the linter needs only its name.
fn text_of(name: &str, path: &Path) -> Result<String> {
    if !Corpus::has_a_pool_for(name) {
        return Ok(String::new());
    }
    Ok(files::read_text(path)?.unwrap_or_default())
}
