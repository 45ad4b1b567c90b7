//! The simulator: replays a scripted day through the real binary, in a throwaway home, under a
//! fake clock. It knows the rest of the program only as a process. docs/simulator.md has the verbs.

mod builtin;
mod expect;
mod log;
mod parse;
mod process;
mod project;
mod scenario;
mod stage;
mod transcript;

use anyhow::{Context, Result};

pub use self::builtin::{list, load};
use self::log::Log;
pub use self::process::Launcher;
pub use self::scenario::Scenario;
use self::stage::Stage;

/// Gives `print` each line of the scenario, followed by the frames that it drew.
pub fn replay(
    scenario: &Scenario,
    launcher: Launcher,
    mut print: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let mut stage = Stage::new(launcher, &scenario.opening)?;
    for line in &scenario.lines {
        let mut log = Log::headed(line);
        let outcome = line.step.iter().try_for_each(|step| stage.play(step, &mut |it| log.add(it)));
        print(log.finish())?;
        outcome.with_context(|| format!("{}:{}", scenario.name, line.number))?;
    }
    Ok(())
}
