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

/// A life is long enough for a report that is weeks late, and short enough to shrink.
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

type Outcome = Result<(Figures, Accuracy), StepError>;

/// Hands out a soak's lives to the threads that play them.
struct LifeQueue {
    seed: u64,
    days: u32,
    next_index: AtomicU32,
    has_failed: AtomicBool,
}

impl LifeQueue {
    /// Makes up the next life. Returns `None` once there are enough, or one has failed.
    fn next_life(&self) -> Option<Life> {
        let index = self.next_index.fetch_add(1, Relaxed);
        if index >= self.days.div_ceil(DAYS_PER_LIFE) || self.has_failed.load(Relaxed) {
            return None;
        }
        let days_left = self.days - index * DAYS_PER_LIFE;
        Some(Life::of(self.seed.wrapping_add(index.into()), days_left.min(DAYS_PER_LIFE)))
    }

    fn play_lives(&self, spawner: &Spawner, sender: &mpsc::Sender<(Life, Outcome)>) {
        while let Some(life) = self.next_life() {
            let outcome = run(spawner, &life.lines);
            self.has_failed.fetch_or(outcome.is_err(), Relaxed);
            sender.send((life, outcome)).expect("the soak listens until every thread has ended");
        }
    }
}

/// Plays made-up lives on all cores, until they add up to `days` or one fails.
///
/// Lives have consecutive seeds, so any one of them can be run again by itself.
pub fn soak(
    spawner: &Spawner,
    seed: u64,
    days: u32,
    mut tell: impl FnMut(News),
) -> Result<Summary, Failure> {
    let queue =
        LifeQueue { seed, days, next_index: AtomicU32::new(0), has_failed: AtomicBool::new(false) };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (sender, outcomes) = mpsc::channel();
    let mut summary = Summary::default();
    let mut failures = Vec::new();
    std::thread::scope(|scope| {
        for sender in iter::repeat_n(sender, cores) {
            let queue = &queue;
            scope.spawn(move || queue.play_lives(spawner, &sender));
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

    let lines = shrink::shrink(lines, |candidate| match run(spawner, candidate) {
        Err(StepError { error: again, .. })
            if broken_invariant(&again) == broken_invariant(&error) =>
        {
            tell(News::Progress(format!("failed; shrunk to {} lines so far", candidate.len())));
            error = again;
            true
        }
        _ => false,
    });
    let scenario = format!("# Shrunk from a soak with seed {seed}.\n{}\n", lines.join("\n"));
    Failure { seed, days, scenario, error }
}

fn broken_invariant(error: &anyhow::Error) -> Option<&'static str> {
    error.downcast_ref::<Violation>().map(|violation| violation.invariant)
}

fn run(spawner: &Spawner, lines: &[String]) -> Outcome {
    // A scenario that cannot start is blamed on its last line, so that none is cut off.
    let (scenario, mut runner) =
        start(spawner, lines).map_err(|error| StepError { line: lines.len(), error })?;
    for line in &scenario.lines {
        let (_, outcome) = runner.play_line(line);
        outcome.map_err(|error| StepError { line: line.number, error })?;
    }
    Ok((runner.figures(), runner.accuracy()))
}

fn start(spawner: &Spawner, lines: &[String]) -> Result<(Scenario, Runner)> {
    let scenario = Scenario::parse("soak", &lines.join("\n"))?;
    let runner = Runner::new(spawner.clone(), &scenario.opening)?;
    Ok((scenario, runner))
}
