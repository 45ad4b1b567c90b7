//! Tests through the real binary.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]
#![allow(clippy::disallowed_methods, reason = "the harness lives in the real world")]

#[macro_use]
mod shells;

mod agents;
mod cli;
mod days;
mod install;
mod manual;
#[cfg(target_os = "linux")]
mod presence;
mod support;
mod sync;
mod views;
