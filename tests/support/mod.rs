mod home;
pub mod transcript;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub use home::{Home, NINE};

pub const BINARY: &str = env!("CARGO_BIN_EXE_canary");
pub const FRESH_BIRD: &str = " ▗███▖\n▐ O ▌>  ♪\n";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file below a folder, sorted.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|it| !it.file_type().is_dir()).map(|it| it.into_path()).collect()
}
