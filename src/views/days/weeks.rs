//! The long view: a row for each week, and a few plain facts. docs/schema/weeks.json has its shape.

use anyhow::Result;
use serde::Serialize;

use super::row::csv;
use super::{Days, ESTIMATE_NOTE, Row, estimated, hours};
use crate::fatigue::{Band, Score};
use crate::journal::Journal;
use crate::text::counted;
use crate::time::Day;

pub const USUAL_WEEKS: u32 = 12;
const COLUMNS: [&str; 9] = [
    "monday",
    "active_minutes",
    "days_at_work",
    "late_minutes",
    "call_minutes",
    "longest_stretch_minutes",
    "peak",
    "imported",
    "highest",
];
/// The width of a row without its bar.
const OTHER_COLUMNS: usize = 39;
const LONGEST_BAR: usize = 40;

#[derive(Serialize)]
pub struct Weeks {
    /// The weeks, oldest first and this week last.
    pub(super) weeks: Vec<Week>,
    /// The hours that a week should have at most, or zero if there is no limit.
    pub(super) limit_hours: u32,
    /// The median of the finished weeks that had a day at work.
    usual_week_minutes: Option<u32>,
    longest_run: Option<Run>,
    /// The Monday of the latest finished week with no day at work.
    last_week_off: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Week {
    #[serde(serialize_with = "Day::as_text")]
    pub monday: Day,
    pub active_minutes: u32,
    pub days_at_work: u32,
    pub late_minutes: u32,
    pub call_minutes: u32,
    pub longest_stretch_minutes: u32,
    pub peak: Score,
    /// One of its days is an estimate.
    pub imported: bool,
    pub highest: Score,
}

/// Days at work, with no day off between them.
#[derive(Clone, Copy, Serialize)]
struct Run {
    days: u32,
    #[serde(serialize_with = "Day::as_text")]
    until: Day,
}

impl Week {
    /// Adds up the days of one week.
    pub(super) fn of(days: &[Row]) -> Self {
        Self {
            monday: days[0].date.monday(),
            active_minutes: figures(days, |day| day.active_minutes).sum(),
            days_at_work: days.iter().filter(|day| day.is_day_at_work).count() as u32,
            late_minutes: figures(days, |day| day.late_minutes).sum(),
            call_minutes: figures(days, |day| day.call_minutes).sum(),
            longest_stretch_minutes: figures(days, |day| day.longest_stretch_minutes)
                .max()
                .unwrap_or(0),
            peak: figures(days, |day| day.peak).max().unwrap_or(0),
            imported: days.iter().any(|day| day.imported),
            highest: figures(days, |day| day.highest).max().unwrap_or(0),
        }
    }
}

impl Weeks {
    /// Loads the last `count` weeks, or as many as there have been since the first day that is known.
    pub fn load(journal: &Journal, count: u32) -> Result<Self> {
        let mut days = Days::load(journal, 7 * count)?;
        let first = days.today().monday().plus(7 - 7 * count as i32);
        days.days.retain(|day| day.date >= first);
        Ok(Self::of(&days))
    }

    pub(super) fn of(days: &Days) -> Self {
        let first = days.days[0].date;
        let weeks: Vec<Week> =
            days.weeks.iter().filter(|week| week.monday >= first.monday()).copied().collect();
        // A week that the record begins in, or that is still going on, would look short.
        let whole: Vec<&Week> =
            weeks[..weeks.len() - 1].iter().filter(|week| week.monday >= first).collect();
        let mut worked: Vec<u32> = whole
            .iter()
            .filter(|week| week.days_at_work > 0)
            .map(|week| week.active_minutes)
            .collect();
        worked.sort_unstable();
        let runs = days.days.split(|day| !day.is_day_at_work);
        let runs =
            runs.filter_map(|run| Some(Run { days: run.len() as u32, until: run.last()?.date }));
        Self {
            limit_hours: days.rules.week_hours,
            usual_week_minutes: worked.get(worked.len() / 2).copied(),
            longest_run: runs.max_by_key(|run| run.days),
            last_week_off: whole
                .iter()
                .rfind(|week| week.days_at_work == 0)
                .map(|week| week.monday.to_string()),
            weeks,
        }
    }

    pub fn csv(&self) -> String {
        csv(&COLUMNS, &self.weeks)
    }

    pub fn page(&self, ascii: bool, columns: usize) -> String {
        let width = columns.saturating_sub(OTHER_COLUMNS + 1).clamp(5, LONGEST_BAR);
        let limit_label = match self.limit_cell(width) {
            Some(cell) => format!("{:cell$}{} h", "", self.limit_hours),
            None => String::new(),
        };
        let mut text = format!(
            "{:12}{limit_label:width$}{:>8}{:>5}{:>7} highest\n",
            "week of", "active", "days", "late"
        );
        for week in &self.weeks {
            let bar = self.bar(week, width, ascii);
            let band = if week.highest > 0 { Band::of(week.highest).name() } else { "-" };
            let active = estimated(week.active_minutes, week.imported);
            let late = hours(week.late_minutes);
            let monday = week.monday.to_date().format("%d %b %Y");
            text += &format!("{monday} {bar}{active:>8}{:>5}{late:>7} {band}\n", week.days_at_work);
        }
        let mut notes = self.facts();
        if self.weeks.iter().any(|week| week.imported) {
            notes.push(ESTIMATE_NOTE.into());
        }
        if notes.is_empty() { text } else { format!("{text}\n{}\n", notes.join("\n")) }
    }

    /// Draws a week's hours as a bar, with a line through it at the limit.
    fn bar(&self, week: &Week, width: usize, ascii: bool) -> String {
        let [block, line, crossing] = if ascii { ['#', '|', '+'] } else { ['█', '│', '▌'] };
        let length = self.cells_for(week.active_minutes, width);
        let limit = self.limit_cell(width);
        (0..width)
            .map(|cell| match (cell < length, Some(cell) == limit) {
                (true, true) => crossing,
                (true, false) => block,
                (false, true) => line,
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

    pub(super) fn facts(&self) -> Vec<String> {
        let mut facts = Vec::new();
        if let Some(minutes) = self.usual_week_minutes {
            facts.push(format!("Your usual week has {} of work.", hours(minutes)));
        }
        if let Some(run) = self.longest_run {
            let days = counted(run.days, "day");
            let until = written_date(run.until);
            facts.push(format!("The longest run here with no day off was {days}, up to {until}."));
        }
        if self.usual_week_minutes.is_some() {
            facts.push(match self.last_week_off.as_deref().and_then(Day::from_date) {
                Some(monday) => format!("Your last week off began on {}.", written_date(monday)),
                None => "None of these weeks was a week off.".into(),
            });
        }
        facts
    }
}

/// Lists one figure of each day that has it.
fn figures(days: &[Row], figure: fn(&Row) -> Option<u32>) -> impl Iterator<Item = u32> {
    days.iter().filter_map(figure)
}

fn written_date(day: Day) -> String {
    day.to_date().format("%-d %b %Y").to_string()
}
