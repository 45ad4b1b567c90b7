use anyhow::Result;

use crate::fatigue::{Band, example_day};
use crate::frame::{Frame, Style, Surface};
use crate::settings::Settings;
use crate::voice::{Bags, Direction, Fit, Phrase, Slots, Speaker, dice};
use crate::world::World;
use crate::{output, phrases};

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
    let style = Style { min_score: 0, ..settings.style };
    let frame = Frame { reading: &reading, style, surface: Surface::Prompt, line: None };
    let line = match &args.phrase {
        Some(text) => own_line(text, frame.fit()),
        None => sample_line(world, &settings, &frame, args.note)?,
    };
    output::print(Frame { line: line.as_deref(), ..frame }.draw())
}

fn own_line(text: &str, fit: Fit) -> Option<String> {
    let render = |fit| Phrase::new(text).render(&Slots::examples(), fit);
    let line = render(fit);
    if line.is_none() {
        let cause = if render(Fit { cells: usize::MAX, ascii: false }).is_none() {
            "it is empty, or has a broken slot or a control character".into()
        } else if render(Fit { ascii: false, ..fit }).is_none() {
            format!("there is room for {} cells", fit.cells)
        } else {
            "the frame is in ASCII".into()
        };
        output::warn(&format!("the bird would pass this line over: {cause}"));
    }
    line
}

/// A line from the corpus for the frame's band. It is dealt from new bags, and uses nothing up.
pub fn sample_line(
    world: &World,
    settings: &Settings,
    frame: &Frame,
    direction: Option<Direction>,
) -> Result<Option<String>> {
    let mut speaker = Speaker {
        corpus: &phrases::in_use(&settings.speech)?,
        language: &settings.speech.language,
        fit: frame.fit(),
        bags: &mut Bags::default(),
        dice: dice(world.seed, frame.reading.at.unix),
    };
    Ok(speaker.sample(frame.reading.band, direction))
}
