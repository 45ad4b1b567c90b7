//! The weeks' trend: a column for each week, against the limit.

use chrono::Datelike;

use super::{key_entry, percent};
use crate::views::days::wording::estimated;
use crate::views::days::{Week, Weeks};

/// The scale has at most this many lines above zero.
const MOST_LINES: usize = 5;
/// A phone has room for this many labels under the columns.
const MOST_LABELS: usize = 7;
/// A chart is as wide as this many weeks at least, so that a first week does not fill it.
const FEWEST_WEEKS: usize = 8;

pub fn draw(weeks: &Weeks) -> String {
    let hours = weeks.longest_minutes().div_ceil(60);
    let step = hours.div_ceil(MOST_LINES).next_multiple_of(10);
    let top = hours.next_multiple_of(step);
    let places = weeks.weeks.len().max(FEWEST_WEEKS);

    let mut plot = String::new();
    for hour in (0..=top).step_by(step) {
        let height = percent(hour, top);
        plot += &format!(r#"<div class="level" style="bottom:{height}"><b>{hour}h</b></div>"#);
    }
    plot += &format!("\n<div class=\"columns\" style=\"--places:{places}\">\n");
    for week in &weeks.weeks {
        plot += &format!(
            "<i class=\"{}\" style=\"height:{}\" title=\"Week of {}: {}\"></i>\n",
            class_of(week, weeks),
            percent(week.active_minutes as usize, top * 60),
            week.monday.format("%-d %b %Y"),
            if week.is_known() {
                estimated(week.active_minutes, week.imported)
            } else {
                week.coverage.mark().into()
            },
        );
    }
    plot += "</div>";
    if weeks.limit_hours > 0 {
        let height = percent(weeks.limit_hours as usize, top);
        plot += &format!(r#"<div class="limit" style="bottom:{height}"></div>"#);
    }
    format!(
        r#"<figure class="weeks-chart">
<figcaption><h2>Hours of work in each week</h2></figcaption>
<div class="chart" role="img" aria-label="A column for each week. The table under Every week has the figures."><div class="plot" aria-hidden="true">{plot}</div>
<div class="months" aria-hidden="true">{months}</div></div>
<ul class="key">{key}</ul>
</figure>
"#,
        months = months(weeks, places),
        key = key(weeks),
    )
}

fn class_of(week: &Week, weeks: &Weeks) -> &'static str {
    match (week.imported, weeks.summary.compares(week.monday)) {
        _ if !week.is_full() => "unfinished",
        (false, false) => "week",
        (false, true) => "week compared",
        (true, false) => "week estimate",
        (true, true) => "week estimate compared",
    }
}

/// Explains the kinds of column that the chart has, and its limit.
fn key(weeks: &Weeks) -> String {
    let mut key = String::new();
    for (class, meaning) in [
        ("week compared", "Compared above"),
        ("week", "Full week"),
        ("week estimate compared", "Estimate, compared above"),
        ("week estimate", "Estimate"),
        ("unfinished", "Not a full week"),
    ] {
        if weeks.weeks.iter().any(|week| week.active_minutes > 0 && class_of(week, weeks) == class)
        {
            key += &key_entry(class, meaning);
        }
    }
    if weeks.limit_hours > 0 {
        key += &key_entry("limit", &format!("Limit, {}h", weeks.limit_hours));
    }
    key
}

/// Puts a tick at the start of each month, and names as many as there is room for.
fn months(weeks: &Weeks, places: usize) -> String {
    let first = weeks.weeks[0].monday;
    let dates = (0..weeks.weeks.len() * 7).map(|index| (index, first.plus(index as i32)));
    let starts: Vec<_> = dates.filter(|(_, date)| date.to_date().day() == 1).collect();
    if starts.is_empty() {
        return first.format("<span><b>%-d %b<br>%Y</b></span>");
    }
    let needed = starts.len().div_ceil(MOST_LABELS);
    let step = [1, 2, 3, 6].into_iter().find(|&step| step >= needed);
    let step = step.unwrap_or(needed.next_multiple_of(12));

    let mut html = String::new();
    let mut year_named = None;
    for (index, start) in starts {
        let date = start.to_date();
        let mut label = String::new();
        if (date.year() as usize * 12 + date.month0() as usize).is_multiple_of(step) {
            let is_new_year = year_named.replace(date.year()) != Some(date.year());
            label = start.format(if is_new_year { "<b>%b<br>%Y</b>" } else { "<b>%b</b>" });
        }
        html += &format!(r#"<span style="left:{}">{label}</span>"#, percent(index, places * 7));
    }
    html
}
