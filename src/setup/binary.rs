//! How another program's file names the canary binary, and whether that name still leads to it.

use std::path::Path;

use anyhow::{Context, Result};

use crate::os::World;
use crate::os::files::{find_executable, is_executable};
use crate::shells::Shell;

/// Where the installer puts the binary, as a shell spells it.
pub const USUAL_FOLDER: &str = "$HOME/.local/bin";

/// Whether a shell would find `program`, given a `search_path` in which `$PATH` stands for the
/// inherited one. A name that only the shell could expand is assumed to be right.
pub fn can_be_found(world: &World, program: &str, search_path: &str) -> bool {
    let path = world.expand_home(program);
    if path.to_string_lossy().contains(['$', '`']) {
        return true;
    }
    if program.contains('/') {
        return is_executable(&path);
    }
    let inherited = world.variable("PATH").unwrap_or_default().to_string_lossy();
    let search_path = search_path.replace("$PATH", &inherited);
    let folders = search_path.split(':').map(|folder| world.expand_home(folder));
    find_executable(&path, folders).is_some()
}

/// A path for the inside of double quotes. It starts from `$HOME` where it can, since the file
/// that holds it may be synced to a machine with another home.
pub fn portable(path: &Path, home: &Path, shell: Shell) -> Result<String> {
    let (start, rest) = path.strip_prefix(home).map_or(("", path), |rest| ("$HOME/", rest));
    let rest = rest.to_str().filter(|text| !text.contains('\n'));
    let rest =
        rest.with_context(|| format!("{} is not one line of UTF-8; move it", path.display()))?;
    let special = if shell == Shell::Fish { "\\\"$" } else { "\\\"$`" };
    let escape = |text: String, sign: char| text.replace(sign, &format!("\\{sign}"));
    Ok(start.to_owned() + &special.chars().fold(rest.to_owned(), escape))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_path_that_a_line_of_text_cannot_hold_is_refused() {
        for path in [&b"/\xff/canary"[..], b"/a\nb/canary"] {
            let path = Path::new(OsStr::from_bytes(path));
            let error = portable(path, Path::new("/home"), Shell::Bash).unwrap_err();
            assert!(error.to_string().ends_with("is not one line of UTF-8; move it"));
        }
    }
}
