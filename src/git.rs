//! What the bird knows of the repository that it is in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::process::output_briefly;
use crate::voice::{Live, Trigger};

const UNCOMMITTED_LINES: u64 = 300;
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Repository {
    root: PathBuf,
}

impl Repository {
    /// Finds it without running git.
    pub fn around(folder: &Path) -> Option<Self> {
        let folder = std::path::absolute(folder).ok()?;
        folder
            .ancestors()
            .find(|it| it.join(".git").exists())
            .map(|root| Self { root: root.into() })
    }

    pub fn name(&self) -> Option<String> {
        Some(self.root.file_name()?.to_string_lossy().into_owned())
    }

    pub fn uncommitted(&self) -> Option<Live> {
        let n = self.changed_lines().filter(|&lines| lines >= UNCOMMITTED_LINES)?;
        Some(Live { trigger: Trigger::Uncommitted, n, file: None })
    }

    fn changed_lines(&self) -> Option<u64> {
        // Plain `git diff` may lock the index to refresh it, whatever it is told. This never does.
        let mut git = Command::new("git");
        git.args([
            "--no-optional-locks",
            "-c",
            "core.fsmonitor=false",
            "diff-index",
            "--shortstat",
        ])
        .args(["--no-ext-diff", "--no-textconv", "--ignore-submodules", "-M", "HEAD", "--"])
        .current_dir(&self.root)
        .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root))
        .envs([("GIT_NO_LAZY_FETCH", "1"), ("LC_ALL", "C")]);

        // " 2 files changed, 310 insertions(+), 4 deletions(-)"
        let summary = output_briefly(&mut git, PATIENCE)?;
        let counts = summary.strip_suffix('\n')?.split(',').skip(1);
        counts.map(|count| count.split_whitespace().next()?.parse::<u64>().ok()).sum()
    }
}
