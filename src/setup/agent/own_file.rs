//! Writes and removes a file that holds nothing but canary's plugin or extension.

use anyhow::{Result, ensure};

use super::{Edit, with_program};

const MARK: &str = "Written by canary setup";

pub struct OwnFile<'a>(pub &'a str);

fn is_ours(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).contains(MARK)
}

impl Edit for OwnFile<'_> {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>> {
        ensure!(file.is_empty() || is_ours(file), "setup did not write it");
        Ok(with_program(self.0, program).into())
    }

    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        Ok(if is_ours(file) { Vec::new() } else { file.into() })
    }

    fn by_hand(&self, _: &[u8], _: &str) -> String {
        "move it away or see to its folder, and run this again".into()
    }
}
