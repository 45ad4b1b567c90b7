//! What the bird knows of the repository that it is in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::os::process::output_briefly;
use crate::os::{Deadline, World, files};
use crate::text::first_word;
use crate::time::UnixTime;
use crate::voice::{LiveTrigger, Trigger};

const UNCOMMITTED_LINES: u64 = 300;
const TIMEOUT: Duration = Duration::from_millis(300);

pub struct Repository {
    root: PathBuf,
}

impl Repository {
    /// Finds the repository that holds this folder, without running git.
    pub fn around(folder: &Path) -> Option<Self> {
        let folder = std::path::absolute(folder).ok()?;
        folder
            .ancestors()
            .find(|parent| parent.join(".git").exists())
            .map(|root| Self { root: root.into() })
    }

    pub fn name(&self) -> Option<String> {
        Some(self.root.file_name()?.to_string_lossy().into_owned())
    }

    /// Reads the branch's name, or the start of the commit's id if HEAD is detached. No git is run.
    pub fn branch(&self) -> Option<String> {
        let dot_git = self.root.join(".git");
        // In a worktree or a submodule, that is a file which names the real folder.
        let pointer = files::read_text(&dot_git).ok().flatten().unwrap_or_default();
        let folder =
            pointer.trim().strip_prefix("gitdir: ").map_or(dot_git, |real| self.root.join(real));
        let head = files::read_text(&folder.join("HEAD")).ok()??;
        match head.trim().strip_prefix("ref: refs/heads/") {
            // The reftable format keeps it elsewhere.
            Some(".invalid") => None,
            Some(name) => Some(name.into()),
            None => head.get(..7).map(String::from),
        }
    }

    pub fn uncommitted(&self, world: &World) -> Option<LiveTrigger> {
        let lines = self
            .changed_lines(Deadline::after(world.timeout(TIMEOUT)))
            .filter(|&lines| lines >= UNCOMMITTED_LINES)?;
        Some(LiveTrigger::counting(Trigger::Uncommitted, lines))
    }

    pub fn holds(&self, folder: &Path) -> bool {
        folder.starts_with(&self.root)
    }

    /// Says whether something was committed at or after `since`, and nothing is left over.
    ///
    /// Returns `None` if git fails or takes too long.
    pub fn is_all_committed(&self, since: UnixTime, world: &World) -> Option<bool> {
        let deadline = Deadline::after(world.timeout(TIMEOUT));
        let overrides = self.safety_overrides(deadline)?;
        // "1773046800 <id>"
        let head = self.git(&overrides, "rev-list --timestamp -1 HEAD", deadline)?;
        let committed_at: UnixTime = first_word(&head).0.parse().ok()?;
        if committed_at < since {
            return Some(false);
        }
        let untracked = "ls-files --others --exclude-standard --directory --no-empty-directory";
        if !self.git(&overrides, untracked, deadline)?.is_empty() {
            return Some(false);
        }
        Some(self.changes(&overrides, deadline)?.is_empty())
    }

    /// Lists overrides that empty every setting which names a program. A repository may have come
    /// in an archive from anybody, so git must not run those.
    fn safety_overrides(&self, deadline: Deadline) -> Option<Vec<String>> {
        let settings = self.git(&[], "config --list --name-only -z", deadline)?;
        let filters = settings.split('\0').filter(|name| name.starts_with("filter."));
        filters.chain(["core.fsmonitor"]).map(empty_override).collect()
    }

    fn changed_lines(&self, deadline: Deadline) -> Option<u64> {
        let summary = self.changes(&self.safety_overrides(deadline)?, deadline)?;
        let counts = summary.split(',').skip(1);
        counts.map(|count| count.split_whitespace().next()?.parse::<u64>().ok()).sum()
    }

    /// Gives git's summary, such as " 2 files changed, 310 insertions(+)". It is empty if nothing
    /// changed.
    fn changes(&self, overrides: &[String], deadline: Deadline) -> Option<String> {
        // Plain `git diff` may lock the index to refresh it, whatever it is told. This never does.
        // Without its filter a file would look changed all through, so those are left out.
        let diff = "diff-index --shortstat --no-ext-diff --no-textconv --ignore-submodules -M HEAD \
                    -- :(attr:!filter) :(attr:-filter)";
        self.git(overrides, diff, deadline)
    }

    fn git(&self, overrides: &[String], words: &str, deadline: Deadline) -> Option<String> {
        let mut git = Command::new("git");
        git.arg("--no-optional-locks")
            .args(overrides.iter().flat_map(|setting| ["-c", setting]))
            .args(words.split(' '))
            .current_dir(&self.root)
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root))
            .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
        // These would point git at another repository, or change how it reads the arguments.
        for variable in
            ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG", "GIT_LITERAL_PATHSPECS"]
        {
            git.env_remove(variable);
        }
        output_briefly(&mut git, deadline.remaining())
    }
}

/// Makes the `-c` argument that empties a setting. Returns `None` for a name that `-c` would misread.
fn empty_override(setting: &str) -> Option<String> {
    let would_be_misread = setting.contains(['=', char::REPLACEMENT_CHARACTER]);
    if would_be_misread { None } else { Some(format!("{setting}=")) }
}
