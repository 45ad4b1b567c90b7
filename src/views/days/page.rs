//! The days for a terminal: a row each, then this week beside the last.

use chrono::Datelike;

use super::hours_shown::{HoursShown, SLOTS_AN_HOUR};
use super::summary::no_work_notice;
use super::week::Coverage;
use super::wording::{ESTIMATE_NOTE, estimated, wrapped};
use super::{Days, Row, Week};
use crate::fatigue::Band;
use crate::time::{clock, length};

const DATE_COLUMNS: usize = 11;
const FIGURE_COLUMNS: usize = 20;
const UNCOUNTED_COLUMNS: usize = 10;
/// A strip has this many cells even if the terminal is too narrow for them.
const FEWEST_CELLS: usize = 16;

struct Shades {
    no_work: char,
    bands: [char; 5],
}

const ASCII: Shades = Shades { no_work: '.', bands: ['-', '=', '*', '#', 'x'] };
const UNICODE: Shades = Shades { no_work: '·', bands: ['░', '▒', '▓', '█', '✕'] };
/// On a day that is an estimate, time with no known work may have had some.
const UNKNOWN: char = '~';

/// How the rows are laid out.
struct Layout {
    shades: Shades,
    hours: HoursShown,
    slots_per_cell: usize,
    shows_uncounted: bool,
}

impl Days {
    pub fn page(&self, ascii: bool, columns: usize) -> String {
        let text = self.strips(ascii, columns) + "\n" + &self.week_table();
        if self.has_work() {
            return text;
        }
        text + "\n" + &wrapped(&no_work_notice(self), columns)
    }

    /// Draws a row for each day, and the key to them.
    pub fn strips(&self, ascii: bool, columns: usize) -> String {
        let layout = Layout::of(&self.days, ascii, columns);
        let mut text = String::new();
        for (index, row) in self.days.iter().enumerate() {
            let date = row.date.to_date();
            let starts_a_year = date.ordinal() == 1;
            if index > 0 && (starts_a_year || row.date == row.date.monday()) {
                text.push('\n');
            }
            if index == 0 || starts_a_year {
                text += &layout.heading(date.year());
            }
            text += &layout.row(row);
        }
        text = text + "\n" + &wrapped(&layout.key(), columns);
        if layout.shows_uncounted {
            let note = "Uncounted is other time at the screen. `canary why --day DATE` says when.";
            text += &wrapped(note, columns);
        }
        if self.has_estimates() {
            text += &wrapped(ESTIMATE_NOTE, columns);
        }
        text
    }

    /// Gives this week, and then the last if the two can be compared. Beside an estimate or an
    /// unknown week, one that canary saw would look like a surge.
    fn weeks_compared(&self) -> &[Week] {
        let [this_week, last_week] = &self.two_weeks;
        let are_alike = last_week.is_known() && last_week.imported == this_week.imported;
        if are_alike { &self.two_weeks } else { &self.two_weeks[..1] }
    }

    fn week_table(&self) -> String {
        let weeks = self.weeks_compared();
        let mut text = figure_row("", weeks, |week| match week.coverage {
            Coverage::SoFar => "this week so far".into(),
            _ => "last week".into(),
        });
        text += &figure_row("days at work", weeks, |week| week.days_at_work.to_string());
        text += &figure_row("active", weeks, |week| estimated(week.active_minutes, week.imported));
        if weeks.iter().any(|week| week.call_minutes > 0) {
            text += &figure_row("in calls", weeks, |week| length(week.call_minutes));
        }
        if weeks.iter().any(|week| week.uncounted_minutes > 0) {
            text += &figure_row("uncounted", weeks, |week| length(week.uncounted_minutes));
        }
        text += &figure_row("longest stretch", weeks, |week| length(week.longest_stretch_minutes));
        text += &figure_row("highest score", weeks, |week| week.highest.to_string());
        if let Some(time) = self.rules.stop_at {
            let name = format!("past {}", clock(time));
            text += &figure_row(&name, weeks, |week| length(week.late_minutes));
        }
        text
    }
}

