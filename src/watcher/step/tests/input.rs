use super::*;
use crate::hours::Length;

fn using(desk: &mut Desk, name: &str, minutes: i64) -> String {
    desk.minutes(minutes, |_| desktop(0, front(name)))
}

fn resting(desk: &mut Desk, minutes: i64) {
    assert_eq!(desk.minutes(minutes, |_| desktop(9999, Front::Unknown)), ".".repeat(minutes as _));
}

#[test]
fn the_class_in_front_decides_what_a_minute_of_input_is() {
    let mut desk = Desk::new(Origin::Local);
    let minutes = ["firefox", "Code", "steam_app_570", "thunderbird"];
    assert_eq!(minutes.map(|name| using(&mut desk, name, 2)), ["hh", "tt", "..", "hh"]);
}

#[test]
fn input_with_no_answer_about_the_front_is_time_at_the_screen() {
    assert_eq!(Desk::new(Origin::Local).minutes(2, |_| desktop(0, Front::Unknown)), "hh");
}

#[test]
fn input_after_five_minutes_without_any_is_no_touch() {
    let after_resting = [4, 5].map(|minutes| {
        let mut desk = Desk::new(Origin::Local);
        using(&mut desk, "firefox", 1);
        resting(&mut desk, minutes);
        using(&mut desk, "code", 2)
    });
    assert_eq!(after_resting, ["tt", "ht"]);
}

#[test]
fn touches_end_two_hours_after_the_last_change_of_program() {
    let mut desk = Desk::new(Origin::Local);
    using(&mut desk, "firefox", 1);
    assert_eq!(using(&mut desk, "code", 123), "t".repeat(121) + "hh");
}

#[test]
fn the_first_program_that_a_watcher_finds_is_no_change() {
    assert_eq!(using(&mut Desk::new(Origin::Local), "code", 3), "hhh");
}

#[test]
fn an_answer_that_fails_now_and_then_is_no_change() {
    let flickering = |now| desktop(0, if now % 20 == 0 { front("code") } else { Front::Unknown });
    assert_eq!(Desk::new(Origin::Local).minutes(3, flickering), "hhh");
}

#[test]
fn another_sources_sign_vouches_for_two_hours() {
    let last_sign = Some(NINE - 118 * MINUTE);
    let sense = |_| Sensed { last_sign, ..desktop(0, front("code")) };
    assert_eq!(Desk::new(Origin::Local).minutes(4, sense), "htth");
}

#[test]
fn typing_into_a_terminal_shares_the_minutes_one_touch() {
    let sense = |now| Sensed { typed_at: Some(now), ..desktop(0, front("kitty")) };
    let mut desk = Desk::new(Origin::Local);
    assert_eq!([desk.minutes(2, sense), using(&mut desk, "kitty", 2)], ["tt", "tt"]);
}

#[test]
fn the_lock_screen_has_nobodys_input_and_leaving_it_shows_a_person() {
    let mut desk = Desk::new(Origin::Local);
    let locked = desk.minutes(2, |_| desktop(0, Front::LockScreen));
    assert_eq!([locked, using(&mut desk, "code", 2)], ["..", "ht"]);
}

#[test]
fn of_two_desktops_the_one_with_the_later_input_decides() {
    let sense = |_| {
        let mut sensed = desktop(3, front("firefox"));
        sensed.desktops.push(DesktopAnswer { key: 2, idle: Duration::ZERO, front: front("mpv") });
        sensed
    };
    assert_eq!(Desk::new(Origin::Local).minutes(2, sense), "..");
}

#[test]
fn the_evenings_input_is_not_dated_at_a_wake_in_the_night_that_began_in_silence() {
    let mut desk = Desk::new(Origin::Local);
    using(&mut desk, "firefox", 1);
    desk.clocks.wall += 6 * 3_600_000;
    desk.round(Sensed::default());
    assert_eq!(desk.round(desktop(15, Front::Unknown)).events, []);
}

#[test]
fn a_touch_on_the_minute_vouches_for_nothing() {
    let command = Kind::Command { id: 0, length: Length::of(2), interactive: None };
    let events = [(0, Kind::Touch), (7, Kind::Touch), (0, Kind::Here), (0, command)];
    let vouches = events.map(|(second, kind)| {
        is_independent_sign(&Event::new(Zone::utc().stamp(NINE + second), kind))
    });
    assert_eq!(vouches, [false, true, false, true]);
}

#[test]
fn input_that_two_desktops_report_goes_by_the_one_that_knows_its_front() {
    let with_game_idle_for = [2, 5].map(|idle| {
        Desk::new(Origin::Local).minutes(2, |_| {
            let mut sensed = desktop(idle, front("steam"));
            let front = Front::Unknown;
            sensed.desktops.push(DesktopAnswer { key: 2, idle: Duration::ZERO, front });
            sensed
        })
    });
    assert_eq!(with_game_idle_for, ["..", "hh"]);
}
