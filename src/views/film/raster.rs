//! Text as pixels. Letters come from embedded-graphics' 10×20 font; the bird's own glyphs, which
//! that font lacks, are drawn here.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_10X20;
use embedded_graphics::prelude::*;

use crate::text::BRAILLE_DOTS;

/// Width and height, in pixels.
pub const LETTER_SIZE: (usize, usize) = (10, 20);
const CELL: Point = Point::new(LETTER_SIZE.0 as i32, LETTER_SIZE.1 as i32);

/// One byte a pixel, 1 for ink, with a margin of a cell or so.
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

fn is_inked(character: char, x: i32, y: i32) -> bool {
    let within =
        |left, right, top, bottom| (left..=right).contains(&x) && (top..=bottom).contains(&y);
    let two_notes =
        within(3, 3, 3, 14) || within(8, 8, 3, 14) || within(0, 2, 13, 15) || within(5, 7, 13, 15);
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
        '♪' => within(5, 5, 3, 14) || within(1, 4, 13, 15) || within(6, 8, x - 3, x - 1),
        '♫' => two_notes || within(3, 8, 3, 4),
        '♬' => two_notes || within(3, 8, 3, 4) || within(3, 8, 6, 7),
        '━' => within(0, 9, 9, 11),
        '⌐' => within(1, 8, 9, 10) || within(1, 2, 9, 13),
        '✕' => within(1, 8, 6, 13) && (x - 1 == y - 6 || 8 - x == y - 6),
        '\u{2800}'..='\u{28ff}' => {
            let dot = BRAILLE_DOTS[y as usize / 5][x as usize / 5];
            character as u32 & u32::from(dot) != 0
                && (1..4).contains(&(x % 5))
                && (1..4).contains(&(y % 5))
        }
        _ => is_inked_in_the_font(character, x, y),
    }
}

/// The font is one image, with its letters side by side in rows.
fn is_inked_in_the_font(character: char, x: i32, y: i32) -> bool {
    let index = FONT_10X20.glyph_mapping.index(character) as i32;
    let letters_a_row = FONT_10X20.image.size().width as i32 / CELL.x;
    let corner = Point::new(index % letters_a_row * CELL.x, index / letters_a_row * CELL.y);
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
