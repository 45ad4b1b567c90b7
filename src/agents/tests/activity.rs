//! What a session is doing, judged from the end of its transcript.

use super::*;
use crate::agents::{Activity, Doing};

fn after(entries: &[Value]) -> Activity {
    let mut activity = Activity::default();
    activity.follow(TRANSCRIPTS, file_of(lines(entries)).path()).unwrap();
    activity
}

#[test]
fn the_last_entry_that_means_anything_says_what_a_session_is_doing() {
    let time = NOW + 1;
    let mut finished = answer(time, "b");
    finished["message"]["stop_reason"] = json!("end_turn");
    for (last, doing) in [
        (answer(time, "b"), Some(Doing::Thinking)),
        (result(time, "b", "ok", false), Some(Doing::Thinking)),
        (bash(time, "b", "make"), Some(Doing::Calling)),
        (edit(time, "b", "a.rs"), Some(Doing::Calling)),
        (call(time, "b", "ExitPlanMode", json!({})), Some(Doing::Waiting)),
        (finished.clone(), Some(Doing::Waiting)),
        (system(time, "b", "turn_duration"), Some(Doing::Waiting)),
        (system(time, "b", "local_command"), Some(Doing::Nothing)),
        (prompt(time, "b", "<local-command-stdout>"), Some(Doing::Nothing)),
        (prompt(time, "b", "[Request interrupted by user]"), Some(Doing::Nothing)),
        (system(time, "b", "compact_boundary"), None),
        (with(finished, "isSidechain", true), None),
    ] {
        let activity = after(&[prompt(NOW, "a", "go"), last.clone()]);
        let expected = doing.map_or((Doing::Thinking, NOW), |doing| (doing, time));
        assert_eq!((activity.latest, activity.asked_at), (Some(expected), Some(NOW)), "{last}");
    }
}

#[test]
fn only_the_last_two_mebibytes_are_read() {
    let asked_before = |bytes: usize| {
        after(&[prompt(NOW, "a", "go"), result(NOW, "b", &"x".repeat(bytes), false)]).asked_at
    };
    assert_eq!([asked_before(2_000_000), asked_before(2 << 20)], [Some(NOW), None]);
}
