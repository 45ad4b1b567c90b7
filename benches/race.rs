//! Times commands in turn, round after round, so that the machine's moods fall on all alike.

use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Entrant<'a> {
    name: String,
    prepare: Box<dyn Fn() -> Command + 'a>,
    seconds: Vec<f64>,
}

impl<'a> Entrant<'a> {
    pub fn new(name: impl Into<String>, prepare: impl Fn() -> Command + 'a) -> Self {
        Self { name: name.into(), prepare: Box::new(prepare), seconds: Vec::new() }
    }

    fn median_and_mean(&mut self) -> (f64, f64) {
        (median(&mut self.seconds), self.seconds.iter().sum::<f64>() / self.seconds.len() as f64)
    }
}

pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The unit that costs are given in.
pub fn empty_process() -> Command {
    let path = ["/bin/true", "/usr/bin/true"].into_iter().find(|it| std::fs::exists(it).unwrap());
    let mut command = Command::new(path.unwrap());
    command.env_clear();
    command
}

pub fn time(command: &mut Command) -> f64 {
    command.stdout(Stdio::null());
    let began = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    began.elapsed().as_secs_f64()
}

pub fn race(mut entrants: Vec<Entrant>, rounds: usize) {
    let mut baseline = Entrant::new("/bin/true", empty_process);
    for _ in 0..rounds {
        for entrant in std::iter::once(&mut baseline).chain(&mut entrants) {
            entrant.seconds.push(time(&mut (entrant.prepare)()));
        }
    }
    let (unit_median, unit_mean) = baseline.median_and_mean();
    let heading = format!("times {} ({:.2} ms)", baseline.name, unit_median * 1000.0);
    println!("  {heading:<44} median   mean");
    for entrant in &mut entrants {
        let (median, mean) = entrant.median_and_mean();
        println!("  {:<44} {:>6.2} {:>6.2}", entrant.name, median / unit_median, mean / unit_mean);
    }
}
