//! The simulator: replays a scripted day through the real binary, in a throwaway home, under a
//! fake clock. It knows the rest of the program only as a process. docs/simulator.md has the verbs.

mod audit;
mod builtin;
mod expect;
mod faults;
mod log;
mod parse;
mod process;
mod project;
mod scenario;
mod screenplay;
mod soak;
mod stage;
mod transcript;

use anyhow::{Context, Result};

pub use self::builtin::{list, load};
use self::log::Shot;
pub use self::log::log;
pub use self::process::Launcher;
use self::scenario::Line;
pub use self::scenario::Scenario;
pub use self::screenplay::Screenplay;
pub use self::soak::soak;
use self::stage::Stage;

/// Shows the audience each line of the scenario, with the frames that it drew.
pub fn replay(
    scenario: &Scenario,
    launcher: Launcher,
    mut audience: impl FnMut(&Line, &[Shot]) -> Result<()>,
) -> Result<()> {
    let mut stage = Stage::new(launcher, &scenario.opening)?;
    for line in &scenario.lines {
        let mut shots = Vec::new();
        let outcome =
            line.step.iter().try_for_each(|step| stage.play(step, &mut |it| shots.push(it)));
        audience(line, &shots)?;
        outcome.with_context(|| format!("{}:{}", scenario.name, line.number))?;
    }
    Ok(())
}
