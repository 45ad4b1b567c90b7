use super::*;

fn recording(desk: &mut Desk, names: &[&str], minutes: i64) -> String {
    desk.minutes(minutes, |at| {
        let programs = names.iter().map(|name| program(name)).collect();
        Sensed { recording: Some(Recording { at, programs }), ..Sensed::default() }
    })
}

fn successor_of(desk: &Desk) -> Desk {
    Desk { watch: Watch::begin(Origin::Local, desk.now(), desk.watch.recordings()), ..*desk }
}

fn with_listener() -> Desk {
    let mut desk = Desk::new(Origin::Local);
    assert_eq!(recording(&mut desk, &["listener"], 182), "c".repeat(180) + "..");
    desk
}

#[test]
fn a_call_goes_by_the_recorders_class_and_then_by_the_front() {
    let calls = ["code", "steam_app_570"].map(|name| {
        let mut desk = Desk::new(Origin::Local);
        desk.minutes(1, |_| desktop(0, front(name)));
        ["zoom", "chrome", "Discord"].map(|name| recording(&mut desk, &[name], 1)).concat()
    });
    assert_eq!(calls, ["cc.", "c.."]);
}

#[test]
fn a_listener_hides_no_other_programs_call() {
    let mut desk = with_listener();
    let with_call = recording(&mut desk, &["listener", "chrome"], 2);
    assert_eq!([with_call, recording(&mut desk, &["listener"], 2)], ["cc", ".."]);
}

#[test]
fn a_listener_that_stops_is_forgotten() {
    let mut desk = with_listener();
    recording(&mut desk, &[], 1);
    assert_eq!(recording(&mut desk, &["listener"], 1), "c");
}

#[test]
fn the_next_watcher_knows_a_listener_that_starts_within_five_minutes() {
    let after_silence = [0, 4, 5].map(|minutes| {
        let mut desk = successor_of(&with_listener());
        recording(&mut desk, &[], minutes);
        recording(&mut desk, &["listener"], 1)
    });
    assert_eq!(after_silence, [".", ".", "c"]);
}

#[test]
fn the_next_watcher_takes_no_meeting_for_the_listener() {
    assert_eq!(recording(&mut successor_of(&with_listener()), &["zoom"], 2), "cc");
}

#[test]
fn a_call_that_an_upgrade_cuts_in_two_keeps_its_own_length() {
    for browser in ["chrome", "firefox", "brave", "opera"] {
        let mut desk = with_listener();
        recording(&mut desk, &["listener", browser], 1);
        let mut desk = successor_of(&desk);
        let with_call = recording(&mut desk, &["listener", browser], 1);
        assert_eq!([with_call, recording(&mut desk, &["listener"], 1)], ["c", "."]);
    }
}
