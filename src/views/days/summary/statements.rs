//! The summary in words. Each sentence names the dates that it is about.

use serde::Serialize;

use super::run::SHORTEST_TIME_OFF;
use super::trend::{Period, Trend};
use super::{Run, Summary};
use crate::text::counted;
use crate::time::clock;
use crate::views::days::wording::{dates, estimated, weekdays_and_dates};
use crate::views::days::{Basis, Days};

/// Weeks that differ by less than this are called steady.
const STEADY_MINUTES: u64 = 60;

#[derive(Serialize)]
pub struct Statement {
    pub topic: Topic,
    /// The answer in a few words.
    pub headline: String,
    /// It may have a command in backticks.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Trend,
    DaysInRow,
    TimeOff,
    LateAndWeekend,
}

/// Puts the summary into words, the trend first.
pub fn of(summary: &Summary, days: &Days) -> Vec<Statement> {
    if !days.has_work() {
        let headline = match days.earlier_record {
            None => "Nothing yet",
            Some(_) if days.is_all_seen() => "Time off",
            Some(_) => "Nothing known of these days",
        };
        let text = no_work_notice(days);
        return vec![Statement { topic: Topic::Trend, headline: headline.into(), text }];
    }
    let mut statements: Vec<_> = summary.trends().map(|trend| of_trend(trend, days)).collect();
    if summary.trends().all(|trend| trend.earliest.is_none()) {
        statements.push(too_few_weeks(days));
    }
    statements.push(days_in_row(summary, days));
    // Nobody lacks time off in their first week.
    let known_days = days.days.iter().filter(|day| day.basis != Basis::Unknown).count();
    if summary.last_time_off.is_some() || known_days > 7 {
        statements.push(time_off(summary, days));
    }
    statements.push(late_and_weekend(summary, days));
    statements
}

/// Says why the days in view are empty, and what would fill them.
pub fn no_work_notice(days: &Days) -> String {
    if days.earlier_record.is_some() {
        let finding = if days.is_all_seen() { "There was no work" } else { "No work is known" };
        return format!("{finding} in {}. {}", days.extent(), way_to_more(days));
    }
    format!("No work is known yet. {}", way_to_more(days))
}

fn way_to_more(days: &Days) -> String {
    if let Some(first) = days.earlier_record {
        let count = days.today().days_since(first) + 1;
        let record = format!("The record goes back {count} days, to {}.", dates(first, first));
        return record + " A number shows more of it, as in `canary days 365`.";
    }
    let import =
        if days.has_estimates() { "" } else { ", and `canary import` brings in your past" };
    format!("Days are added as you run commands and prompt agents{import}.")
}

fn too_few_weeks(days: &Days) -> Statement {
    let alike = if days.has_estimates() { ", both estimates or both seen" } else { "" };
    let text = format!(
        "Comparing takes two full weeks from Monday to Sunday{alike}. This covers {}. {}",
        days.extent(),
        way_to_more(days)
    );
    Statement { topic: Topic::Trend, headline: "Too few weeks to compare".into(), text }
}

fn of_trend(trend: &Trend, days: &Days) -> Statement {
    let kind = match trend.basis {
        Basis::Estimate => " in imported history",
        _ if days.has_estimates() => " that canary saw",
        _ => "",
    };
    let latest = &trend.latest;
    let hours = trend.written(latest.active_minutes_a_week);
    let mut headline = format!("{hours} in a week");
    let mut text = format!(
        "The last {}{kind}, {}, had {hours} of work{}, {}.",
        full_weeks(latest),
        dates(latest.from, latest.until),
        each_week(latest),
        days_at_work(latest)
    );
    if let Some((earliest, difference)) = trend.earliest.as_ref().zip(trend.difference_minutes) {
        headline = direction(trend, earliest, difference);
        text += &comparison(trend, earliest, difference);
        // A holiday on one side would pass for a change of habit.
        if latest.days_of_time_off.abs_diff(earliest.days_of_time_off) >= SHORTEST_TIME_OFF {
            headline += ", counting time off";
            text += &format!(
                " Time off took {} of the last, and {} of the earliest.",
                counted(latest.days_of_time_off, "day"),
                earliest.days_of_time_off
            );
        }
    }
    if trend.basis == Basis::Estimate {
        headline += ", estimated";
    }
    Statement { topic: Topic::Trend, headline, text }
}

fn direction(trend: &Trend, earliest: &Period, difference: i64) -> String {
    let hours = trend.written(trend.latest.active_minutes_a_week);
    if difference.unsigned_abs() < STEADY_MINUTES {
        return format!("Steady at {hours} a week");
    }
    let way = if difference > 0 { "Up" } else { "Down" };
    format!("{way} from {} to {hours} a week", trend.written(earliest.active_minutes_a_week))
}

fn comparison(trend: &Trend, earliest: &Period, difference: i64) -> String {
    let size = trend.written(difference.unsigned_abs() as u32);
    let relation = match difference {
        0 => "the same as".into(),
        1.. => format!("{size} more than"),
        _ => format!("{size} less than"),
    };
    let count = if earliest.weeks > 1 { format!(" {}", earliest.weeks) } else { String::new() };
    format!(
        " That is {relation} the earliest{count} here, {}, which had {}, {}.",
        dates(earliest.from, earliest.until),
        trend.written(earliest.active_minutes_a_week),
        days_at_work(earliest)
    )
}

fn full_weeks(period: &Period) -> String {
    if period.weeks > 1 { format!("{} full weeks", period.weeks) } else { "full week".into() }
}

