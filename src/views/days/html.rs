//! The days as one page that needs nothing else. It holds dates and numbers, and nobody's text.

use chrono::Datelike;

use super::{Days, Row, Strip, hours};
use crate::fatigue::SLOT;
use crate::text::counted;
use crate::time::{DAY_TURNS_AT, Day, HOUR};

/// Of every drawing, in its own units: about a phone's width in pixels.
const WIDTH: usize = 336;
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/// The active time that fills a day of the calendar.
const FULL_DAY_MINUTES: f64 = 720.0;

impl Days {
    pub fn html(&self) -> String {
        let [first, last] = [&self.days[0], &self.days[self.days.len() - 1]].map(|it| it.date);
        let range =
            [first, last].map(|it| it.to_date().format("%-d %B %Y").to_string()).join(" to ");
        let was_worked = |row: &&Row| self.strips.contains_key(&row.date);
        let curves: String = self
            .days
            .iter()
            .rev()
            .filter(was_worked)
            .map(|it| figure(it, &self.strip(it.date)))
            .collect();
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>canary: {range}</title>
<style>
{style}</style>
<h1>Your days</h1>
<p>{range}</p>
<h2>Calendar</h2>
<p>A dot's area is the day's active time.</p>
{calendar}
<h2>Weeks</h2>
<p>Active time, from each Monday.</p>
{weeks}
<h2>Each day</h2>
<p>The score before debt, from 0 to 100, in each half hour that you were there.</p>
<div class="days">
{curves}</div>
</html>
"#,
            style = include_str!("page.css"),
            calendar = self.calendar(first.monday()),
            weeks = self.week_bars(),
        )
    }

    fn calendar(&self, first_monday: Day) -> String {
        let (cell, top) = (WIDTH / 7, 18);
        let name = |(column, name)| text(column * cell + cell / 2, 11, "mid soft", name);
        let mut body: String = WEEKDAYS.into_iter().enumerate().map(name).collect();
        let mut height = 0;
        for (index, row) in self.days.iter().enumerate() {
            let place = row.date.days_since(first_monday) as usize;
            let (x, y) = (place % 7 * cell + cell / 2, top + place / 7 * cell);
            let (date, minutes) = (row.date.to_date(), row.active_minutes.unwrap_or(0));
            let label = date.format(if index == 0 || date.day() == 1 { "%-d %b" } else { "%-d" });
            let radius = 15.0 * (f64::from(minutes) / FULL_DAY_MINUTES).min(1.0).sqrt();
            body += &text(x, y + 11, "mid", &label.to_string());
            body += &format!(
                r#"<circle cx="{x}" cy="{}" r="{radius:.1}"><title>{}: {}</title></circle>"#,
                y + 30,
                row.date,
                hours(minutes)
            );
            height = y + cell;
        }
        svg("A calendar of active time", height, &body)
    }

    fn week_bars(&self) -> String {
        let most = self.weeks.values().map(|it| it.active_minutes).max().unwrap_or(0).max(1);
        let mut body = String::new();
        for (index, (monday, week)) in self.weeks.iter().enumerate() {
            let (y, length) = (20 * index, (150 * week.active_minutes / most) as usize);
            let total = format!("{} in {}", hours(week.active_minutes), counted(week.days, "day"));
            body += &text(0, y + 13, "", &monday.to_date().format("%-d %b %Y").to_string());
            body += &rect([74, y + 3, length, 12], "soft");
            body += &text(80 + length, y + 13, "", &total);
        }
        svg("Active time in each week", 20 * self.weeks.len(), &body)
    }
}

fn figure(row: &Row, strip: &Strip) -> String {
    let (step, floor) = (WIDTH / strip.len(), 51);
    let mut body = rect([0, 0, WIDTH, 1], "faint") + &rect([0, floor, WIDTH, 1], "faint");
    for (slot, score) in strip.iter().enumerate() {
        if let Some(height) = score.map(|score| 1 + score as usize / 2) {
            body += &rect([slot * step, floor - height, step - 1, height], "");
        }
        let time = DAY_TURNS_AT + slot as i64 * SLOT;
        if time % (4 * HOUR) == 0 {
            body += &text(slot * step, floor + 14, "soft", &format!("{:02}", time / HOUR % 24));
        }
    }
    let facts = [
        row.first
            .zip(row.last)
            .map(|(first, last)| format!("{} to {}", first.clock(), last.clock())),
        row.peak.map(|peak| format!("peak {peak}")),
    ];
    let times = [
        row.active_minutes.map(|it| format!("{} active", hours(it))),
        row.longest_stretch_minutes.map(|it| format!("{} at a stretch", hours(it))),
        row.breaks.map(|it| counted(it, "break")),
    ];
    let listed =
        |facts: &[Option<String>]| Vec::from_iter(facts.iter().flatten().cloned()).join(", ");
    let date = row.date.to_date().format("%a %-d %b %Y");
    let drawing = svg(&format!("The score on {date}"), floor + 17, &body);
    let caption = format!("<b>{date}</b> {}<br>{}", listed(&facts), listed(&times));
    format!("<figure><figcaption>{caption}</figcaption>{drawing}</figure>\n")
}

fn svg(label: &str, height: usize, body: &str) -> String {
    format!(r#"<svg role="img" aria-label="{label}" viewBox="0 0 {WIDTH} {height}">{body}</svg>"#)
}

fn rect([x, y, width, height]: [usize; 4], class: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" class="{class}"/>"#)
}

fn text(x: usize, y: usize, class: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" class="{class}">{words}</text>"#)
}
