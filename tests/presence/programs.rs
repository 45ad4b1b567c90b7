//! The program in front: on a real X server, and from a stand-in for macOS's `lsappinfo`.

use std::fs::File;
use std::process::Child;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateWindowAux, InputFocus, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::stand_ins::{Running, Server, compositor, mutter, start};
use super::watcher::while_watched;
use super::{doctors_word_on, heres, home, times_of, with_ioreg};
use crate::support::{BINARY, Home, eventually, files_below, real_now};

const TITLE: &str = "a-secret-title";

fn asking_for_programs(home: Home) -> Home {
    home.write(".canary/config", "presence=watch\nprograms=on\ncalls=off\n");
    home
}

/// Opens a window of this class, and waits until the window manager has made it the active one.
fn open_window(home: &Home, class: &str) -> Running {
    let activate =
        format!("xdotool search --sync --onlyvisible --class {class} windowactivate --sync");
    let mut window = None;
    // A window that opens just as the manager starts can be left unmapped, and is opened again.
    eventually("the window", || {
        window = Some(start(home, &format!("xterm -class {class} -title {TITLE} -e cat")));
        let output = home.command("timeout").arg("10").args(activate.split(' ')).output();
        output.unwrap().status.success()
    });
    window.unwrap()
}

fn type_until(home: &Home, what: &str, holds: impl Fn() -> bool) {
    eventually(what, || {
        home.sh("xdotool key a");
        std::thread::sleep(Duration::from_millis(500));
        holds()
    });
}

/// Types into a window of this class, after a command, in two minutes running. It gives the numbers
/// of touches and of `here` events.
fn typing_in(class: &str) -> [usize; 2] {
    let mut home = home();
    let _server = Server::x11(&mut home);
    let _manager = start(&home, "openbox --startup 'touch ready'");
    eventually("the window manager", || home.path("ready").exists());
    let _window = open_window(&home, class);
    home.record();
    let mut home = asking_for_programs(home);
    home.sh("xdotool key a");
    while_watched(&mut home, |home| {
        // The watcher asks every ten seconds, so by half past it has seen both minutes' input.
        let half_past_the_next = (real_now() + 15) / 60 * 60 + 90;
        for time in [half_past_the_next - 55, half_past_the_next] {
            type_until(home, "the next minute", || real_now() >= time);
        }
    });
    for file in files_below(&home.path(".canary")) {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).to_lowercase();
        assert!(!text.contains(&class.to_lowercase()) && !text.contains(TITLE), "{file:?}");
    }
    [times_of(&home, "presence").len(), heres(&home).len()]
}

#[test]
fn typing_is_a_touch_in_an_editor_nothing_in_a_game_and_a_here_in_a_browser() {
    let [editor, game, browser] = std::thread::scope(|scope| {
        ["jetbrains-idea", "steam_app_570", "firefox"]
            .map(|class| scope.spawn(move || typing_in(class)))
            .map(|thread| thread.join().unwrap())
    });
    assert!(editor[0] >= 1 && editor[1] == 1, "only the first minute is no touch: {editor:?}");
    assert_eq!(game, [0, 0]);
    assert!(browser[0] == 0 && browser[1] >= 2, "{browser:?}");
}

fn log_programs(home: &Home) -> Child {
    let mut command = home.command(BINARY);
    command.args(["watch", "--programs"]).stdout(File::create(home.path("seen")).unwrap());
    command.spawn().unwrap()
}

#[track_caller]
fn until_logged(home: &Home, row: &str) {
    eventually(row, || home.read("seen").lines().any(|line| line == row));
}

#[test]
fn with_no_window_manager_the_class_is_that_of_the_focused_windows_ancestor() {
    let mut home = home();
    let server = Server::open_x11(&mut home);
    home.write(".canary/config", "work_programs=my-tool*\n");
    let mut log = log_programs(&home);
    until_logged(&home, "in front   neither  (no name)");

    let (x11, _) = x11rb::connect(Some(&format!(":{}", server.address))).unwrap();
    let child_of = |parent| {
        let (window, plain) = (x11.generate_id().unwrap(), CreateWindowAux::new());
        x11.create_window(
            0,
            window,
            parent,
            0,
            0,
            9,
            9,
            0,
            WindowClass::COPY_FROM_PARENT,
            0,
            &plain,
        )
        .unwrap();
        x11.map_window(window).unwrap();
        window
    };
    let outer = child_of(x11.setup().roots[0].root);
    let class = b"instance\0My Tool\x1b[2J\0";
    x11.change_property8(PropMode::REPLACE, outer, AtomEnum::WM_CLASS, AtomEnum::STRING, class)
        .unwrap();
    x11.set_input_focus(InputFocus::PARENT, child_of(outer), 0_u32).unwrap().check().unwrap();
    until_logged(&home, "in front   work     my-tool\\u{1b}[2j");

    drop(server);
    assert!(log.wait().unwrap().success());
    assert!(home.read("seen").ends_with("the desktop has stopped answering\n"));
    assert_eq!(home.read("seen").matches("my-tool").count(), 1);
}

