//! The hours of each day: a thin row a day, shaded by the band. Each row links to its figures.

use chrono::Datelike;

use super::tables::{day_id, month_id};
use super::{key_entry, percent};
use crate::fatigue::Band;
use crate::views::days::hours_shown::HoursShown;
use crate::views::days::wording::{dates, estimated};
use crate::views::days::{Days, Row};

/// A chart of this many pixels fits a printed page, with its heading and its key.
const TALLEST_CHART: usize = 744;
const THINNEST_ROW: usize = 2;
const THICKEST_ROW: usize = 20;
/// A label at the side needs this many pixels.
const LABEL_HEIGHT: usize = 16;

/// Draws one chart, or one for each year if there are too many days for a printed page.
pub fn draw(days: &Days) -> String {
    let hours = HoursShown::around(&days.days).widened_to(24);
    let row_height = (TALLEST_CHART / days.days.len()).clamp(THINNEST_ROW, THICKEST_ROW);
    let fits_one = days.days.len() * row_height <= TALLEST_CHART;
    let parts = days
        .days
        .chunk_by(|one, next| fits_one || one.date.to_date().year() == next.date.to_date().year());
    parts.map(|days| Chart { days, hours: &hours, row_height }.figure()).collect()
}

struct Chart<'a> {
    days: &'a [Row],
    hours: &'a HoursShown,
    row_height: usize,
}

impl Chart<'_> {
    fn figure(&self) -> String {
        format!(
            r#"<figure class="days-chart" style="--row:{row_height}px">
<figcaption><h2>Hours of the day, {period}</h2>
<p>Each row is a day. Each half hour with work in it is shaded by the score. +1 is after midnight.<span class="hint"> Choose a day or a month for its figures.</span></p></figcaption>
<ul class="key">{key}</ul>
<div class="chart" role="img" aria-label="A row for each day. The tables under Every day have the figures.">
<div class="axis" aria-hidden="true">{axis}</div>
<div class="plot" aria-hidden="true">{estimates}{grid}
{labels}
<svg viewBox="0 0 {slots} {count}" preserveAspectRatio="none">{shapes}</svg>
<div class="rows">
{links}</div></div></div>
</figure>
"#,
            row_height = self.row_height,
            period = dates(self.days[0].date, self.days[self.days.len() - 1].date),
            key = self.key(),
            axis = self.axis(),
            estimates = self.estimates(),
            grid = self.grid(),
            labels = self.labels(),
            slots = self.hours.slots(),
            count = self.days.len(),
            shapes = self.shapes(),
            links = self.days.iter().map(link).collect::<String>(),
        )
    }

    fn key(&self) -> String {
        let mut key = String::new();
        for band in Band::ALL {
            let scores = band.scores();
            let meaning = format!("{}–{} {}", scores.start(), scores.end(), band.name());
            key += &key_entry(band.name(), &meaning);
        }
        key += &key_entry("weekend", "Saturday or Sunday");
        if self.days.iter().any(Row::is_estimate) {
            key += &key_entry("unseen", "Estimate");
        }
        key
    }

    /// Gives the hours between two lines, so that a phone has room for their labels.
    fn step(&self) -> usize {
        if self.hours.count() <= 32 { 4 } else { 12 }
    }

    fn axis(&self) -> String {
        let mut html = String::new();
        for tick in self.hours.ticks(self.step()) {
            html += &format!(
                r#"<b style="left:{}">{:02}<span>:00</span>{}</b>"#,
                percent(tick.slot, self.hours.slots()),
                tick.hour,
                tick.mark
            );
        }
        html
    }

    fn grid(&self) -> String {
        let mut html = String::new();
        for tick in self.hours.ticks(self.step()) {
            let left = percent(tick.slot, self.hours.slots());
            html += &format!(r#"<i class="hour" style="left:{left}"></i>"#);
        }
        html
    }

    /// Hatches the background of the days that are estimates, and of the days off among them.
    fn estimates(&self) -> String {
        let mut html = String::new();
        let mut top = 0;
        for run in self.days.split_inclusive(|day| day.was_seen) {
            let first = run.iter().position(Row::is_estimate);
            let last = run.iter().rposition(Row::is_estimate);
            if let Some((first, last)) = first.zip(last) {
                html += &format!(
                    r#"<i class="unseen" style="top:{}px;height:{}px"></i>"#,
                    (top + first) * self.row_height,
                    (last + 1 - first) * self.row_height
                );
            }
            top += run.len();
        }
        html
    }

    /// Names each day if the rows are tall enough, and otherwise each month, under its tick.
    fn labels(&self) -> String {
        let names_days = self.row_height >= LABEL_HEIGHT;
        let groups = self
            .days
            .chunk_by(|one, next| !names_days && month_id(one.date) == month_id(next.date));
        let mut html = String::new();
        let mut top = 0;
        for group in groups {
            let date = group[0].date;
            let height = group.len() * self.row_height;
            let target = if names_days { day_id(date) } else { month_id(date) };
            let label = date.format(if names_days { "%a %-d %b" } else { "%b %Y" });
            // The last label can run on below the chart, but the first would run into the next.
            let has_room = height >= LABEL_HEIGHT || top > 0 || group.len() == self.days.len();
            html += &format!(
                r##"<a class="label" tabindex="-1" href="#{target}" style="top:{top}px;height:{height}px">{}</a>"##,
                if has_room { &label } else { "" }
            );
            top += height;
        }
        html
    }

    /// Draws the work, as one path for each band. A unit is a slot across, and a day down.
    fn shapes(&self) -> String {
        let thickness = if self.row_height >= 6 { 0.7 } else { 1.0 };
        let mut paths: [String; 5] = Default::default();
        for (index, day) in self.days.iter().enumerate() {
            let mut slot = 0;
            for run in self.hours.bands(day).chunk_by(PartialEq::eq) {
                if let Some(band) = run[0] {
                    paths[band as usize] += &format!("M{slot} {index}.5h{}", run.len());
                }
                slot += run.len();
            }
        }
        let mut svg = String::new();
        for (band, path) in Band::ALL.into_iter().zip(paths) {
            let name = band.name();
            svg += &format!(r#"<path class="{name}" stroke-width="{thickness}" d="{path}"/>"#);
        }
        svg
    }
}

/// Lays a link over a day's row. The keyboard passes over it, and reaches the tables by month.
fn link(day: &Row) -> String {
    let mut figures = day.date.format("%a %-d %b %Y");
    if let Some(((first, last), minutes)) = day.first.zip(day.last).zip(day.active_minutes) {
        let [first, last] = [first, last].map(|time| time.clock_on(day.date));
        figures += &format!(": {first} to {last}, {}", estimated(minutes, day.is_estimate()));
    }
    let class = if day.date.is_weekend() { r#" class="weekend""# } else { "" };
    format!(
        "<a{class} tabindex=\"-1\" href=\"#{}\" data-figures=\"{figures}\"></a>\n",
        day_id(day.date)
    )
}
