//! The days for a terminal: a row each, then this week beside the last.

use chrono::Datelike;

use super::{Days, ESTIMATE_NOTE, Row, Strip, Week, estimated, hours};
use crate::fatigue::{Band, SLOTS_A_DAY, Score};
use crate::time::{DAY_TURNS_AT, HOUR, clock};

/// With fewer columns than this, a cell is an hour and not half of one.
const FULL_WIDTH: usize = 79;

struct Shading {
    /// The shade for a cell with nobody there, and then one for each band.
    shades: [char; 6],
    slots_per_cell: usize,
}

impl Days {
    pub fn page(&self, ascii: bool, columns: usize) -> String {
        self.strips(ascii, columns) + "\n" + &self.two_weeks()
    }

    /// Draws a row for each day, and the key to them.
    pub fn strips(&self, ascii: bool, columns: usize) -> String {
        let shading = Shading {
            shades: if ascii {
                ['.', '-', '=', '*', '#', 'x']
            } else {
                ['·', '░', '▒', '▓', '█', '✕']
            },
            slots_per_cell: if columns < FULL_WIDTH { 2 } else { 1 },
        };
        let mut text = String::new();
        for (index, row) in self.days.iter().enumerate() {
            let date = row.date.to_date();
            let starts_a_year = date.ordinal() == 1;
            if index > 0 && (starts_a_year || row.date == row.date.monday()) {
                text.push('\n');
            }
            if index == 0 || starts_a_year {
                text += &shading.heading(date.year());
            }
            text += &shading.row(row, &self.strip(row.date));
        }
        text = text + "\n" + &shading.legend();
        if self.days.iter().any(|day| day.imported) {
            text += &format!("{:11}{ESTIMATE_NOTE}\n", "");
        }
        text
    }

    /// Draws one figure of this week beside the same figure of last week.
    fn two_week_row(&self, name: &str, figure: fn(&Week) -> String) -> String {
        let mut row = format!("{name:<17}");
        for week in self.weeks.iter().rev().take(2) {
            row += &format!("{:>12}", figure(week));
        }
        row + "\n"
    }

    fn two_weeks(&self) -> String {
        let mut text = format!("{:17}{:>12}{:>12}\n", "", "this week", "last week");
        text += &self.two_week_row("days at work", |week| week.days_at_work.to_string());
        text += &self.two_week_row("active", |week| estimated(week.active_minutes, week.imported));
        if self.weeks.iter().rev().take(2).any(|week| week.call_minutes > 0) {
            text += &self.two_week_row("in calls", |week| hours(week.call_minutes));
        }
        text += &self.two_week_row("longest stretch", |week| hours(week.longest_stretch_minutes));
        text += &self.two_week_row("highest score", |week| week.highest.to_string());
        if let Some(time) = self.rules.stop_at {
            let name = format!("past {}", clock(time));
            text += &self.two_week_row(&name, |week| hours(week.late_minutes));
        }
        text
    }
}

impl Shading {
    fn heading(&self, year: i32) -> String {
        let cells_per_label = SLOTS_A_DAY as usize / self.slots_per_cell / 6;
        let hours = (0..6).map(|label| (DAY_TURNS_AT / HOUR + 4 * label) % 24);
        let scale: String =
            hours.map(|hour| format!("{:cells_per_label$}", format!("{hour:02}"))).collect();
        format!("{year:<11}{scale}{:>7}{:>8}{:>5}\n", "active", "stretch", "high")
    }

    fn row(&self, row: &Row, strip: &Strip) -> String {
        let strip: String =
            strip.chunks(self.slots_per_cell).map(|slots| self.shade(slots)).collect();
        let [active, stretch, highest] = [
            row.active_minutes.map(|minutes| estimated(minutes, row.imported)),
            row.longest_stretch_minutes.map(hours),
            row.highest.map(|score| score.to_string()),
        ]
        .map(|cell| cell.unwrap_or("-".into()));
        let date = row.date.to_date().format("%a %d %b");
        format!("{date} {strip}{active:>7}{stretch:>8}{highest:>5}\n")
    }

    /// Gives the shade for the highest score in these slots.
    fn shade(&self, slots: &[Option<Score>]) -> char {
        match slots.iter().flatten().max() {
            Some(&score) => self.shade_of(Band::of(score)),
            None => self.shades[0],
        }
    }

    fn shade_of(&self, band: Band) -> char {
        self.shades[band as usize + 1]
    }

    fn legend(&self) -> String {
        let keys = Band::ALL.map(|band| format!("{} {}", self.shade_of(band), band.name()));
        format!("{:11}{}\n", "", keys.join("  "))
    }
}
