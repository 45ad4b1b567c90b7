//! Replays every scenario in sim/ against its golden. `ci/bless` rewrites the goldens.

use std::collections::BTreeSet;

use crate::support::{Home, files_below, in_repository};

/// The goldens that no scenario draws. They are in goldens/other/.
const OTHER_GOLDENS: [&str; 12] = [
    "aviary",
    "creeping-year",
    "days-page",
    "demo",
    "every-line",
    "first-day",
    "imported-past",
    "night-worker",
    "rest",
    "setup",
    "ten-days-off",
    "weeks",
];

fn stems(folder: &str, extension: &str) -> BTreeSet<String> {
    let files = files_below(&in_repository(folder));
    let matching = files.iter().filter(|file| file.extension().is_some_and(|it| it == extension));
    matching.map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

pub fn assert_golden(folder: &str, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => in_repository(folder),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(name, text) });
}

/// Each scenario has to meet its own expectations, and to match its golden.
mod scenario {
    use super::{Home, assert_golden};

    macro_rules! scenario {
        ($test:ident, $name:literal) => {
            #[test]
            fn $test() {
                assert_golden("goldens", $name, &Home::new().run(&["sim", $name]));
            }
        };
    }

    include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));
}

#[test]
fn every_golden_has_a_scenario_and_every_scenario_an_expectation() {
    let scenarios = stems("sim", "day");
    let others = stems("goldens/other", "snap");
    assert_eq!(others, OTHER_GOLDENS.map(String::from).into());
    assert_eq!(&stems("goldens", "snap") - &others, scenarios);
    for name in scenarios {
        let text = std::fs::read_to_string(in_repository(&format!("sim/{name}.day"))).unwrap();
        assert!(text.starts_with("# ") && text.contains("\nexpect "), "{name}");
    }
}

#[test]
fn the_list_names_every_scenario() {
    let list = Home::new().run(&["sim", "--list"]);
    let names = list.lines().map(|row| row.split_once("  ").unwrap().0.to_owned());
    assert_eq!(names.collect::<BTreeSet<_>>(), stems("sim", "day"));
}
