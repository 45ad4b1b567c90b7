//! Tracks which lines `copilot sessions import` has copied from another program, under new times.

use serde::{Deserialize, Serialize};

use crate::agents::Json;
use crate::time::{MINUTE, Seconds};

/// A session of Copilot's own has its first line within this time of its start.
const STARTING_TAKES: Seconds = MINUTE;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    is_copying: bool,
}

impl Session {
    /// Returns whether the line is a copy. The copies end when the session is resumed, or at a
    /// prompt that was prepared for the model.
    pub fn is_copy(&mut self, line: Json) -> bool {
        match line.get("type").name() {
            "session.start" => {
                let times = line.get("data.startTime").time().zip(line.get("timestamp").time());
                self.is_copying =
                    times.is_some_and(|(started, written)| written - started > STARTING_TAKES);
            }
            "session.resume" => self.is_copying = false,
            "user.message" if line.get("data.transformedContent").exists() => {
                self.is_copying = false;
            }
            _ => {}
        }
        self.is_copying
    }
}
