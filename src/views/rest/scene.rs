//! A flock in braille, and the person's own bird in a corner. It does no input or output.

use super::flock::Flock;
use super::lettering::letter;
use super::vector::Vector;
use crate::fatigue::Reading;
use crate::frame::{Frame, Style, Surface};
use crate::text::{BRAILLE_DOTS, Size};

/// The share of the flock that is there before any rest has been had.
const FIRST_ARRIVALS: f32 = 0.35;

pub struct Scene {
    flock: Flock,
    birds: usize,
    /// The raw score when the rest began.
    first_raw: u32,
    style: Style,
    /// The words that the flock is forming, and the size that they were laid out for.
    words: Option<(String, Size)>,
    /// The dots of those words.
    perches: Vec<Vector>,
}

impl Scene {
    pub fn new(seed: u64, birds: usize, hawks: usize, first: &Reading, style: Style) -> Self {
        Self {
            flock: Flock::new(seed, hawks),
            birds,
            first_raw: first.terms.raw(),
            style,
            words: None,
            perches: Vec::new(),
        }
    }

    /// Moves everything on by one frame, and draws it. Words that do not fit are not formed.
    pub fn frame(
        &mut self,
        size: Size,
        reading: &Reading,
        outlook: &str,
        words: Option<&str>,
    ) -> Vec<String> {
        let wanted = words.map(|text| (text.to_owned(), size));
        if self.words != wanted {
            self.words = wanted;
            self.perches = words.and_then(|text| letter(text, size).ok()).unwrap_or_default();
        }
        let perches = &self.perches;
        let still_tired = (reading.terms.raw() as f32 / self.first_raw.max(1) as f32).min(1.0);
        let arrived =
            (self.birds as f32 * (1.0 - (1.0 - FIRST_ARRIVALS) * still_tired)).ceil() as usize;
        let sky = Vector::new(2.0 * size.columns as f32, 4.0 * size.rows as f32);
        self.flock.fly(sky, if perches.is_empty() { arrived } else { perches.len() }, perches);

        let cells = self.braille_cells(size, sky);
        let own_bird = self.own_bird(size, reading, outlook);
        let blank_rows = size.rows.saturating_sub(own_bird.lines().count());
        let corner = std::iter::repeat_n("", blank_rows).chain(own_bird.lines());
        let rows = cells.chunks(size.columns.max(1)).zip(corner);
        rows.map(|(cells, corner)| self.row(cells, corner)).collect()
    }

    /// Gives the dots that the flock sets in each cell of the screen, row by row.
    fn braille_cells(&self, size: Size, sky: Vector) -> Vec<u8> {
        let mut cells = vec![0; size.columns * size.rows];
        for dot in self.flock.dots() {
            if (0.0..sky.x).contains(&dot.x) && (0.0..sky.y).contains(&dot.y) {
                let x = dot.x as usize;
                let y = dot.y as usize;
                cells[y / 4 * size.columns + x / 2] |= BRAILLE_DOTS[y % 4][x % 2];
            }
        }
        cells
    }

    /// Draws the person's own bird, with the outlook below it if that fits.
    fn own_bird(&self, size: Size, reading: &Reading, outlook: &str) -> String {
        let style = Style { columns: size.columns, ..self.style.always_shown() };
        // Its note moves from the first second: this is rest, whatever the threshold says.
        let resting = Reading { resting: true, ..reading.clone() };
        let outlook = if outlook.len() <= size.columns { outlook } else { "" };
        Frame::silent(&resting, style, Surface::Prompt).draw() + outlook
    }

    /// Draws a row of cells, with `corner` over its start.
    fn row(&self, cells: &[u8], corner: &str) -> String {
        let mut row = corner.to_owned();
        for &dots in cells.iter().skip(corner.chars().count()) {
            row.push(self.glyph(dots));
        }
        row.trim_end().to_owned()
    }

    fn glyph(&self, dots: u8) -> char {
        if dots == 0 {
            ' '
        } else if self.style.ascii {
            ['.', ':', '*'][(dots.count_ones() as usize / 2).min(2)]
        } else {
            char::from_u32(0x2800 + u32::from(dots)).expect("braille has every pattern of dots")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fatigue::{Band, example_day};
    use crate::text::cells;

    const STYLE: Style =
        Style { ascii: false, compact: false, show_score: true, min_score: 0, columns: 80 };

    #[test]
    fn the_flock_grows_as_the_bird_recovers() {
        let mut scene = Scene::new(1, 1000, 0, &example_day(Band::Worn, 0), STYLE);
        let birds = [0, 2100, 30_000].map(|idle| {
            scene.frame(Size { columns: 80, rows: 24 }, &example_day(Band::Worn, idle), "", None);
            scene.flock.dots().count()
        });
        assert!(birds[0] <= 351 && (500..700).contains(&birds[1]) && birds[2] == 1000, "{birds:?}");
    }

    #[test]
    fn any_size_gets_a_frame_that_fits() {
        let reading = example_day(Band::Tired, 0);
        let mut scene = Scene::new(1, 300, 2, &reading, Style { ascii: true, ..STYLE });
        for (columns, rows) in [(80, 24), (10, 3), (1, 1), (0, 0), (0, 5), (300, 2), (80, 24)] {
            let frame =
                scene.frame(Size { columns, rows }, &reading, "chirpy in 9 min", Some("back soon"));
            assert!(
                frame.len() <= rows
                    && frame.iter().all(|row| cells(row) <= columns && row.is_ascii())
            );
        }
    }
}
