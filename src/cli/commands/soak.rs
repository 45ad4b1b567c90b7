//! `canary sim --soak`: runs made-up lives through the binary, and reports what fails.

use anyhow::{Context, Result, bail};

use crate::os::output;
use crate::sim::{self, News, Spawner};

pub fn run(spawner: &Spawner, seed: u64, days: u32) -> Result<()> {
    show_progress(seed, "starting");
    let outcome = sim::soak(spawner, seed, days, |news| match news {
        News::Progress(text) => show_progress(seed, &text),
        News::Shrinking { seed, error } => {
            output::progress("");
            output::warn(&format!("seed {seed} failed, and is being shrunk: {error:#}"));
        }
    });
    output::progress("");
    let failure = match outcome {
        Ok(summary) => {
            return output::print(format!(
                "seed {seed}: {}\n{}",
                summary.verdict(),
                summary.table()
            ));
        }
        Err(failure) => failure,
    };
    let seed = failure.seed;
    let days = failure.days;
    let file = format!("soak-{seed}.day");
    output::print(&failure.scenario)?;
    std::fs::write(&file, &failure.scenario)
        .with_context(|| format!("cannot save the scenario above as {file}"))?;
    bail!(
        "seed {seed}: {:#}; replay it with `canary sim {file}`, or whole with `canary sim --soak {days} --seed {seed}`",
        failure.error
    )
}

fn show_progress(seed: u64, news: &str) {
    output::progress(&format!("seed {seed}: {news}"));
}
