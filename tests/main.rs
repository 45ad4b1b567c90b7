//! Tests through the real binary.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]
#![allow(clippy::disallowed_methods, reason = "the harness lives in the real world")]

mod cli;
mod days;
mod shells;
mod support;
