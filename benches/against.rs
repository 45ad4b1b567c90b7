//! Races each hook of this build against the same hook of another, after five years of days.

use std::path::Path;

use crate::race::{Entrant, race};
use crate::workload::Person;
use crate::years::{FIVE_YEARS, lived};

const ROUNDS: usize = 1000;

type Call = fn(&Person) -> std::process::Command;

const HOOKS: [(&str, Call); 7] = [
    ("prompt", Person::prompt),
    ("line", |person| person.tick(&["line"])),
    ("touch", |person| person.tick(&["touch"])),
    ("here", |person| person.tick(&["here"])),
    ("statusline", |person| person.tick(&["statusline"])),
    ("statusline, grown", Person::grown_statusline),
    ("hook pi", Person::pi_hook),
];

pub fn measure(this: &Path, other: &Path) {
    for (days, times) in [("typical", 1), ("heavy", 3)] {
        println!("\nAfter five years of {days} days");
        let people = [("this build", this), ("the other", other)]
            .map(|(build, binary)| (build, lived(binary, FIVE_YEARS, times)));
        for (hook, call) in HOOKS {
            let entrants = people.iter().map(|(build, person)| {
                Entrant::new(format!("{hook}, {build}"), move || call(person))
            });
            race(entrants.collect(), ROUNDS);
        }
    }
}
