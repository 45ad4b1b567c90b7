use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Adds to a file, making it and its folders if need be.
pub fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::options().create(true).append(true).open(path)?.write_all(bytes)
}
