//! Each source of idle time, as a status line and doctor use it.

use std::net::TcpListener;

use super::stand_ins::{Server, compositor, mutter};
use super::{doctors_word, first_here, heres, home, until_doctor_says, with_ioreg};
use crate::support::real_now;

fn is_the_minute_of(here: i64, earliest: i64, latest: i64) -> bool {
    here % 60 == 0 && (earliest - 61..=latest).contains(&here)
}

#[test]
fn x11_gives_the_minute_of_the_last_key() {
    let mut home = home();
    let _server = Server::x11(&mut home);
    let before = real_now();
    home.sh("xdotool key shift");
    assert!(is_the_minute_of(first_here(&home), before, real_now()));
    until_doctor_says(&home, &["passed: ", "X11 is asked only while a status line is open"]);
    assert!(
        home.run(&["watch", "--status"])
            .contains("\nto see more: run `canary config presence watch`")
    );
}

#[test]
fn a_stopped_or_dead_display_costs_a_deadline_and_makes_no_event() {
    let mut home = home();
    let server = Server::x11(&mut home);
    server.signal(&home, "STOP");
    assert!(home.run(&["statusline"]).contains('▐'));
    assert!(
        doctors_word(&home)
            .starts_with("finding: no watcher is running; the desktop did not answer in time")
    );
    home.set("DISPLAY", ":59000");
    until_doctor_says(&home, &["finding: ", "X11: No such file", "`canary worked`"]);
    assert_eq!(heres(&home), [0; 0]);
}

#[test]
fn nothing_is_a_tcp_connection_and_xwayland_is_not_asked() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    for host in ["localhost", "127.0.0.1", "tcp/", ""] {
        let mut home = home();
        home.set("DISPLAY", format!("{host}:{}.0", port - 6000));
        home.set("DBUS_SESSION_BUS_ADDRESS", format!("tcp:host=127.0.0.1,port={port}"));
        home.run(&["statusline"]);
        until_doctor_says(&home, &["GNOME: the bus is no local socket"]);
        assert!(!doctors_word(home.set("WAYLAND_DISPLAY", "none")).contains("X11"));
    }
    assert!(listener.accept().is_err());
}

#[test]
fn gnome_gives_the_minute_of_the_input_and_not_of_the_asking() {
    let (mut home, before) = (home(), real_now());
    let _bus = Server::bus(&mut home, "path");
    until_doctor_says(&home, &["passed: ", "GNOME: it is not on the session bus"]);
    mutter(&home, [1_000_000_u64; 2], false);
    assert!(is_the_minute_of(first_here(&home), before - 1000, real_now() - 1000));

    let (folder, plain) = (home.path(""), format!("unix:path={}", home.path("bus").display()));
    home.set("XDG_RUNTIME_DIR", folder.display());
    for address in
        [plain.replace("bus", "%62us"), format!("unix:path=/gone;{plain}"), String::new()]
    {
        until_doctor_says(home.set("DBUS_SESSION_BUS_ADDRESS", address), &["GNOME is asked"]);
    }
}

#[test]
fn a_bus_with_an_abstract_name_is_reached_and_an_answer_of_another_type_is_no_time() {
    let mut home = home();
    let _abstract = Server::bus(&mut home, "abstract");
    until_doctor_says(&home, &["GNOME: it is not on the session bus"]);
    let bus = Server::bus(&mut home, "path");
    mutter(&home, [7_u32; 2], false);
    home.set("DBUS_SESSION_BUS_ADDRESS", bus.address.replace("unix:", "unix:new=key,"));
    until_doctor_says(&home, &["GNOME: its answer is no time"]);
}

#[test]
fn only_the_watcher_can_use_wayland_and_only_with_its_protocol() {
    let (mut with, mut without) = (home(), home());
    let heard = compositor(&mut with, 1, &[]);
    with.run(&["statusline"]);
    assert_eq!(heard.lock().unwrap().request, 0);
    until_doctor_says(&with, &["finding: ", "only it can ask Wayland", "config presence watch"]);
    compositor(&mut without, 0, &[]);
    until_doctor_says(&without, &["Wayland: the compositor lacks ext-idle-notify"]);
}

#[test]
fn macos_is_read_from_a_stand_in_for_ioreg() {
    let (home, before) = (with_ioreg(r#"echo '  |   "HIDIdleTime" = 600000000123'"#), real_now());
    assert!(is_the_minute_of(first_here(&home), before - 600, real_now() - 600));
    until_doctor_says(&home, &["macOS is asked"]);
}

#[test]
fn an_ioreg_that_is_too_slow_for_a_status_line_is_waited_for_elsewhere() {
    let home = with_ioreg(r#"sleep 0.3; echo '"HIDIdleTime" = 1'"#);
    until_doctor_says(&home, &["macOS is asked"]);
}

#[test]
fn a_junk_idle_time_makes_no_event() {
    for junk in ["-5000000000", "soon", "18446744073709551615", "99999999999999999999999"] {
        let home = with_ioreg(&format!(r#"echo '"HIDIdleTime" = {junk}'"#));
        assert!(home.run(&["statusline"]).contains('▐'));
        assert_eq!(home.journal(), "", "{junk}");
    }
}

#[test]
fn a_status_line_asks_once_a_minute_whether_or_not_it_gets_an_answer() {
    let (home, began) = (with_ioreg("false"), real_now());
    for _ in 0..20 {
        home.run(&["statusline"]);
        home.run(&["prompt"]);
    }
    assert!(home.read("log").lines().count() as i64 <= 1 + (real_now() - began) / 60);
    assert_eq!(home.fingerprint(".canary/local/asked").len(), 1);
}

#[test]
fn nothing_is_asked_when_it_is_off_or_the_clock_is_fake_or_the_asking_cannot_be_noted() {
    for (name, value, word) in [
        ("CANARY_PRESENCE", "Off", "passed: CANARY_PRESENCE is off"),
        ("CANARY_NOW", "99999", "passed: nothing is asked"),
        ("CANARY_HOME", "/dev/null/state", ""),
    ] {
        let mut home = with_ioreg("false");
        home.set(name, value).run(&["statusline"]);
        assert_eq!(home.read("log"), "");
        assert!(doctors_word(&home).starts_with(word));
    }
    let warning = home().set("CANARY_PRESENCE", "wach").output(&["status"], "").stderr;
    assert_eq!(warning, b"canary: ignoring CANARY_PRESENCE=wach: it takes on, watch or off\n");
}
