//! Everything that makes events, or learns about the person from outside.

pub mod agents;
pub mod git;
pub mod history;
pub mod microphone;
pub mod presence;
pub mod shell;
