//! The break screen.

mod flock;
mod lettering;
mod scene;
mod show;
mod vector;

pub use self::show::{Plan, Show, Words};
