//! Draws the bird: plain text, no escapes, and no row wider than its room.

mod bird;
mod body_clock;
mod glyphs;

use self::bird::Bird;
pub use self::body_clock::draw_body_clock;
use self::glyphs::Glyphs;
use crate::fatigue::{Reading, Score};
use crate::text::{cells, is_disruptive};
use crate::time::{HOUR, clock, length};

/// Claude Code keeps this many columns of the terminal for itself.
const HOST_MARGIN: usize = 4;

/// The settings that a frame depends on.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub ascii: bool,
    pub compact: bool,
    pub show_score: bool,
    pub min_score: Score,
    pub columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Prompt,
    /// With no payload there is no session, so the stat row counts commands.
    StatusLine {
        has_payload: bool,
    },
    /// `canary status`, which draws the bird even below the minimum score.
    Report,
}

pub struct Frame<'a> {
    pub reading: &'a Reading,
    pub style: Style,
    pub surface: Surface,
    /// What the bird says. If it does not fit, the bird sings its note instead.
    pub line: Option<&'a str>,
}

/// The ways to draw one part of a frame, from the fullest to the barest.
type Choices = Vec<String>;

impl Style {
    /// Drops the minimum score, which should not hide a frame that was asked for.
    pub fn always_shown(self) -> Self {
        Self { min_score: 0, ..self }
    }
}

/// What a frame asks of a line: how wide it may be, and whether it must be ASCII.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub cells: usize,
    pub ascii: bool,
}

impl Fit {
    pub fn takes(self, line: &str) -> bool {
        (1..=self.cells).contains(&cells(line))
            && (line.is_ascii() || !self.ascii)
            && !line.contains(|c| is_disruptive(c) || c == char::REPLACEMENT_CHARACTER)
    }
}

impl<'a> Frame<'a> {
    pub fn silent(reading: &'a Reading, style: Style, surface: Surface) -> Self {
        Self { reading, style, surface, line: None }
    }

    pub fn draw(&self) -> String {
        let rows = if !self.shows_bird() {
            vec![self.warnings()]
        } else if self.style.compact {
            vec![self.one_row()]
        } else {
            self.rows()
        };
        let fitting: Vec<String> =
            rows.into_iter().filter_map(|choices| self.fullest_that_fits(choices)).collect();
        let mut text = fitting.join("\n");
        if !text.is_empty() && !self.is_status_line() {
            text.push('\n');
        }
        text
    }

    pub fn shows_bird(&self) -> bool {
        self.surface == Surface::Report || self.reading.score >= self.style.min_score
    }

    /// Measures the room that the rest of the frame leaves for a line.
    pub fn fit(&self) -> Fit {
        let mut row = self.saying("");
        if self.style.compact {
            row = joined([
                self.stats().first(),
                Some(&row),
                self.prompt_score().as_ref(),
                self.warnings().first(),
            ]);
        }
        Fit { cells: self.room().saturating_sub(cells(&row)), ascii: self.style.ascii }
    }

    fn fullest_that_fits(&self, choices: Choices) -> Option<String> {
        choices.into_iter().find(|row| cells(row) <= self.room())
    }

    fn rows(&self) -> Vec<Choices> {
        match self.surface {
            Surface::Report => vec![self.head(), self.body(), self.stats(), self.warnings()],
            _ => vec![self.stats(), self.head(), self.body(), self.warnings()],
        }
    }

    /// Draws the compact frame. As room runs out it drops the warnings' words, then the figures,
    /// and the bird last.
    fn one_row(&self) -> Choices {
        let stats = self.stats();
        let body = self.body();
        let warnings = self.warnings();
        let score = self.prompt_score();
        let mut choices = Vec::new();
        for warning in &warnings {
            choices.push(joined([stats.first(), body.first(), score.as_ref(), Some(warning)]));
        }
        for figures in &stats {
            choices.push(joined([Some(figures), body.first(), None, warnings.last()]));
        }
        for bird in &body {
            choices.push(joined([None, Some(bird), score.as_ref(), warnings.last()]));
        }
        choices.extend(body);
        choices
    }

    fn head(&self) -> Choices {
        if cells(&self.bird().body()) > self.room() {
            return Vec::new();
        }
        // The status line's host trims each row, so there the head starts at the margin.
        let indent = if self.is_status_line() { "" } else { " " };
        let head = format!("{indent}{}", self.bird().head());
        match self.prompt_score() {
            Some(score) => vec![format!("{head}  {score}"), head],
            None => vec![head],
        }
    }

