//! Calls: on a real sound server with a null microphone, and on a stand-in for macOS's `pmset`.

use super::stand_ins::start;
use super::watcher::{in_the_foreground, stop, while_watched};
use super::{exports_noted, heres, home, times_of, watched_home};
use crate::support::{Home, eventually};

const IN_USE: &str = "calls can be seen, and a microphone is in use now";
const NOT_IN_USE: &str = "calls can be seen, and no microphone is in use now";

fn word_on_calls(home: &Home) -> String {
    home.run(&["watch", "--status"]).lines().find(|line| line.starts_with("calls ")).unwrap().into()
}

fn pactl(home: &Home, arguments: &str) -> Option<String> {
    let output = home.command("pactl").args(arguments.split(' ')).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn with_a_runtime_folder(mut home: Home) -> Home {
    home.sh("mkdir -m 700 run");
    let folder = home.path("run");
    home.set("XDG_RUNTIME_DIR", folder.display());
    home.write(".config/pulse/client.conf", "autospawn = no\n");
    home
}

/// Gives the first program that `watch --programs` lists, on a desktop that names none.
fn first_program_logged(home: &Home) -> String {
    home.write_script("bin/ioreg", r#"grep -q ^recording ~/seen || echo '"HIDIdleTime" = 1'"#);
    home.sh(&format!("'{}' watch --programs > seen; rm bin/ioreg", crate::support::BINARY));
    home.read("seen").lines().nth(1).unwrap().into()
}

/// `microphone` is the module that makes a null source called `mic`.
fn go_through_the_scenes(home: &Home, microphone: &str) {
    eventually("the sound server", || pactl(home, "info").is_some());
    let load = |module: &str| pactl(home, &format!("load-module {module}")).unwrap();
    load(microphone);
    load("module-null-sink sink_name=speakers");
    let scene = |what: &str, streams: usize, expected: &str| {
        eventually(what, || {
            let listed = pactl(home, "list short source-outputs").unwrap().lines().count();
            listed == streams && word_on_calls(home) == expected
        });
    };
    scene("silence", 0, NOT_IN_USE);
    for (options, expected) in [
        ("-d mic", IN_USE),
        ("-d speakers.monitor", NOT_IN_USE),
        ("-d mic --rate=25 --channels=1", NOT_IN_USE),
    ] {
        let recorder = start(home, &format!("parec {options}"));
        eventually("a running source", || {
            pactl(home, "list short sources").unwrap().contains("RUNNING")
        });
        scene(options, 1, expected);
        drop(recorder);
        scene("its end", 0, NOT_IN_USE);
    }

    pactl(home, "set-source-mute mic 1").unwrap();
    let recorder = start(home, "parec -d mic");
    scene("a muted call", 1, IN_USE);
    let watcher = in_the_foreground(home);
    eventually("a call in the journal", || home.journal().contains(" call"));
    stop(home);
    drop(watcher);
    assert_eq!(first_program_logged(home), "recording  neither  pacat");
    drop(recorder);

    let filter = load("module-remap-source master=mic source_name=clean");
    scene("a filter that nobody listens to", 1, NOT_IN_USE);
    let recorder = start(home, "parec -d clean");
    scene("a call through a filter", 2, IN_USE);
    drop(recorder);
    pactl(home, &format!("unload-module {}", filter.trim())).unwrap();
    load("module-loopback source=mic sink=speakers");
    scene("a loopback", 1, NOT_IN_USE);
}

#[test]
fn pulseaudio_tells_a_call_from_what_only_looks_like_one() {
    let home = with_a_runtime_folder(watched_home());
    let modules = "-L module-native-protocol-unix -L module-suspend-on-idle";
    let _server = start(&home, &format!("pulseaudio -n --exit-idle-time=-1 {modules}"));
    go_through_the_scenes(&home, "module-null-source source_name=mic");
}

#[test]
#[ignore = "needs pipewire, pipewire-pulse and wireplumber, which the gate does not install"]
fn pipewire_does_the_same() {
    let mut home = with_a_runtime_folder(watched_home());
    let _bus = super::stand_ins::Server::bus(&mut home, "path");
    let _server = start(&home, "pipewire");
    eventually("its socket", || home.path("run/pipewire-0").exists());
    let _parts = ["wireplumber", "pipewire-pulse"].map(|part| start(&home, part));
    go_through_the_scenes(&home, "module-null-sink media.class=Audio/Source/Virtual sink_name=mic");
}

#[test]
fn pactl_is_sent_only_to_a_local_server_that_is_running() {
    let mut home = with_a_runtime_folder(watched_home());
    home.write_script("bin/pactl", "echo \"$PULSE_SERVER\" > ~/asked");
    for (named, asked) in
        [("tcp:far", "run/pulse/native"), ("/a tcp:far", "run/pulse/native"), ("unix:/wsl", "/wsl")]
    {
        assert_eq!(word_on_calls(home.set("PULSE_SERVER", named)), NOT_IN_USE);
        assert!(home.read("asked").trim_end().ends_with(asked), "{named}");
    }
    home.unset("PULSE_SERVER").sh("rm asked; mkdir run/systemd run/pulse; : > run/pulse/native");
    assert_eq!(word_on_calls(&home), "calls cannot be seen: no sound server is running");
    // PipeWire leaves its pid behind.
    home.sh("sh -c 'echo $$' > run/pulse/pid");
    assert_eq!(word_on_calls(&home), "calls cannot be seen: no sound server is running");
    assert_eq!(home.read("asked"), "");
    home.write("run/pulse/pid", format!("{}\n", std::process::id()));
    assert_eq!(word_on_calls(&home), NOT_IN_USE);
}

#[test]
fn a_paused_stream_is_no_call_though_a_meter_keeps_its_source_running() {
    let home = watched_home();
    home.write_script("bin/pactl", "cat ~/\"$*\"");
    home.write(
        "list short source-outputs",
        "7\t1\t4\tnative\ts16le 1ch 48000Hz\n8\t1\t5\tnative\tfloat32le 1ch 25Hz\n",
    );
    home.write("list short sources", "1\tmic\tnull\ts16le 2ch 44100Hz\tRUNNING\n");
    for (corked, expected) in [("yes", NOT_IN_USE), ("no", IN_USE)] {
        home.write(
            "list source-outputs",
            format!("Source Output #7\n\tCorked: {corked}\n\nSource Output #8\n\tCorked: no\n"),
        );
        assert_eq!(word_on_calls(&home), expected);
    }
}

#[test]
fn a_missing_or_hung_tool_costs_the_watcher_nothing_else_and_no_hook_asks() {
    let mut home = home();
    home.write_script("bin/pactl", "echo asked >> ~/log; exec sleep 600");
    home.write_script("bin/ioreg", r#"echo '"HIDIdleTime" = 1'"#);
    for hook in ["prompt", "line", "touch", "here"] {
        home.run(&[hook]);
    }
    assert_eq!(word_on_calls(&home), "calls cannot be seen without the watcher");
    assert_eq!(home.read("log"), "");

    home.sh("rm -r .canary/journal");
    let mut watcher = in_the_foreground(&home);
    eventually("input", || !heres(&home).is_empty() && !home.read("log").is_empty());
    assert_eq!(word_on_calls(&home), "calls cannot be seen: pactl gives no answer");
    assert_eq!(
        word_on_calls(home.set("PATH", "/none")),
        "calls cannot be seen: pactl is not installed"
    );
    stop(&home);
    assert!(watcher.wait().unwrap().success());
}

/// In the shape of reports that people have published.
fn with_pmset(assertions: &[(u32, &str, &str)]) -> Home {
    let mut report = String::from(
        "2026-03-09 09:00:00 +0100 \nAssertion status system-wide:\n   PreventUserIdleSystemSleep     1\n\
         Listed by owning process:\n",
    );
    for (pid, name, resources) in assertions {
        report += &format!(
            "   pid 402(coreaudiod): [0x0000a1b20001823c] 00:12:03 PreventUserIdleSystemSleep named: \
             \"com.apple.audio.{name}.context.preventuseridlesleep\"  \n\
             \tCreated for PID: {pid}. \n\tResources: {resources} \n"
        );
    }
    report += "   pid 97(powerd): [0x0000a1b300018240] 01:02:03 PreventUserIdleSystemSleep named: \
               \"Powerd - Prevent sleep while display is on\"  \nNo kernel assertions.\n";
    let home = watched_home();
    home.write("report", report);
    home.write_script("bin/pmset", "echo asked >> ~/log; cat ~/report");
    home
}

fn in_a_call_on_a_mac() -> Home {
    with_pmset(&[(
        std::process::id(),
        "BuiltInMicrophoneDevice",
        "audio-in BuiltInMicrophoneDevice",
    )])
}

#[test]
fn on_macos_playback_a_tap_and_siri_are_no_call() {
    let (own, siri_home) = (std::process::id(), home());
    siri_home.sh("cp /bin/sleep corespeechd");
    let siri = start(&siri_home, "./corespeechd 600");
    let others = with_pmset(&[
        (own, "BuiltInSpeakerDevice", "audio-out BuiltInSpeakerDevice"),
        (own, "AudioTap-7", "audio-in 0A1B2C3D-0000-4000-8000-000000000000"),
        (own, "equaliser", "audio-in audio-out BuiltInSpeakerDevice"),
        (siri.0.id(), "AOP", "audio-in AOP"),
    ]);
    eventually("Siri's name", || word_on_calls(&others) == NOT_IN_USE);
    assert_eq!(word_on_calls(&with_pmset(&[])), NOT_IN_USE);
    assert_eq!(word_on_calls(&in_a_call_on_a_mac()), IN_USE);
}

#[test]
fn a_recordings_length_is_kept_for_the_next_watcher_without_its_programs_name() {
    let mut home = in_a_call_on_a_mac();
    home.append(".canary/config", "programs=on\n");
    let stored = |home: &Home| {
        let files = crate::support::files_below(&home.path(".canary/local/recording"));
        let text = files.first().and_then(|file| std::fs::read_to_string(file).ok());
        text.and_then(|text| Some(text.lines().nth(1)?.to_owned())).unwrap_or_default()
    };
    for minutes in [1, 2] {
        let length = format!(r#"[{{"class":"Neither","minutes":{minutes}}}]"#);
        let before = stored(&home);
        while_watched(&mut home, |home| eventually("an answer", || stored(home) != before));
        assert_eq!(stored(&home), length);
    }
}

#[test]
fn a_shells_exported_calls_off_reaches_a_watcher_that_it_did_not_start() {
    let mut home = in_a_call_on_a_mac();
    home.write_script("bin/ioreg", r#"echo asked >> ~/rounds; echo '"HIDIdleTime" = 1'"#);
    while_watched(&mut home, |home| {
        eventually("a call", || !times_of(home, "call").is_empty());
        eventually("word of the refusal", || {
            home.set("CANARY_CALLS", "off").run(&["prompt"]);
            exports_noted(home).contains("CALLS")
        });
    });
    home.unset("CANARY_CALLS").sh("rm log rounds");
    while_watched(&mut home, |home| {
        eventually("a second round", || home.read("rounds").lines().count() > 2);
        assert_eq!(word_on_calls(home), "calls are not counted, since CANARY_CALLS is off");
    });
    assert_eq!(home.read("log"), "");
}
