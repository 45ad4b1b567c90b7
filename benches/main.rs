//! Prints canary's costs as ratios from one interleaved run. `ci/bench` builds and starts it.
#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "this is a script")]
#![allow(clippy::disallowed_methods, reason = "it measures real time")]

mod against;
mod memory;
mod past;
mod presence;
mod race;
mod shells;
mod views;
mod workload;
mod years;

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use race::{Entrant, median, race, time};
use workload::{MORNING, Person, write_transcript};

const ROUNDS: usize = 400;
const MEGABYTE: u64 = 1_000_000;

fn main() {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match &args[..] {
        [flag, call @ ..] if flag == memory::AS_A_PARENT => memory::be_the_parent(call),
        [part, installed] if part == "journal" => years::measure(from_disk(installed)),
        [part, installed] if part == "prompt" => years::on_the_real_clock(from_disk(installed)),
        [part, installed] if part == "watcher" => presence::measure(from_disk(installed)),
        [part, installed] if part == "past" => past::measure(from_disk(installed)),
        [part, installed, other] if part == "against" => {
            against::measure(from_disk(installed), from_disk(other))
        }
        [plain, installed, starship] => everything([plain, installed, starship].map(from_disk)),
        _ => panic!("ci/bench runs this"),
    }
}

/// Has a binary be read from the disk again, as after a restart. A fresh copy may be cached in larger
/// pieces, which makes a hook up to a fifth faster by luck.
fn from_disk(binary: &OsString) -> &Path {
    let file = File::open(binary).unwrap();
    file.sync_all().unwrap();
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::DontNeed).unwrap();
    Path::new(binary)
}

fn everything([plain, installed, starship]: [&Path; 3]) {
    let scratch = tempfile::tempdir().unwrap();
    let small = write_transcript(&scratch.path().join("small.jsonl"), MORNING, MEGABYTE);
    let huge = write_transcript(&scratch.path().join("huge.jsonl"), MORNING, 300 * MEGABYTE);

    // First, because the system reports only the largest child so far.
    memory(plain, &huge);
    cold_read(plain, &huge);
    for binary in [plain, installed] {
        hooks(binary, &small, &huge);
    }
    shells::measure(installed, starship);
    if cfg!(target_os = "linux") {
        presence::measure(installed);
    }
    years::measure(installed);
    println!("\nThe plain build");
    years::on_the_real_clock(plain);
    past::measure(installed);
    views::measure(plain);
    soak(plain);
}

fn memory(binary: &Path, huge: &Path) {
    let person = Person::new(binary);
    let refreshes = person.catch_up(huge);
    time(person.command(&["inspect"]).arg(huge));
    let peak = memory::megabytes_of_the_largest_child();
    println!("A 300 MB transcript");
    println!("  peak memory of any refresh or of inspect: {peak:.1} MB");
    println!("  refreshes to read it cold: {refreshes}");
}

fn cold_read(binary: &Path, huge: &Path) {
    let round = |_| {
        let (person, began) = (Person::new(binary), std::time::Instant::now());
        person.catch_up(huge);
        let ours = began.elapsed().as_secs_f64();
        (ours, time(Command::new("jq").arg("empty").arg(huge)) / ours)
    };
    let (mut seconds, mut ratios): (Vec<_>, Vec<_>) = (0..9).map(round).unzip();
    let (ratio, seconds) = (median(&mut ratios), median(&mut seconds));
    println!("  cold read: {ratio:.1} times as fast as `jq empty` ({seconds:.2} s)");
}

fn hooks(binary: &Path, small: &Path, huge: &Path) {
    println!("\n{} ({} bytes)", binary.display(), binary.metadata().unwrap().len());
    let days =
        [600, 6000].map(|commands| (commands, Person::after_a_day_from(binary, MORNING, commands)));
    let empty = || days[0].1.program(&binary.with_file_name("empty"));
    let mut entrants = vec![Entrant::new("an empty Rust program, linked alike", empty)];
    for (commands, person) in &days {
        entrants.push(Entrant::new(format!("prompt, {commands} commands"), || person.prompt()));
        for hook in ["line", "touch", "here"] {
            entrants.push(Entrant::new(format!("{hook}, {commands} commands"), move || {
                person.tick(&[hook])
            }));
        }

        for (size, transcript) in [("1 MB", small), ("300 MB", huge)] {
            person.catch_up(transcript);
            let name = format!("statusline, {commands} commands, {size}");
            entrants.push(Entrant::new(name, move || person.statusline(transcript)));
            let name = format!("hook claude, {commands} commands, {size}");
            entrants.push(Entrant::new(name, move || person.fed(&["hook", "claude"], transcript)));
        }
    }
    let (_, person) = &days[0];
    for (size, bytes) in [("1 MB", MEGABYTE), ("300 MB", 300 * MEGABYTE)] {
        let rollout = person.rollout_of(bytes);
        entrants.push(Entrant::new(format!("hook codex, {size}, grown"), move || {
            person.codex_hook(&rollout)
        }));
    }
    entrants.push(Entrant::new("hook pi, a tool's result", || person.pi_hook()));
    entrants.push(Entrant::new("statusline, grown", || person.grown_statusline()));
    race(entrants, ROUNDS);

    // Apart from the hooks, since it would push the one after it out of the caches.
    let person = Person::after_a_day_from(binary, MORNING, 5000);
    race(vec![Entrant::new("why, 5000 commands", || person.command(&["why"]))], ROUNDS);
}

fn soak(binary: &Path) {
    let began = std::time::Instant::now();
    let output =
        Command::new(binary).args(["sim", "--soak", "160", "--seed", "1"]).output().unwrap();
    let summary = String::from_utf8(output.stdout).unwrap();
    let steps: f64 =
        summary.split(" steps").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    println!("\nA soak of 160 days: {:.0} steps a second", steps / began.elapsed().as_secs_f64());
}
