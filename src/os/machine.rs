//! Tells apart the machines that share a state folder.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use crate::hash::hash;
use crate::os::files;

/// Gives this machine's key. A Mac takes its host name from each network that it joins, so that
/// name serves only where there is nothing better, as in a container.
pub fn key() -> u64 {
    static KEY: LazyLock<u64> =
        LazyLock::new(|| lasting_key(Path::new("/")).unwrap_or_else(host_name_key));
    *KEY
}

/// Gives a key that also tells a machine from its clone, which differs only in its name.
pub fn key_among_clones() -> u64 {
    if cfg!(target_os = "macos") { key() } else { host_name_key() }
}

pub fn host_name_key() -> u64 {
    hash(&[rustix::system::uname().nodename().to_bytes()])
}

fn lasting_key(root: &Path) -> Option<u64> {
    let id = files::read(&root.join("etc/machine-id")).ok().flatten().unwrap_or_default();
    if !id.trim_ascii().is_empty() {
        return Some(hash(&[&id]));
    }
    // macOS has its id in no file, but makes this one when the Mac is first set up.
    let mark = root.join("var/db/.AppleSetupDone").metadata().ok()?;
    Some(hash(&[&mark.ino().to_le_bytes(), &mark.mtime().to_le_bytes()]))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_key_is_from_the_machines_id_or_else_from_a_macs_mark() {
        let root = tempfile::tempdir().unwrap();
        let key_after_writing = |(file, text): (&str, &str)| {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            lasting_key(root.path())
        };
        let id = "etc/machine-id";
        let [empty, mac, one, other] =
            [(id, "\n"), ("var/db/.AppleSetupDone", ""), (id, "1\n"), (id, "2\n")]
                .map(key_after_writing);
        assert!(empty.is_none() && mac.is_some() && mac != one && one != other);
    }
}
