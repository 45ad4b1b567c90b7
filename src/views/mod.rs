//! The ways of looking at the bird other than its frame.

pub mod aviary;
pub mod days;
pub mod film;
pub mod mcp;
pub mod rest;
mod screen;
pub mod why;