fn each_week(period: &Period) -> &'static str {
    if period.weeks > 1 { " a week" } else { "" }
}

fn days_at_work(period: &Period) -> String {
    format!("on {} of {} days", period.days_at_work, 7 * period.weeks)
}

fn days_in_row(summary: &Summary, days: &Days) -> Statement {
    let was_yesterday_seen =
        days.days.iter().nth_back(1).is_some_and(|day| day.basis == Basis::Seen);
    let (headline, mut text) = match summary.current_run {
        Some(run) => (
            format!("{} in a row at work", length_of(run)),
            format!("The present run of days at work is {}.", described(run)),
        ),
        None if was_yesterday_seen => (
            "0 days in a row at work".into(),
            "Yesterday was not a day at work, and nor is today so far.".into(),
        ),
        None => (
            "Not a day at work so far".into(),
            format!(
                "Today, {}, has less than an hour of work so far.",
                dates(summary.until, summary.until)
            ),
        ),
    };
    if summary.longest_run != summary.current_run
        && let Some(run) = summary.longest_run
    {
        text += &format!(" The longest run {} was {}.", since(summary), described(run));
    } else if summary.current_run.is_some_and(|run| run.from > summary.from) {
        text += &format!(" None {} was longer.", since(summary));
    }
    Statement { topic: Topic::DaysInRow, headline, text }
}

fn time_off(summary: &Summary, days: &Days) -> Statement {
    let Some(run) = summary.last_time_off else { return no_time_off(summary, days) };
    let is_at_work_today = days.days.last().is_some_and(|today| today.is_day_at_work);
    let (mut headline, mut text) = if run.until.next() == summary.until && !is_at_work_today {
        let earlier = if run.may_be_longer { " or earlier" } else { "" };
        (
            format!("Off since {}{earlier}", dates(run.from, run.from)),
            format!("The present run of days off is {}, and today so far.", described(run)),
        )
    } else {
        (
            format!("Last time off ended {}", dates(run.until, run.until)),
            format!("The last run of {SHORTEST_TIME_OFF} or more days off was {}.", described(run)),
        )
    };
    if run.estimated {
        headline += ", estimated";
        text += " That is an estimate, from a gap in imported history.";
    }
    Statement { topic: Topic::TimeOff, headline, text }
}

fn no_time_off(summary: &Summary, days: &Days) -> Statement {
    let kind = format!("run of {SHORTEST_TIME_OFF} or more days off");
    let mut headline = format!("No {SHORTEST_TIME_OFF} days off in a row");
    let mut text = format!("There has been no {kind} {}.", since(summary));
    if !days.is_all_seen() {
        headline += " are known";
        text = format!("No {kind} is known {}.", since(summary));
    }
    Statement { topic: Topic::TimeOff, headline, text }
}

/// Gives the late and weekend hours of the weeks that are compared, or else those of all the days.
fn late_and_weekend(summary: &Summary, days: &Days) -> Statement {
    let stop = clock(days.rules.late_from());
    let mut periods = Vec::new();
    if let Some(trend) = summary.trends().max_by_key(|trend| trend.latest.until) {
        for period in [&trend.latest].into_iter().chain(&trend.earliest) {
            periods.push(OddHours {
                dates: dates(period.from, period.until),
                minutes: [period.late_minutes_a_week, period.weekend_minutes_a_week],
                rate: each_week(period),
                is_estimate: trend.basis == Basis::Estimate,
            });
        }
    } else {
        periods.push(OddHours {
            dates: dates(summary.from, summary.until),
            minutes: [summary.late_minutes, summary.weekend_minutes],
            rate: "",
            is_estimate: days.has_estimates(),
        });
    }
    let sentences: Vec<String> = periods.iter().map(|period| period.sentence(&stop)).collect();
    let headline = periods[0].headline();
    Statement { topic: Topic::LateAndWeekend, headline, text: sentences.join(" ") }
}

/// A period's late work, and its work at weekends.
struct OddHours {
    dates: String,
    minutes: [u32; 2],
    rate: &'static str,
    is_estimate: bool,
}

impl OddHours {
    fn lengths(&self) -> Option<[String; 2]> {
        let lengths = self.minutes.map(|minutes| estimated(minutes, self.is_estimate));
        if self.minutes == [0, 0] { None } else { Some(lengths) }
    }

    fn headline(&self) -> String {
        let Self { dates, rate, .. } = self;
        match self.lengths() {
            Some([late, weekend]) => {
                format!("{late}{rate} late and {weekend}{rate} at weekends, {dates}")
            }
            None => format!("No late or weekend work, {dates}"),
        }
    }

    fn sentence(&self, stop: &str) -> String {
        let Self { dates, rate, .. } = self;
        match self.lengths() {
            Some([late, weekend]) => {
                format!("{dates} had {late}{rate} after {stop}, and {weekend} at weekends.")
            }
            None => format!("{dates} had no work after {stop} or at weekends."),
        }
    }
}

fn since(summary: &Summary) -> String {
    format!("since {}", dates(summary.from, summary.from))
}

fn length_of(run: Run) -> String {
    let mark = if run.estimated { "~" } else { "" };
    let more = if run.may_be_longer { " or more" } else { "" };
    format!("{mark}{}{more}", counted(run.days, "day"))
}

fn described(run: Run) -> String {
    format!("{}, {}", length_of(run), weekdays_and_dates(run.from, run.until))
}