/// Its lsappinfo names the bundle in the file `front`.
fn mac() -> Home {
    let home = with_ioreg(r#"[ -e ~/asleep ] || echo '"HIDIdleTime" = 1'"#);
    home.write_script(
        "bin/lsappinfo",
        r#"echo "$*" >> ~/lsappinfo
           serial=ASN:0x0-0x$(wc -c < ~/front):
           case $* in
             front) echo "$serial" ;;
             "info -only bundleid $serial") echo "\"CFBundleIdentifier\"=\"$(cat ~/front)\"" ;;
           esac"#,
    );
    home
}

#[test]
fn a_macs_bundle_is_asked_for_only_when_another_program_comes_to_the_front() {
    let home = mac();
    home.write("front", "com.microsoft.VSCode");
    let mut log = log_programs(&home);
    until_logged(&home, "in front   work     com.microsoft.vscode");
    eventually("three questions", || home.read("lsappinfo").matches("front").count() >= 3);
    assert_eq!(home.read("lsappinfo").matches("info").count(), 1);
    home.write("front", "com.hnc.Discord");
    until_logged(&home, "in front   play     com.hnc.discord");
    home.write("asleep", "");
    log.wait().unwrap();
}

#[test]
fn input_at_a_macs_lock_screen_is_nobodys() {
    let mut home = asking_for_programs(mac());
    home.write("front", "com.apple.loginwindow");
    while_watched(&mut home, |home| {
        eventually("a second round", || home.read("lsappinfo").matches("front").count() >= 2);
        assert_eq!(heres(home), [0; 0]);
        home.write("front", "com.apple.Safari");
        eventually("a here", || !heres(home).is_empty());
    });
}

#[test]
fn input_is_still_seen_when_the_front_is_not() {
    let mut home = asking_for_programs(mac());
    home.write_script("bin/lsappinfo", "echo '[ NULL ]'");
    while_watched(&mut home, |home| eventually("a here", || !heres(home).is_empty()));
    assert!(doctors_word_on(&home, "programs").contains("does: lsappinfo names no program"));
}

#[test]
fn the_front_is_not_asked_for_until_the_setting_is_on_or_after_a_shell_has_refused_it() {
    let mut unset = mac();
    unset.write(".canary/config", "presence=watch\n");
    let mut refused = asking_for_programs(mac());
    while_watched(refused.set("CANARY_PROGRAMS", "off"), |home| {
        eventually("word of the refusal", || {
            home.run(&["prompt"]);
            super::exports_noted(home).contains("PROGRAMS")
        });
    });
    refused.unset("CANARY_PROGRAMS").sh("rm -rf .canary/journal");
    for home in [&mut unset, &mut refused] {
        while_watched(home, |home| eventually("a here", || !heres(home).is_empty()));
        assert!(doctors_word_on(home, "programs").contains("`canary config programs on`"));
        assert_eq!(home.read("lsappinfo"), "");
    }
}

#[test]
fn doctor_says_whether_programs_can_be_seen_here() {
    let seen = asking_for_programs(mac());
    seen.write("front", "com.apple.Safari");
    assert!(doctors_word_on(&seen, "programs").starts_with("passed: the program in front can be"));
    assert!(doctors_word_on(&asking_for_programs(home()), "programs").contains("has no desktop"));
    assert!(doctors_word_on(&mac(), "programs").contains("without the watcher"));
}

#[test]
fn on_wayland_the_status_names_what_helps() {
    let mut home = asking_for_programs(home());
    compositor(&mut home, 2, &[]);
    assert!(home.run(&["watch", "--status"]).contains(
        "Wayland does not say which program is in front, so an editor and a game both count as a \
         browser does\nto see more: name your hours, as in `canary config work_hours mon-fri \
         9:00-17:30`, and use an editor plugin\n"
    ));
}

#[test]
fn where_the_front_cannot_be_seen_the_programs_that_record_are_still_listed() {
    let mut home = home();
    assert!(home.failure(&["watch", "--programs"]).contains("no desktop of this machine"));
    let bus = Server::bus(&mut home, "path");
    mutter(&home, [0_u64], false);
    home.write_script("bin/pactl", "cat ~/\"$*\"");
    assert!(home.failure(&["watch", "--programs"]).contains("no program can be seen"));

    home.write("list short sources", "1\tmic\tnull\ts16le 2ch 44100Hz\tRUNNING\n");
    home.write("list short source-outputs", "7\t1\t4\tPipeWire\ts16le 1ch 48000Hz\n");
    home.write("list source-outputs", "Source Output #7\n\t\tapplication.name = \"WEBRTC\"\n");
    let clients = [(3, "zoom"), (4, "Discord")]
        .map(|(id, name)| format!("Client #{id}\n\t\tapplication.process.binary = \"{name}\"\n"));
    home.write("list clients", clients.concat());
    let mut log = log_programs(&home);
    until_logged(&home, "recording  play     discord");
    drop(bus);
    log.wait().unwrap();
    assert!(home.read("seen").starts_with("only programs that record can be seen"));
}
