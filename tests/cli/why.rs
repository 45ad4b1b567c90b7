//! `why`, `line`, `touch`, and the schemas. The pages themselves are goldens.

use serde_json::{Value, json};

use crate::support::{Home, NINE, in_repository};

fn why(home: &Home, args: &[&str]) -> Value {
    serde_json::from_str(&home.run(&[&["why", "--json"], args].concat())).unwrap()
}

/// Ten hard days, and one with every kind of row on its page.
fn crowded_home() -> Home {
    let mut home = Home::new();
    home.write(
        ".canary/history",
        (20_511..20_521).map(|day| format!("{day} 100\n")).collect::<String>(),
    );
    home.set("CANARY_DEBT_MAX", 5).set("CANARY_CHRONO_OFFSET", 12);
    for _ in 0..3 {
        home.now += 7200;
        home.work(200);
    }
    home.now += 400;
    home
}

#[test]
fn real_output_matches_the_schemas_which_name_every_field() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    let path = |name| in_repository(&format!("docs/schema/{name}.json"));
    let [status_schema, why_schema] = ["status", "why"]
        .map(|name| compiler.compile(path(name).to_str().unwrap(), &mut schemas).unwrap());
    let documented =
        ["status", "why"].map(|name| std::fs::read_to_string(path(name)).unwrap()).concat();

    let mut home = crowded_home();
    let mut outputs = vec![why(&Home::new(), &[]), why(&home, &[])];
    schemas.validate(&home.status(), status_schema).unwrap();
    home.now += 86_400;
    outputs.push(why(&home, &["--day", "2026-03-09"]));
    for mut output in outputs {
        schemas.validate(&output, why_schema).unwrap();
        assert!(
            output
                .as_object()
                .unwrap()
                .keys()
                .all(|key| documented.contains(&format!("\"{key}\":")))
        );
        output["band"] = json!("asleep");
        assert!(schemas.validate(&output, why_schema).is_err());
    }
}

#[test]
fn the_fullest_explanation_fits_one_screen_and_its_markdown_is_short() {
    let mut home = crowded_home();
    let before = home.fingerprint_beside_the_cache();
    let page = home.set("CANARY_ASCII", 1).run(&["why"]);
    let (score, _stretches) = page.split_once("\n\n").unwrap();
    assert!(
        page.is_ascii() && score.lines().count() <= 24 && page.lines().all(|row| row.len() <= 80),
        "{page}"
    );
    // Common tokenizers take at least three characters a token on text like this.
    assert!(home.run(&["why", "--markdown"]).len() < 900);
    assert_eq!(home.fingerprint_beside_the_cache(), before);
}

#[test]
fn valid_until_is_the_very_second_of_the_next_change_down_or_up() {
    let mut home = Home::new();
    assert_eq!(home.status()["valid_until"], Value::Null);
    home.set("CANARY_TEXTBOOK", 1).work(60);
    assert_eq!(home.status()["valid_until"], "2026-03-09T10:25:39+00:00");
    assert_eq!(
        why(&home, &[])["relief"],
        json!({"band": "fresh", "at": "2026-03-09T10:25:39+00:00", "seconds": 1539})
    );

    home.work(120);
    home.now = NINE + 12 * 3600;
    assert_eq!(
        (&home.status()["band"], &home.status()["valid_until"]),
        (&json!("fresh"), &json!("2026-03-10T02:00:00+00:00"))
    );
}

#[test]
fn a_wobble_is_not_among_the_changes() {
    let mut home = Home::new();
    home.set("CANARY_TEXTBOOK", 1).work(36);
    for _ in 0..3 {
        home.now += 660;
        home.work(4);
    }
    let explanation = why(&home, &[]);
    let dips = explanation["plot"].as_array().unwrap()[37..]
        .iter()
        .filter(|it| it["score"].as_u64() < Some(21));
    assert!(dips.count() > 0);
    let bands: Vec<_> =
        explanation["changes"].as_array().unwrap().iter().map(|it| &it["to"]).collect();
    assert_eq!(bands, ["fresh", "chirpy"]);
}

#[test]
fn a_rise_long_after_the_afternoon_began_is_not_put_down_to_the_time_of_day() {
    let mut home = Home::new();
    home.now = NINE - 3600;
    home.work(400);
    let page = home.run(&["why"]);
    assert!(page.contains("\n14:12 dead, from the hours worked\n"), "{page}");
}

#[test]
fn an_unknown_date_is_refused_and_damage_is_stated() {
    let mut home = Home::new();
    for _ in 0..2 {
        home.record();
        home.now += 2 * 86_400;
    }
    for (date, problem) in
        [("2026-03-10", "2026-03-10 has no work; `canary days`"), ("soon", "soon is not a date")]
    {
        assert!(home.failure(&["why", "--day", date]).contains(problem));
    }
    assert_eq!(why(&home, &["--day", "today"]), why(&home, &[]));
    home.write(".canary/journal/2026-03-13/a folder", "");
    assert!(home.run(&["why"]).contains("\nThis leaves something out: cannot read "));
    assert!(home.run(&["why", "--markdown"]).contains("could not be read"));
}

#[test]
fn line_is_one_row_that_writes_nothing_and_touch_prints_nothing() {
    let mut home = Home::new();
    home.unset("CANARY_QUIET").work(400);
    let before = home.fingerprint_beside_the_cache();
    assert_eq!(
        (home.run(&["line"]), home.fingerprint_beside_the_cache()),
        ("▐ x ▌v\n".into(), before)
    );
    assert!(home.run(&["prompt"]).contains('⌐'));

    home.now += 120;
    assert_eq!(
        (home.run(&["touch"]), home.today("active_minutes"), home.today("commands")),
        (String::new(), 402, 101)
    );
}
