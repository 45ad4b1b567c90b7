//! This machine's own state: JSON behind a checksum. A damaged file reads as a missing one, and is rebuilt.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::hash::hash;
use crate::os::files;

/// Reads a file. Returns `None` if it is missing or damaged, and fails if it cannot be read.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    Ok(files::read(path)?.and_then(|bytes| parse(&bytes, '\n')))
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8], separator: char) -> Option<T> {
    let (checksum, json) = str::from_utf8(bytes).ok()?.split_once(separator)?;
    if u64::from_str_radix(checksum, 16).ok()? != hash(&[json.as_bytes()]) {
        return None;
    }
    serde_json::from_str(json).ok()
}

/// Reads a file whose loss does no harm. Returns `None` after any failure.
pub fn value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    read(path).ok()?
}

pub fn text(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)? + "\n";
    Ok(format!("{:016x}\n{json}", hash(&[json.as_bytes()])))
}
