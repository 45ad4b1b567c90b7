//! What it costs to see the person at the screen, on a real X server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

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
        command
    };
    let canary = |args: &[&str]| on_the_desktop(binary, args);
    let press_a_key = || time(&mut on_the_desktop("/usr/bin/xdotool".as_ref(), &["key", "shift"]));

    println!("\nPresence, under X11");
    let round = |_| {
        let _ = fs::remove_dir_all(person.home().join(".canary/local/asked"));
        fs::create_dir(person.home().join(".canary/local/asked")).unwrap();
        time(&mut canary(&["statusline"])) - time(&mut canary(&["statusline"]))
    };
    let more = median(&mut (0..ROUNDS).map(round).collect::<Vec<_>>());
    println!("  a status line that asks: {:.2} ms more than one that does not", more * 1000.0);

    let mut watcher = canary(&["watch"]).stdout(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    while began.elapsed() < WATCHED {
        press_a_key();
        std::thread::sleep(Duration::from_secs(5));
    }
    let ([peak, own], nanoseconds) = usage(Path::new(&format!("/proc/{}", watcher.id())));
    let percent = 100.0 * nanoseconds / began.elapsed().as_nanos() as f64;
    println!("  the watcher: {own:.1} MB of its own, {peak:.1} MB with the pages that hooks share");
    println!("  and {percent:.3}% of a core");
    let round = |_| {
        time(canary(&["prompt"]).env("CANARY_PRESENCE", "watch")) - time(&mut canary(&["prompt"]))
    };
    let more = median(&mut (0..ROUNDS).map(round).collect::<Vec<_>>());
    println!("  a prompt that checks on it: {:.2} ms more", more * 1000.0);

    time(&mut canary(&["watch", "--stop"]));
    time(Command::new("kill").arg(server.id().to_string()));
    assert!(watcher.wait().is_ok() && server.wait().is_ok());
}

/// A process's peak of resident memory and the part that is its own, in MB, and its threads' time on a core.
fn usage(process: &Path) -> ([f64; 2], f64) {
    let first_number = |text: &str| text.split_whitespace().next().unwrap().parse::<f64>().unwrap();
    let status = fs::read_to_string(process.join("status")).unwrap();
    let threads = process.join("task").read_dir().unwrap();
    let times = threads.map(|it| fs::read_to_string(it.unwrap().path().join("schedstat")).unwrap());
    let megabytes = |name| first_number(status.split_once(name).unwrap().1) / 1000.0;
    (["VmHWM:", "RssAnon:"].map(megabytes), times.map(|it| first_number(&it)).sum())
}
