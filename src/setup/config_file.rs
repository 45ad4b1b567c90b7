//! Changes one setting in the person's config file, for `canary config`.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::Result;

use super::user_file::{UserFile, as_utf8};
use crate::settings::{Name, edited};

/// Sets a setting in a config file or, with no value, takes it out.
pub fn change(path: &Path, name: Name, value: Option<&str>) -> Result<()> {
    loop {
        let file = UserFile::read(path)?;
        let text = as_utf8(file.bytes())?;
        DirBuilder::new().recursive(true).mode(0o700).create(file.path.with_file_name(""))?;
        let outcome = file.replace(edited(text, name, value).as_bytes());
        // If the file has changed, another `canary config` saved first, so start again from that.
        if outcome.is_ok() || file.is_unchanged()? {
            return outcome;
        }
    }
}
