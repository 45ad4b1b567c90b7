//! The `doctor-ignore` file: one check's name a line.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::Check;
use crate::os::files;
use crate::text::{meaningful_lines, suggestion, unquoted};

/// Reads each line's check, or what is wrong with the line or the file.
pub fn ignored_in(path: &Path) -> Vec<Result<Check>> {
    match files::read_text(path) {
        Ok(text) => meaningful_lines(&text.unwrap_or_default())
            .map(|(number, line)| parse_line(path, number, line))
            .collect(),
        Err(error) => vec![Err(error)],
    }
}

fn parse_line(path: &Path, number: usize, line: &str) -> Result<Check> {
    let without_comment = line.split('#').next().unwrap_or_default();
    let name = unquoted(without_comment.trim()).to_lowercase();
    Check::from_str(&name, false).map_err(|_| {
        let names: Vec<_> = Check::value_variants().iter().map(|check| check.name()).collect();
        let hint = suggestion(&name, names.iter().map(String::as_str));
        anyhow!("{}:{number}: {name} is not a check{hint}", path.display())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_name_is_found_in_any_case_and_among_any_junk(
            junk in "([ -~é]{0,9}\\r?\\n){0,4}", line in r#"(?i-u) ?(fake-clock|"fake-clock")( ?#[ -~]{0,9})?"#
        ) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, junk + &line).unwrap();
            prop_assert!(ignored_in(file.path()).pop().unwrap().unwrap() == Check::FakeClock);
        }
    }
}
