//! `canary weeks`, and the year's page.

use serde_json::{Value, json};

use crate::support::{Home, NINE, in_repository};

/// A quarter of a year of imported days, which grow longer, with one week off.
fn overworked() -> Home {
    let home = Home::new();
    let days = (1..=91)
        .filter(|ago| !(50..57).contains(ago) && (ago % 7 > 2 || ago % 7 == 0 || *ago < 21));
    let times =
        days.flat_map(|ago| (0..(14 - ago / 12) * 4).map(move |n| NINE - ago * 86_400 + n * 900));
    home.write(".zsh_history", times.map(|time| format!(": {time}:0;make\n")).collect::<String>());
    home.run(&["import"]);
    home
}

#[test]
fn the_weeks_match_their_golden() {
    let mut home = overworked();
    let mut pages = home.run(&["weeks"]) + "\n";
    pages += &home
        .set("CANARY_ASCII", 1)
        .set("COLUMNS", 56)
        .set("CANARY_WEEK_HOURS", 20)
        .run(&["weeks", "3"]);
    pages += &("\n".to_owned() + &Home::new().set("CANARY_WEEK_HOURS", 0).run(&["weeks"]));
    crate::days::assert_golden("goldens/other", "weeks", &pages);
}

#[test]
fn the_json_meets_its_schema_and_the_csv_and_the_mcp_server_say_the_same() {
    let path = in_repository("docs/schema/weeks.json");
    let mut schemas = boon::Schemas::new();
    let schema = boon::Compiler::new().compile(path.to_str().unwrap(), &mut schemas).unwrap();
    let home = overworked();
    let mut weeks: Value = serde_json::from_str(&home.run(&["weeks", "--json"])).unwrap();
    schemas.validate(&weeks, schema).unwrap();
    assert_eq!(
        (&weeks["last_week_off"], &weeks["longest_run"]),
        (
            &json!("2026-01-12"),
            &json!({"days": 21, "from": "2026-02-16", "until": "2026-03-08", "may_be_longer": false, "estimated": true})
        )
    );
    assert_eq!(weeks["weeks"][10]["active_minutes"], 7 * (14 * 60 - 15));

    let csv = home.run(&["weeks", "--csv"]);
    let documented: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let columns: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    assert_eq!(
        (json!(columns), csv.lines().count()),
        (documented["$defs"]["week"]["required"].clone(), 13)
    );

    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_weeks"}});
    let reply: Value = serde_json::from_str(&home.feed(&["mcp"], call.to_string())).unwrap();
    weeks.as_object_mut().unwrap().remove("schema");
    assert_eq!(reply["result"]["structuredContent"], weeks);
}

#[test]
fn a_page_with_no_days_says_how_to_get_some() {
    let home = Home::new();
    home.run(&["days", "365", "--html", "page.html"]);
    assert!(home.read("page.html").contains("canary import"));
}
