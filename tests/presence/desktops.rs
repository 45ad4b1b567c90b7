//! Each source of idle time, as the watcher and doctor use it.

use std::net::TcpListener;

use super::stand_ins::{IDLED, RESUMED, Server, compositor, mutter};
use super::watcher::{in_the_foreground, last_words, stop, while_watched};
use super::{doctors_word, heres, home, until_doctor_says, with_ioreg};
use crate::support::{Home, eventually, real_now};

/// What doctor says of a desktop that answers, when the watcher began without it.
const ANSWERS: &str = "it does not see this desktop";

fn first_here(home: &mut Home) -> i64 {
    while_watched(home, |home| eventually("a here", || !heres(home).is_empty()));
    heres(home)[0]
}

fn is_the_minute_of(here: i64, earliest: i64, latest: i64) -> bool {
    here % 60 == 0 && (earliest - 61..=latest).contains(&here)
}

#[test]
fn x11_gives_the_minute_of_the_last_key() {
    let mut home = home();
    let _server = Server::x11(&mut home);
    let before = real_now();
    home.sh("xdotool key shift");
    assert!(is_the_minute_of(first_here(&mut home), before, real_now()));
}

#[test]
fn a_stopped_or_dead_display_costs_a_deadline_and_makes_no_event() {
    let mut home = home();
    let server = Server::x11(&mut home);
    server.signal(&home, "STOP");
    while_watched(&mut home, |home| {
        until_doctor_says(home, &["finding: ", "the desktop did not answer in time"]);
        home.set("DISPLAY", ":59000");
        until_doctor_says(
            home,
            &["finding: ", "no server answers at display :59000", "`canary worked`"],
        );
    });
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
        while_watched(&mut home, |home| {
            until_doctor_says(home, &["GNOME: the bus is no local socket"]);
            assert!(!doctors_word(home.set("WAYLAND_DISPLAY", "none")).contains("X11"));
        });
    }
    assert!(listener.accept().is_err());
}

#[test]
fn gnome_gives_the_minute_of_the_input_and_not_of_the_asking() {
    let (mut home, before) = (home(), real_now());
    let _bus = Server::bus(&mut home, "path");
    mutter(&home, [1_000_000_u64; 2], false);
    assert!(is_the_minute_of(first_here(&mut home), before - 1000, real_now() - 1000));
}

#[test]
fn gnome_is_found_by_each_form_of_the_buss_address() {
    while_watched(&mut home(), |home| {
        let _bus = Server::bus(home, "path");
        until_doctor_says(home, &["passed: ", "GNOME: it is not on the session bus"]);
        mutter(home, [1_000_000_u64; 2], false);
        let (folder, plain) = (home.path(""), format!("unix:path={}", home.path("bus").display()));
        home.set("XDG_RUNTIME_DIR", folder.display());
        for address in
            [plain.replace("bus", "%62us"), format!("unix:path=/gone;{plain}"), String::new()]
        {
            until_doctor_says(home.set("DBUS_SESSION_BUS_ADDRESS", address), &[ANSWERS]);
        }
    });
}

#[test]
fn a_bus_with_an_abstract_name_is_reached_and_an_answer_of_another_type_is_no_time() {
    while_watched(&mut home(), |home| {
        let _abstract = Server::bus(home, "abstract");
        until_doctor_says(home, &["GNOME: it is not on the session bus"]);
        let bus = Server::bus(home, "path");
        mutter(home, [7_u32; 2], false);
        home.set("DBUS_SESSION_BUS_ADDRESS", bus.address.replace("unix:", "unix:new=key,"));
        until_doctor_says(home, &["GNOME: its answer is no time"]);
    });
}

