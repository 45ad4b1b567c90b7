//! A replay as a film: the latest comment, the clock and the step, and the frame.

use std::time::Duration;

use super::log::Shot;
use super::scenario::Line;
use crate::text::escaped;
use crate::views::film::Still;

const GLIMPSE: Duration = Duration::from_millis(40);
const LOOK: Duration = Duration::from_millis(400);
const READ: Duration = Duration::from_millis(2200);

#[derive(Default)]
pub struct Screenplay {
    pub stills: Vec<Still>,
    caption: String,
    last_frame: String,
}

impl Screenplay {
    pub fn add(&mut self, line: &Line, shots: &[Shot]) {
        if let Some(comment) = line.text.strip_prefix('#') {
            self.caption = escaped(comment.trim());
        }
        for shot in shots {
            let clock = shot.at.to_datetime().format("%a %H:%M");
            let heading = [
                self.caption.clone(),
                String::new(),
                format!("{clock}   {}", escaped(&line.text)),
                String::new(),
            ];
            let body =
                |frame: &str| frame.lines().find(|row| row.contains(['>', 'v'])).map(String::from);
            let lasts = match body(&shot.frame) {
                body_row if body_row == body(&self.last_frame) => GLIMPSE,
                _ if shot.frame.contains('⌐') => READ,
                _ => LOOK,
            };
            self.stills.push(Still {
                rows: heading.into_iter().chain(shot.frame.lines().map(String::from)).collect(),
                lasts,
            });
            self.last_frame.clone_from(&shot.frame);
        }
    }
}
