//! Whether an agent, started in this folder, would draw the bird.

use super::{Outcome, finding, passed, unless_switched_off};
use crate::agents::{Agent, StatusLine};
use crate::journal::Journal;
use crate::os::World;
use crate::setup::status_line::{CanaryInvocation, ccstatusline, has_drawn_since_change};

const FEED_BOTH: &str = r#"p=$(cat); printf %s "$p" | OTHER; printf %s "$p" | canary statusline"#;

/// Checks `winner`, the status line that outranks all others in this folder.
pub fn check(world: &World, journal: &Journal, agent: &dyn Agent, winner: StatusLine) -> Outcome {
    let own_file = agent.integrations(&agent.folder(world))[0].file().clone();
    let run_setup = format!("run: canary setup {}", agent.name());
    let Some((file, command)) = winner else {
        return finding(format!("{} has no status line", own_file.display()), run_setup);
    };
    let path = file.display();
    match CanaryInvocation::within(&command, world) {
        None if has_drawn_since_change(journal, &file) => {
            passed(format!("the status line in {path} has drawn the bird through another tool"))
        }
        None if ccstatusline::widgets(&command, world).is_some() => finding(
            format!(
                "the status line in {path} is ccstatusline, and no widget runs canary statusline"
            ),
            ccstatusline::REMEDY,
        ),
        None if file == own_file => {
            finding(format!("the status line in {path} does not run canary"), run_setup)
        }
        None => finding(
            format!(
                "{path} outranks {}, and its status line does not run canary",
                own_file.display()
            ),
            "take statusLine out of that file, or have it run `canary statusline`",
        ),
        Some(CanaryInvocation { finds_binary: false, .. }) => finding(
            format!("the status line in {path} runs a canary that is not there"),
            format!("correct its path, or if setup wrote it, {run_setup}"),
        ),
        Some(CanaryInvocation { stdin_taken_by: Some(other), .. }) => finding(
            format!("in {path}, {other} gets the status line's payload, so canary counts no turns"),
            format!(
                "feed both, as in: {FEED_BOTH}; or take canary out of that command and {run_setup}"
            ),
        ),
        Some(_) => unless_switched_off(world, agent, format!("wired in {path}")),
    }
}
