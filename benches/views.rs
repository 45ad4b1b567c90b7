//! The costs of the two full-screen views.

use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::race::{empty_process, time};
use crate::workload::Person;

const FRAMES: f64 = 12.0 * 60.0;
const WATCHED: Duration = Duration::from_secs(8);

pub fn measure(binary: &Path) {
    let person = Person::new(binary);
    let scratch = tempfile::tempdir().unwrap();
    println!("\nThe full-screen views");
    for birds in ["800", "8000"] {
        let (mut frames, mut unit) = (0.0, 0.0);
        for _ in 0..3 {
            let mut rest = person.command(&["rest", "--for", "1m", "--birds", birds, "--record"]);
            frames += time(rest.arg(scratch.path().join("a.cast"))) / FRAMES;
            unit += (0..100).map(|_| time(&mut empty_process())).sum::<f64>() / 100.0;
        }
        println!("  a recorded frame of {birds} birds: {:.2} times /bin/true", frames / unit);
    }
    for view in ["rest", "aviary"] {
        println!(
            "  {view}, at 80 by 24: {:.2}% of a core",
            100.0 * share_of_a_core(person.command(&[view]))
        );
    }
}

fn share_of_a_core(view: Command) -> f64 {
    let used = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let (before, began) = (used(), Instant::now());
    let mut session = expectrl::Session::spawn(view).unwrap();
    while began.elapsed() < WATCHED {
        let _ = session.read(&mut [0; 65_536]);
    }
    session.write_all(b"q").unwrap();
    let _ = session.read_to_end(&mut Vec::new());
    session.get_process().wait().unwrap();
    (used() - before) / began.elapsed().as_secs_f64()
}
