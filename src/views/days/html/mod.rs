//! The days as one page that needs nothing else. It holds dates and numbers, and nobody's text.
//!
//! Words are set in HTML and never inside a drawing, so they keep their size on a small screen.

mod bird;
mod days_chart;
mod tables;
mod weeks_chart;

use super::summary::{Statement, Topic};
use super::wording::ESTIMATE_NOTE;
use super::{Days, Weeks};
use crate::fatigue::Band;
use crate::time::{clock, span};

impl Days {
    pub fn html(&self) -> String {
        let weeks = Weeks::of(self);
        let body = if self.has_work() {
            self.sections(&weeks)
        } else {
            statements(&weeks, "trends", |_| true)
        };
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Working hours: {extent}</title>
<style>
{style}</style>
<header>
{bird}
<div><h1>Working hours</h1><p>{extent}</p></div>
</header>
<main>
{body}</main>
<footer><p>Made by canary at {made}. It measures how long and how hard someone has worked at a computer, and not how they feel. It is not a medical measure.</p></footer>
</html>
"#,
            extent = self.extent(),
            style = include_str!("page.css"),
            bird = bird::draw(self.reading.band),
            made = self.reading.at.to_datetime().format("%H:%M on %-d %b %Y"),
        )
    }

    fn sections(&self, weeks: &Weeks) -> String {
        format!(
            r##"<section id="summary" aria-label="Summary">
{trends}{weeks_chart}{facts}{estimate_note}</section>
<nav class="contents" aria-label="Contents"><a href="#hours">Hours of the day</a> <a href="#words">What the words mean</a> <a href="#weeks">Every week</a> <a href="#days">Every day</a></nav>
<section id="hours">
{days_charts}</section>
{words}{weeks_table}{days_tables}"##,
            trends = statements(weeks, "trends", |topic| topic == Topic::Trend),
            weeks_chart = weeks_chart::draw(weeks),
            facts = statements(weeks, "facts", |topic| topic != Topic::Trend),
            estimate_note = self.estimate_note(),
            days_charts = days_chart::draw(self),
            words = self.words(),
            weeks_table = tables::of_weeks(weeks),
            days_tables = tables::of_days(self),
        )
    }

    fn estimate_note(&self) -> String {
        if !self.has_estimates() {
            return String::new();
        }
        format!(
            "<p class=\"note\">{ESTIMATE_NOTE} Estimates are compared only with each other.</p>\n"
        )
    }

    /// Explains the words that the page uses.
    fn words(&self) -> String {
        let bands = Band::ALL.map(|band| {
            format!("{} ({} to {})", band.name(), band.scores().start(), band.scores().end())
        });
        format!(
            include_str!("words.html"),
            pause = span(self.rules.hours.idle_threshold),
            stop = clock(self.rules.late_from()),
            bands = bands.join(", "),
            band = self.reading.band.name(),
            score = self.reading.score,
        )
    }
}

/// Sets the summary's statements on some topics, each under its headline.
fn statements(weeks: &Weeks, class: &str, is_wanted: fn(Topic) -> bool) -> String {
    let mut html = format!("<div class=\"{class}\">\n");
    for Statement { topic, headline, text } in &weeks.summary.statements {
        if is_wanted(*topic) {
            html += &format!("<div><h2>{headline}</h2><p>{}</p></div>\n", with_code(text));
        }
    }
    html + "</div>\n"
}

/// Sets what is between backticks as code.
fn with_code(text: &str) -> String {
    let mut html = String::new();
    for (index, piece) in text.split('`').enumerate() {
        html += &if index % 2 == 0 { piece.into() } else { format!("<code>{piece}</code>") };
    }
    html
}

/// Draws one entry of a chart's key: a sample with this class, and what it means.
fn key_entry(class: &str, meaning: &str) -> String {
    format!(r#"<li><i class="{class}"></i>{meaning}</li>"#)
}

/// Writes a share as a CSS percentage.
fn percent(part: usize, whole: usize) -> String {
    format!("{}%", (part * 10_000 / whole) as f64 / 100.0)
}
