//! The bird's parts in each band.

use super::glyphs::Glyphs;
use crate::fatigue::Band;
use crate::time::{Seconds, UnixTime};

/// A bar of song, as indices into `Glyphs::notes`.
type Bar = &'static [usize];

pub struct Bird {
    pub band: Band,
    pub glyphs: &'static Glyphs,
}

impl Bird {
    pub fn head(&self) -> &'static str {
        match self.band {
            Band::Fresh | Band::Chirpy | Band::Tired => self.glyphs.healthy_head,
            Band::Worn => self.glyphs.worn_head,
            Band::Dead => self.glyphs.dead_head,
        }
    }

    pub fn body(&self) -> String {
        let [left, right] = self.glyphs.sides;
        let (eye, beak) = self.eye_and_beak();
        format!("{left} {eye} {right}{beak}")
    }

    /// Draws the eye and the beak, which are all that is left when there is no room for a body.
    pub fn face(&self) -> String {
        let (eye, beak) = self.eye_and_beak();
        format!("{eye}{beak}")
    }

    /// Draws a fixed note or, given the time, a frame of the moving one.
    ///
    /// Returns `None` for a dead bird.
    pub fn note(&self, moving_at: Option<UnixTime>) -> Option<String> {
        let (song, seconds_each) = self.song()?;
        let bar: Bar = match moving_at {
            Some(now) => song[(now / seconds_each) as usize % song.len()],
            None => &[1],
        };
        Some(bar.iter().map(|&note| self.glyphs.notes[note]).collect())
    }

    fn song(&self) -> Option<(&'static [Bar], Seconds)> {
        Some(match self.band {
            Band::Fresh => {
                (&[&[1, 0, 0], &[0, 1, 0], &[0, 2, 0], &[0, 1, 0], &[1, 0, 0], &[0, 0, 0]], 1)
            }
            Band::Chirpy => (&[&[1, 0, 0], &[2, 0, 0], &[3, 0, 0], &[1, 0, 0]], 1),
            Band::Tired => (&[&[1, 0, 0], &[0, 1, 0], &[0, 0, 2], &[0, 0, 0]], 2),
            Band::Worn => (&[&[0], &[1], &[0], &[1]], 3),
            Band::Dead => return None,
        })
    }

    fn eye_and_beak(&self) -> (char, char) {
        match self.band {
            Band::Fresh => ('O', '>'),
            Band::Chirpy => ('^', '>'),
            Band::Tired => ('-', '>'),
            Band::Worn => ('~', '>'),
            Band::Dead => ('x', 'v'),
        }
    }
}
