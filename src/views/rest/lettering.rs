//! Lays words out as dots, for the birds of the flock to perch on.

use anyhow::{Result, ensure};

use super::vector::Vector;
use crate::text::Size;
use crate::views::film::{Canvas, LETTER_SIZE};

/// Beyond this a letter takes more birds than it gains in legibility.
const MAX_ZOOM: usize = 3;

/// The dots of the text, wrapped, centred and as large as fits.
pub fn letter(text: &str, size: Size) -> Result<Vec<Vector>> {
    let is_in_the_font = |c: char| matches!(c, ' '..='~' | '\u{a1}'..='\u{ff}');
    ensure!(
        !text.trim().is_empty() && text.chars().all(is_in_the_font),
        "the flock can form only Latin letters, digits and signs"
    );
    let (width, height) = (2 * size.columns, 4 * size.rows);
    let layout = |zoom: usize| {
        let (columns, rows) = (width / (zoom * LETTER_SIZE.0), height / (zoom * LETTER_SIZE.1));
        let options = textwrap::Options::new(columns).break_words(false);
        let lines = textwrap::wrap(text.trim(), options);
        let longest = lines.iter().map(|line| line.chars().count()).max()?;
        let centred = lines.iter().map(|line| format!("{line:^longest$}")).collect::<Vec<_>>();
        (longest <= columns && lines.len() <= rows).then_some((zoom, longest, centred))
    };
    let Some((zoom, longest, lines)) = (1..=MAX_ZOOM).rev().find_map(layout) else {
        let Size { columns, rows } = size;
        anyhow::bail!(
            "those words do not fit in {columns} by {rows}; use fewer, or a larger terminal"
        );
    };

    let canvas = Canvas::drawing(&lines, longest, lines.len());
    let canvas_size = Vector::new(canvas.width as f32, (canvas.pixels.len() / canvas.width) as f32);
    let corner = (Vector::new(width as f32, height as f32) - canvas_size * zoom as f32) * 0.5;
    let inked = canvas.pixels.iter().enumerate().filter(|&(_, &pixel)| pixel != 0);
    let dots = inked.flat_map(|(index, _)| {
        let (x, y) = (index % canvas.width * zoom, index / canvas.width * zoom);
        (0..zoom * zoom).map(move |part| {
            corner + Vector::new((x + part % zoom) as f32 + 0.25, (y + part / zoom) as f32 + 0.25)
        })
    });
    Ok(dots.collect())
}
