use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::os::{World, output};
use crate::settings::phrases;
use crate::text::escaped;
use crate::voice::{self, Corpus};

pub fn run(world: &World, folder: Option<PathBuf>) -> Result<ExitCode> {
    let folder = match folder {
        None => phrases::replacement(&super::checked_settings(world)?.speech),
        given => given,
    };
    let corpus = folder.as_deref().map_or_else(|| Ok(Corpus::shipped()), phrases::read)?;
    let root = folder.as_deref().unwrap_or(Path::new("phrases"));
    let has_english = corpus.files().any(|(key, _)| key.starts_with("en/"));
    ensure!(has_english, "{} has nothing in en/; name the folder that holds that", root.display());
    let findings = voice::lint(&corpus);
    if findings.is_empty() {
        let lines: usize = corpus.files().map(|(_, file)| file.phrases().count()).sum();
        output::print(format!("{lines} lines, and nothing wrong with them\n"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let rows = findings.iter().map(|it| {
        escaped(&format!("{}:{}: {}", root.join(&it.path).display(), it.line, it.message)) + "\n"
    });
    output::print(rows.collect::<String>())?;
    Ok(ExitCode::FAILURE)
}
