//! What it costs to see the person at the screen, on a real X server, and in a call, on a real sound server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use crate::memory::peak_megabytes;
use crate::race::{median, time};
use crate::workload::{Person, WORKDAY};

const ROUNDS: usize = 400;
const WATCHED: Duration = Duration::from_secs(120);

pub fn measure(binary: &Path) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stdout(Stdio::piped());
    let mut server = xvfb.spawn().unwrap();
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    let person = Person::after_a_day_from(binary, now - WORKDAY, 600);
    let on_the_desktop = |program: &Path, args: &[&str]| {
        let mut command = person.program(program);
        command.args(args).env("DISPLAY", format!(":{number}")).stdin(Stdio::null());
        command.env("XDG_RUNTIME_DIR", person.home()).env("PATH", "/usr/bin");
        command
    };
    let canary = |args: &[&str]| on_the_desktop(binary, args);
    let press_a_key = || time(&mut on_the_desktop("/usr/bin/xdotool".as_ref(), &["key", "shift"]));

    println!("\nPresence, under X11");
    let quietly = |program: &str, args: &[&str]| {
        let mut command = on_the_desktop(program.as_ref(), args);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let modules = ["-n", "-L", "module-null-source", "-L", "module-native-protocol-unix"];
    let sound_server = quietly("pulseaudio", &modules);
    while !person.home().join("pulse/native").exists() {
        std::thread::sleep(Duration::from_millis(50));
    }
    let recorder = quietly("parec", &[]);
    let manager = quietly("openbox", &[]);
    let editor = quietly("xterm", &["-class", "Code", "-e", "cat"]);
    let mut watcher =
        canary(&["watch"]).env("CANARY_PROGRAMS", "on").stdout(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    while began.elapsed() < WATCHED {
        press_a_key();
        std::thread::sleep(Duration::from_secs(5));
    }
    let ([peak, own], nanoseconds) = usage(Path::new(&format!("/proc/{}", watcher.id())));
    let percent = 100.0 * nanoseconds / began.elapsed().as_nanos() as f64;
    println!("  the watcher: {own:.1} MB of its own, {peak:.1} MB with the pages that hooks share");
    println!(
        "  and {percent:.3}% of a core, with its children, during a call, with an editor in front"
    );
    let pactl = on_the_desktop("pactl".as_ref(), &["list", "short", "sources"]);
    println!("  pactl, for a moment each minute: {:.1} MB", peak_megabytes(pactl));
    let round = |_| {
        time(canary(&["prompt"]).env("CANARY_PRESENCE", "watch")) - time(&mut canary(&["prompt"]))
    };
    let more = median(&mut (0..ROUNDS).map(round).collect::<Vec<_>>());
    println!("  a prompt that checks on it: {:.2} ms more", more * 1000.0);

    time(&mut canary(&["watch", "--stop"]));
    for mut process in [recorder, sound_server, editor, manager] {
        assert!(process.kill().and_then(|()| process.wait()).is_ok());
    }
    time(Command::new("kill").arg(server.id().to_string()));
    assert!(watcher.wait().is_ok() && server.wait().is_ok());
}

/// A process's peak of resident memory and the part that is its own, in MB, and the time on
/// a core of its threads and its children.
fn usage(process: &Path) -> ([f64; 2], f64) {
    let first_number = |text: &str| text.split_whitespace().next().unwrap().parse::<f64>().unwrap();
    let status = fs::read_to_string(process.join("status")).unwrap();
    let threads = process.join("task").read_dir().unwrap();
    let times = threads.map(|it| fs::read_to_string(it.unwrap().path().join("schedstat")).unwrap());
    let megabytes = |name| first_number(status.split_once(name).unwrap().1) / 1000.0;
    let stat = fs::read_to_string(process.join("stat")).unwrap();
    let childrens_ticks: f64 = stat.split(' ').skip(15).take(2).map(first_number).sum();
    let nanoseconds = times.map(|it| first_number(&it)).sum::<f64>() + childrens_ticks * 1e7;
    (["VmHWM:", "RssAnon:"].map(megabytes), nanoseconds)
}
