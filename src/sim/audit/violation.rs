//! The error for an invariant that the audit finds broken.

use std::fmt;

use anyhow::Result;

/// A broken invariant. Shrinking keeps its name the same.
#[derive(Debug)]
pub struct Violation {
    pub invariant: &'static str,
    detail: String,
}

/// Fails with a `Violation` of the invariant, unless it holds.
pub fn check(holds: bool, invariant: &'static str, detail: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Violation { invariant, detail: detail() }.into()) }
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "broken invariant, {}: {}", self.invariant, self.detail)
    }
}

impl std::error::Error for Violation {}
