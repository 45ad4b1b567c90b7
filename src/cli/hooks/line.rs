use super::Context;
use crate::frame::{Frame, Style, Surface};

/// A status bar polls whether or not anyone is there, so this reports nothing and never speaks.
pub fn run(Context { world, settings, store }: &Context) -> String {
    let reading = store.look().fold.reading(world.now);
    let style = Style { compact: true, ..settings.style };
    Frame::silent(&reading, style, Surface::Prompt).draw()
}
