//! Text files that are compiled into the binary.

use include_dir::{Dir, DirEntry};

/// The path and text of every file below a folder that is compiled in.
pub fn embedded_below(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(folder) => embedded_below(folder),
        DirEntry::File(file) => {
            file.path().to_str().zip(file.contents_utf8()).into_iter().collect()
        }
    };
    folder.entries().iter().flat_map(files).collect()
}
