//! `canary lint`: checks a corpus of the bird's lines.

use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::os::{World, output};
use crate::settings::phrases;
use crate::text::escaped;
use crate::voice::{self, Corpus};

pub fn run(world: &World, folder: Option<PathBuf>) -> Result<ExitCode> {
    let ((corpus, left_out), root) = match folder {
        Some(folder) if absolute(&folder)?.ends_with(phrases::ADDITIONS) => {
            let mut corpus = Corpus::shipped();
            let left_out = phrases::add(&mut corpus, &absolute(folder)?);
            ((corpus, left_out), None)
        }
        Some(folder) => ((phrases::read(&folder)?, Vec::new()), Some(folder)),
        None => {
            let speech = super::checked_settings(world)?.speech;
            (phrases::in_use(&speech)?, phrases::replacement(&speech))
        }
    };
    let root = root.as_deref().unwrap_or(Path::new("phrases"));
    let has_english = corpus.files().any(|(key, _)| key.starts_with("en/"));
    ensure!(has_english, "{} has nothing in en/; name the folder that holds that", root.display());
    let findings = voice::lint(&corpus);
    left_out.iter().for_each(|error| output::warn(&format!("{error:#}")));
    if findings.is_empty() && left_out.is_empty() {
        let lines: usize = corpus.files().map(|(_, file)| file.phrases().count()).sum();
        output::print(format!("{lines} lines, and nothing wrong with them\n"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut rows = String::new();
    for finding in &findings {
        let path = root.join(&finding.path);
        rows += &escaped(&format!("{}:{}: {}", path.display(), finding.line, finding.message));
        rows.push('\n');
    }
    output::print(rows)?;
    Ok(ExitCode::FAILURE)
}
