//! Derived state: JSON behind a checksum. A damaged file reads as a missing one, and is rebuilt.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::Writer;
use crate::hash::hash;
use crate::os::files;

/// A file's checksum, which also tells whether it has been rewritten.
pub type Checksum = u64;

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<(T, Checksum)>> {
    Ok(files::read(path)?.and_then(|bytes| parse(&bytes, '\n')))
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8], separator: char) -> Option<(T, Checksum)> {
    let (checksum, json) = str::from_utf8(bytes).ok()?.split_once(separator)?;
    let checksum = Checksum::from_str_radix(checksum, 16).ok()?;
    if checksum != hash(&[json.as_bytes()]) {
        return None;
    }
    Some((serde_json::from_str(json).ok()?, checksum))
}

/// For a file whose loss does no harm, whatever the cause.
pub fn value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    read(path).ok()?.map(|(value, _)| value)
}

pub fn write(writer: &Writer, path: &Path, value: &impl Serialize) -> std::io::Result<()> {
    writer.replace(path, text(value, '\n')?.as_bytes())
}

pub fn text(value: &impl Serialize, separator: char) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)? + "\n";
    Ok(format!("{:016x}{separator}{json}", hash(&[json.as_bytes()])))
}
