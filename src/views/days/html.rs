//! The days as one page that needs nothing else. It holds dates and numbers, and nobody's text.

use chrono::{Datelike, NaiveDate};

use super::svg::{WIDTH, rect, svg, text};
use super::{Days, ESTIMATE_NOTE, Row, Strip, Weeks, estimated, hours};
use crate::fatigue::{Band, SLOT};
use crate::frame::{Frame, Style, Surface};
use crate::text::counted;
use crate::time::{DAY_TURNS_AT, HOUR};

/// The room for dates to the left of a drawing, and for the hours above it.
const LEFT: usize = 42;
const TOP: usize = 12;
const SLOT_WIDTH: usize = 6;
/// Rows grow thinner until this many units hold them all, but never thinner than one.
const YEAR_HEIGHT: usize = 400;
const DAYS_IN_DETAIL: usize = 14;
const LONGEST_BAR: usize = 200;

impl Days {
    pub fn html(&self) -> String {
        let range = [self.days[0].date, self.today()]
            .map(|day| day.to_date().format("%-d %B %Y").to_string())
            .join(" to ");
        let style =
            Style { ascii: false, compact: false, show_score: false, min_score: 0, columns: 80 };
        let bird = Frame::silent(&self.reading, style, Surface::Report).draw();
        let weeks = Weeks::of(self);
        let facts: String = weeks.facts().iter().map(|fact| format!("<li>{fact}</li>")).collect();
        let worked = self.days.iter().rev().filter(|day| day.first.is_some()).take(DAYS_IN_DETAIL);
        let recent: String = worked.map(|day| figure(day, &self.strip(day.date))).collect();
        let body = if recent.is_empty() {
            "<p>No work is known yet. <code>canary import</code> brings in your past.</p>".into()
        } else {
            format!(
                r#"<h2>Every day</h2>
<p>A row is a day, from 04:00 to 04:00. Weekends have a mark on the left.</p>
{legend}
{year}
<h2>Weeks</h2>
<p>Hours of work, from each Monday.</p>
{bars}
<h2>Recent days</h2>
<p>The score, from 0 to 100, in each half hour.</p>
<div class="days">
{recent}</div>"#,
                legend = self.legend(),
                year = self.year(),
                bars = week_bars(&weeks),
            )
        };
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>canary: {range}</title>
<style>
{style}</style>
<h1>Your working days</h1>
<p>{range}</p>
<header><pre>{bird}</pre><ul>{facts}</ul></header>
{body}
<footer><p>Made by canary, which measures how long and how hard someone has worked at a computer, and not how they feel.</p></footer>
</html>
"#,
            style = include_str!("page.css"),
        )
    }

    fn legend(&self) -> String {
        let keys =
            Band::ALL.map(|band| format!(r#"<span><i class="{0}"></i>{0}</span> "#, band.name()));
        let has_estimates = self.days.iter().any(|day| day.imported);
        let note = if has_estimates {
            format!("<p>{ESTIMATE_NOTE} Such a day has a mark on the right.</p>")
        } else {
            String::new()
        };
        format!(r#"<div class="legend">{}</div>{note}"#, keys.concat())
    }

    fn year(&self) -> String {
        let row_height = (YEAR_HEIGHT / self.days.len()).clamp(1, 12);
        let height = TOP + row_height * self.days.len();
        let mut body = String::new();
        for hour in (0..24).step_by(4) {
            let x = LEFT + 2 * SLOT_WIDTH * hour;
            body += &text(x, TOP - 4, "soft", &format!("{:02}:00", (hour + 4) % 24));
            body += &rect([x, TOP, 1, height - TOP], "faint");
        }
        for (index, day) in self.days.iter().enumerate() {
            let y = TOP + index * row_height;
            let date = day.date.to_date();
            if let Some(label) = row_label(date, row_height) {
                body += &text(0, y + 8, "", &label);
            }
            if date.weekday().number_from_monday() > 5 {
                body += &rect([LEFT - 4, y, 2, row_height], "soft");
            }
            if day.imported {
                body += &rect([WIDTH - 3, y, 2, row_height], "faint");
            }
            let mut x = LEFT;
            let bands = self.strip(day.date).map(|score| score.map(Band::of));
            for run in bands.chunk_by(PartialEq::eq) {
                let width = SLOT_WIDTH * run.len();
                if let Some(band) = run[0] {
                    body += &rect([x, y, width, row_height], band.name());
                }
                x += width;
            }
        }
        svg("The hours worked on each day, shaded by band", height + 8, &body)
    }
}

/// Labels every day if the rows are tall enough, and otherwise the first of each month.
fn row_label(date: NaiveDate, row_height: usize) -> Option<String> {
    if row_height >= 10 {
        return Some(date.format("%a %-d").to_string());
    }
    if date.day() == 1 { Some(date.format("%b %Y").to_string()) } else { None }
}

fn bar_length(minutes: u32, weeks: &Weeks) -> usize {
    LONGEST_BAR * minutes as usize / weeks.longest_minutes()
}

fn week_bars(weeks: &Weeks) -> String {
    let left = LEFT + 10;
    let row_height = 9;
    let height = TOP + row_height * weeks.weeks.len();
    let mut body = String::new();
    for (index, week) in weeks.weeks.iter().enumerate() {
        let y = TOP + row_height * index;
        let total = format!(
            "{}, {}",
            estimated(week.active_minutes, week.imported),
            counted(week.days_at_work, "day")
        );
        body += &text(0, y + 7, "", &week.monday.to_date().format("%-d %b %Y").to_string());
        body +=
            &rect([left, y + 1, bar_length(week.active_minutes, weeks), row_height - 2], "tired");
        body += &text(left + LONGEST_BAR + 4, y + 7, "", &total);
    }
    if weeks.limit_hours > 0 {
        let x = left + bar_length(weeks.limit_hours.saturating_mul(60), weeks);
        body += &rect([x, TOP - 2, 1, height - TOP + 2], "");
        body += &text(x, TOP - 5, "mid", &format!("{} hours", weeks.limit_hours));
    }
    svg("Hours of work in each week", height, &body)
}

fn figure(row: &Row, strip: &Strip) -> String {
    let step = WIDTH / strip.len();
    let floor = 51;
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
        row.highest.map(|score| format!("highest {score}")),
    ];
    let times = [
        row.active_minutes.map(|minutes| format!("{} active", estimated(minutes, row.imported))),
        row.longest_stretch_minutes.map(|minutes| format!("{} at a stretch", hours(minutes))),
        row.breaks.map(|breaks| counted(breaks, "break")),
    ];
    let date = row.date.to_date().format("%a %-d %b %Y");
    let drawing = svg(&format!("The score on {date}"), floor + 17, &body);
    let caption = format!("<b>{date}</b> {}<br>{}", listed(&facts), listed(&times));
    format!("<figure><figcaption>{caption}</figcaption>{drawing}</figure>\n")
}

/// Joins the facts that are known, with commas.
fn listed(facts: &[Option<String>]) -> String {
    let known: Vec<&str> = facts.iter().flatten().map(String::as_str).collect();
    known.join(", ")
}
