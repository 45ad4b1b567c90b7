//! How another program's file names the canary binary, and whether that name still leads to it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::os::World;
use crate::os::files::{find_executable, is_executable};
use crate::shells::Shell;

/// Where the installer puts the binary, as a shell spells it.
pub const USUAL_FOLDER: &str = "$HOME/.local/bin";

/// Gives the path at which the installer puts the binary.
pub fn usual_path(world: &World) -> PathBuf {
    world.expand_home(USUAL_FOLDER).join("canary")
}

/// Tells whether a shell would find `program`, given a `search_path` in which `$PATH` stands for the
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

/// Spells a path for the inside of double quotes. It starts from `$HOME` where it can, since the
/// file that holds it may be synced to a machine with another home.
///
/// Fails if the path is not one line of UTF-8.
pub fn portable(path: &Path, home: &Path, shell: Shell) -> Result<String> {
    let below_home = path.strip_prefix(home).ok();
    let text = match below_home.unwrap_or(path).to_str() {
        Some(text) if !text.contains('\n') => text,
        _ => bail!("{} is not one line of UTF-8; move it", path.display()),
    };
    let escaped = escape(text, shell.table().quoting.special_in_double_quotes);
    Ok(if below_home.is_some() { format!("$HOME/{escaped}") } else { escaped })
}

/// Puts a backslash before each of the special characters.
fn escape(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn only_what_is_special_to_the_shell_is_escaped() {
        let (path, home) = (Path::new("/me/$a`/canary"), Path::new("/me"));
        assert_eq!(portable(path, home, Shell::Bash).unwrap(), r"$HOME/\$a\`/canary");
        assert_eq!(portable(path, home, Shell::Fish).unwrap(), r"$HOME/\$a`/canary");
    }

    #[test]
    fn a_path_that_a_line_of_text_cannot_hold_is_refused() {
        for path in [&b"/\xff/canary"[..], b"/a\nb/canary"] {
            let path = Path::new(OsStr::from_bytes(path));
            let error = portable(path, Path::new("/home"), Shell::Bash).unwrap_err();
            assert!(error.to_string().ends_with("is not one line of UTF-8; move it"));
        }
    }
}
