//! Derived state: JSON behind a checksum. A damaged file reads as a missing one, and is rebuilt.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::Writer;
use crate::files;
use crate::hash::hash;

/// A file's checksum, which also tells whether it has been rewritten.
pub type Seal = u64;

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<(T, Seal)>> {
    Ok(files::read(path)?.and_then(|bytes| {
        let (seal, json) = str::from_utf8(&bytes).ok()?.split_once('\n')?;
        let seal =
            Seal::from_str_radix(seal, 16).ok().filter(|&it| it == hash(&[json.as_bytes()]))?;
        Some((serde_json::from_str(json).ok()?, seal))
    }))
}

/// For a file whose loss does no harm, whatever the cause.
pub fn value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    read(path).ok()?.map(|(value, _)| value)
}

pub fn write(writer: &Writer, path: &Path, value: &impl Serialize) -> std::io::Result<()> {
    let json = serde_json::to_string(value)? + "\n";
    writer.replace(path, format!("{:016x}\n{json}", hash(&[json.as_bytes()])).as_bytes())
}