/// Draws one figure of this week, beside the same figure of last week if that is given.
fn figure_row(name: &str, weeks: &[Week], figure: fn(&Week) -> String) -> String {
    let mut row = format!("{name:<17}");
    for (week, width) in weeks.iter().zip([16, 12]) {
        row += &format!("{:>width$}", figure(week));
    }
    row + "\n"
}

impl Layout {
    /// Fits the days' work to the terminal. Empty hours are given up first, and then detail.
    fn of(days: &[Row], ascii: bool, columns: usize) -> Self {
        let shows_uncounted = days.iter().any(|day| day.uncounted_minutes > Some(0));
        let uncounted_columns = if shows_uncounted { UNCOUNTED_COLUMNS } else { 0 };
        let other_columns = DATE_COLUMNS + FIGURE_COLUMNS + uncounted_columns;
        let cells = columns.saturating_sub(other_columns).max(FEWEST_CELLS);
        let work = HoursShown::around(days);
        let slots_per_cell = work.slots().div_ceil(cells).max(1);
        let hours = work.widened_to((cells * slots_per_cell / SLOTS_AN_HOUR).min(24));
        Self { shades: if ascii { ASCII } else { UNICODE }, hours, slots_per_cell, shows_uncounted }
    }

    fn cells(&self) -> usize {
        self.hours.slots().div_ceil(self.slots_per_cell)
    }

    /// Labels an hour every eight cells, or every six if a cell is more than half an hour.
    fn axis(&self) -> String {
        let step = if self.slots_per_cell == 1 { 4 } else { 3 * self.slots_per_cell };
        let mut axis = String::new();
        for tick in self.hours.ticks(step) {
            let cell = tick.slot / self.slots_per_cell;
            let longer = format!("{axis:cell$}{:02}{}", tick.hour, tick.mark);
            if longer.len() <= self.cells() {
                axis = longer;
            }
        }
        axis
    }

    fn heading(&self, year: i32) -> String {
        let figures = self.figures(["active", "stretch", "high", "uncounted"]);
        format!("{year:<DATE_COLUMNS$}{:1$}{figures}\n", self.axis(), self.cells())
    }

    fn row(&self, row: &Row) -> String {
        let empty = if row.is_estimate() { UNKNOWN } else { self.shades.no_work };
        let bands = self.hours.bands(row);
        let highest = bands.chunks(self.slots_per_cell).map(|slots| slots.iter().flatten().max());
        let strip: String =
            highest.map(|band| band.map_or(empty, |&band| self.shade(band))).collect();
        let figures = [
            row.active_minutes.map(|minutes| estimated(minutes, row.is_estimate())),
            row.longest_stretch_minutes.map(length),
            row.highest.map(|score| score.to_string()),
            row.uncounted_minutes.filter(|&minutes| minutes > 0).map(length),
        ];
        let figures = self.figures(figures.each_ref().map(|cell| cell.as_deref().unwrap_or("-")));
        format!("{} {strip}{figures}\n", row.date.format("%a %d %b"))
    }

    fn figures(&self, [active, stretch, highest, uncounted]: [&str; 4]) -> String {
        let figures = format!("{active:>7}{stretch:>8}{highest:>5}");
        if self.shows_uncounted {
            format!("{figures}{uncounted:>UNCOUNTED_COLUMNS$}")
        } else {
            figures
        }
    }

    fn shade(&self, band: Band) -> char {
        self.shades.bands[band as usize]
    }

    fn key(&self) -> String {
        let keys = Band::ALL.map(|band| format!("{} {}", self.shade(band), band.name()));
        let midnight = if self.axis().contains('+') { "  (+1 is after midnight)" } else { "" };
        keys.join("  ") + midnight
    }
}
