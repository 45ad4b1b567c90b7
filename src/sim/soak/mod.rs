//! Hunts for bugs: made-up lives, with faults, through the real binary, under audit.

mod life;
mod shrink;
mod summary;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;

use self::life::Life;
use self::summary::Summary;
use super::audit::{Figures, Violation};
use super::stage::Stage;
use super::{Launcher, Scenario};

/// Long enough for old days to be pruned, and short enough to shrink.
const DAYS_A_LIFE: u32 = 20;

pub struct Failure {
    pub seed: u64,
    pub days: u32,
    /// A short scenario that fails in the same way.
    pub scenario: String,
    pub error: anyhow::Error,
}

/// A line, and what went wrong there.
type Mishap = (usize, anyhow::Error);

/// Lives have consecutive seeds, so any one of them can be run again by itself.
pub fn soak(
    launcher: &Launcher,
    seed: u64,
    days: u32,
    mut progress: impl FnMut(&str),
) -> Result<Summary, Failure> {
    let all_days = days;
    let (next, stop) = (AtomicU32::new(0), AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    let mut summary = Summary::default();
    let mut failures = Vec::new();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let (sender, next, stop) = (sender.clone(), &next, &stop);
            scope.spawn(move || {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in indices
                    .take_while(|&index| index < days.div_ceil(DAYS_A_LIFE) && !stop.load(Relaxed))
                {
                    let (seed, days) = (
                        seed.wrapping_add(index.into()),
                        DAYS_A_LIFE.min(days - index * DAYS_A_LIFE),
                    );
                    let life = Life::of(seed, days);
                    let outcome = run(launcher, &life.lines);
                    stop.fetch_or(outcome.is_err(), Relaxed);
                    let _ = sender.send((seed, days, life, outcome));
                }
            });
        }
        drop(sender);
        for (seed, days, life, outcome) in results {
            match outcome {
                Ok(figures) => summary.add(life.person, days, figures),
                Err(mishap) => {
                    failures.push((seed, days, life.lines[..mishap.0].to_vec(), mishap.1))
                }
            }
            summary.steps +=
                life.lines.iter().filter(|line| !line.starts_with("wait")).count() as u64;
            summary.faults += life.faults;
            progress(&format!("{} of {all_days} days, {} steps", summary.days, summary.steps));
        }
    });
    match failures.into_iter().min_by_key(|&(seed, ..)| seed) {
        None => Ok(summary),
        Some((seed, days, lines, error)) => {
            Err(shrunk(launcher, seed, days, lines, error, progress))
        }
    }
}

fn shrunk(
    launcher: &Launcher,
    seed: u64,
    days: u32,
    lines: Vec<String>,
    mut error: anyhow::Error,
    mut progress: impl FnMut(&str),
) -> Failure {
    // Shrinking can take minutes, and whoever gives up on it should still have the seed.
    crate::output::warn(&format!("seed {seed} failed, and is being shrunk: {error:#}"));
    let invariant =
        |error: &anyhow::Error| error.downcast_ref::<Violation>().map(|it| it.invariant);
    let lines = shrink::shrink(lines, |candidate| match run(launcher, candidate) {
        Err((_, again)) if invariant(&again) == invariant(&error) => {
            progress(&format!("failed; shrunk to {} lines so far", candidate.len()));
            error = again;
            true
        }
        _ => false,
    });
    let scenario = format!("# Shrunk from a soak with seed {seed}.\n{}\n", lines.join("\n"));
    Failure { seed, days, scenario, error }
}

fn run(launcher: &Launcher, lines: &[String]) -> Result<Figures, Mishap> {
    let at_the_start = |error| (lines.len(), error);
    let scenario = Scenario::parse("soak", &lines.join("\n")).map_err(at_the_start)?;
    let mut stage = Stage::new(launcher.clone(), &scenario.opening).map_err(at_the_start)?;
    for line in &scenario.lines {
        line.step
            .iter()
            .try_for_each(|step| stage.play(step, &mut |_| {}))
            .map_err(|error| (line.number, error))?;
    }
    Ok(stage.figures())
}
