//! A replay as a film of what the person would see: a shell, and below it an agent.

use std::time::Duration;

use crate::sim::agents::SessionVerb;
use crate::sim::sandbox::CapturedFrame;
use crate::sim::scenario::{Line, Step, Verb};
use crate::text::escaped;
use crate::time::Stamp;
use crate::views::film::Still;

const GLIMPSE: Duration = Duration::from_millis(160);
const LOOK: Duration = Duration::from_millis(700);
const READ: Duration = Duration::from_millis(2200);
const PROMPT: &str = "~/project $";
const WIDTH: usize = 64;

#[derive(Default)]
pub struct Recording {
    pub stills: Vec<Still>,
    caption: String,
    shell: Vec<String>,
    asked: String,
    status_line: Vec<String>,
    last_body: Option<String>,
    last_at: Option<Stamp>,
}

impl Recording {
    pub fn add(&mut self, line: &Line, frames: &[CapturedFrame]) {
        if let Some(comment) = line.text.strip_prefix('#') {
            self.caption = escaped(comment.trim());
        }
        let Some(verb) = line.step.as_ref().and_then(Step::verb) else { return };
        for captured in frames {
            self.show(verb, &captured.frame);
            self.add_still(verb, captured);
        }
    }

    fn add_still(&mut self, verb: &Verb, captured: &CapturedFrame) {
        let body = captured.frame.lines().find(|row| row.contains(['▐', '('])).map(String::from);
        let mut lasts = if body == self.last_body {
            GLIMPSE
        } else if captured.frame.contains('⌐') {
            READ
        } else {
            LOOK
        };
        // A status line refreshes in the same moment as the prompt is drawn, so one still shows both.
        if matches!(verb, Verb::Agent { .. }) && self.last_at == Some(captured.at) {
            let replaced = self.stills.pop();
            lasts = lasts.max(replaced.map_or(GLIMPSE, |still| still.lasts));
        }
        self.stills.push(Still { rows: self.rows(captured.at), lasts });
        self.last_body = body;
        self.last_at = Some(captured.at);
    }

    /// Lays out the screen: the clock and the caption, the shell, and the agent if there is one.
    fn rows(&self, at: Stamp) -> Vec<String> {
        let clock = at.to_datetime().format("%a %H:%M");
        let mut rows = vec![format!("{clock}   {}", self.caption), String::new()];
        rows.extend(self.shell.iter().cloned());
        if !self.status_line.is_empty() {
            let rule = "─".repeat(WIDTH);
            rows.extend([String::new(), rule.clone(), format!("> {}", self.asked), rule]);
            rows.extend(self.status_line.iter().cloned());
        }
        rows
    }

    fn show(&mut self, verb: &Verb, frame: &str) {
        let typed = match verb {
            Verb::Shell { text, .. } | Verb::Finish { text, .. } => escaped(text),
            Verb::Canary(words) => escaped(&format!("canary {}", words.join(" "))),
            Verb::Enter => String::new(),
            _ => {
                if let Verb::Agent { verb: SessionVerb::Ask(text), .. } = verb {
                    self.asked = escaped(text);
                }
                // An agent trims each row, and indents it.
                self.status_line = frame.lines().map(|row| format!("  {}", row.trim())).collect();
                return;
            }
        };
        self.shell =
            format!("{PROMPT} {typed}\n{frame}{PROMPT} █").lines().map(String::from).collect();
    }
}
