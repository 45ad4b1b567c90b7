//! The web page in a real Chromium, which `probe.js` drives.

use std::collections::BTreeSet;

use serde_json::Value;

use super::lives::{self, Life, SEEN, weekdays};
use crate::support::in_repository;

/// Writes the page of so many days for each life, and asks the same question of them all.
fn ask(question: &str, lives: &[Life], days: u32) -> Vec<Value> {
    let mut node = lives[0].home.command("node");
    node.arg(in_repository("tests/views/page/probe.js")).arg(question);
    for Life { home } in lives {
        home.run(&["days", &days.to_string(), "--html", "page.html"]);
        node.arg(home.path("page.html"));
    }
    let output = node.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

/// Its days are short, so that they are quick to replay.
fn three_years() -> Life {
    let life = Life::new();
    for ago in weekdays(0..=1100) {
        life.add(ago, 9.0..=9.25, SEEN);
    }
    life
}

fn contrast(one: f64, other: f64) -> f64 {
    (one.max(other) + 0.05) / (one.min(other) + 0.05)
}

#[test]
fn a_screen_reader_gets_tables_in_place_of_the_charts() {
    let tree = &ask("accessibility", &[lives::night_worker()], 30)[0];
    assert_eq!(strings(&tree["tables"]), ["Weeks of 2026", "February 2026", "March 2026"]);
    let rows = strings(&tree["rows"]);
    for row in [
        "columnheader Day, columnheader Start, columnheader End, columnheader Work, columnheader Score",
        "rowheader Tue 3 Mar 2026, cell 22:00, cell 06:30+1, cell 8h00, cell ",
        "rowheader 2 Mar, cell 40h00, cell 5, cell 40h00, cell 0m, cell ",
    ] {
        assert!(rows.iter().any(|found| found.starts_with(row)), "{row} is not in {rows:#?}");
    }
    assert_eq!(rows.len(), 3 + 5 + 30);

    let images = strings(&tree["images"]);
    assert!(images.len() == 3 && !images.contains(&""), "{images:?}");
    let texts = strings(&tree["texts"]);
    assert!(texts.contains(&"Steady at 40h00 a week") && !texts.contains(&"40h"), "{texts:?}");
}

#[test]
fn a_phone_shows_the_summary_at_once_in_text_that_can_be_read() {
    let lives = [
        lives::creeping_year(),
        lives::night_worker(),
        lives::holiday(),
        lives::imported_past(),
        lives::first_day(),
        Life::new(),
    ];
    for found in ask("phone", &lives, 365) {
        assert!(found["smallestText"].as_f64().unwrap() >= 12.0, "{found}");
        assert!(found["summaryEnds"].as_f64().unwrap() <= 844.0, "{found}");
        assert_eq!([&found["width"], &found["fetched"]], [390, 0]);
    }
}

#[test]
fn each_shade_can_be_told_from_the_paper_the_grid_and_the_next() {
    let found = &ask("shades", &[lives::first_day()], 14)[0];
    assert_ne!(found["light"], found["dark"]);
    for shades in [&found["light"], &found["dark"]] {
        let [paper, grid] = ["paper", "grid"].map(|name| shades[name].as_f64().unwrap());
        let bands: [f64; 5] = serde_json::from_value(shades["bands"].clone()).unwrap();
        for band in bands {
            assert!(contrast(band, paper) >= 3.0 && contrast(band, grid) >= 2.0, "{shades}");
        }
        assert!(bands.windows(2).all(|pair| contrast(pair[0], pair[1]) >= 1.5), "{shades}");
    }
}

#[test]
fn in_print_each_chart_is_on_one_page_with_its_heading_and_key() {
    let life = [three_years()];
    for (days, chart_count) in [(365, 2), (1096, 5)] {
        let papers: [Vec<BTreeSet<u32>>; 2] =
            serde_json::from_value(ask("print", &life, days).remove(0)).unwrap();
        for charts in papers {
            assert_eq!(charts.len(), chart_count);
            assert!(charts.iter().all(|pages| pages.len() == 1), "{charts:?}");
            assert_ne!(charts[0], charts[chart_count - 1]);
        }
    }
}

#[test]
fn a_day_is_found_by_mouse_touch_keyboard_and_search() {
    let found = &ask("findDay", &[lives::holiday()], 365)[0];
    for way in ["mouse", "touch", "keyboard", "search"] {
        let text = found[way].as_str().unwrap();
        let (_, day) = text.split_once("Tue 3 Feb 2026").unwrap();
        let figures: Vec<&str> = day.split('\t').skip(1).take(3).collect();
        assert_eq!(figures, ["09:00", "18:00", "8h00"], "{way}");
    }
}

#[test]
fn the_hours_stay_in_sight_at_the_foot_of_a_chart() {
    let axis = &ask("scrolled", &[lives::holiday()], 365)[0];
    assert!(axis.as_str().unwrap().contains("00+1"), "{axis}");
}
