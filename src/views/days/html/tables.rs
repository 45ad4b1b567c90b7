//! Every week and every day, as tables. They are what a screen reader and a search find.

use chrono::Datelike;

use crate::time::{Day, length};
use crate::views::days::wording::estimated;
use crate::views::days::{Days, Row, Week, Weeks};

pub fn day_id(date: Day) -> String {
    date.format("day-%F")
}

pub fn month_id(date: Day) -> String {
    date.format("month-%Y-%m")
}

pub fn of_weeks(weeks: &Weeks) -> String {
    let years = weeks.weeks.chunk_by(|one, next| year(one.monday) == year(next.monday));
    let mut tables = String::new();
    for weeks in years {
        tables += &table(
            &weeks[0].monday.format("weeks-%Y"),
            &weeks[0].monday.format("Weeks of %Y"),
            &["Week of", "Work", "Days", "Late", "Weekend", "Score"],
            &weeks.iter().map(week_row).collect::<String>(),
        );
    }
    format!(
        "<section id=\"weeks\">\n<h2>Every week</h2>\n<div class=\"tables\">\n{tables}</div>\n</section>\n"
    )
}

pub fn of_days(days: &Days) -> String {
    let months: Vec<&[Row]> =
        days.days.chunk_by(|one, next| month_id(one.date) == month_id(next.date)).collect();
    let mut tables = String::new();
    for month in &months {
        tables += &table(
            &month_id(month[0].date),
            &month[0].date.format("%B %Y"),
            &["Day", "Start", "End", "Work", "Score"],
            &month.iter().map(day_row).collect::<String>(),
        );
    }
    let firsts: Vec<Day> = months.iter().map(|month| month[0].date).collect();
    format!(
        "<section id=\"days\">\n<h2>Every day</h2>\n{}<div class=\"tables\">\n{tables}</div>\n</section>\n",
        month_links(&firsts)
    )
}

/// Links to the months of these dates, with a row for each year.
fn month_links(dates: &[Day]) -> String {
    let mut html = String::from("<nav aria-label=\"Months\">\n");
    for dates in dates.chunk_by(|one, next| year(*one) == year(*next)) {
        html += &format!("<p><b>{}</b>", year(dates[0]));
        for &date in dates {
            let link = date.format(r#"aria-label="%B %Y">%b"#);
            html += &format!(" <a href=\"#{}\" {link}</a>", month_id(date));
        }
        html += "</p>\n";
    }
    html + "</nav>\n"
}

fn table(id: &str, caption: &str, headings: &[&str], rows: &str) -> String {
    let headings: String =
        headings.iter().map(|heading| format!(r#"<th scope="col">{heading}</th>"#)).collect();
    format!(
        "<table id=\"{id}\">\n<caption>{caption}</caption>\n<thead><tr>{headings}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>\n"
    )
}

fn week_row(week: &Week) -> String {
    let mut name = week.monday.format("%-d %b");
    if !week.is_full() {
        name += &format!(" <small>{}</small>", week.coverage.mark());
    }
    let figures = [
        Some(estimated(week.active_minutes, week.imported)),
        Some(week.days_at_work.to_string()),
        Some(length(week.late_minutes)),
        Some(length(week.weekend_minutes)),
        Some(week.highest.to_string()),
    ];
    let cells = cells(if week.is_known() { figures } else { Default::default() });
    format!("<tr><th scope=\"row\">{name}</th>{cells}</tr>\n")
}

fn day_row(day: &Row) -> String {
    let cells = cells([
        day.first.map(|time| time.clock_on(day.date)),
        day.last.map(|time| time.clock_on(day.date)),
        day.active_minutes.map(|minutes| estimated(minutes, day.is_estimate())),
        day.highest.map(|score| score.to_string()),
    ]);
    // The browser's search finds the date in its other spellings too.
    let name =
        day.date.format(r#"%a %-d %b %Y<div hidden="until-found">%-d %B %Y, %B %-d, %F</div>"#);
    let class = if day.date.is_weekend() { r#" class="weekend""# } else { "" };
    format!("<tr id=\"{}\"{class}><th scope=\"row\">{name}</th>{cells}</tr>\n", day_id(day.date))
}

fn cells(figures: impl IntoIterator<Item = Option<String>>) -> String {
    let figures = figures.into_iter();
    figures.map(|figure| format!("<td>{}</td>", figure.as_deref().unwrap_or("–"))).collect()
}

fn year(date: Day) -> i32 {
    date.to_date().year()
}