    /// Gives the body, and what comes from its beak: the line if that fits, and otherwise the note.
    pub fn bird_and_voice(&self) -> (String, String) {
        let moving_at = if self.reading.resting { Some(self.reading.at.unix) } else { None };
        let note = self.bird().note(moving_at);
        (self.bird().body(), self.spoken().map(String::from).or(note).unwrap_or_default())
    }

    fn spoken(&self) -> Option<&str> {
        self.line.filter(|line| self.fit().takes(line))
    }

    fn body(&self) -> Choices {
        let (body, voice) = self.bird_and_voice();
        let fullest = match self.spoken() {
            Some(line) => self.saying(line),
            None => format!("{body}  {voice}").trim_end().into(),
        };
        vec![fullest, body, self.bird().face()]
    }

    fn saying(&self, line: &str) -> String {
        format!("{}  {} {line}", self.bird().body(), self.glyphs().speech)
    }

    fn stats(&self) -> Choices {
        match self.surface {
            Surface::Prompt => Vec::new(),
            Surface::Report => self.report_stats(),
            Surface::StatusLine { has_payload } => self.status_line_stats(has_payload),
        }
    }

    fn report_stats(&self) -> Choices {
        let Reading { band, score, day_minutes, this_week, .. } = self.reading;
        let limit = match this_week.limit_hours {
            0 => String::new(),
            hours => format!(" of {hours}h"),
        };
        let figures = [
            format!("{} today", length(*day_minutes)),
            format!("{}{limit} this week", length(this_week.active_minutes)),
        ];
        self.stat_choices(&format!("{} {score}", band.name()), &figures, None)
    }

    fn status_line_stats(&self, has_payload: bool) -> Choices {
        let Reading { band, score, today, .. } = self.reading;
        let count = if has_payload {
            format!("{}t", today.counts.turns)
        } else {
            format!("{}p", today.counts.commands)
        };
        let figures = [length(today.active_minutes()), count];
        let score = if self.style.show_score { Some(*score) } else { None };
        // The leading space parts the row from another tool's badge.
        self.stat_choices(&format!(" {}", band.name()), &figures, score)
    }

    /// Draws the stat row with all of its figures, and then with one fewer each time.
    fn stat_choices(&self, name: &str, figures: &[String], score: Option<Score>) -> Choices {
        let separator = self.glyphs().separator;
        let mut choices = Vec::new();
        for count in (0..=figures.len()).rev() {
            let mut row = name.to_owned();
            for figure in &figures[..count] {
                row += separator;
                row += figure;
            }
            if let Some(score) = score {
                row += &format!("{separator}{score}");
            }
            choices.push(row);
        }
        choices
    }

    /// Draws the facts that are shown even when the bird is not.
    fn warnings(&self) -> Choices {
        let Reading { nights, weeks, past_stop, .. } = self.reading;
        // Each fact has three wordings, from the fullest to the barest.
        let mut facts = Vec::new();
        if self.reading.is_on_streak() {
            let full = format!("{nights} nights in a row over 90");
            facts.push([full, format!("{nights} nights"), nights.to_string()]);
        }
        if weeks.are_long() {
            let full = format!("{} hours a week", weeks.hours);
            facts.push([full.clone(), full, format!("{}h", weeks.hours)]);
        }
        if self.reading.is_very_long_day {
            let hours = self.reading.seconds_since_sleep / HOUR;
            let full = format!("{hours} hours today");
            facts.push([full.clone(), full, format!("{hours}h")]);
        }
        if let Some(time) = past_stop.map(clock) {
            facts.push([format!("past {time}"), format!("past {time}"), time]);
        }
        if facts.is_empty() {
            return Vec::new();
        }
        let Glyphs { cross, separator, .. } = self.glyphs();
        let mut choices = Vec::new();
        for brevity in 0..3 {
            let words: Vec<_> = facts.iter().map(|fact| fact[brevity].as_str()).collect();
            choices.push(format!("{cross} {}", words.join(separator)));
        }
        choices
    }

    fn prompt_score(&self) -> Option<String> {
        let is_shown = self.style.show_score && self.surface == Surface::Prompt;
        if is_shown { Some(self.reading.score.to_string()) } else { None }
    }

    fn is_status_line(&self) -> bool {
        matches!(self.surface, Surface::StatusLine { .. })
    }

    fn room(&self) -> usize {
        self.style.columns.saturating_sub(if self.is_status_line() { HOST_MARGIN } else { 0 })
    }

    fn bird(&self) -> Bird {
        Bird { band: self.reading.band, glyphs: self.glyphs() }
    }

    fn glyphs(&self) -> &'static Glyphs {
        Glyphs::of(self.style.ascii)
    }
}

fn joined(parts: [Option<&String>; 4]) -> String {
    parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("  ")
}

#[cfg(test)]
mod tests;
