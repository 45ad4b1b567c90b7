//! Works out which files an import reads, and as which source's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::history::{self, Source};
use super::history_files::MOVED_HISTORIES;
use crate::os::{World, files, output};
use crate::shells::Shell;
use crate::state::StateFolder;
use crate::text::suggestion;

/// What to read of one source.
pub struct Plan {
    pub source: &'static dyn Source,
    /// The person named the source, or a file of it.
    pub is_asked_for: bool,
    pub files: Vec<File>,
}

pub struct File {
    pub path: PathBuf,
    /// The person named this file, or a folder that it is in.
    pub is_named: bool,
}

/// A file, after the name of its source.
type Recognised = (&'static str, PathBuf);

/// Finds the files to read. A source with no file is left out, unless it was named.
///
/// Fails if something wanted is neither a source, nor a file or a folder with a history.
pub fn plans(world: &World, state: StateFolder, wanted: &[PathBuf]) -> Result<Vec<Plan>> {
    let mut named_sources = Vec::new();
    let mut named_files = Vec::new();
    for word in wanted {
        match history::named(&word.to_string_lossy()) {
            Some(source) => named_sources.push(source.name()),
            None => named_files.extend(histories_at(word)?),
        }
    }
    let moved = moved_histories(world, state);

    let mut plans = Vec::new();
    for source in history::sources() {
        let is_named = named_sources.contains(&source.name());
        let mut files: Vec<_> =
            paths_of(source, &named_files).map(|path| File { path, is_named: true }).collect();
        let is_asked_for = is_named || !files.is_empty();
        if is_named || wanted.is_empty() {
            let found = source.files(world).into_iter().chain(paths_of(source, &moved));
            files.extend(found.map(|path| File { path, is_named: false }));
        }
        let mut seen = BTreeSet::new();
        files.retain(|File { path, .. }| {
            is_worth_reading(path) && seen.insert(path.canonicalize().unwrap_or(path.clone()))
        });
        if is_named || !files.is_empty() {
            plans.push(Plan { source, is_asked_for, files });
        }
    }
    Ok(plans)
}

fn paths_of(source: &dyn Source, files: &[Recognised]) -> impl Iterator<Item = PathBuf> {
    files.iter().filter(|(name, _)| *name == source.name()).map(|(_, path)| path.clone())
}

fn is_worth_reading(path: &Path) -> bool {
    let keeps_no_history = path == "/dev/null";
    // Without Full Disk Access, macOS will not even say whether a file is there.
    !keeps_no_history && path.try_exists().unwrap_or(true)
}

/// Lists the histories at a path that the person named.
///
/// Fails if there is none. If there is no such path, it suggests a source with a similar name.
fn histories_at(path: &Path) -> Result<Vec<Recognised>> {
    let shown = path.display();
    if !path.exists() {
        let names = history::sources().into_iter().map(|source| source.name());
        bail!("{shown} is no source or file{}", suggestion(&path.to_string_lossy(), names));
    }
    if path.is_dir() {
        let histories = histories_below(path)?;
        ensure!(!histories.is_empty(), "{shown} holds no history with times that canary knows");
        return Ok(histories);
    }
    let source = history::source_of(path)?
        .with_context(|| format!("{shown} is no history with times that canary knows"))?;
    Ok(vec![(source.name(), path.into())])
}

/// Lists the histories in a folder, at any depth. A file that cannot be read costs only itself.
fn histories_below(folder: &Path) -> Result<Vec<Recognised>> {
    let mut histories = Vec::new();
    let entries = files::walk(WalkDir::new(folder).sort_by_file_name())?;
    for path in entries.into_iter().map(|entry| entry.into_path()).filter(|path| path.is_file()) {
        match history::source_of(&path) {
            Ok(Some(source)) => histories.push((source.name(), path)),
            Ok(None) => {}
            Err(problem) => output::warn(&format!("{problem:#}")),
        }
    }
    Ok(histories)
}

/// Lists the files that `HISTFILE` names here, or did at some prompt.
fn moved_histories(world: &World, state: StateFolder) -> Vec<Recognised> {
    let mut paths = MOVED_HISTORIES.of(state).read().unwrap_or_default();
    paths.extend(world.non_empty("HISTFILE").map(PathBuf::from));
    paths.into_iter().map(|path| (shell_of(&path), path)).collect()
}

/// Tells whose history a file is. If it has no times, only its name can tell.
fn shell_of(path: &Path) -> &'static str {
    match history::source_of(path) {
        Ok(Some(source)) => source.name(),
        Ok(None) | Err(_) => Shell::guess_from_histfile(path).name(),
    }
}
