//! `canary days`, and the summaries behind it. The pages themselves are goldens.

use serde_json::{Value, json};

use crate::support::{Home, NINE, in_repository};

const DAYS: &str = ".canary/v1/days";

fn column(home: &Home, name: &str) -> Value {
    let json: Value = serde_json::from_str(&home.run(&["days", "2000", "--json"])).unwrap();
    json["days"].as_array().unwrap().iter().map(|day| day[name].clone()).collect()
}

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
fn summaries_outlive_the_journal_and_a_damaged_one_costs_its_own_day() {
    let home = home_with_days(16);
    assert!(!home.path(".canary/v1/journal/20523").exists());
    let mut commands: Value = (1..=16).collect();
    assert_eq!(column(&home, "commands"), commands);

    let mut bytes = home.read(DAYS).replace("\"commands\":2,", "\"commands\":9,").into_bytes();
    // The journal still has this one.
    let near_the_end = bytes.len() - 9;
    bytes[near_the_end] = 0xff;
    home.write(DAYS, bytes);
    commands[1] = Value::Null;
    let before = home.fingerprint("");
    assert_eq!((column(&home, "commands"), home.fingerprint("")), (commands, before));
}

#[test]
fn a_late_report_reaches_a_day_that_was_closed() {
    let mut home = home_with_days(3);
    home.run(&["prompt", "--ran-for", "86000"]);
    assert_eq!(column(&home, "commands"), json!([1, 3, 3]));
    home.now += 86_400;
    home.record();
    home.sh("rm -r .canary/v1/journal");
    assert_eq!(column(&home, "commands"), json!([1, 3, 3, 0]));
}

#[test]
fn a_released_folder_gives_the_days_that_its_journal_holds() {
    let mut home = Home::new();
    home.copy_in(in_repository("tests/fixtures/state-v1"), ".canary");
    home.now = NINE + 2 * 86_400 + 4 * 3600;
    assert_eq!(column(&home, "active_minutes"), json!([60, 60, 163]));
    home.record();
    assert_eq!(home.read(DAYS).lines().count(), 2);
}

#[test]
fn three_years_of_sleepless_days_are_kept_in_under_500_kb() {
    let mut home = Home::new();
    home.work(24 * 60);
    let line = home.read(DAYS);
    assert!(line.matches(",100").count() > 36 && 1096 * line.len() < 500_000, "{line}");

    let (_, json) = line.split_once(' ').unwrap();
    let dated = |day: i32| {
        let json = json.replace("20521", &day.to_string());
        format!("{:016x} {json}", crate::support::checksum(&json))
    };
    home.write(DAYS, (19_000..20_521).map(dated).collect::<String>());
    home.now += 86_400;
    home.record();
    assert_eq!(home.read(DAYS).lines().count(), 1096);
    assert!(home.read(DAYS).lines().last().unwrap().contains("\"date\":20522"));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_stops_no_hook() {
    let mut home = Home::new();
    home.write(&format!("{DAYS}/folder"), "");
    for _ in 0..2 {
        home.now += 86_400;
        home.record();
    }
    assert_eq!(home.read(".canary/history"), "20522 1\n");
    assert!(home.failure(&["days"]).contains("cannot read ~/.canary/v1/days"));
    assert!(home.run(&["why"]).contains("This leaves something out"));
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
    assert_eq!(home.run(&["days", "--html", "page"]), "");
    let page = home.read("page");
    assert!(["//", "<script", "src=", "url(", "@import"].iter().all(|it| !page.contains(it)));
    crate::days::assert_golden("goldens/other", "days-page", &page.replace("><", ">\n<"));
    assert!(home.failure(&["days", "--html", "no/page"]).contains("cannot write no/page"));
}
