mod home;
pub mod transcript;

use std::path::{Path, PathBuf};

pub use home::{Home, NINE};

pub const BINARY: &str = env!("CARGO_BIN_EXE_canary");
pub const FRESH_BIRD: &str = " ▗███▖\n▐ O ▌>  ♪\n";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file below a folder, sorted.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}
