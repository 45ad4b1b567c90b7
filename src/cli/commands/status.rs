//! `canary status`, which is also `canary` alone: the bird with its score and hours, or JSON.

use anyhow::Result;

use crate::frame::{Frame, Surface};
use crate::os::{World, output};
use crate::settings::{DISABLED_NOTICE, phrases};
use crate::views::why::Status;

pub fn run(world: &World, json: bool) -> Result<()> {
    let (settings, state) = super::load_state(world)?;
    if !settings.speech.language.is_empty()
        && let Ok((corpus, _)) = phrases::in_use(&settings.speech)
        && let Err(error) = phrases::check_language(&corpus, &settings.speech.language)
    {
        output::warn(&error.to_string());
    }
    let reading = state.reading();
    if json {
        return output::print_json(&Status::of(
            &state.fold,
            &reading,
            &state.zone,
            settings.disabled,
        ));
    }
    let mut text = Frame::silent(&reading, settings.style, Surface::Report).draw();
    if settings.disabled {
        text += &output::rows(DISABLED_NOTICE);
    }
    output::print(text)
}
