//! The long view: a row for each week, and the summary. docs/schema/weeks.json has its shape.

use anyhow::Result;
use serde::Serialize;

use super::row::csv;
use super::summary::{Run, Summary};
use super::wording::{ESTIMATE_NOTE, estimated, wrapped};
use super::{Days, Row, Week};
use crate::fatigue::Band;
use crate::journal::Journal;
use crate::time::length;

pub const USUAL_WEEKS: u32 = 12;
/// The width of a row without its bar.
const OTHER_COLUMNS: usize = 48;
const LONGEST_BAR: usize = 40;

#[derive(Serialize)]
pub struct Weeks {
    /// The weeks, oldest first and this week last.
    pub(super) weeks: Vec<Week>,
    /// The hours that a week should have at most, or zero if there is no limit.
    pub(super) limit_hours: u32,
    /// The median of the full weeks that had a day at work.
    usual_week_minutes: Option<u32>,
    longest_run: Option<Run>,
    /// The Monday of the latest full week of days off.
    last_week_off: Option<String>,
    pub(super) summary: Summary,
}

struct BarGlyphs {
    seen: char,
    estimate: char,
    limit: char,
    /// The limit, where a bar passes through it.
    crossing: char,
}

const ASCII: BarGlyphs = BarGlyphs { seen: '#', estimate: '~', limit: '|', crossing: '+' };
const UNICODE: BarGlyphs =
    BarGlyphs { seen: '█', estimate: '░', limit: '│', crossing: '┼' };

impl Weeks {
    /// Loads the last `count` weeks, or as many as there have been since the first day that is known.
    pub fn load(journal: &Journal, count: u32) -> Result<Self> {
        let days = Days::load_from(journal, |today| today.monday().plus(7 - 7 * count as i32))?;
        Ok(Self::of(&days))
    }

    pub(super) fn of(days: &Days) -> Self {
        let weeks: Vec<Week> = days.by_week().map(|week| Week::of(week, days.today())).collect();
        let worked = weeks.iter().filter(|week| week.is_full() && week.days_at_work > 0);
        let mut minutes: Vec<u32> = worked.map(|week| week.active_minutes).collect();
        minutes.sort_unstable();
        let last_week_off = weeks
            .iter()
            .zip(days.by_week())
            .filter(|(week, rows)| week.is_full() && rows.iter().all(Row::is_day_off))
            .last();
        let summary = Summary::of(days);
        Self {
            limit_hours: days.rules.week_hours,
            usual_week_minutes: minutes.get(minutes.len() / 2).copied(),
            longest_run: summary.longest_run,
            last_week_off: last_week_off.map(|(week, _)| week.monday.to_string()),
            summary,
            weeks,
        }
    }

    pub fn csv(&self) -> String {
        csv(&Week::COLUMNS, &self.weeks)
    }

    pub fn page(&self, ascii: bool, columns: usize) -> String {
        let glyphs = if ascii { ASCII } else { UNICODE };
        let width = columns.saturating_sub(OTHER_COLUMNS + 1).clamp(5, LONGEST_BAR);
        let limit_label = match self.limit_cell(width) {
            Some(cell) => format!("{:cell$}{}h", "", self.limit_hours),
            None => String::new(),
        };
        let mut text = format!(
            "{:12}{limit_label:width$}{:>8}{:>5}{:>7} highest\n",
            "week of", "active", "days", "late"
        );
        for week in &self.weeks {
            let figures = [
                estimated(week.active_minutes, week.imported),
                week.days_at_work.to_string(),
                length(week.late_minutes),
            ];
            let [active, days, late] =
                if week.is_known() { figures } else { ["-"; 3].map(String::from) };
            let row = format!(
                "{} {}{active:>8}{days:>5}{late:>7} {:8}{}",
                week.monday.format("%d %b %Y"),
                self.bar(week, width, &glyphs),
                if week.highest > 0 { Band::of(week.highest).name() } else { "-" },
                week.coverage.mark(),
            );
            text = text + row.trim_end() + "\n";
        }
        if self.weeks.iter().any(|week| week.imported) {
            text += &wrapped(ESTIMATE_NOTE, columns);
        }
        for statement in &self.summary.statements {
            text = text + "\n" + &wrapped(&statement.text, columns);
        }
        text
    }

    /// Draws a week's hours as a bar, with a line through it at the limit.
    fn bar(&self, week: &Week, width: usize, glyphs: &BarGlyphs) -> String {
        let filled = self.cells_for(week.active_minutes, width);
        let limit = self.limit_cell(width);
        (0..width)
            .map(|cell| match (cell < filled, Some(cell) == limit) {
                (true, true) => glyphs.crossing,
                (true, false) if week.imported => glyphs.estimate,
                (true, false) => glyphs.seen,
                (false, true) => glyphs.limit,
                (false, false) => ' ',
            })
            .collect()
    }

    /// Gives the cell that the weekly limit falls in, or `None` if there is no limit.
    fn limit_cell(&self, width: usize) -> Option<usize> {
        let minutes = self.limit_hours.saturating_mul(60);
        if minutes == 0 { None } else { Some(self.cells_for(minutes, width)) }
    }

    /// Scales minutes to the nearest number of cells, where the whole scale has `width`.
    fn cells_for(&self, minutes: u32, width: usize) -> usize {
        (minutes as usize * width + self.longest_minutes() / 2) / self.longest_minutes()
    }

    /// Gives the length of the scale, which leaves room for the limit's label.
    pub(super) fn longest_minutes(&self) -> usize {
        let longest = self.weeks.iter().map(|week| week.active_minutes).max().unwrap_or(0);
        longest.max(self.limit_hours.saturating_mul(75)).max(60) as usize
    }
}
