//! The explanation in under 300 tokens, for pasting to a person or a model.

use super::Explanation;
use super::page::describe;

const CHANGES_SHOWN: usize = 2;

impl Explanation {
    pub fn markdown(&self) -> String {
        let mut text = format!("**{}**\n\n", self.headline());
        for part in self.parts.iter().filter(|part| part.points != 0) {
            text += &format!("- {} {:+}: {}\n", part.label, part.points, part.facts);
        }
        let score = format!("- score {}: {}", self.status.score, self.rest());
        text = text + score.trim_end_matches([':', ' ']) + "\n";

        let mut sentences = self.outlook();
        let latest = &self.changes[self.changes.len().saturating_sub(CHANGES_SHOWN)..];
        let changes: Vec<_> = latest.iter().map(|change| describe(change, self.date)).collect();
        if !changes.is_empty() {
            sentences.push(format!("Latest changes: {}.", changes.join("; ")));
        }
        let scores: Vec<_> =
            self.days.iter().filter_map(|day| Some(day.highest?.to_string())).collect();
        if !scores.is_empty() {
            sentences.push(format!("Earlier days, at their highest: {}.", scores.join(" ")));
        }
        if self.damage.is_some() {
            sentences.push("Some state could not be read.".into());
        }
        sentences.push("This measures work, not how anyone feels.".into());
        format!("{text}\n{}\n", sentences.join(" "))
    }
}
