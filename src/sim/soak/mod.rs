//! Hunts for bugs: made-up lives, with faults, through the real binary, under audit.

mod life;
mod people;
mod shrink;
mod summary;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;

use self::life::Life;
use self::summary::Summary;
use super::audit::{Figures, Violation};
use super::runner::Runner;
use super::{Scenario, Spawner};

/// Long enough for a report that is weeks late, and short enough to shrink.
const DAYS_A_LIFE: u32 = 20;

pub struct Failure {
    pub seed: u64,
    pub days: u32,
    /// A short scenario that fails in the same way.
    pub scenario: String,
    pub error: anyhow::Error,
}

pub enum News<'a> {
    Progress(String),
    /// Shrinking can take minutes, and whoever gives up on it should still have the seed.
    Shrinking {
        seed: u64,
        error: &'a anyhow::Error,
    },
}

/// The outcome of running one made-up life.
struct Trial {
    seed: u64,
    days: u32,
    life: Life,
    outcome: Result<Figures, StepError>,
}

struct StepError {
    line: usize,
    error: anyhow::Error,
}

/// Lives have consecutive seeds, so any one of them can be run again by itself.
pub fn soak(
    spawner: &Spawner,
    seed: u64,
    days: u32,
    mut tell: impl FnMut(News),
) -> Result<Summary, Failure> {
    let (next, stop) = (AtomicU32::new(0), AtomicBool::new(false));
    let next_trial = || {
        let index = Some(next.fetch_add(1, Relaxed));
        let index = index.filter(|&it| it < days.div_ceil(DAYS_A_LIFE) && !stop.load(Relaxed))?;
        let (seed, days) =
            (seed.wrapping_add(index.into()), DAYS_A_LIFE.min(days - index * DAYS_A_LIFE));
        let life = Life::of(seed, days);
        let outcome = run(spawner, &life.lines);
        stop.fetch_or(outcome.is_err(), Relaxed);
        Some(Trial { seed, days, life, outcome })
    };
    let (sender, trials) = mpsc::channel();
    let mut summary = Summary::default();
    let mut failures = Vec::new();
    std::thread::scope(|scope| {
        for sender in
            std::iter::repeat_n(sender, std::thread::available_parallelism().map_or(1, usize::from))
        {
            scope.spawn(move || {
                std::iter::from_fn(next_trial).try_for_each(|it| sender.send(it).ok())
            });
        }
        for Trial { seed, days: lived, life, outcome } in trials {
            summary.steps +=
                life.lines.iter().filter(|line| !line.starts_with("wait")).count() as u64;
            summary.faults += life.faults;
            match outcome {
                Ok(figures) => summary.add(life.person, lived, figures),
                Err(StepError { line, error }) => {
                    failures.push((seed, lived, life.lines[..line].to_vec(), error))
                }
            }
            tell(News::Progress(format!(
                "{} of {days} days, {} steps",
                summary.days, summary.steps
            )));
        }
    });
    match failures.into_iter().min_by_key(|&(seed, ..)| seed) {
        None => Ok(summary),
        Some((seed, days, lines, error)) => Err(shrunk(spawner, seed, days, lines, error, tell)),
    }
}

fn shrunk(
    spawner: &Spawner,
    seed: u64,
    days: u32,
    lines: Vec<String>,
    mut error: anyhow::Error,
    mut tell: impl FnMut(News),
) -> Failure {
    tell(News::Shrinking { seed, error: &error });
    let invariant =
        |error: &anyhow::Error| error.downcast_ref::<Violation>().map(|it| it.invariant);
    let lines = shrink::shrink(lines, |candidate| match run(spawner, candidate) {
        Err(StepError { error: again, .. }) if invariant(&again) == invariant(&error) => {
            tell(News::Progress(format!("failed; shrunk to {} lines so far", candidate.len())));
            error = again;
            true
        }
        _ => false,
    });
    let scenario = format!("# Shrunk from a soak with seed {seed}.\n{}\n", lines.join("\n"));
    Failure { seed, days, scenario, error }
}

fn run(spawner: &Spawner, lines: &[String]) -> Result<Figures, StepError> {
    let at_the_start = |error| StepError { line: lines.len(), error };
    let scenario = Scenario::parse("soak", &lines.join("\n")).map_err(at_the_start)?;
    let mut runner = Runner::new(spawner.clone(), &scenario.opening).map_err(at_the_start)?;
    for line in &scenario.lines {
        runner.play_line(line).1.map_err(|error| StepError { line: line.number, error })?;
    }
    Ok(runner.figures())
}
