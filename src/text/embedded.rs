//! Text files that are compiled into the binary.

use include_dir::{Dir, DirEntry, File};

/// Lists the path and text of every file below a folder that is compiled in.
pub fn embedded_below(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let mut files = Vec::new();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(folder) => files.extend(embedded_below(folder)),
            DirEntry::File(file) => files.extend(path_and_text(file)),
        }
    }
    files
}

/// Reads a file, or returns `None` if its path or its content is not UTF-8.
fn path_and_text(file: &'static File) -> Option<(&'static str, &'static str)> {
    file.path().to_str().zip(file.contents_utf8())
}
