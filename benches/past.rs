//! What importing a history costs, and syncing five years.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::memory::peak_megabytes;
use crate::race::{Entrant, race, time};
use crate::workload::{DAY, MORNING, Person, write_transcript};
use crate::years::{FIVE_YEARS, lived};
use crate::{MEGABYTE, ROUNDS};

pub fn measure(binary: &Path) {
    import(binary);
    sync(binary);
}

fn import(binary: &Path) {
    println!("\nImport");
    let person = &Person::new(binary);
    let afresh = |file: &str| {
        let _ = fs::remove_dir_all(person.home().join(".canary"));
        let mut command = person.command(&["import"]);
        command.arg(person.home().join(file));
        command
    };
    for (file, lines) in [("million", 1_000_000), ("ten million", 10_000_000)] {
        let mut history = BufWriter::new(File::create(person.home().join(file)).unwrap());
        for line in 0..lines {
            let time = MORNING - 10 * 365 * DAY + line * (10 * 365 * DAY / lines);
            writeln!(history, ": {time}:0;cargo test --release").unwrap();
        }
    }
    let transcript = write_transcript(&person.home().join("300 MB"), MORNING, 300 * MEGABYTE);
    write_transcript(&person.home().join("30 MB"), MORNING, 30 * MEGABYTE);
    let inspect = || {
        let mut command = person.command(&["inspect"]);
        command.arg(&transcript);
        command
    };
    let jobs = ["million", "ten million", "300 MB"]
        .map(|file| Entrant::new(format!("import, {file}"), move || afresh(file)));
    let setup = || {
        let _ = fs::remove_dir_all(person.home().join(".canary"));
        let mut command = person.command(&["setup"]);
        command.env("HISTFILE", person.home().join("ten million"));
        command
    };
    let others =
        [Entrant::new("inspect, 300 MB", inspect), Entrant::new("setup, ten million", setup)];
    race(jobs.into_iter().chain(others).collect(), 3);
    for file in ["million", "ten million", "30 MB", "300 MB"] {
        println!("  peak memory, {file}: {:.1} MB", peak_megabytes(afresh(file)));
    }
}

fn sync(binary: &Path) {
    println!("\nSync, of five years of typical days");
    let (laptop, alone) = (lived(binary, FIVE_YEARS, 1), lived(binary, 140, 1));
    let (dev_box, desktop) = (Person::new(binary), Person::new(binary));
    fs::create_dir_all(dev_box.home().join(".local/bin")).unwrap();
    fs::create_dir_all(dev_box.home().join(".canary")).unwrap();
    std::os::unix::fs::symlink(binary, dev_box.home().join(".local/bin/canary")).unwrap();
    let via = format!("via:HOME={} /usr/bin/env", dev_box.home().display());
    let folder = desktop.home().join("shared").display().to_string();
    for (name, person, peer) in [
        ("a command", &laptop, &via),
        ("to a folder", &laptop, &folder),
        ("from a folder", &desktop, &folder),
    ] {
        println!(
            "  peak memory of the first, {name}: {:.1} MB",
            peak_megabytes(person.command(&["sync", peer]))
        );
    }
    let rounds = [("a command", &via), ("a folder", &folder)];
    race(
        rounds
            .map(|(name, peer)| {
                Entrant::new(format!("nothing new, {name}"), || laptop.command(&["sync", peer]))
            })
            .into(),
        40,
    );
    time(&mut laptop.command(&["config", "sync", &folder]));
    race(
        vec![
            Entrant::new("prompt, alone", || alone.prompt()),
            Entrant::new("prompt, with two peers", || laptop.prompt()),
        ],
        ROUNDS,
    );
}
