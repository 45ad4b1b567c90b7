//! Appending to a file in the sandbox.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Adds to a file, making it and its folders if need be.
pub fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    File::options().create(true).append(true).open(path)?.write_all(bytes)
}
