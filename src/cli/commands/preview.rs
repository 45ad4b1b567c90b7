//! `canary preview`: draws one frame, to show how a line looks.

use anyhow::Result;

use crate::fatigue::{Band, example_day};
use crate::frame::{Fit, Frame, Surface};
use crate::os::{World, output};
use crate::voice::{Direction, Phrase, Slots};

#[derive(clap::Args)]
pub struct Args {
    /// The band to draw
    #[arg(long, value_name = "BAND", ignore_case = true)]
    state: Band,
    /// Say a line for this direction; rising means recovering
    #[arg(long, value_name = "DIRECTION", ignore_case = true)]
    note: Option<Direction>,
    /// Say this line, with examples in its slots
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    phrase: Option<String>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let reading = example_day(args.state, 0);
    let style = settings.style.always_shown();
    let frame = Frame::silent(&reading, style, Surface::Prompt);
    let line = match &args.phrase {
        Some(text) => own_line(text, frame.fit()),
        None => super::sample_line(world, &settings, &frame, args.note)?,
    };
    output::print(Frame { line: line.as_deref(), ..frame }.draw())
}

/// Renders the person's own line. If the bird would pass it over, this says why.
fn own_line(text: &str, fit: Fit) -> Option<String> {
    let line = render(text, fit);
    if line.is_none() {
        output::warn(&format!(
            "the bird would pass this line over: {}",
            why_passed_over(text, fit)
        ));
    }
    line
}

fn why_passed_over(text: &str, fit: Fit) -> String {
    if render(text, Fit { cells: usize::MAX, ascii: false }).is_none() {
        "it is empty, or has a broken slot or a control character".into()
    } else if render(text, Fit { ascii: false, ..fit }).is_none() {
        format!("there is room for {} cells", fit.cells)
    } else {
        "the frame is in ASCII".into()
    }
}

fn render(text: &str, fit: Fit) -> Option<String> {
    Phrase::new(text).render(&Slots::examples(), fit)
}
