//! The shell words that start `canary statusline`.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};

use super::script::unquote;
use crate::files::{find_executable, is_executable};
use crate::settings::expand_home;
use crate::world::World;

const USUAL_FOLDER: &str = "$HOME/.local/bin";

#[derive(Clone, Debug, PartialEq)]
pub struct Launcher {
    pub(super) search_path: Option<String>,
    pub(super) program: String,
}

impl Launcher {
    /// Marks a binary that has another name, so that it is still known for canary.
    pub(super) const RENAMED: &str = "canary=1";

    /// Looks in the binary's folder, then where the installer puts it, then on the PATH: the
    /// settings may be synced to a machine with another home, or another kind of install.
    pub fn of(binary: &Path, home: &Path) -> Result<Self> {
        let in_double_quotes = |path: &Path| {
            let (start, rest) = path.strip_prefix(home).map_or(("", path), |rest| ("$HOME/", rest));
            let rest = rest
                .to_str()
                .with_context(|| format!("{} is not UTF-8; move it", path.display()))?;
            let escaped = ['\\', '"', '$', '`']
                .iter()
                .fold(rest.to_owned(), |text, it| text.replace(*it, &format!("\\{it}")));
            anyhow::Ok(format!("{start}{escaped}"))
        };
        let folder = in_double_quotes(binary.parent().unwrap_or(binary))?;
        if !binary.ends_with("canary") || binary.to_string_lossy().contains(':') {
            return Ok(Self {
                search_path: None,
                program: format!("\"{}\"", in_double_quotes(binary)?),
            });
        }
        let folders =
            if folder == USUAL_FOLDER { folder } else { format!("{folder}:{USUAL_FOLDER}") };
        Ok(Self { search_path: Some(format!("\"{folders}:$PATH\"")), program: "canary".into() })
    }

    /// Whether the shell would find it. Nothing is run to see: a project's settings may be anybody's.
    pub fn is_found(&self, world: &World) -> bool {
        let expand = |path: &str| expand_home(path.as_ref(), &world.home());
        let program = unquote(&self.program);
        if program.contains('/') {
            return is_executable(&expand(&program));
        }
        let inherited = world.variable("PATH").unwrap_or_default().to_string_lossy();
        let search_path = self.search_path.as_deref().map_or("$PATH".into(), unquote);
        let search_path = search_path.replace("$PATH", &inherited);
        find_executable(program.as_ref(), search_path.split(':').map(expand)).is_some()
    }
}

impl fmt::Display for Launcher {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(search_path) = &self.search_path {
            write!(out, "PATH={search_path} ")?;
        }
        if !Path::new(&unquote(&self.program)).ends_with("canary") {
            write!(out, "{} ", Self::RENAMED)?;
        }
        write!(out, "{} statusline", self.program)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_path_that_json_cannot_hold_is_refused() {
        let binary = Path::new(OsStr::from_bytes(b"/\xff/canary"));
        assert!(
            Launcher::of(binary, Path::new("/home"))
                .unwrap_err()
                .to_string()
                .contains("is not UTF-8")
        );
    }
}
