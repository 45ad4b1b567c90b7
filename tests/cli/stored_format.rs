//! State written by an earlier release must open whole. Never regenerate these fixtures: a new
//! format gets a new folder beside them.

use crate::support::{Home, NINE, in_repository};

fn home_with_state(fixture: &str) -> Home {
    let home = Home::new();
    home.copy_in(in_repository(fixture), ".canary");
    home
}

#[test]
fn a_version_1_folder_opens_whole_with_or_without_its_checkpoint() {
    let mut home = home_with_state("tests/fixtures/state-v1");
    home.now = NINE + 2 * 86_400 + 4 * 3600;
    let status = home.status();
    assert_eq!(
        status["today"],
        serde_json::json!({"active_minutes": 163, "commands": 42, "turns": 15, "errors": 3, "reps": 2, "peak": 94})
    );
    assert_eq!((&status["terms"]["time"], &status["terms"]["debt"]), (&44.into(), &17.into()));

    std::fs::remove_file(home.path(".canary/v1/checkpoint")).unwrap();
    assert_eq!(home.status(), status);

    home.now += 86_400;
    home.record();
    assert_eq!(home.read(".canary/history"), "20521 35\n20522 35\n20523 94\n");
}
