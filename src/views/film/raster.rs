//! Text as pixels. Letters come from embedded-graphics' 10×20 font; the bird's own glyphs, which
//! that font lacks, are drawn here.

use std::ops::RangeInclusive;

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_10X20;
use embedded_graphics::prelude::*;

use crate::text::BRAILLE_DOTS;

/// A letter's width and height, in pixels.
pub const LETTER_SIZE: (usize, usize) = (10, 20);
const CELL: Point = Point::new(LETTER_SIZE.0 as i32, LETTER_SIZE.1 as i32);

/// A picture of some text, with a margin of a cell or so. Each pixel is a byte, which is 1 for ink.
pub struct Canvas {
    pub width: usize,
    pub pixels: Vec<u8>,
}

impl Canvas {
    pub fn drawing(text: &[String], columns: usize, rows: usize) -> Self {
        let width = (columns + 4) * CELL.x as usize;
        let mut canvas = Self { width, pixels: vec![0; width * (rows + 2) * CELL.y as usize] };
        for (y, row) in (1..).zip(text.iter().take(rows)) {
            for (x, character) in (2..).zip(row.chars().take(columns)).filter(|&(_, c)| c != ' ') {
                canvas.draw_character(character, Point::new(x * CELL.x, y * CELL.y));
            }
        }
        canvas
    }

    fn draw_character(&mut self, character: char, corner: Point) {
        for y in 0..CELL.y {
            for x in 0..CELL.x {
                let index = (corner.y + y) as usize * self.width + (corner.x + x) as usize;
                self.pixels[index] = is_inked(character, x, y).into();
            }
        }
    }
}

/// A place within one character's cell.
#[derive(Clone, Copy)]
struct Spot {
    x: i32,
    y: i32,
}

impl Spot {
    fn is_in(self, columns: RangeInclusive<i32>, rows: RangeInclusive<i32>) -> bool {
        columns.contains(&self.x) && rows.contains(&self.y)
    }

    /// Says whether this is on the stem or the head of either note of a pair.
    fn is_in_two_notes(self) -> bool {
        let is_on_stem = self.is_in(3..=3, 3..=14) || self.is_in(8..=8, 3..=14);
        let is_on_head = self.is_in(0..=2, 13..=15) || self.is_in(5..=7, 13..=15);
        is_on_stem || is_on_head
    }
}

fn is_inked(character: char, x: i32, y: i32) -> bool {
    let spot = Spot { x, y };
    match character {
        '█' => true,
        '▐' => x >= 5,
        '▌' => x < 5,
        '▗' => x >= 5 && y >= 10,
        '▖' => x < 5 && y >= 10,
        '▓' => (x + y) % 2 == 0 || y % 2 == 0,
        '▒' => (x + y) % 2 == 0,
        '─' => y == 10,
        '░' => x % 2 == 0 && (x / 2 + y) % 2 == 0,
        '▁'..='▇' => 8 * (CELL.y - y) <= CELL.y * (character as i32 - '▁' as i32 + 1),
        '♪' => {
            spot.is_in(5..=5, 3..=14)
                || spot.is_in(1..=4, 13..=15)
                || spot.is_in(6..=8, x - 3..=x - 1)
        }
        '♫' => spot.is_in_two_notes() || spot.is_in(3..=8, 3..=4),
        '♬' => spot.is_in_two_notes() || spot.is_in(3..=8, 3..=4) || spot.is_in(3..=8, 6..=7),
        '━' => spot.is_in(0..=9, 9..=11),
        '⌐' => spot.is_in(1..=8, 9..=10) || spot.is_in(1..=2, 9..=13),
        '✕' => spot.is_in(1..=8, 6..=13) && (x - 1 == y - 6 || 8 - x == y - 6),
        '\u{2800}'..='\u{28ff}' => {
            let dot = BRAILLE_DOTS[y as usize / 5][x as usize / 5];
            character as u32 & u32::from(dot) != 0
                && (1..4).contains(&(x % 5))
                && (1..4).contains(&(y % 5))
        }
        _ => is_inked_in_font(character, x, y),
    }
}

/// Looks a pixel up in the font, which is one image with its letters side by side in rows.
fn is_inked_in_font(character: char, x: i32, y: i32) -> bool {
    let index = FONT_10X20.glyph_mapping.index(character) as i32;
    let letters_per_row = FONT_10X20.image.size().width as i32 / CELL.x;
    let corner = Point::new(index % letters_per_row * CELL.x, index / letters_per_row * CELL.y);
    FONT_10X20.image.pixel(corner + Point::new(x, y)).is_some_and(|colour| colour.is_on())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_that_canary_draws_has_a_shape_of_its_own() {
        let glyphs = " ?█▐▌▗▖▓▒░─▁▂▃▄▅▆▇·♪♫♬⌐✕━×⠁⣿";
        let shapes = glyphs.chars().map(|it| Canvas::drawing(&[it.into()], 1, 1).pixels);
        assert_eq!(shapes.collect::<std::collections::BTreeSet<_>>().len(), glyphs.chars().count());
    }
}