#[test]
fn gnomes_idle_time_is_input_only_if_a_watch_has_fired() {
    std::thread::scope(|scope| {
        for (fires, expected) in [(false, 0), (true, 1)] {
            scope.spawn(move || {
                let mut home = home();
                let _bus = Server::bus(&mut home, "path");
                let questions = mutter(&home, [1_000_000_u64, 1_000_000, 0], fires);
                while_watched(&mut home, |_| {
                    eventually("a fourth question", || *questions.lock().unwrap() >= 4);
                });
                let mut recent = heres(&home);
                recent.retain(|&time| time > real_now() - 900);
                assert_eq!(recent.len().min(1), expected);
            });
        }
    });
}

#[test]
fn wayland_is_seen_only_with_its_protocol() {
    while_watched(&mut home(), |home| {
        compositor(home, 0, &[]);
        until_doctor_says(home, &["finding: ", "Wayland: the compositor lacks ext-idle-notify"]);
    });
}

#[test]
fn waylands_word_of_input_is_a_here_and_its_word_of_idleness_is_none() {
    std::thread::scope(|scope| {
        for (version, news, expected) in
            [(1, &[][..], 1), (2, &[IDLED, RESUMED, IDLED], 1), (2, &[IDLED], 0)]
        {
            scope.spawn(move || {
                let mut home = home();
                let heard = compositor(&mut home, version, news);
                let watcher = in_the_foreground(&home);
                eventually("a third question", || heard.lock().unwrap().questions >= 3);
                stop(&home);
                assert!(last_words(watcher).contains("through Wayland"));
                assert_eq!(
                    (heard.lock().unwrap().request, heres(&home).len().min(1)),
                    (version, expected)
                );
            });
        }
    });
}

#[test]
fn macos_is_read_from_a_stand_in_for_a_slow_ioreg() {
    let mut home = with_ioreg(r#"sleep 0.3; echo '  |   "HIDIdleTime" = 600000000123'"#);
    let before = real_now();
    assert!(is_the_minute_of(first_here(&mut home), before - 600, real_now() - 600));
}

#[test]
fn a_junk_idle_time_makes_no_event() {
    for junk in ["-5000000000", "soon", "18446744073709551615", "99999999999999999999999"] {
        let mut home = with_ioreg(&format!(r#"echo '"HIDIdleTime" = {junk}'"#));
        // The journal is loaded after the asking, and the first round ends before a stop is seen.
        home.record();
        while_watched(&mut home, |home| {
            eventually("a round", || home.path(".canary/cache").exists());
        });
        assert_eq!(heres(&home), [0; 0], "{junk}");
    }
}

#[test]
fn no_hook_asks_the_desktop() {
    let home = with_ioreg("false");
    for hook in ["statusline", "prompt", "line", "touch", "here"] {
        home.run(&[hook]);
    }
    assert_eq!(home.read("log"), "");
}

#[test]
fn the_watcher_is_off_unless_the_setting_says_watch() {
    for value in ["", "on", "Off"] {
        let mut home = home();
        home.set("CANARY_PRESENCE", value).run(&["prompt"]);
        assert!(home.fingerprint(".canary/local/started").is_empty());
        assert!(home.run(&["watch", "--status"]).starts_with(
            "CANARY_PRESENCE is off, so work in other windows looks like rest\n\
             to see more: run `canary config presence watch`"
        ));
    }
    assert_eq!(home().run(&["config", "presence"]), "off\n");
}

#[test]
fn a_value_that_could_be_meant_as_watch_gets_a_message_that_names_it() {
    assert!(home().failure(&["config", "presence", "on"]).contains("takes watch or off, not `on`"));
    let warning = home().set("CANARY_PRESENCE", "wach").output(&["status"], "").stderr;
    assert_eq!(warning, b"canary: ignoring CANARY_PRESENCE=wach: it takes watch or off\n");
}

#[test]
fn doctor_asks_nothing_under_a_fake_clock() {
    let mut home = with_ioreg("false");
    home.set("CANARY_NOW", 99999).set("CANARY_PRESENCE", "watch");
    assert!(doctors_word(&home).starts_with("passed: nothing is asked"));
    assert_eq!(home.read("log"), "");
}
