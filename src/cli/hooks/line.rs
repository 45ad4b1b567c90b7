//! `canary line`: the bird on one row, for tmux and other status bars.

use anyhow::{Result, ensure};

use super::Context;
use super::speech_state::LAST_SPEECH;
use crate::frame::{Frame, Style, Surface};
use crate::voice::{Piece, pieces};

const SLOTS: [&str; 5] = ["bird", "band", "score", "minutes", "say"];

/// Draws the row. A status bar polls whether or not anyone is there, so this records no work and
/// picks no new line.
pub fn run(context: &Context, format: Option<&str>) -> String {
    let reading = context.journal.load_for_hook().reading();
    let style = Style { compact: true, ..context.settings.style };
    let frame = Frame::silent(&reading, style, Surface::Prompt);
    match format {
        None => frame.draw(),
        Some(format) if frame.shows_bird() => fill(format, &frame, context) + "\n",
        Some(_) => String::new(),
    }
}

fn fill(format: &str, frame: &Frame, Context { settings, journal, .. }: &Context) -> String {
    let reading = frame.reading;
    let last_speech =
        if settings.speech.quiet { None } else { LAST_SPEECH.of(journal.state).read() };
    // tmux would take a `#` in a file's name for a format.
    let line = last_speech
        .as_ref()
        .and_then(|last| last.current_line(reading))
        .filter(|line| !line.contains('#'));
    let (bird, say) = Frame { line, ..*frame }.bird_and_voice();
    let minutes = reading.today.active_minutes().to_string();
    let values = [bird, reading.band.name().into(), reading.score.to_string(), minutes, say];
    // The line is last, so that nothing in it is taken for a slot.
    let slots = SLOTS.into_iter().zip(values);
    slots.fold(format.into(), |text, (slot, value)| text.replace(&format!("{{{slot}}}"), &value))
}

pub fn checked_format(format: &str) -> Result<String> {
    let has_unknown_slot =
        pieces(format).any(|piece| matches!(piece, Piece::Slot(name) if !SLOTS.contains(&name)));
    ensure!(!has_unknown_slot, "the slots are {{{}}}", SLOTS.join("}, {"));
    Ok(format.into())
}
