//! The one hash. Its values are stored, so it may never change.

use std::hash::Hasher;

pub fn hash(parts: &[&[u8]]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part);
        // Never part of UTF-8, so ["ab", "c"] and ["a", "bc"] differ.
        hasher.write_u8(0xff);
    }
    hasher.finish()
}

/// Folds a hash to 32 bits, for where many are kept and a rare collision costs little.
pub fn shortened(hash: u64) -> u32 {
    (hash ^ (hash >> 32)) as u32
}
