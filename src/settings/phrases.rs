//! Loads the corpus in use: the shipped one, or a folder that replaces it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::os::files;
use crate::settings::Speech;
use crate::voice::Corpus;

/// One level deeper than any pool, so that the linter can point at a misplaced file.
const MAX_DEPTH: usize = 4;
/// A setting that points at the wrong folder must not have a hook read all of it.
const MAX_ENTRIES: usize = 2000;

/// The folder that replaces the shipped corpus, if one does.
pub fn replacement(speech: &Speech) -> Option<PathBuf> {
    speech.phrase_dir.clone().or_else(|| Some(speech.own_phrases.clone()).filter(|it| it.is_dir()))
}

pub fn in_use(speech: &Speech) -> Result<Corpus> {
    replacement(speech).map_or_else(|| Ok(Corpus::shipped()), |folder| read(&folder))
}

pub fn read(folder: &Path) -> Result<Corpus> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "{shown} is not a folder; a corpus is a folder with en/ in it");
    let is_for_the_bird = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !name.starts_with('.') && !name.starts_with("readme")
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
    let mut corpus = Corpus::default();
    for (index, entry) in walk.into_iter().filter_entry(is_for_the_bird).enumerate() {
        ensure!(index < MAX_ENTRIES, "{shown} has over {MAX_ENTRIES} files; is it a corpus?");
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let is_text = entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
            let text = if is_text { files::read_text(entry.path())? } else { None };
            corpus.insert(
                &entry.path().strip_prefix(folder)?.to_string_lossy(),
                text.unwrap_or_default(),
            );
        }
    }
    Ok(corpus)
}
