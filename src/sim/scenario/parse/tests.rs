//! The messages for a scenario's bad lines, and the parser under random input.

use proptest::prelude::*;

use super::steps::VERBS;
use super::*;
use crate::time::DAY;

fn complaint(text: &str) -> String {
    format!("{:#}", Scenario::parse("a.day", text).err().expect(text))
}

#[test]
fn the_start_is_local_to_the_zone_whichever_comes_first() {
    let start = |text| Scenario::parse("a.day", text).unwrap().opening.start;
    assert_eq!(start("start 1970-01-02 09:00\nzone Asia/Tokyo\nenter"), DAY);
    assert_eq!(start("ZONE 'Asia/Tokyo'\r\nStart 1970-01-02T09:00:00\r\nEnter"), DAY);
}

#[test]
fn a_recording_starts_or_stops_in_any_letter_case() {
    let scenario =
        Scenario::parse("a.day", "recording Starts zoom\nrecording STOPS 'Zoom'").unwrap();
    let steps = format!("{:?}", Vec::from_iter(scenario.lines.iter().map(|line| &line.step)));
    assert!(steps.contains(r#""zoom", is_on: true"#) && steps.contains(r#""zoom", is_on: false"#));
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (line, cause) in [
        ("wiat 5m", "unknown verb `wiat` (did you mean wait?)"),
        ("enter now", "takes nothing after it"),
        ("shell", "needs a command"),
        ("start 2026-03-09 09:00", "belongs at the top"),
        ("every 5m shell ls", "expected a line like"),
        ("every 0s for 1m enter", "at least 1s"),
        ("every 1s for 1m", "a step is missing"),
        ("every 1s for 12d enter", "1,000,000 steps"),
        ("doing yoga", "expected one of: terminal, "),
        ("expect shares 50/50", "five shares"),
        ("forget it", "expected a line like"),
        ("unseen enter", "something done in Claude Code"),
        ("damage pride", "expected one of: bags, "),
        ("killed wait 1s", "a step that reports"),
        ("clock 5m", "+2h or -365d"),
        ("until noon", "not a time"),
        ("zone Mars/Olympus", "unknown zone"),
        ("zone /dev/zero", "unknown zone"),
        ("set ASCII", "NAME=value"),
        ("config HISTORY_FILE=/tmp/x", "the simulator's to set"),
        ("set CANARY_HOME=/tmp", "the simulator's to set"),
        ("columns wide", "not a whole number"),
        ("peak 95", "expected a line like"),
        ("canary sim office-day", "cannot run the simulator"),
        ("canary rest --record=/a.gif", "only below its own project"),
        ("canary rest --record ../../a.gif", "only below its own project"),
        ("every 1m during 9:00 enter", "expected times such as"),
        ("every 1m during 9:00-10:00 every 1s for 5s enter", "does not repeat"),
        ("worked 14:00-15:00", "expected times and a day"),
        ("canary sync far", "only with its own machines"),
        ("sync", "expected `machine NAME"),
        ("call 1h on zoom", "expected a line like"),
        ("recording zoom", "expected `recording starts"),
        ("front", "name is missing"),
        ("reboot now", "takes nothing after it"),
        ("audit all", "takes nothing after it"),
        (&"quietly ".repeat(20), "nested"),
    ] {
        let message = complaint(&format!("enter\n\n{line}"));
        assert!(message.starts_with("a.day:3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_steps_that_take_a_step_or_a_date_accept_each_of_their_forms() {
    let text = "unseen ask a\ncut answer\nkilled status\nkilled Early shell ls\npeak 9 yesterday\npeak 9 2 days ago";
    assert!(Scenario::parse("a.day", text).unwrap().lines.iter().all(|line| line.step.is_some()));
}

#[test]
fn a_bad_opening_is_named_too() {
    assert!(complaint("# only words").contains("has no steps"));
    assert!(complaint("start tomorrow\nenter").starts_with("a.day:1: `tomorrow` is not a date"));
    assert!(complaint("start 03/09/2026 09:00\nenter").contains("not a date"));
    assert!(complaint("zone Europe/Rome\nstart 2026-03-29 02:30\nenter").starts_with("a.day:2: "));
}

#[test]
fn every_verb_offered_as_a_suggestion_exists() {
    for verb in VERBS.split(' ') {
        assert!(!step(verb, 0).is_err_and(|it| it.to_string().contains("unknown verb")), "{verb}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn any_line_is_a_step_or_an_error_that_names_it(
        verb in prop::sample::select(VERBS.split(' ').collect::<Vec<_>>()),
        rest in "([-+=:\"é0-9a-z]{0,5} ?|5m |for ){0,5}",
    ) {
        match Scenario::parse("a.day", &format!("enter\n{verb} {rest}")) {
            Ok(scenario) => prop_assert!(scenario.lines[1].step.is_some()),
            Err(error) => prop_assert_eq!(error.to_string(), "a.day:2"),
        }
    }
}
