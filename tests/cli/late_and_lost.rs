//! Events that come late, go missing for a while, or come in floods.

use crate::support::transcript::{failure, turn};
use crate::support::{Home, NINE};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
const MONDAY: &str = ".canary/journal/2026-03-09";

/// An hour's work at nine, and Tuesday's first hour. The turns are read before or after that.
fn with_turns_at(times: &[i64], are_late: bool) -> Home {
    let mut home = Home::new();
    home.work(60);
    home.write("t", times.iter().map(|&time| turn(time, &time.to_string())).collect::<String>());
    home.now = NINE + 20 * HOUR;
    if !are_late {
        home.refresh("t");
    }
    home.work(160);
    home.refresh("t");
    home
}

#[test]
fn late_turns_leave_the_same_past_whether_they_raise_a_day_or_bridge_its_night() {
    let evening: Vec<i64> = (0..90).map(|step| NINE + 10 * HOUR + step * 120).collect();
    let all_night: Vec<i64> = (1..10).map(|step| NINE + step * 2 * HOUR).collect();
    for (times, days) in [(evening, 2), (all_night, 1)] {
        let [early, late] = [false, true].map(|are_late| with_turns_at(&times, are_late));
        assert_eq!(late.answers(), early.answers());
        assert_eq!(late.days().len(), days);
    }
}

#[test]
fn a_file_that_is_unreadable_short_or_away_for_a_while_leaves_no_wrong_peak() {
    for (file, mishap) in [(MONDAY, "mkdir $f"), (MONDAY, "head -n 3 aside > $f"), (MONDAY, "true")]
    {
        let [mut troubled, mut calm] = [Home::new(), Home::new()];
        for home in [&mut troubled, &mut calm] {
            // Someone who runs eight hours late, so that nine o'clock is their night.
            let hours: Vec<_> =
                (0..24).map(|hour| if (3..19).contains(&hour) { "0" } else { "200" }).collect();
            home.write(".canary/chrono", format!("hours={}\n", hours.join(",")));
            home.work(160);
            home.now = NINE + 2 * DAY;
        }
        troubled.sh(&format!("f={file}; mv $f aside; {mishap}"));
        troubled.run(&["prompt", "--ran-for", "0"]);
        troubled.sh(&format!("rm -rf {file}; mv aside {file}"));
        calm.run(&["prompt", "--ran-for", "0"]);
        for home in [&mut troubled, &mut calm] {
            home.now += 60;
            home.record();
        }
        assert_eq!(troubled.answers(), calm.answers(), "{file}: {mishap}");
    }
}

#[test]
fn a_journal_file_that_is_replaced_by_a_longer_one_is_read_afresh() {
    for replace in ["cp other $f", "mv other $f"] {
        let (mut home, mut other) = (Home::new(), Home::new());
        other.now -= 2 * HOUR;
        home.work(200);
        other.work(240);
        home.write("other", other.read(MONDAY));
        home.sh(&format!("f={MONDAY}; {replace}"));
        other.now = home.now;
        assert_eq!(home.status(), other.status(), "{replace}");
    }
}

#[test]
fn touches_in_one_second_are_one_line() {
    let home = Home::new();
    (0..5).for_each(|_| _ = home.run(&["touch"]));
    assert_eq!(home.journal(), format!("{NINE} 0 presence\n"));
}

#[test]
fn a_flooded_day_is_thinned_and_goes_on_recording() {
    let mut home = Home::new();
    let flood = format!("{}\n", "~".repeat(1023)).repeat(7 << 10);
    home.write(MONDAY, &flood);
    let errors: String = (0..100).map(|n| failure(NINE + n / 4, &n.to_string())).collect();
    home.write("t", turn(NINE, "a") + &errors);
    home.now += 60;
    home.refresh("t");
    (0..3).for_each(|_| home.record());
    assert_eq!(["turns", "errors", "commands"].map(|count| home.today(count)), [1, 2, 1]);
    home.run(&["worked", "5m"]);
    home.run(&["worked", "5m"]);
    assert_eq!(home.journal().matches(" worked ").count(), 2);
}
