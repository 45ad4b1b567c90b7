//! The simulator: replays a scripted day through the real binary, in a throwaway home, under a
//! fake clock. It knows the rest of the program only as a process. docs/simulator.md has the verbs.

mod agents;
mod append;
mod audit;
mod builtin;
mod correction;
mod expect;
mod faults;
mod log;
mod parse;
mod player;
mod project;
mod scenario;
mod screenplay;
mod soak;
mod spawner;
mod stage;
mod transcript;

use anyhow::{Context, Result};

pub use self::builtin::{list, load};
use self::log::Shot;
pub use self::log::log;
use self::player::Player;
use self::scenario::Line;
pub use self::scenario::Scenario;
pub use self::screenplay::Screenplay;
pub use self::soak::{News, soak};
pub use self::spawner::Spawner;

/// Shows the audience each line of the scenario, with the frames that it drew.
pub fn replay(
    scenario: &Scenario,
    spawner: Spawner,
    mut audience: impl FnMut(&Line, &[Shot]) -> Result<()>,
) -> Result<()> {
    let mut player = Player::new(spawner, &scenario.opening)?;
    for line in &scenario.lines {
        let (shots, outcome) = player.play_line(line);
        audience(line, &shots)?;
        outcome.with_context(|| format!("{}:{}", scenario.name, line.number))?;
    }
    Ok(())
}
