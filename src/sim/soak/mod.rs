//! Hunts for bugs: made-up lives, with faults, through the real binary, under audit.

mod life;
mod people;
mod shrink;
mod summary;

use std::iter;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;

use self::life::Life;
use self::summary::Summary;

use crate::sim::audit::{Figures, Violation};
use crate::sim::runner::Runner;
use crate::sim::scenario::Scenario;
use crate::sim::spawner::Spawner;
use crate::sim::truth::Accuracy;

/// Long enough for a report that is weeks late, and short enough to shrink.
const DAYS_PER_LIFE: u32 = 20;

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
    let try_a_life = || {
        let index = next.fetch_add(1, Relaxed);
        if index >= days.div_ceil(DAYS_PER_LIFE) || stop.load(Relaxed) {
            return None;
        }
        let days_left = days - index * DAYS_PER_LIFE;
        let life = Life::of(seed.wrapping_add(index.into()), days_left.min(DAYS_PER_LIFE));
        let outcome = run(spawner, &life.lines);
        stop.fetch_or(outcome.is_err(), Relaxed);
        Some((life, outcome))
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (sender, outcomes) = mpsc::channel();
    let mut summary = Summary::default();
    let mut failures = Vec::new();
    std::thread::scope(|scope| {
        for sender in iter::repeat_n(sender, cores) {
            scope.spawn(move || iter::from_fn(try_a_life).try_for_each(|it| sender.send(it).ok()));
        }
        for (life, outcome) in outcomes {
            match outcome {
                Ok((figures, accuracy)) => summary.add(&life, figures, accuracy),
                Err(error) => failures.push((life, error)),
            }
            let progress = format!("{} of {days} days, {} steps", summary.days, summary.steps);
            tell(News::Progress(progress));
        }
    });
    match failures.into_iter().min_by_key(|(life, _)| life.seed) {
        None => Ok(summary),
        Some((life, error)) => Err(shrunk(spawner, life, error, tell)),
    }
}

fn shrunk(spawner: &Spawner, life: Life, first: StepError, mut tell: impl FnMut(News)) -> Failure {
    let Life { seed, days, mut lines, .. } = life;
    let mut error = first.error;
    lines.truncate(first.line);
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

fn run(spawner: &Spawner, lines: &[String]) -> Result<(Figures, Accuracy), StepError> {
    let at_the_start = |error| StepError { line: lines.len(), error };
    let scenario = Scenario::parse("soak", &lines.join("\n")).map_err(at_the_start)?;
    let mut runner = Runner::new(spawner.clone(), &scenario.opening).map_err(at_the_start)?;
    for line in &scenario.lines {
        runner.play_line(line).1.map_err(|error| StepError { line: line.number, error })?;
    }
    Ok((runner.figures(), runner.accuracy()))
}
