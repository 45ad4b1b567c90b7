//! Lays words out as dots, for the birds of the flock to perch on.

use anyhow::{Result, bail, ensure};

use super::vector::Vector;
use crate::text::Size;
use crate::views::film::{Canvas, LETTER_SIZE};

/// Beyond this a letter takes more birds than it gains in legibility.
const MAX_ZOOM: usize = 3;

/// Text that is wrapped and centred, to be drawn `zoom` times its size.
struct Layout {
    zoom: usize,
    columns: usize,
    lines: Vec<String>,
}

/// Gives the dots of the text, wrapped, centred and as large as fits.
///
/// Fails if the text is blank, has a character that the font lacks, or does not fit.
pub fn letter(text: &str, size: Size) -> Result<Vec<Vector>> {
    ensure!(
        !text.trim().is_empty() && text.chars().all(is_in_font),
        "the flock can form only Latin letters, digits and signs"
    );
    let width = 2 * size.columns;
    let height = 4 * size.rows;
    let largest = (1..=MAX_ZOOM).rev().find_map(|zoom| lay_out(text, width, height, zoom));
    let Some(Layout { zoom, columns, lines }) = largest else {
        let Size { columns, rows } = size;
        bail!("those words do not fit in {columns} by {rows}; use fewer, or a larger terminal");
    };

    let canvas = Canvas::drawing(&lines, columns, lines.len());
    let canvas_size = Vector::new(canvas.width as f32, (canvas.pixels.len() / canvas.width) as f32);
    let corner = (Vector::new(width as f32, height as f32) - canvas_size * zoom as f32) * 0.5;
    let mut dots = Vec::new();
    for (index, _) in canvas.pixels.iter().enumerate().filter(|&(_, &pixel)| pixel != 0) {
        let left = index % canvas.width * zoom;
        let top = index / canvas.width * zoom;
        for y in top..top + zoom {
            for x in left..left + zoom {
                dots.push(corner + Vector::new(x as f32 + 0.25, y as f32 + 0.25));
            }
        }
    }
    Ok(dots)
}

fn is_in_font(character: char) -> bool {
    matches!(character, ' '..='~' | '\u{a1}'..='\u{ff}')
}

/// Wraps the text for a sky of this many dots, or returns `None` if it does not fit.
fn lay_out(text: &str, width: usize, height: usize, zoom: usize) -> Option<Layout> {
    let max_columns = width / (zoom * LETTER_SIZE.0);
    let max_rows = height / (zoom * LETTER_SIZE.1);
    let options = textwrap::Options::new(max_columns).break_words(false);
    let lines = textwrap::wrap(text.trim(), options);
    let columns = lines.iter().map(|line| line.chars().count()).max()?;
    if columns > max_columns || lines.len() > max_rows {
        return None;
    }
    let lines = lines.iter().map(|line| format!("{line:^columns$}")).collect();
    Some(Layout { zoom, columns, lines })
}
