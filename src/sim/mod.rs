//! The simulator: replays a scripted day through the real binary, in a throwaway home, under a
//! fake clock. It knows the rest of the program only as a process, apart from the watcher's pure step.
//! docs/contributing/simulator.md has the verbs.

mod agents;
mod append;
mod audit;
mod builtin;
mod desk;
mod faults;
mod log;
mod machines;
mod recording;
mod runner;
mod sandbox;
mod scenario;
mod soak;
mod spawner;
mod truth;

use anyhow::{Context, Result};

pub use self::builtin::{list, load};
pub use self::log::log;
pub use self::recording::Recording;
use self::runner::Runner;
use self::sandbox::CapturedFrame;
use self::scenario::Line;
pub use self::scenario::Scenario;
pub use self::soak::{News, soak};
pub use self::spawner::Spawner;

/// Plays a scenario, and gives `show` each line with the frames that it drew.
pub fn replay(
    scenario: &Scenario,
    spawner: Spawner,
    mut show: impl FnMut(&Line, &[CapturedFrame]) -> Result<()>,
) -> Result<()> {
    let mut runner = Runner::new(spawner, &scenario.opening)?;
    for line in &scenario.lines {
        let (frames, outcome) = runner.play_line(line);
        show(line, &frames)?;
        outcome.with_context(|| format!("{}:{}", scenario.name, line.number))?;
    }
    Ok(())
}
