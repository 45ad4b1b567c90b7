//! Changes a setting in a config file, which is the person's own.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::user_file::UserFile;
use crate::settings::{Name, edited};

/// With no value, takes the setting out.
pub fn change(path: &Path, name: Name, value: Option<&str>) -> Result<()> {
    loop {
        let file = UserFile::read(path)?;
        let text = str::from_utf8(file.bytes()).ok().context("it is not UTF-8")?;
        DirBuilder::new().recursive(true).mode(0o700).create(file.path.with_file_name(""))?;
        let outcome = file.replace(edited(text, name, value).as_bytes());
        // Otherwise another `canary config` got there first, and this one starts from its result.
        if outcome.is_ok() || file.is_unchanged()? {
            return outcome;
        }
    }
}
