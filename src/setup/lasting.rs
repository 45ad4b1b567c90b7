//! Finds a way to the binary that outlasts the next upgrade, for the files that setup writes.
//!
//! A version manager keeps each version in a folder of its own, and a cache may be emptied any day.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::binary::usual_path;
use super::uninstall::{IN_THE_BINARY, holds};
use super::{Outcome, Setup, drafts};
use crate::os::World;
use crate::os::files::{is_executable, is_same_file};

/// The folders from which npx runs a package, and in which fnm gives each shell its own links.
const FLEETING_FOLDERS: [&str; 2] = ["_npx", "fnm_multishells"];

enum Way {
    /// This path leads to the binary, and will lead to its upgrades.
    Path(PathBuf),
    /// A version manager puts each version on the PATH in turn.
    Name,
    /// Nothing will lead to this binary for long, so setup copies it to the installer's folder.
    Copy { original: PathBuf },
}

/// Gives a path to the binary that will last. It may be that of a copy, which [`Setup::wire`] makes.
///
/// Returns `None` if only a search of the PATH will keep finding the binary. Fails if the running
/// program cannot be found.
pub fn binary_path(world: &World) -> Result<Option<PathBuf>> {
    Ok(match way_to_binary(world)? {
        Way::Path(path) => Some(path),
        Way::Name => None,
        Way::Copy { .. } => Some(usual_path(world)),
    })
}

pub(super) fn will_last(world: &World, binary: &Path) -> bool {
    !is_in_cache(world, binary) && !is_versioned(world, binary)
}

fn way_to_binary(world: &World) -> io::Result<Way> {
    let invoked = world.invoked_path()?;
    if will_last(world, &invoked) {
        return Ok(Way::Path(invoked));
    }
    let on_path =
        world.find_on_path(Path::new("canary")).filter(|path| is_same_file(path, &invoked));
    let mut links = links_to(&invoked, world).into_iter().chain(on_path.clone());
    if let Some(link) = links.find(|link| link.is_absolute() && will_last(world, link)) {
        return Ok(Way::Path(link));
    }
    if on_path.is_some() && !is_in_cache(world, &invoked) {
        return Ok(Way::Name);
    }
    Ok(Way::Copy { original: invoked })
}

/// Lists the links and shims that package managers keep for a binary, the quickest to start first.
fn links_to(binary: &Path, world: &World) -> Vec<PathBuf> {
    let mut links = Vec::new();
    let mut shims = Vec::new();
    for folder in binary.ancestors() {
        if is_version(&name_of(folder)) {
            // mise links `latest` to the newest version.
            let below = binary.strip_prefix(folder).expect("a path starts with its ancestors");
            links.push(folder.with_file_name("latest").join(below));
        } else if folder.ends_with("Cellar") {
            links.push(folder.with_file_name("bin/canary"));
        } else if folder.ends_with("installs") {
            shims.push(folder.with_file_name("shims/canary"));
        }
    }
    links.retain(|link| is_same_file(link, binary));
    links.extend(shims.into_iter().filter(|shim| is_executable(shim)));
    let usual = usual_path(world);
    if is_same_file(&usual, binary) {
        links.push(usual);
    }
    links
}

fn is_in_cache(world: &World, binary: &Path) -> bool {
    let caches = [world.folder("XDG_CACHE_HOME", ".cache"), world.home().join("Library/Caches")];
    caches.iter().any(|cache| binary.starts_with(cache))
        || FLEETING_FOLDERS.iter().any(|name| binary.iter().any(|folder| folder == *name))
}

/// Says whether a folder on the way is a version, as in `canary/0.3.0/bin`, or the binary's own is
/// named for one, as in `canary-0.3.0/bin`.
fn is_versioned(world: &World, binary: &Path) -> bool {
    let path = binary.strip_prefix(world.home()).unwrap_or(binary);
    let folders = path.ancestors().skip(1).map(name_of);
    let names: Vec<String> = folders.filter(|name| name != "bin").collect();
    let is_own_named_for_one =
        names.first().is_some_and(|own| own.split(['-', '@']).any(is_version));
    is_own_named_for_one || names.iter().any(|name| is_version(name))
}

/// Says whether a name begins as `0.3` or `v22.1.0` does.
fn is_version(name: &str) -> bool {
    name.trim_start_matches('v').split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|next: char| next.is_ascii_digit())
    })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Setup<'_> {
    /// Copies the binary to the installer's folder. Returns `None` if it needs no copy.
    pub(super) fn copy_binary_if_needed(&mut self) -> Option<Outcome> {
        let Ok(Way::Copy { original }) = way_to_binary(self.world) else { return None };
        let copy = usual_path(self.world);
        let why = format!("{} will not last", original.display());
        Some(match self.copy_binary(&original, &copy) {
            Ok(()) => Ok(format!("{why}, so it {} copied to {}", self.is(), copy.display())),
            Err(cause) => Err(cause.context(format!("{why}; move it, and run this again"))),
        })
    }

    fn copy_binary(&mut self, original: &Path, copy: &Path) -> Result<()> {
        let is_free = copy.symlink_metadata().is_err() || holds(copy, IN_THE_BINARY);
        ensure!(is_free, "{} is another program", copy.display());
        if self.is_dry_run {
            return Ok(());
        }
        self.note_as_made(copy);
        copy_program(original, copy).with_context(|| format!("cannot write {}", copy.display()))
    }
}

fn copy_program(original: &Path, copy: &Path) -> io::Result<()> {
    let (_lock, mut draft) = drafts::begin(copy)?;
    io::copy(&mut File::open(original)?, &mut draft)?;
    draft.as_file().set_permissions(Permissions::from_mode(0o755))?;
    draft.as_file().sync_all()?;
    draft.persist(copy)?;
    Ok(())
}
