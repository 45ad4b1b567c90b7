//! `canary days`, and the summaries behind it. The pages themselves are goldens.

use serde_json::{Value, json};

use crate::support::{Home, NINE, in_repository};

/// Day n has n + 1 commands.
fn home_with_days(count: i64) -> Home {
    let mut home = Home::new();
    for day in 0..count {
        home.now = NINE + day * 86_400;
        home.work(4 * day);
    }
    home
}

#[test]
fn a_late_report_reaches_an_earlier_day() {
    let home = home_with_days(3);
    assert_eq!(home.column("commands"), json!([1, 2, 3]));
    home.run(&["prompt", "--ran-for", "86000"]);
    assert_eq!(home.column("commands"), json!([1, 3, 3]));
}

#[test]
fn a_day_reads_the_same_once_it_has_passed_out_of_memory() {
    let mut home = home_with_days(16);
    home.now += 3600;
    let (days, why) = (home.days(), ["why", "--json", "--day", "2026-03-23"]);
    let page = home.run(&why);
    for later in [48, 2, 14, 400] {
        home.now += later * 86_400;
        home.record();
        assert_eq!((&home.days()[..16], home.run(&why)), (&days[..], page.clone()));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_however_old_and_stops_no_hook() {
    let mut home = Home::new();
    home.write(".canary/journal/2026-03-09/folder", "");
    home.now += 86_400;
    assert!(home.run(&["prompt", "--ran-for", "0"]).contains('▐'));
    assert!(home.run(&["why"]).contains("This leaves something out"));
    for count in ["14", "300"] {
        assert!(
            home.failure(&["days", count]).contains("cannot read ~/.canary/journal/2026-03-09")
        );
        home.now += 200 * 86_400;
    }
    assert!(home.failure(&["undo"]).contains("cannot read ~/.canary/journal/2026-03-09"));
}

#[test]
fn the_json_meets_its_schema_and_the_csv_has_the_same_columns() {
    let path = in_repository("docs/schema/days.json");
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    let schema = compiler.compile(path.to_str().unwrap(), &mut schemas).unwrap();
    let mut home = home_with_days(2);
    home.now += 2 * 86_400;
    let mut json: Value = serde_json::from_str(&home.run(&["days", "--json"])).unwrap();
    schemas.validate(&json, schema).unwrap();

    let documented: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let csv = home.run(&["days", "--csv"]);
    let columns: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    assert_eq!(json!(columns), documented["$defs"]["day"]["required"]);
    assert_eq!(columns.len(), json["days"][0].as_object().unwrap().len());
    json["days"][0]["peak"] = json!(101);
    assert!(schemas.validate(&json, schema).is_err());
}

#[test]
fn the_web_page_matches_its_golden_and_fetches_nothing() {
    let mut home = home_with_days(2);
    home.now += 2 * 86_400;
    home.run(&["days", "--html", "page"]);
    let page = home.read("page");
    assert!(["//", "<script", "src=", "url(", "@import"].iter().all(|it| !page.contains(it)));
    crate::days::assert_golden("goldens/other", "days-page", &page.replace("><", ">\n<"));
    assert!(home.failure(&["days", "--html", "no/page"]).contains("cannot write no/page"));
}

#[test]
fn writing_the_web_page_says_what_was_written() {
    let said = home_with_days(2).run(&["days", "--html", "my page"]);
    assert_eq!(said, "wrote my page, a web page of 2 days, 9 Mar to 10 Mar 2026\n");
}

#[test]
fn a_web_page_on_standard_output_has_no_message_in_it() {
    let home = home_with_days(2);
    std::os::unix::fs::symlink("/dev/stdout", home.path("link")).unwrap();
    for path in ["/dev/stdout", "/dev/fd/1", "link"] {
        assert!(home.run(&["days", "--html", path]).ends_with("</html>\n"), "{path}");
    }
}

#[test]
fn an_unreadable_file_of_long_ago_is_named_when_its_days_are_asked_for() {
    let home = Home::new();
    home.record();
    home.write(".canary/journal/2025-01-01/in-the-way", "");
    home.run(&["days"]);
    assert!(home.failure(&["days", "500"]).contains("journal/2025-01-01"));
}
