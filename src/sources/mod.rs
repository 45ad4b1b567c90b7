//! Everything that makes events, or learns about the person from outside.

pub mod agents;
pub mod bootstrap;
pub mod git;
pub mod microphone;
pub mod presence;
pub mod shell;
