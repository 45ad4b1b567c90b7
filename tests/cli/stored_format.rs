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
    home.set("CANARY_TEXTBOOK", 1).now = NINE + 2 * 86_400 + 4 * 3600;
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

#[test]
fn a_released_checkpoint_is_used_and_not_thrown_away() {
    for (fixture, now, commands) in [
        ("tests/fixtures/state-v1", NINE + 2 * 86_400 + 4 * 3600, 42),
        ("tests/fixtures/state-v1-76d8ec6", NINE + 2 * 86_400 + 6300, 51),
    ] {
        let mut home = home_with_state(fixture);
        // Their two closed days would teach a pace, and the open day would then be folded anew.
        home.sh("rm .canary/history");
        home.now = now;
        let status = home.status();
        assert_eq!(status["today"]["commands"], commands);

        // Only the checkpoint still knows of one of the day's first commands.
        let journal = ".canary/v1/journal/20523";
        home.write(journal, home.read(journal).replacen("command 12", "damaged 12", 1));
        assert_eq!(home.status(), status, "{fixture}");
        std::fs::remove_file(home.path(".canary/v1/checkpoint")).unwrap();
        assert_eq!(home.today("commands"), commands - 1);
    }
}

#[test]
fn the_pace_is_learned_from_a_released_journal_and_no_peak_is_scored_again() {
    for loses_its_checkpoint in [false, true] {
        let mut home = home_with_state("tests/fixtures/state-v1");
        let history = home.read(".canary/history");
        if loses_its_checkpoint {
            home.sh("rm .canary/v1/checkpoint");
        }
        home.now = NINE + 2 * 86_400 + 4 * 3600;
        let status = home.status();
        assert_eq!(
            (status["pace"]["actions"].as_f64(), &status["terms"]["debt"]),
            (Some(0.5), &0.into())
        );
        assert!(!home.path(".canary/v1/pace").exists(), "a look writes nothing");

        home.run(&["touch"]);
        assert!(
            home.run(&["why", "--day", "yesterday"])
                .contains("ended chirpy at 35. Its peak, before debt, was 35")
        );
        home.sh("rm .canary/v1/journal/2052[12]");
        assert_eq!(
            (&home.status()["pace"], home.read(".canary/history")),
            (&status["pace"], history)
        );
    }
}
